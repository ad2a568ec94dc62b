package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// A channel of a geometry thread is a primitive. If the shader has several invocations, it is one of those,
// and all channels have the same primitive. Each emit writes the outputs to the next place in the channel's entry.

// Limits of a geometry thread. [Mesa]
const (
	maxPushedVertexRegs = 24
	// slotsPerRow is the unit in which inputs are pushed, and in which the parts of an entry are laid out.
	slotsPerRow = 2
)

type geometryState struct {
	invocation  eu.Reg
	handles     eu.Reg // without the invocation, where a message would not ignore it
	finalCount  eu.Reg // of the vertices
	controlBits eu.Reg // the dword that is not yet written
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

func (s *selector) layOutGeometry() (inputRegs int) {
	s.limitWidth(s.program.DwordsPerReg())
	vertices := int(s.ir.Input.Vertices())
	s.addField(eu.URBHandles, 0, 0, 1)
	if s.uses.ops[ir.OpLoadPrimitiveID] {
		s.addField(eu.PrimitiveIDs, 0, 0, 1)
	}
	s.addField(eu.InputHandles, 0, 0, vertices)
	s.layOutOutputs()

	e := s.newEntries()
	e.Vertex = s.layOutEntry(s.uses.entries.Inputs)
	room := maxPushedVertexRegs / (vertices * slotsPerRow * eu.SlotDwords) * slotsPerRow
	e.Pushed = min(roundUp(len(e.Vertex), slotsPerRow), room)
	if s.ir.Invocations > 1 && s.Release.Selection.Messages.MergedSlots {
		e.Pushed = 0
	}
	e.Strips = s.layOutStrips()
	if slots := e.Strips.VertexStart + int(s.ir.VerticesOut)*e.Strips.VertexSlots; slots > maxEntrySlots {
		s.failEntrySize("a geometry shader's vertices", slots, maxEntrySlots)
	}
	return vertices * e.Pushed * eu.SlotDwords
}

func (s *selector) newEntries() *eu.Entries {
	s.program.Entries = &eu.Entries{Topology: s.ir.Topology}
	return s.program.Entries
}

func (s *selector) failEntrySize(what string, slots, most int) {
	s.fail("%s take %d bytes, and %s has room for %d", what, slots*slotBytes, s.Hardware.Title, most*slotBytes)
}

func (s *selector) layOutStrips() eu.StripEntry {
	e := eu.StripEntry{Count: eu.VaryingCount, Control: s.controlData()}
	for v := range s.ir.All() {
		if s.ir.Op(v) != ir.OpSetVertexAndPrimitiveCount {
			continue
		}
		if count, isKnown := s.constantIn(s.ir.Arg(v, 0), 0); isKnown {
			e.Count = int(count)
		}
	}
	if e.Count == eu.VaryingCount {
		e.ControlStart = slotsPerRow
	}
	bits := int(e.Control) * int(s.ir.VerticesOut)
	e.VertexStart = e.ControlStart + roundUp(bits, slotsPerRow*slotBits)/slotBits
	e.VertexSlots = roundUp(len(s.program.Outputs), slotsPerRow)
	return e
}

func (s *selector) geometryPrologue() {
	g := &s.geometry
	g.invocation = s.b.Value(eu.Shr, eu.UD, s.outputHandles(), eu.ImmUD(eu.InvocationShift))
	switch {
	case s.Hardware.HasOnlyLSC():
		g.handles = s.b.Value(eu.And, eu.UD, s.outputHandles(), eu.ImmUD(eu.AddressMask))
	case s.Release.Selection.Values.DeferredOutputs:
		g.handles = s.b.Value(eu.And, eu.UD, s.outputHandles(), eu.ImmUD(eu.HalfMask))
	}
	g.finalCount = s.b.Temp(eu.UD)
	s.startControlBits()
}

func (s *selector) geometryIntrinsic(v ir.Value) bool {
	switch s.ir.Op(v) {
	case ir.OpLoadPerVertexInput:
		s.loadGeometryInput(v)
	case ir.OpStoreOutput:
		s.storeOutput(v)
	case ir.OpEmitVertexWithCounter:
		s.emitVertex(v)
	case ir.OpEndPrimitiveWithCounter:
		s.noteCut(s.arg(v, 0, ir.Uint))
	case ir.OpSetVertexAndPrimitiveCount:
		s.b.Mov(s.geometry.finalCount, s.arg(v, 0, ir.Int))
	case ir.OpLoadInvocationID:
		s.b.Mov(s.dest(v, ir.Uint), s.geometry.invocation)
	case ir.OpLoadPrimitiveID:
		s.b.Mov(s.dest(v, ir.Uint), s.program.Field(eu.PrimitiveIDs, 0, 0, eu.UD))
	default:
		return false
	}
	return true
}

func (s *selector) loadGeometryInput(v ir.Value) {
	slot, first := s.inputPlace(v)
	vertex, _ := s.constantVertex(v)
	vertices := int(s.ir.Input.Vertices())
	pushed := s.program.Entries.Pushed
	at := s.indexed(urbPlace{slot: slot}, v)
	s.dest(v, ir.Float)
	switch {
	case s.ir.Invocations > 1:
		at.handles = s.handleInRow(v, vertices)
	case s.isPushedVertexInput(v):
		s.gatherComponents(v, ir.Float, func(c int) eu.Reg { return s.attribute(vertex*pushed+slot, first+c, eu.F) })
		return
	default:
		at.handles = s.handleInColumn(v, vertices)
	}
	s.loadSlot(v, at, first)
}

func (s *selector) isPushedVertexInput(v ir.Value) bool {
	slot, _ := s.inputPlace(v)
	vertex, isKnown := s.constantVertex(v)
	isFixed := isKnown && vertex < int(s.ir.Input.Vertices()) && s.ir.SlotOffset(v) == ir.None
	return s.ir.Invocations <= 1 && isFixed && slot < s.program.Entries.Pushed
}

func (s *selector) emitVertex(v ir.Value) {
	strips := &s.program.Entries.Strips
	count := s.arg(v, 0, ir.Uint)
	s.flushFullControlBits(v, count)
	at := urbPlace{handles: s.outputHandles(), slot: strips.VertexStart}
	switch before, isKnown := s.constantIn(s.ir.Arg(v, 0), 0); {
	case !s.Release.Selection.Values.DeferredOutputs:
		at.offsets = s.b.Value(eu.Mul, eu.UD, count, eu.ImmUD(uint32(strips.VertexSlots)))
	case isKnown && before > 0 && before < uint32(s.ir.VerticesOut) && s.Hardware.HasOnlyLSC():
		at.offsets = eu.ImmUD(before * uint32(strips.VertexSlots))
	case isKnown && before < uint32(s.ir.VerticesOut):
		at.slot += int(before) * strips.VertexSlots
	default:
		at.offsets = s.scaled(count.As(eu.D), strips.VertexSlots)
	}
	s.writeVertex(at)
	s.noteStream(count, s.ir.At(v).Get(ir.Stream))
}

func (s *selector) endGeometry() {
	count := s.geometry.finalCount
	s.writeControlBits(count)
	at := urbPlace{handles: s.outputHandles()}
	switch {
	case s.program.Entries.Strips.Count == eu.VaryingCount:
		at.writeVector(s.b, unmasked, count, 1)
	case s.isEndedByLastWrite():
		return
	case s.Hardware.HasOnlyLSC(): // a store cannot be empty, so one goes past the last vertex
		at.slot = s.program.Entries.Strips.VertexStart + int(s.ir.VerticesOut)*s.program.Entries.Strips.VertexSlots
		at.writeVector(s.b, unmasked, eu.ImmUD(0), 1)
	case s.Release.Selection.Values.DeferredOutputs:
		at.writeVector(s.b, channelMask(0), eu.ImmUD(0), 1)
	default:
		at.write(s.b, unmasked)
	}
	s.endWithLastWrite()
}

// isEndedByLastWrite is endWithLastWrite. With deferred outputs, Mesa takes only the control bits' write for that.
func (s *selector) isEndedByLastWrite() bool {
	mayEnd := s.controlBitCount() > 0 || !s.Release.Selection.Values.DeferredOutputs
	return mayEnd && s.endWithLastWrite()
}
