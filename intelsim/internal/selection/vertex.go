package selection

import (
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// The components of the slots that the vertex fetcher adds. [Mesa]
const (
	firstVertexComponent = iota
	baseInstanceComponent
	vertexIDComponent
	instanceComponent

	drawIDComponent  = 0
	indexedComponent = 1
)

// vertexIDOps read the slot eu.SlotVertexIDs.
var vertexIDOps = []ir.Op{
	ir.OpLoadVertexID, ir.OpLoadVertexIDZeroBase, ir.OpLoadInstanceID,
	ir.OpLoadFirstVertex, ir.OpLoadBaseVertex, ir.OpLoadBaseInstance,
}

func (s *selector) layOutVertex() (inputRegs int) {
	s.numberInputs()
	s.layOutOutputs()
	s.limitWidth(s.program.DwordsPerReg())
	s.addField(eu.URBHandles, 0, 0, 1)
	l := &s.program.Layout
	if s.uses.any(vertexIDOps...) {
		l.Inputs = append(l.Inputs, eu.Input{Location: eu.SlotVertexIDs})
	}
	if s.uses.any(ir.OpLoadDrawID, ir.OpLoadBaseVertex) {
		l.Inputs = append(l.Inputs, eu.Input{Location: eu.SlotDrawID})
	}
	return len(l.Inputs) * vertexSlotRegs
}

func (s *selector) attribute(slot, component int, t eu.Type) eu.Reg {
	return s.program.PlusRegs(eu.Reg{File: eu.Attr, Type: t, Stride: 1}, slot*vertexSlotRegs+component)
}

func (s *selector) fetched(location int32, component int) eu.Reg {
	return s.attribute(slices.Index(s.program.Inputs, eu.Input{Location: location}), component, eu.D)
}

func (s *selector) vertexIntrinsic(v ir.Value) bool {
	kind := ir.Int
	if s.Release.Selection.Values.Gathered { // they are inputs like any other
		kind = ir.Float
	}
	move := func(location int32, component int) {
		dst := s.dest(v, kind)
		s.b.Mov(dst, s.fetched(location, component).As(dst.Type))
	}
	withFirstVertex := func(op eu.Op, location int32, component int) {
		firstVertex := s.fetched(eu.SlotVertexIDs, firstVertexComponent)
		s.b.Emit(op, s.dest(v, ir.Int), s.fetched(location, component), firstVertex)
	}
	switch in := s.ir.At(v); in.Op {
	case ir.OpLoadInput:
		slot := s.inputSlots[in.Get(ir.Base)]
		first := int(in.Get(ir.Component))
		s.gatherComponents(v, ir.Float, func(c int) eu.Reg { return s.attribute(slot, first+c, eu.F) })
	case ir.OpStoreOutput:
		s.storeOutput(v)
	case ir.OpLoadFirstVertex:
		move(eu.SlotVertexIDs, firstVertexComponent)
	case ir.OpLoadBaseInstance:
		move(eu.SlotVertexIDs, baseInstanceComponent)
	case ir.OpLoadVertexIDZeroBase:
		move(eu.SlotVertexIDs, vertexIDComponent)
	case ir.OpLoadInstanceID:
		move(eu.SlotVertexIDs, instanceComponent)
	case ir.OpLoadDrawID:
		move(eu.SlotDrawID, drawIDComponent)
	case ir.OpLoadVertexID:
		withFirstVertex(eu.Add, eu.SlotVertexIDs, vertexIDComponent)
	case ir.OpLoadBaseVertex:
		withFirstVertex(eu.And, eu.SlotDrawID, indexedComponent)
	default:
		return false
	}
	return true
}
