package selection

import (
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// output returns the registers that keep an output until it is sent.
func (s *selector) output(location int32) eu.Reg {
	if !s.isWritten(location) {
		comps := ir.MaxComps
		if s.ir.Stage == ir.Fragment && s.Release.Selection.Values.Gathered && isScalarResult(location) {
			comps = 1
		}
		s.outputs[location] = s.b.Vector(eu.F, comps)
	}
	return s.outputs[location]
}

func isScalarResult(location int32) bool {
	return location == ir.ResultDepth || location == ir.ResultStencil || location == ir.ResultSampleMask
}

func (s *selector) storeOutput(v ir.Value) {
	if s.deferred != nil {
		s.deferStore(v)
		return
	}
	in := s.ir.At(v)
	output := s.b.Nth(s.output(in.Get(ir.Base)).As(eu.D), int(in.Get(ir.Component)))
	if in.Get(ir.Base) == ir.SlotShadingRate {
		s.b.Mov(output, s.rateInHeader(v))
		return
	}
	values := s.storedValues(v)
	if s.ir.Stage == ir.Fragment && isScalarResult(in.Get(ir.Base)) {
		s.require(int(in.Get(ir.Component))+len(values) == 1, "a depth, a stencil or a sample mask that is a vector")
	}
	if s.gathers(s.ir.Arg(v, 0)) && !slices.Contains(values, eu.Reg{}) {
		s.b.LoadPayload(output, 0, values...)
		return
	}
	for c, value := range values {
		if value.File != eu.None {
			s.b.Mov(s.b.Nth(output, c), value)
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
