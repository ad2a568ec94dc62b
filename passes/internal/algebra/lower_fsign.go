package algebra

import (
	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
	"nirlab/passes/internal/ranges"
)

// A sign is 1.0 with the sign bit of its source, unless that is zero. A product with it needs no bits, since it
// only chooses among a value, its negation and 0. Both forms are those of Mesa's output.
//
//	fsign x        =>  s = x & 0x80000000; fcsel_gt |x|, s | 1.0, s
//	fsign x * y    =>  fcsel_gt x, y, (fcsel_gt -x, -y, 0)

// LowerFSign is optional, since the back end has a form of its own.
var LowerFSign = pass.Optional("lower_fsign", "Builds a sign, or a product with one, from selects.", lowerFSign)

func lowerFSign(c *pass.Context) (changed bool) {
	s := c.S
	if c.Exact || !s.Contains(ir.OpFSign) { // a NaN would give a zero of either sign
		return false
	}
	signs := pass.Scratch[ranges.Analysis](c)
	for v := range s.Backward() {
		switch op := s.Op(v); {
		case s.Bits(v) != 32 || s.Comps(v) != 1 || s.Unused(v):
		case op == ir.OpFSign:
			selectSign(s, v)
			changed = true
		case op == ir.OpFMul && !c.IsExact(v):
			signs.Reset(s)
			changed = selectProduct(s, v, signs) || changed
		}
	}
	return changed
}

func selectSign(s *ir.Shader, v ir.Value) {
	b, x := s.Before(v), s.Srcs(v)[0]
	magnitude := b.Swizzled(ir.OpFAbs, 1, x)
	zero := b.Swizzled(ir.OpIAnd, 1, x, ir.Whole(b.Const(32, ir.SignBit(32))))
	one := b.ALU(ir.OpIOr, zero, b.Const(32, uint64(fp.Bits(1))))
	s.Rewrite(v, ir.OpFCselGt, ir.Whole(magnitude), ir.Whole(one), ir.Whole(zero))
}

func selectProduct(s *ir.Shader, product ir.Value, signs *ranges.Analysis) bool {
	factors := [2]ir.Src(s.Srcs(product))
	for i, sign := range factors {
		if s.Op(sign.Value) != ir.OpFSign || !s.UsedOnce(sign.Value) {
			continue
		}
		b := s.Before(product)
		x, y := s.Srcs(sign.Value)[0].Chan(sign.Comp()), factors[1-i]
		var otherwise ir.Value
		if signs.At(x, 0)&ranges.BelowZero == 0 {
			otherwise = b.Float(0)
		} else {
			minusX := b.Swizzled(ir.OpFNeg, 1, x)
			minusY := b.Swizzled(ir.OpFNeg, 1, y)
			otherwise = b.ALU(ir.OpFCselGt, minusX, minusY, b.Float(0))
		}
		s.Rewrite(product, ir.OpFCselGt, x, y, ir.Whole(otherwise))
		return true
	}
	return false
}
