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
	for c := range s.ir.SrcComps(v, 0) {
		if in.Get(ir.WriteMask)>>c&1 != 0 {
			component := int(in.Get(ir.Component)) + c
			s.b.Mov(s.b.Nth(output.As(eu.D), component), s.b.Nth(value, c))
		}
	}
}

func (s *selector) isWritten(location int32) bool { return s.outputs[location].File != eu.None }
