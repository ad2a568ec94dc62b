package wide

import (
	"slices"

	"nirlab/internal/ir"
)

func isDivision(op ir.Op) bool { return slices.Contains(ir.Divisions, op) }

// divide takes a signed op through the magnitudes. Each op computes both results, and dce drops one.
func divide(c *code, in operation) value {
	n, d := in.x, in.y
	if in.op != ir.OpUDiv && in.op != ir.OpUMod {
		n, d = c.ALU(ir.OpIAbs, n), c.ALU(ir.OpIAbs, d)
	}
	quotient, remainder := c.divideUnsigned(n, d)
	signsDiffer := c.xor(c.isNegative(in.x), c.isNegative(in.y))
	var result value
	switch in.op {
	case ir.OpUDiv:
		result = quotient
	case ir.OpUMod:
		result = remainder
	case ir.OpIDiv:
		result = c.negatedIf(signsDiffer, quotient)
	default:
		result = c.negatedIf(c.isNegative(in.x), remainder)
	}
	if in.op == ir.OpIMod {
		// A modulus belongs to the quotient rounded down, which is one less where it is negative and not whole.
		result = c.pick(c.and(signsDiffer, c.hasBits(remainder)), c.add(result, in.y), result)
	}
	return c.pick(c.is(in.y, 0), c.long(0), result) // as the IR defines it
}

// divideUnsigned is long division in base 2, a word of the quotient at a time.
func (c *code) divideUnsigned(n, d value) (quotient, remainder value) {
	// The quotient seldom has a high word. If it has, the divisor is one word, which divides that of n.
	hasHighWord := c.and(c.is(c.high(d), 0), c.ALU(ir.OpUGe, c.high(n), c.low(d)))
	upper := c.branchAll(hasHighWord, func() []value {
		quotient, remainder := c.quotientWord(c.high(n), c.low(d), c.low(d))
		return []value{quotient, remainder}
	}, just([]value{c.word(0), c.high(n)}))

	low, remainder := c.quotientWord(c.join(c.low(n), upper[1]), d, c.high(d))
	return c.join(low, upper[0]), remainder
}

// quotientWord divides, given that the quotient fits a word. top is the divisor's top word.
func (c *code) quotientWord(n, d, top value) (quotient, remainder value) {
	highestBit := c.ALU(ir.OpUFindMsb, top)
	quotient, remainder = c.word(0), n
	for bit := int64(31); bit >= 0; bit-- {
		multiple := c.left(d, bit)
		fits := c.ALU(ir.OpUGe, remainder, multiple)
		if bit > 0 {
			hasLostNoBit := c.ALU(ir.OpIGe, c.word(31-bit), highestBit)
			fits = c.and(fits, hasLostNoBit)
		}
		reduced := c.sub(remainder, multiple)
		quotient = c.pick(fits, c.or(quotient, c.word(1<<bit)), quotient)
		remainder = c.pick(fits, reduced, remainder)
	}
	return quotient, remainder
}
