package lower

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// IDiv expands 32-bit integer division where the hardware has no instruction for it.
var IDiv = pass.Lowering("lower_idiv", "Divides integers through a floating-point reciprocal, where the hardware cannot divide them.", lowerIDiv)

func lowerIDiv(c *pass.Context) bool {
	s := c.S
	return c.Options.LowerIDiv && s.Contains(ir.Divisions...) && rewriteEach(s, func(v ir.Value) bool {
		op := s.Op(v)
		if !slices.Contains(ir.Divisions, op) || s.Bits(v) != 32 {
			return false
		}
		b := s.Before(v)
		n, d := b.Read(s.Srcs(v)[0], s.Comps(v)), b.Read(s.Srcs(v)[1], s.Comps(v))
		var result ir.Value
		if op == ir.OpUDiv || op == ir.OpUMod {
			result = divideUnsigned(&b, n, d, op == ir.OpUDiv)
		} else {
			result = divideSigned(&b, n, d, op)
		}
		s.Replace(v, b.ALU(ir.OpBcsel, b.ALU(ir.OpIEq, d, b.Int(0)), b.Int(0), result))
		return true
	})
}

// divideUnsigned returns the quotient or the remainder, after Rodeheffer's
// "Software Integer Division": an underestimate of 2^32/d, sharpened by one
// Newton step, gives a quotient that is at most 2 too small.
func divideUnsigned(b *ir.Builder, n, d ir.Value, wantQuotient bool) ir.Value {
	const (
		justUnder2To32 = 1<<32 - 512 // leaves room for the reciprocal's rounding
		corrections    = 2
	)
	minusD := b.ALU(ir.OpINeg, d)
	inverse := b.ALU(ir.OpF2U32, b.ALU(ir.OpFMul, b.ALU(ir.OpFRcp, b.ALU(ir.OpU2F32, d)), b.Float(justUnder2To32)))
	inverse = b.ALU(ir.OpIAdd, inverse, b.ALU(ir.OpUMulHigh, inverse, b.ALU(ir.OpIMul, inverse, minusD)))
	quotient := b.ALU(ir.OpUMulHigh, n, inverse)
	remainder := b.ALU(ir.OpIAdd, n, b.ALU(ir.OpINeg, b.ALU(ir.OpIMul, quotient, d)))
	for range corrections {
		short := b.ALU(ir.OpUGe, remainder, d)
		quotient = b.ALU(ir.OpBcsel, short, b.ALU(ir.OpIAdd, quotient, b.Int(1)), quotient)
		remainder = b.ALU(ir.OpBcsel, short, b.ALU(ir.OpIAdd, remainder, minusD), remainder)
	}
	if wantQuotient {
		return quotient
	}
	return remainder
}

func divideSigned(b *ir.Builder, n, d ir.Value, op ir.Op) ir.Value {
	negativeN, negativeD := b.ALU(ir.OpILt, n, b.Int(0)), b.ALU(ir.OpILt, d, b.Int(0))
	opposite := b.ALU(ir.OpIXor, negativeN, negativeD)
	magnitude := divideUnsigned(b, b.ALU(ir.OpIAbs, n), b.ALU(ir.OpIAbs, d), op == ir.OpIDiv)
	if op == ir.OpIDiv {
		return b.ALU(ir.OpBcsel, opposite, b.ALU(ir.OpINeg, magnitude), magnitude)
	}
	remainder := b.ALU(ir.OpBcsel, negativeN, b.ALU(ir.OpINeg, magnitude), magnitude)
	if op == ir.OpIRem {
		return remainder
	}
	wrongSign := b.ALU(ir.OpIAnd, opposite, b.ALU(ir.OpINe, remainder, b.Int(0)))
	return b.ALU(ir.OpBcsel, wrongSign, b.ALU(ir.OpIAdd, remainder, d), remainder)
}
