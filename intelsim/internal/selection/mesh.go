package selection

import (
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/internal/ir"
)

// Task and mesh shaders run in workgroups, as compute shaders do. Each workgroup fills one entry of the URB.

// The layout of a mesh's entry, in dwords. [Mesa]
const (
	recordAlignment = 8
	// maxMeshSlots is far above what Vulkan's limits allow. [ours]
	maxMeshSlots = 1 << 14
)

// The members of the headers of a primitive and of a vertex. [Mesa]
var (
	primitiveHeader = []eu.Member{
		{Location: ir.SlotShadingRate, Dword: 0, Words: 1},
		{Location: ir.SlotLayer, Dword: 1, Words: 1},
		{Location: ir.SlotViewport, Dword: 2, Words: 1},
		{Location: ir.SlotCullPrimitive, Dword: 3, Words: 1},
	}
	vertexHeader = []eu.Member{
		{Location: ir.SlotPointSize, Dword: 3, Words: 1},
		{Location: ir.SlotPosition, Dword: 4, Words: eu.SlotDwords},
		{Location: ir.SlotClipDist0, Dword: 8, Words: eu.SlotDwords},
		{Location: ir.SlotClipDist0 + 1, Dword: 12, Words: eu.SlotDwords},
	}
)

func (s *selector) layOutTask() (inputRegs int) {
	const wordSize = 2
	s.require(s.Hardware.Threads.Mesh, "task and mesh shaders")
	s.layOutWorkgroup()
	s.addField(eu.LocalIndices, 0, 0, s.program.RegsFor(s.program.Width*wordSize))
	s.addField(eu.InlineData, 0, 0, 1)
	s.newEntries()
	return 0
}

func (s *selector) layOutMesh() (inputRegs int) {
	s.layOutTask()
	var ofPrimitives, ofVertices ir.SlotSet
	for v := range s.ir.All() {
		switch s.ir.Op(v) {
		case ir.OpLoadPerPrimitiveOutput, ir.OpStorePerPrimitiveOutput:
			if s.ir.At(v).Get(ir.Base) != ir.SlotPrimitiveIndices {
				ofPrimitives.Add(s.ir.SlotsReached(v))
			}
		case ir.OpLoadPerVertexOutput, ir.OpStorePerVertexOutput:
			ofVertices.Add(s.ir.SlotsReached(v))
		}
	}
	e := &s.program.Entries.Mesh
	corners := int(s.ir.Output.Vertices())
	indices := eu.Member{Location: ir.SlotPrimitiveIndices, Words: corners}
	e.Indices = eu.Records{Start: 1, Pitch: corners, Count: int(s.ir.PrimitivesOut), Members: []eu.Member{indices}}
	e.Primitives = layOutRecords(&e.Indices, s.ir.PrimitivesOut, ofPrimitives, primitiveHeader, 0)
	e.Vertices = layOutRecords(&e.Primitives, s.ir.VerticesOut, ofVertices, vertexHeader, recordAlignment)
	if slots := e.Vertices.End() / eu.SlotDwords; slots > maxMeshSlots {
		s.failEntrySize("a mesh's outputs", slots, maxMeshSlots)
	}
	return 0
}

// layOutRecords places an array after another. Its records have as much of a header as
// their locations need, or at least some dwords of it, and then a slot for each other location.
func layOutRecords(before *eu.Records, count int32, locations ir.SlotSet, header []eu.Member, least int) eu.Records {
	r := eu.Records{Start: roundUp(before.End(), recordAlignment), Count: int(count)}
	size := least
	for _, member := range header {
		if locations.Has(member.Location) {
			r.Members = append(r.Members, member)
			size = roundUp(member.Dword+member.Words, recordAlignment)
		}
	}
	for location := range locations.All() {
		if memberAt(header, location) < 0 {
			r.Members = append(r.Members, eu.Member{Location: location, Dword: size, Words: eu.SlotDwords})
			size += eu.SlotDwords
		}
	}
	r.Pitch = roundUp(size, recordAlignment)
	return r
}

func memberAt(members []eu.Member, location int32) int {
	return slices.IndexFunc(members, func(m eu.Member) bool { return m.Location == location })
}

