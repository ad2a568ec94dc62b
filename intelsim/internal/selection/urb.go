package selection

import (
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/internal/ir"
)

// A vertex's outputs go to its entry in the URB, in slots of four dwords: a header, the position, and then the rest.

const (
	slotsPerWrite = 2
	// fullShadingRate is one pixel by one, as two half floats.
	fullShadingRate = 0x3c003c00
)

// headerLocations are the outputs in dwords 1 to 3 of the header slot.
var headerLocations = []int32{ir.SlotLayer, ir.SlotViewport, ir.SlotPointSize}

// layOutEntry orders the outputs as the fixed-function units expect them. [Mesa]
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
