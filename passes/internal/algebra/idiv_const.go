package algebra

import (
	"math/bits"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// IdivConst divides by a constant through a multiplication by its scaled
// reciprocal, after Granlund and Montgomery, "Division by invariant integers
// using multiplication" (1994), and Robison, "N-bit unsigned division via N-bit
// multiply-add" (2005). Powers of two are left to the rewrite rules.
//
//	udiv n, 3   =>  ushr (umul_high n, 0xaaaaaaab), 1
var IdivConst = pass.Optional("idiv_const",
	"Turns division by a constant into multiplication and shifts.", divideByConstants)

func divideByConstants(c *pass.Context) (changed bool) {
	s := c.S
	if !s.Contains(ir.Divisions...) {
		return false
	}
	for v := range s.All() {
		op := s.Op(v)
		signed := op == ir.OpIDiv || op == ir.OpIRem || op == ir.OpIMod
		divides := signed || op == ir.OpUDiv || op == ir.OpUMod
		size := s.Bits(v)
		if !divides || size < 32 || s.Comps(v) != 1 {
			continue
		}
		srcs := [2]ir.Src(s.Srcs(v))
		divisor, constant := s.ConstChan(srcs[1], 0)
		isLeftToRules := bits.OnesCount64(divisor) == 1 && (!signed || op != ir.OpIRem && ir.Signed(size, divisor) > 0)
		if !constant || isLeftToRules {
			continue
		}
		d := divider{Builder: s.Before(v), size: size}
		d.dividend = d.Read(srcs[0], 1)
		s.Replace(v, d.build(op, divisor))
		changed = true
	}
	return changed
}

// divider emits the division of one value.
type divider struct {
	ir.Builder
	dividend ir.Value
	size     uint8
}

func (d *divider) with(op ir.Op, v ir.Value, constant uint64) ir.Value {
	return d.ALU(op, v, d.Const(d.size, constant))
}

func (d *divider) shift(op ir.Op, v ir.Value, count int) ir.Value {
	if count == 0 {
		return v
	}
	return d.ALU(op, v, d.Int(int32(count)))
}

func (d *divider) build(op ir.Op, divisor uint64) ir.Value {
	if divisor == 0 {
		return d.Const(d.size, 0)
	}
	switch op {
	case ir.OpUDiv:
		return d.unsignedQuotient(divisor)
	case ir.OpUMod:
		return d.leftOver(d.unsignedQuotient(divisor), divisor)
	}
	negative := ir.Signed(d.size, divisor) < 0
	magnitude := divisor
	if negative {
		magnitude = -divisor & ir.Mask(d.size)
	}
	quotient := d.signedQuotient(magnitude)
	switch {
	case op == ir.OpIDiv && negative:
		return d.ALU(ir.OpINeg, quotient)
	case op == ir.OpIDiv:
		return quotient
	case op == ir.OpIRem:
		return d.leftOver(quotient, magnitude)
	}
	// A modulus takes the divisor's sign, where a remainder takes the dividend's.
	remainder := d.leftOver(quotient, magnitude)
	low, high := remainder, d.Const(d.size, 0)
	if negative {
		low, high = high, low
	}
	return d.ALU(ir.OpBcsel, d.ALU(ir.OpILt, low, high), d.with(ir.OpIAdd, remainder, divisor), remainder)
}

func (d *divider) leftOver(quotient ir.Value, divisor uint64) ir.Value {
	return d.ALU(ir.OpISub, d.dividend, d.with(ir.OpIMul, quotient, divisor))
}

// reciprocal finds the least shift for which 2^(size+shift) / divisor, rounded up
// or down, divides every number of dividendBits bits without error. The factor
// must fit the size, and for some divisors no rounded-up one does.
func (d *divider) reciprocal(divisor uint64, dividendBits int, roundUp bool) (factor uint64, shift int, found bool) {
	for shift = range bits.Len64(divisor) {
		high, low := uint64(1)<<shift, uint64(0) // 2^(size+shift), in 128 bits
		if d.size < 64 {
			high, low = 0, high<<d.size
		}
		quotient, miss := bits.Div64(high, low, divisor)
		if roundUp {
			quotient, miss = quotient+1, divisor-miss
		}
		if bits.Len64(miss-1) <= int(d.size)+shift-dividendBits {
			return quotient, shift, true
		}
	}
	return 0, 0, false
}

func (d *divider) unsignedQuotient(divisor uint64) ir.Value {
	dividend := d.dividend
	factor, shift, found := d.reciprocal(divisor, int(d.size), true)
	switch zeros := bits.TrailingZeros64(divisor); {
	case found:
	case zeros > 0: // a shorter dividend leaves room for the factor's error
		dividend = d.shift(ir.OpUShr, dividend, zeros)
		factor, shift, _ = d.reciprocal(divisor>>zeros, int(d.size)-zeros, true)
	default: // a dividend that is one too large makes up for a factor that is too small
		dividend = d.with(ir.OpUAddSat, dividend, 1)
		factor, shift, _ = d.reciprocal(divisor, int(d.size), false)
	}
	return d.shift(ir.OpUShr, d.with(ir.OpUMulHigh, dividend, factor), shift)
}

// signedQuotient divides by a magnitude. Shifts round down, so a negative
// dividend needs a correction to round towards zero.
func (d *divider) signedQuotient(magnitude uint64) ir.Value {
	if bits.OnesCount64(magnitude) == 1 {
		isNegative := d.with(ir.OpILt, d.dividend, 0)
		biased := d.ALU(ir.OpBcsel, isNegative, d.with(ir.OpIAdd, d.dividend, magnitude-1), d.dividend)
		return d.shift(ir.OpIShr, biased, bits.TrailingZeros64(magnitude))
	}
	factor, shift, _ := d.reciprocal(magnitude, int(d.size)-1, true)
	scaled := d.with(ir.OpIMulHigh, d.dividend, factor)
	if ir.Signed(d.size, factor) < 0 { // the multiplication took it for 2^size less
		scaled = d.ALU(ir.OpIAdd, scaled, d.dividend)
	}
	floor := d.shift(ir.OpIShr, scaled, shift)
	return d.ALU(ir.OpIAdd, floor, d.shift(ir.OpUShr, floor, int(d.size)-1))
}
