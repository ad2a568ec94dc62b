package selection

import (
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/internal/ir"
)

const (
	slotsPerWrite = 2
	// fullShadingRate is one pixel by one, as two half floats.
	fullShadingRate = 0x3c003c00
)

// The components of the slots that the vertex fetcher adds.
const (
	firstVertexComponent = iota
	baseInstanceComponent
	vertexIDComponent
	instanceComponent

	drawIDComponent  = 0
	indexedComponent = 1
)

func (s *selector) layOutVertex() {
	s.limitWidth(s.program.DwordsPerReg())
	s.addField(eu.URBHandles, 0, 0, 1)
	l := &s.program.Layout
	if s.uses.any(ir.OpLoadVertexID, ir.OpLoadVertexIDZeroBase, ir.OpLoadInstanceID, ir.OpLoadFirstVertex, ir.OpLoadBaseVertex, ir.OpLoadBaseInstance) {
		l.Inputs = append(l.Inputs, eu.Input{Location: eu.SlotVertexIDs})
	}
	if s.uses.any(ir.OpLoadDrawID, ir.OpLoadBaseVertex) {
		l.Inputs = append(l.Inputs, eu.Input{Location: eu.SlotDrawID})
	}
}

func (s *selector) attribute(slot, component int, t eu.Type) eu.Reg {
	return s.program.PlusRegs(eu.Reg{File: eu.Attr, Type: t, Stride: 1}, slot*vertexSlotRegs+component)
}

func (s *selector) fetched(location int32, component int) eu.Reg {
	return s.attribute(slices.Index(s.program.Inputs, eu.Input{Location: location}), component, eu.D)
}

func (s *selector) vertexIntrinsic(v ir.Value) bool {
	move := func(location int32, component int) { s.b.Mov(s.dest(v, ir.Int), s.fetched(location, component)) }
	withFirstVertex := func(op eu.Op, location int32, component int) {
		s.b.Emit(op, s.dest(v, ir.Int), s.fetched(location, component), s.fetched(eu.SlotVertexIDs, firstVertexComponent))
	}
	switch in := s.ir.At(v); in.Op {
	case ir.OpLoadInput:
		slot := s.inputSlots[in.Get(ir.Base)]
		first := int(in.Get(ir.Component))
		s.moveComponents(v, ir.Float, func(c int) eu.Reg { return s.attribute(slot, first+c, eu.F) })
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

// headerLocations are the outputs in dwords 1 to 3 of the header slot.
var headerLocations = []int32{ir.SlotLayer, ir.SlotViewport, ir.SlotPointSize}

// layOutEntry orders the outputs as the fixed-function units expect them.
func (s *selector) layOutEntry() []int32 {
	slots := []int32{eu.SlotHeader, ir.SlotPosition}
	add := func(location int32, reserve bool) {
		switch {
		case slices.Contains(slots, location) || slices.Contains(headerLocations, location):
		case s.isWritten(location):
			slots = append(slots, location)
		case reserve:
			slots = append(slots, eu.SlotUnused)
		}
	}
	add(ir.SlotClipDist0, s.ir.Separate)
	add(ir.SlotClipDist0+1, s.ir.Separate)
	if len(slots)%2 != 0 {
		slots = append(slots, eu.SlotUnused)
	}
	// Each front colour is next to its back colour, for two-sided lighting.
	for _, color := range []int32{ir.SlotColor0, ir.SlotBackColor0, ir.SlotColor1, ir.SlotBackColor1} {
		add(color, false)
	}
	// A separate shader's varyings are where its unknown neighbour will look.
	for location := range int32(ir.SlotCount) {
		add(location, s.ir.Separate && location >= ir.SlotVar0)
	}
	for slots[len(slots)-1] == eu.SlotUnused {
		slots = slots[:len(slots)-1]
	}
	return slots
}

// slotValues appends the four values of a slot, or nothing if the shader leaves it alone.
func (s *selector) slotValues(values []eu.Reg, location int32) []eu.Reg {
	switch {
	case location >= 0 && s.isWritten(location):
		for c := range ir.MaxComps {
			values = append(values, s.b.Nth(s.outputs[location], c))
		}
	case location == eu.SlotHeader && slices.ContainsFunc(headerLocations, s.isWritten):
		zero := s.b.Value(eu.Mov, eu.UD, eu.ImmUD(0))
		if s.Hardware.Threads.ShadingRate {
			values = append(values, s.b.Value(eu.Mov, eu.UD, eu.ImmUD(fullShadingRate)))
		} else {
			values = append(values, zero)
		}
		for _, part := range headerLocations {
			if s.isWritten(part) {
				values = append(values, s.outputs[part])
			} else {
				values = append(values, zero)
			}
		}
	}
	return values
}

// writeVertex sends the written slots to the URB, two adjacent ones at a time.
func (s *selector) writeVertex() {
	slots := s.layOutEntry()
	s.program.Outputs = slots
	var last *eu.Inst
	values := make([]eu.Reg, 0, slotsPerWrite*ir.MaxComps)
	for i := 0; i < len(slots); i++ {
		first := i
		values = s.slotValues(values[:0], slots[i])
		if len(values) == 0 {
			continue
		}
		i++
		if i < len(slots) {
			values = s.slotValues(values, slots[i])
		}
		last = s.writeSlots(first, values)
	}
	if last == nil {
		// The thread ends with a write, even if it has nothing to say.
		last = s.writeSlots(1, []eu.Reg{s.b.Temp(eu.F)})
	}
	last.Msg.EOT = true
}

func (s *selector) writeSlots(first int, values []eu.Reg) *eu.Inst {
	data := s.b.Vector(eu.F, len(values))
	s.b.LoadPayload(data, 0, values...)
	request := message.Request{Message: eu.Message{Kind: eu.URBWrite, Offset: int32(first)}}
	request.Set(message.Address, s.program.Field(eu.URBHandles, 0, 0, eu.UD), 1)
	request.Set(message.Data, data, len(values))
	return request.Emit(s.b, eu.Reg{}, 0)
}
