package selection

import (
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// usage is what a shader needs from its thread's payload.
type usage struct {
	ops          [ir.OpCount]bool
	inputs, flat [ir.SlotCount]bool
	barycentrics [eu.BarycentricModes]bool
	uniforms     ir.PushUsage
	entries      ir.Entries
	stored       ir.SlotSet // the outputs
	streams      uint32     // a bit for each that is used
	otherSizes   bool       // there are values of 8, 16 or 64 bits
	sparse       bool       // a lookup asks for residency
	lastLoopEnd  int32      // its position, or 0
}

func (u *usage) any(ops ...ir.Op) bool {
	return slices.ContainsFunc(ops, func(op ir.Op) bool { return u.ops[op] })
}

func (s *Shader) survey() {
	s.uses.uniforms.Chunk = eu.PushChunk
	if s.ir.Stage < ir.Task {
		s.uses.entries = s.ir.Entries()
	}
	for v := range s.ir.All() {
		in := s.ir.At(v)
		s.uses.ops[in.Op] = true
		s.uses.otherSizes = s.uses.otherSizes || in.Bits > 1 && in.Bits != 32
		s.uses.sparse = s.uses.sparse || in.Comps == ir.SparseComps
		if isDeliveredBarycentric(in.Op) {
			s.uses.barycentrics[barycentricMode(in)] = true
		}
		switch in.Op {
		case ir.OpLoadInput, ir.OpLoadInterpolatedInput, ir.OpLoadFsInputInterpDeltas:
			s.uses.inputs[in.Get(ir.Base)] = true
			s.uses.flat[in.Get(ir.Base)] = in.Op == ir.OpLoadInput && s.ir.Stage == ir.Fragment
		case ir.OpStoreOutput:
			s.uses.stored.Add(s.ir.SlotsReached(v))
		case ir.OpEmitVertexWithCounter, ir.OpEndPrimitiveWithCounter:
			s.uses.streams |= 1 << in.Get(ir.Stream)
		case ir.OpEndLoop:
			s.uses.lastLoopEnd = s.cfg.Position[v]
		case ir.OpLoadUbo:
			block, blockKnown := s.constantIn(s.ir.Arg(v, 0), 0)
			if offset, known := s.constantIn(s.ir.Arg(v, 1), 0); known && blockKnown {
				size := int32(in.Comps) * int32(typeOf(ir.Uint, in.Bits).Size())
				s.uses.uniforms.Add(ir.PushRange{Unit: int32(block), Offset: int32(offset), Size: size})
			}
		}
	}
}

const (
	vertexSlotRegs   = ir.MaxComps
	fragmentSlotSize = ir.MaxComps * eu.PlaneSize
	// workingRegs is the room that pushing leaves to a vertex thread with many attributes. [ours]
	workingRegs = 8
)

func (s *selector) layOutPayload() {
	l := &s.program.Layout
	l.PushStart = 1 // after g0
	inputRegs := s.stage.layOut(s)
	if !s.ir.Stage.HasWorkgroups() {
		room := s.program.RegCount() - int32(workingRegs+l.PushStart+inputRegs)
		l.Push = s.pushRanges(s.program.BytesIn(room))
	}
	pushed := 0
	for _, r := range l.Push {
		pushed += int(r.Size)
	}
	if s.ir.Stage == ir.Fragment && s.Release.Selection.Payload.AlwaysPushed {
		pushed = max(pushed, eu.PushChunk)
	}
	l.InputStart = l.PushStart + s.program.RegsFor(pushed)
	l.PayloadRegs = l.InputStart + inputRegs
	privateDwords := int(s.ir.ScratchSize+eu.DwordSize-1) / eu.DwordSize
	s.program.ScratchSize = privateDwords * eu.DwordSize * s.program.Width
	s.program.PrivateSize = s.program.ScratchSize
	s.program.ConstantData = s.ir.ConstantData
}

// numberInputs gives a slot to each input that a vertex or a fragment shader reads.
func (s *selector) numberInputs() {
	l := &s.program.Layout
	for location, used := range s.uses.inputs {
		if used || s.Release.Selection.Payload.DeadInputs && s.ir.Reserved.Inputs.Has(int32(location)) {
			s.inputSlots[location] = len(l.Inputs)
			l.Inputs = append(l.Inputs, eu.Input{Location: int32(location), Flat: s.uses.flat[location]})
		}
	}
}

func (s *selector) addField(kind eu.FieldKind, mode eu.BarycentricMode, group, regs int) {
	l := &s.program.Layout
	l.Fields = append(l.Fields, eu.Field{Kind: kind, Mode: mode, Group: uint8(group), Reg: uint8(l.PushStart)})
	l.PushStart += regs
}
