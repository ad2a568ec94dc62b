package algebra

import (
	"math"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
	"nirlab/passes/internal/ranges"
)

// The multiplier takes 32 bits by 16, so a full product costs several instructions. One does if a factor is small.
//
//	%2 = iand %1, 255; imul %2, %3   =>  imul_32x16 %3, %2

// NarrowProducts marks the products that have a small factor.
var NarrowProducts = pass.Optional("peephole_imul32x16",
	"Multiplies by 16 bits where a factor is known to fit them.", narrowProducts)

func narrowProducts(c *pass.Context) (changed bool) {
	s := c.S
	if !s.Contains(ir.OpIMul) {
		return false
	}
	for v := range s.All() {
		if s.Op(v) != ir.OpIMul || s.Bits(v) != 32 || s.Comps(v) != 1 {
			continue
		}
		factors := [2]ir.Src(s.Srcs(v))
		first, second := narrowOpFor(s, factors[0]), narrowOpFor(s, factors[1])
		switch {
		case first != ir.OpIMul && (second == ir.OpIMul || burden(s, factors[0]) <= burden(s, factors[1])):
			s.Rewrite(v, first, factors[1], factors[0])
		case second != ir.OpIMul:
			s.Rewrite(v, second, factors[0], factors[1])
		default:
			continue
		}
		changed = true
	}
	return changed
}

// narrowOpFor returns the product that can take a factor as its second source.
func narrowOpFor(s *ir.Shader, factor ir.Src) ir.Op {
	switch least, most := ranges.SignedBounds(s, factor); {
	case least >= math.MinInt16 && most <= math.MaxInt16:
		return ir.OpIMul32x16
	case least >= 0 && most <= math.MaxUint16:
		return ir.OpUMul32x16
	}
	return ir.OpIMul
}

// burden ranks the factors that fit. A constant is an immediate, and the half of a word takes no modifier for free.
func burden(s *ir.Shader, factor ir.Src) int {
	const immediate, plain, negated, magnitude = 0, 1, 2, 3
	switch v := factor.Value; s.Op(v) {
	case ir.OpConst:
		return immediate
	case ir.OpIAbs:
		return magnitude
	case ir.OpINeg:
		if s.Op(s.Arg(v, 0)) == ir.OpIAbs {
			return magnitude + 1
		}
		return negated
	}
	return plain
}
