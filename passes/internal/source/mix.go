package source

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// SimplifyMix drops the second term of mix(x, y, t) = x * (1 - t) + y * t where y is zero.
//
//	flrp x, 0.0, t   =>  fmul x, (fadd 1.0, (fneg t))
//
// Observed in Mesa 22.3's output: it gives this product if every component of y is a zero, of either sign,
// in the GLSL. If the zero only turns up in NIR, or the other components differ, it gives x - x * t.
// For other constant operands, it makes no difference when they become known, so those are left to the rules.
var SimplifyMix = pass.Optional("simplify_mix", "Turns mix(x, 0.0, t) into x * (1.0 - t).", simplifyMixes)

func simplifyMixes(c *pass.Context) (changed bool) {
	s := c.S
	if !s.Contains(ir.OpFLrp) {
		return false
	}
	for v := range s.All() {
		if s.Op(v) == ir.OpFLrp && !c.IsExact(v) && isAllZeros(s, s.Srcs(v)[1], s.Comps(v)) {
			keepFirstTerm(s, v)
			changed = true
		}
	}
	return changed
}

func isAllZeros(s *ir.Shader, src ir.Src, comps int) bool {
	sign := ir.SignBit(s.At(src.Value).Bits)
	for channel := range comps {
		bits, isConst := s.ConstChan(s.Chase(src.Chan(channel)), 0)
		if !isConst || bits&^sign != 0 {
			return false
		}
	}
	return true
}

func keepFirstTerm(s *ir.Shader, mix ir.Value) {
	x, t := s.Srcs(mix)[0], s.Srcs(mix)[2]
	b := s.Before(mix)
	b.Flags = s.At(mix).Flags
	one := b.FloatOf(s.At(mix).Bits, 1)
	weight := b.ALU(ir.OpFAdd, one, b.Swizzled(ir.OpFNeg, s.Comps(mix), t))
	s.Rewrite(mix, ir.OpFMul, x, ir.Whole(weight))
}
