package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// A channel of an evaluation thread is a point of the domain. All have the same patch, so the part of it
// that is pushed is read as scalars.

const (
	maxPushedPatchSlots = 32 // [Mesa]
	coordinates         = 3
)

func (s *selector) layOutEvaluation() (inputRegs int) {
	s.limitWidth(s.program.DwordsPerReg())
	s.addField(eu.TessCoord, 0, 0, coordinates)
	s.addField(eu.URBHandles, 0, 0, 1)
	s.layOutOutputs()
	e := s.newEntries()
	e.Patch = s.layOutPatch()
	for v := range s.ir.All() {
		if s.ir.Op(v).SlotMode() != ir.ModeIn {
			continue
		}
		if access := s.locateInPatch(v); s.isPushed(v, access) {
			e.Pushed = max(e.Pushed, access.slot+1)
		}
	}
	return s.program.RegsFor(e.Pushed * eu.SlotDwords * eu.DwordSize)
}

func (s *selector) isPushed(load ir.Value, access patchAccess) bool {
	return access.slot < maxPushedPatchSlots && s.ir.SlotOffset(load) == ir.None
}

func (s *selector) evaluationIntrinsic(v ir.Value) bool {
	switch s.ir.Op(v) {
	case ir.OpLoadInput, ir.OpLoadPerVertexInput:
		s.loadEvaluationInput(v)
	case ir.OpStoreOutput:
		s.storeOutput(v)
	case ir.OpLoadTessCoord:
		coord := s.program.Field(eu.TessCoord, 0, 0, eu.F)
		s.moveComponents(v, ir.Float, func(c int) eu.Reg { return s.b.Nth(coord, c) })
	case ir.OpLoadPrimitiveID:
		s.patchID(v)
	case ir.OpLoadPatchVerticesIn:
		s.patchVerticesIn(v)
	default:
		return false
	}
	return true
}

func (s *selector) loadEvaluationInput(v ir.Value) {
	access := s.locateInPatch(v)
	if !s.isPushed(v, access) {
		s.loadFromPatch(v, patchHandle(), access)
		return
	}
	s.moveFromSlot(v, access, func(dword int) eu.Reg {
		return eu.Reg{File: eu.Attr, Type: eu.F}.Plus((access.slot*eu.SlotDwords + dword) * eu.DwordSize)
	})
}

// writeInAllChannels adds a write of a whole slot that has a valid handle in every channel, for an erratum.
// It only clears the header's first dword, which is reserved.
func (s *selector) writeInAllChannels() {
	all := s.b.WholeReg()
	at := urbPlace{handles: s.uniformize(s.outputHandles())}
	at.writeToAny(all, channelMask(1), eu.ImmUD(0))
}
