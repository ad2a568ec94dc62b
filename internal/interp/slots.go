package interp

import (
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// slotAddress is a component of an input or an output.
type slotAddress struct {
	mode ir.Mode
	// element is the vertex, or else the primitive. It does not count for a patch's own slots.
	element               uint32
	ofPatch, perPrimitive bool
	position              uint32 // in components from slot 0
	slack                 Slack
}

// hasBlocks reports whether the shader's inputs, or its outputs, are those of several vertices.
func (in *Interpreter) hasBlocks(mode ir.Mode) bool {
	if mode == ir.ModeIn {
		return in.s.Stage.HasTessellation() || in.s.Stage == ir.Geometry
	}
	return mode == ir.ModeOut && in.s.Stage.SharesOutputs()
}

// inSlot returns the place of an address. One of a vertex that is not there is an empty place.
func (in *Interpreter) inSlot(lane int32, a slotAddress) place {
	if !in.hasBlocks(a.mode) {
		p := in.inOutput(lane, a.position)
		p.slack = a.slack
		return p
	}
	p := place{memory: &in.outputs, offset: a.position * machine.WordBytes, slack: a.slack, slotted: true}
	first, count := 0, int(in.s.VerticesOut)
	if a.mode == ir.ModeIn {
		p.memory = &in.inputs
		count = in.verticesIn
	}
	switch {
	case a.ofPatch:
		first, count = count, 1
		a.element = 0
	case a.perPrimitive:
		first, count = count, int(in.s.PrimitivesOut)
	case in.s.Stage == ir.Geometry:
		first = int(lane) * count
	}
	if a.element < uint32(count) {
		p.base = (uint32(first) + a.element) * blockBytes
		p.size = blockBytes
	}
	return p
}

// slotOfReference returns the address that a deref of an input or an output stands for.
func (in *Interpreter) slotOfReference(r reference, slack Slack) slotAddress {
	variable := in.s.Var(r.variable)
	return slotAddress{
		mode: variable.Mode, element: r.offset, position: r.position, slack: slack,
		ofPatch: variable.Patch, perPrimitive: variable.PerPrimitive,
	}
}

// slotOfAccess returns the address of a lowered access.
func (in *Interpreter) slotOfAccess(v ir.Value, lane int32) slotAddress {
	s, op := in.s, in.s.Op(v)
	a := slotAddress{mode: op.SlotMode(), position: in.position(v), ofPatch: s.ReachesPatch(v)}
	a.perPrimitive = op == ir.OpLoadPerPrimitiveOutput || op == ir.OpStorePerPrimitiveOutput
	if index := s.ArrayIndex(v); index != ir.None {
		a.element, a.slack = in.word(index, lane)
	}
	if s.SlotOffset(v) == ir.None {
		return a
	}
	offset, slack := in.word(s.SlotOffset(v), lane)
	first, end := s.SlotsReached(v)
	if s.ReachesPatchVertex(v) {
		a.element += offset / in.vertexSlots
		offset %= in.vertexSlots
	}
	a.slack = a.slack.Join(slack)
	if offset >= uint32(end-first) {
		a.slack = a.slack.Join(in.undefined(OutOfRange, v))
		offset = uint32(end-first) - 1
	}
	a.position += offset * ir.MaxComps
	return a
}

// accessSlot runs, in one lane, a lowered store of an output or a lowered load from a block.
func (in *Interpreter) accessSlot(v ir.Value, lane int32) {
	p := in.inSlot(lane, in.slotOfAccess(v, lane))
	if in.s.Op(v).Is(ir.HasResult) {
		in.load(v, lane, p)
	} else {
		in.store(v, in.s.Arg(v, 0), lane, p)
	}
}

// isInMemory reports whether an op reaches a slot that the interpreter keeps in memory.
func (in *Interpreter) isInMemory(op ir.Op) bool {
	return op == ir.OpStoreOutput || in.hasBlocks(op.SlotMode())
}

// findings is what a watch and a trace know of one block of outputs.
type findings struct {
	slacks  [][ir.MaxComps]Slack
	origins [][ir.MaxComps]Origin
}

// collect hands over the outputs of a lane that has ended.
func (in *Interpreter) collect(lane int, out [][ir.MaxComps]uint32) {
	in.report(in.readBlock(lane, out), lane, lane+1)
}

// collectShared hands over outputs that any lane may have written.
func (in *Interpreter) collectShared(block int, out *machine.Slots) {
	in.report(in.readBlock(block, out[:]), 0, in.lanes)
}

// dropUnusedBits cuts the outputs of which the fixed functions take only the low bits.
func (in *Interpreter) dropUnusedBits(out [][ir.MaxComps]uint32) {
	const stencilBits, mostSamples, rateBits = 8, 16, 4
	if in.s.Stage != ir.Fragment {
		out[ir.SlotShadingRate][0] %= 1 << rateBits
		return
	}
	out[ir.ResultStencil][0] %= 1 << stencilBits
	out[ir.ResultSampleMask][0] %= 1 << mostSamples
}

func (in *Interpreter) readBlock(block int, out [][ir.MaxComps]uint32) (found findings) {
	first := block * int(in.outputBytes/machine.WordBytes)
	for slot := range out {
		out[slot] = [ir.MaxComps]uint32(in.outputs.words[first+slot*ir.MaxComps:])
	}
	in.dropUnusedBits(out)
	if in.Watch != nil {
		found.slacks = make([][ir.MaxComps]Slack, len(out))
		for i := range len(out) * ir.MaxComps {
			found.slacks[i/ir.MaxComps][i%ir.MaxComps] = in.outputs.scalarSlack(uint32(first + i))
		}
	}
	if in.traced != nil {
		found.origins = in.traced.originsOf(in.outputs.words[first:], len(out))
	}
	return found
}

// report tells a watch and a trace of outputs that hang on the decisions of the lanes from first up to end.
func (in *Interpreter) report(found findings, first, end int) {
	stage := in.s.Stage
	if t := in.traced; t != nil {
		invocation := InvocationOrigins{Outputs: found.origins, Path: t.pathOf(first, end)}
		t.trace.Invocations[stage] = append(t.trace.Invocations[stage], invocation)
	}
	if in.Watch == nil {
		return
	}
	invocation := Invocation{Outputs: found.slacks, Path: in.strayOf(first, end)}
	for slot := range invocation.Outputs {
		for c, slack := range invocation.Outputs[slot] {
			invocation.Outputs[slot][c] = slack.Join(invocation.Path)
		}
	}
	in.Watch.Invocations[stage] = append(in.Watch.Invocations[stage], invocation)
}

func (in *Interpreter) strayOf(first, end int) (slack Slack) {
	for _, stray := range in.strays[first:end] {
		slack = slack.Join(stray)
	}
	return slack
}

// reachesHalves reports whether an access is to a variable of halves. A slot holds each as a float.
func (in *Interpreter) reachesHalves(v ir.Value) bool {
	if in.s.Op(v).SlotMode() != ir.ModeRemoved {
		return false
	}
	return in.s.Type(in.s.DerefType(in.s.Arg(v, 0))).Scalar == ir.Scalar{Kind: ir.Float, Bits: 16}
}

// fromSlot returns what a load makes of a component that it finds in a slot.
func (in *Interpreter) fromSlot(v ir.Value, bits uint64) uint64 {
	size := in.s.Bits(v)
	if size == 16 && in.reachesHalves(v) {
		return in.s.FloatControls.EvalScalar(ir.OpF2F16, 32, ir.Args{bits})
	}
	return bits & ir.Mask(size)
}
