package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// storeOutput keeps an output in registers until the thread ends.
func (s *selector) storeOutput(v ir.Value) {
	in := s.ir.At(v)
	output := &s.outputs[in.Get(ir.Base)]
	if output.File == eu.None {
		*output = s.b.Vector(eu.F, ir.MaxComps)
	}
	value := s.arg(v, 0, ir.Int)
	for c := range s.ir.SrcComps(v, 0) {
		if in.Get(ir.WriteMask)>>c&1 != 0 {
			component := int(in.Get(ir.Component)) + c
			s.b.Mov(s.b.Nth(output.As(eu.D), component), s.b.Nth(value, c))
		}
	}
}

func (s *selector) isWritten(location int32) bool { return s.outputs[location].File != eu.None }