// clearPrimitiveHeaders starts a mesh whose primitives have headers, since the hardware reads all of those.
// In each round, every invocation clears one.
func (s *selector) clearPrimitiveHeaders() {
	primitives := &s.program.Entries.Mesh.Primitives
	if len(primitives.Members) == 0 || memberAt(primitiveHeader, primitives.Members[0].Location) < 0 {
		return
	}
	b := s.b
	invocations := s.program.Invocations()
	index := b.Value(eu.Mov, eu.UD, s.localIndices())
	offsets := s.scaled(index.As(eu.D), primitives.Pitch)
	for done := 0; done < primitives.Count; done += invocations {
		left := primitives.Count - done
		if left < invocations {
			b.Cmp(eu.Null(eu.D), index.As(eu.D), eu.ImmD(int32(left)), eu.CondL)
			b.Emit(eu.If, eu.Reg{}).Predicate(false)
		}
		first := primitives.Start + done*primitives.Pitch
		at := dwordPlace{handle: eu.OutputHandleDword, dword: first, offsets: offsets}
		zero := b.Value(eu.Mov, eu.D, eu.ImmD(0))
		s.storeDwords(at, []eu.Reg{zero, zero, zero, zero})
		if left < invocations {
			b.Emit(eu.EndIf, eu.Reg{})
		}
	}
	if !s.isOneThread() {
		message.Fence(b, message.Outputs)
		message.Barrier(b)
	}
}

func (s *selector) localIndices() eu.Reg { return s.program.Field(eu.LocalIndices, 0, 0, eu.UW) }

func (s *selector) meshIntrinsic(v ir.Value) bool {
	g0 := eu.G0(eu.UD)
	switch s.ir.Op(v) {
	case ir.OpLoadTaskPayload:
		s.loadDwords(v, s.inPayload(v, 0))
	case ir.OpStoreTaskPayload:
		s.storeDwords(s.inPayload(v, 1), s.storedValues(v))
	case ir.OpLoadPerVertexOutput, ir.OpLoadPerPrimitiveOutput:
		s.loadDwords(v, s.inMesh(v))
	case ir.OpStorePerVertexOutput, ir.OpStorePerPrimitiveOutput:
		s.storeMeshOutput(v)
	case ir.OpSetVertexAndPrimitiveCount:
		s.storeDwords(dwordPlace{handle: eu.OutputHandleDword}, []eu.Reg{s.arg(v, 1, ir.Int)})
	case ir.OpLaunchMeshWorkgroups:
		s.launch(v)
	case ir.OpLoadLocalInvocationIndex:
		s.b.Mov(s.dest(v, ir.Uint), s.localIndices())
	case ir.OpLoadWorkgroupIndex:
		s.b.Mov(s.dest(v, ir.Uint), g0.Component(eu.WorkgroupIndexDword))
	case ir.OpLoadDrawID:
		s.b.Mov(s.dest(v, ir.Uint), g0.Component(eu.DrawIDDword))
	case ir.OpLoadNumWorkgroups:
		dst := s.dest(v, ir.Uint)
		s.b.Emit(eu.Shr, dst, g0.Component(eu.OutputHandleDword), eu.ImmUD(eu.HalfBits))
		s.b.Emit(eu.And, s.b.Nth(dst, 1), g0.Component(eu.GroupsYZDword), eu.ImmUD(eu.HalfMask))
		s.b.Emit(eu.Shr, s.b.Nth(dst, 2), g0.Component(eu.GroupsYZDword), eu.ImmUD(eu.HalfBits))
	default:
		return s.workgroupIntrinsic(v)
	}
	return true
}

// inPayload returns the place of an access whose offset in bytes is source i.
func (s *selector) inPayload(v ir.Value, i int) dwordPlace {
	at := dwordPlace{handle: eu.OutputHandleDword, dword: eu.TaskPayloadDword}
	if s.ir.Stage == ir.Mesh {
		at.handle = eu.TaskHandleDword
	}
	base := s.ir.At(v).Get(ir.Base)
	if offset, isKnown := s.constantIn(s.ir.Arg(v, i), 0); isKnown {
		at.dword += int((offset + uint32(base)) / eu.DwordSize)
		return at
	}
	const dwordShift = 2
	bytes := s.b.Value(eu.Add, eu.D, s.arg(v, i, ir.Int), eu.ImmD(base+int32(at.dword)*eu.DwordSize))
	at.dword = 0
	at.offsets = s.b.Value(eu.Asr, eu.D, bytes, eu.ImmUD(dwordShift))
	return at
}

