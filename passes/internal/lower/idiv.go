package lower

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// IDiv divides n by d through a multiplication by z, an integer just below 2^32 / d. The float reciprocal
// gives a first z, and one step of Newton's method brings it within 2. The high half of n * z is then the
// quotient, or up to 2 less, and the remainder tells which.
//
// The method is from T. Rodeheffer, "Software Integer Division" (Microsoft Research, 2008), and the signed
// forms are from H. Warren, "Hacker's Delight", chapter 9. Each op computes both results; cse and dce tidy up.
var IDiv = pass.Lowering("lower_idiv",
	"Divides integers through a floating-point reciprocal, where the hardware cannot divide them.", lowerIDiv)

// reciprocalScale is 2^32, less a margin of one part in 2^20.
//
// Newton's step needs z * d < 2^32. Converting d and scaling each round by up to 2^-24, so the margin leaves
// the reciprocal 14 * 2^-24, nearly 7 units in the last place. The first z then falls short by at most one part
// in 2^19, and 1 for its truncation. The step squares that relative error, which leaves less than 2^32 / 2^38,
// plus d / 2^32, plus 1 for a second truncation. That is under 2 up to d = 2^31, beyond which 2^32 / d itself is.
const reciprocalScale = 1<<32 - 1<<12

func lowerIDiv(c *pass.Context) bool {
	s := c.S
	if !c.Options.LowerIDiv || !s.Contains(ir.Divisions...) {
		return false
	}
	return rewriteEach(s, func(v ir.Value) bool {
		if !slices.Contains(ir.Divisions, s.Op(v)) || s.Bits(v) != 32 {
			return false
		}
		b := s.Before(v)
		b.Flags |= ir.Exact // the bound on the error counts every rounding
		srcs := [2]ir.Src(s.Srcs(v))
		n := b.Read(srcs[0], s.Comps(v))
		d := b.Read(srcs[1], s.Comps(v))
		s.Replace(v, divide(&b, s.Op(v), n, d))
		return true
	})
}

// divide takes a signed op through the magnitudes. That of the lowest integer is right when read as unsigned.
func divide(b *ir.Builder, op ir.Op, n, d ir.Value) ir.Value {
	if op == ir.OpUDiv || op == ir.OpUMod {
		quotient, remainder := divideUnsigned(b, n, d)
		if op == ir.OpUDiv {
			return quotient
		}
		return remainder
	}

	quotient, remainder := divideUnsigned(b, b.ALU(ir.OpIAbs, n), b.ALU(ir.OpIAbs, d))
	zero := b.Int(0)
	isNegative := b.ALU(ir.OpILt, n, zero)
	signsDiffer := b.ALU(ir.OpIXor, isNegative, b.ALU(ir.OpILt, d, zero))
	if op == ir.OpIDiv {
		return negateIf(b, signsDiffer, quotient)
	}
	remainder = negateIf(b, isNegative, remainder)
	if op == ir.OpIRem {
		return remainder
	}
	// A modulus belongs to the quotient rounded down, which is one less where it is negative and not whole.
	roundsDown := b.ALU(ir.OpIAnd, signsDiffer, b.ALU(ir.OpINe, remainder, zero))
	return b.ALU(ir.OpBcsel, roundsDown, b.ALU(ir.OpIAdd, remainder, d), remainder)
}

func negateIf(b *ir.Builder, condition, v ir.Value) ir.Value {
	return b.ALU(ir.OpBcsel, condition, b.ALU(ir.OpINeg, v), v)
}

func divideUnsigned(b *ir.Builder, n, d ir.Value) (quotient, remainder ir.Value) {
	const mostMissing = 2
	minusD := b.ALU(ir.OpINeg, d)
	quotient = b.ALU(ir.OpUMulHigh, n, scaledReciprocal(b, d))
	remainder = b.ALU(ir.OpIAdd, n, b.ALU(ir.OpINeg, b.ALU(ir.OpIMul, quotient, d)))
	for range mostMissing {
		fitsAgain := b.ALU(ir.OpUGe, remainder, d)
		quotient = b.ALU(ir.OpIAdd, quotient, b.ALU(ir.OpB2I32, fitsAgain))
		// Where d does not fit, the difference wraps round and is the greater.
		remainder = b.ALU(ir.OpUMin, remainder, b.ALU(ir.OpIAdd, remainder, minusD))
	}

	// The IR defines both results as 0 for a divisor of 0.
	zero := b.Int(0)
	divides := b.ALU(ir.OpINe, d, zero)
	return b.ALU(ir.OpBcsel, divides, quotient, zero), b.ALU(ir.OpBcsel, divides, remainder, zero)
}

// scaledReciprocal returns a z with 2^32 / d - 2 < z <= 2^32 / d.
func scaledReciprocal(b *ir.Builder, d ir.Value) ir.Value {
	reciprocal := b.ALU(ir.OpFRcp, b.ALU(ir.OpU2F32, d))
	z := b.ALU(ir.OpF2U32, b.ALU(ir.OpFMul, reciprocal, b.Float(reciprocalScale)))
	shortfall := b.ALU(ir.OpIMul, z, b.ALU(ir.OpINeg, d)) // 2^32 - z * d
	return b.ALU(ir.OpIAdd, z, b.ALU(ir.OpUMulHigh, z, shortfall))
}
