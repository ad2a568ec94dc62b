package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// output returns the registers that keep an output until it is sent.
func (s *selector) output(location int32) eu.Reg {
	if !s.isWritten(location) {
		s.outputs[location] = s.b.Vector(eu.F, ir.MaxComps)
	}
	return s.outputs[location]
}

func (s *selector) storeOutput(v ir.Value) {
	in := s.ir.At(v)
	output := s.output(in.Get(ir.Base))
	value := s.arg(v, 0, ir.Int)
	if in.Get(ir.Base) == ir.SlotShadingRate {
		value = s.rateInHeader(v)
	}
	for c := range s.ir.SrcComps(v, 0) {
		if in.Get(ir.WriteMask)>>c&1 != 0 {
			component := int(in.Get(ir.Component)) + c
			s.b.Mov(s.b.Nth(output.As(eu.D), component), s.b.Nth(value, c))
		}
	}
}

// rateInHeader computes eu.RateInHeader of what a store writes.
func (s *selector) rateInHeader(store ir.Value) eu.Reg {
	s.require(s.Hardware.Threads.ShadingRate, "a shading rate for each primitive")
	b := s.b
	if rate, isKnown := s.constantIn(s.ir.Arg(store, 0), 0); isKnown {
		return b.Value(eu.Mov, eu.D, eu.ImmD(int32(eu.RateInHeader(rate))))
	}
	rate := s.arg(store, 0, ir.Uint)
	one := b.Value(eu.Mov, eu.UD, eu.ImmUD(1))
	pixels := func(log2 eu.Reg) eu.Reg {
		count := b.Value(eu.Shl, eu.UD, one, s.withConstant(eu.And, log2, eu.RateMask))
		return b.Value(eu.Mov, eu.F, count)
	}
	width := pixels(s.withConstant(eu.Shr, rate, eu.RateWidthShift))
	height := pixels(rate)
	return b.Value(eu.PackHalf, eu.UD, width, height).As(eu.D)
}

func (s *selector) isWritten(location int32) bool { return s.outputs[location].File != eu.None }