// inMesh returns the place of an access to an output.
func (s *selector) inMesh(v ir.Value) dwordPlace {
	in := s.ir.At(v)
	mesh := &s.program.Entries.Mesh
	records := &mesh.Primitives
	switch {
	case in.Op == ir.OpLoadPerVertexOutput || in.Op == ir.OpStorePerVertexOutput:
		records = &mesh.Vertices
	case in.Get(ir.Base) == ir.SlotPrimitiveIndices:
		records = &mesh.Indices
	}
	member := records.Members[memberAt(records.Members, in.Get(ir.Base))]
	at := dwordPlace{handle: eu.OutputHandleDword, dword: records.Start + member.Dword + int(in.Get(ir.Component))}
	s.advance(&at, s.ir.ArrayIndex(v), records.Pitch)
	if offset := s.ir.SlotOffset(v); offset != ir.None {
		s.advance(&at, offset, eu.SlotDwords)
	}
	return at
}

// advance moves a place on by a value times some dwords.
func (s *selector) advance(at *dwordPlace, index ir.Value, pitch int) {
	if n, isKnown := s.constantIn(index, 0); isKnown {
		at.dword += int(n%ir.MaxVerticesOut) * pitch
		return
	}
	offsets := s.scaled(s.whole(index, ir.Int), pitch)
	if at.offsets.File != eu.None {
		offsets = s.b.Value(eu.Add, eu.D, at.offsets, offsets)
	}
	at.offsets = offsets
}

func (s *selector) scaled(r eu.Reg, factor int) eu.Reg {
	if factor > 1 && factor&(factor-1) == 0 {
		return timesPowerOfTwo(s.b, r, factor).As(eu.D)
	}
	return s.b.Value(eu.Mul, eu.D, r, eu.ImmD(int32(factor)))
}

// storedValues returns the components of a store, with no operand for those that it leaves alone.
func (s *selector) storedValues(v ir.Value) []eu.Reg {
	values := make([]eu.Reg, s.ir.SrcComps(v, 0))
	s.storedComponents(v, func(c int, value eu.Reg) { values[c] = value })
	return values
}

// storeMeshOutput writes a primitive's indices one by one, as Mesa does, and anything else at once.
func (s *selector) storeMeshOutput(v ir.Value) {
	at := s.inMesh(v)
	values := s.storedValues(v)
	if s.ir.At(v).Get(ir.Base) == ir.SlotShadingRate {
		values[0] = s.rateInHeader(v)
	}
	if s.ir.At(v).Get(ir.Base) != ir.SlotPrimitiveIndices {
		s.storeDwords(at, values)
		return
	}
	for c := range values {
		s.storeDwords(at, values[c:c+1])
		at.dword++
	}
}

// launch writes the number of mesh workgroups, and their number along each axis.
func (s *selector) launch(v ir.Value) {
	size := s.arg(v, 0, ir.Int)
	x, y, z := size, s.b.Nth(size, 1), s.b.Nth(size, 2)
	product := uint32(1)
	var count eu.Reg
	for axis, extent := range []eu.Reg{x, y, z} {
		switch n, isKnown := s.constantIn(s.ir.Arg(v, 0), axis); {
		case isKnown:
			product *= n
		case count.File == eu.None:
			count = extent
		default:
			count = s.b.Value(eu.Mul, eu.D, count, extent)
		}
	}
	factor := eu.ImmD(int32(product))
	if count.File == eu.None {
		count = s.b.Value(eu.Mov, eu.D, factor)
	} else {
		count = s.b.Value(eu.Mul, eu.D, count, factor)
	}
	s.storeDwords(dwordPlace{handle: eu.OutputHandleDword}, []eu.Reg{count, x, y, z})
}

// endMesh waits until the entry is written, since the next stage starts on it when the workgroup ends.
func (s *selector) endMesh() {
	message.FenceEntry(s.b)
	message.EndThread(s.b)
}
