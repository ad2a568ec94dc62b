package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
)

// packLayer moves the layer of a cube array into the low bits of the level or the bias, where the chip wants it there.
func (s *selector) packLayer(request *message.Request) {
	const direction = 3
	level := request.Get(message.Lod)
	isLevelZero := level.IsZero() && (request.Sample == eu.SampleL || request.Sample == eu.SampleLC)
	if !request.PacksLayer(&s.Hardware) || isLevelZero { // which has a message without a level
		return
	}
	b := s.b
	coordinates := request.Get(message.Address)
	layer := b.Value(eu.Mov, eu.UD, b.Value(eu.Rnde, eu.F, b.Nth(coordinates, direction)))
	clamped := b.Temp(eu.UD)
	b.Emit(eu.Sel, clamped, layer, eu.ImmUD(eu.LayerMask)).Cond = eu.CondL
	coarse := eu.ImmUD(uint32(level.Bits()) &^ eu.LayerMask)
	if level.File != eu.Imm {
		coarse = s.withConstant(eu.And, level, ^uint32(eu.LayerMask))
	}
	request.Set(message.Lod, b.Value(eu.Or, eu.UD, clamped, coarse).As(eu.F), 1)
	request.Set(message.Address, coordinates, direction)
}
