package lower

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// Each instruction that may have medium precision gets halves for sources, and hands on a float.
// The rules then cancel the conversions between two such instructions.
//
//	%3 = fadd.mp %1, %2   =>  16 %4 = fadd (f2f16 %1), (f2f16 %2); %3 = f2f32 %4

// Mediump does so where the driver does. Elsewhere it only takes the marks off.
var Mediump = pass.Lowering("lower_mediump",
	"Computes with mediump floats at 16 bits, if the driver does.", lowerMediump)

func lowerMediump(c *pass.Context) bool {
	s := c.S
	return rewriteEach(s, func(v ir.Value) bool {
		in := s.At(v)
		if in.Flags&ir.Mediump == 0 {
			return false
		}
		in.Flags &^= ir.Mediump
		if c.Options.LowerMediump && !c.IsExact(v) && in.Op.TakesMediump() && s.OperandBits(v) == 32 {
			computeWithHalves(s, v)
		}
		return true
	})
}

func computeWithHalves(s *ir.Shader, v ir.Value) {
	b := s.Before(v)
	halves := make([]ir.Src, len(s.Srcs(v)))
	for i := range halves {
		halves[i] = ir.Whole(b.Swizzled(ir.OpF2F16, s.SrcComps(v, i), s.Srcs(v)[i]))
	}
	if s.Bits(v) == 1 {
		s.SetSrcs(v, halves...)
		return
	}
	s.Rewrite(v, ir.OpF2F32, ir.Whole(b.Swizzled(s.Op(v), s.Comps(v), halves...)))
}
