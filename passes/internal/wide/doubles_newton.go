package wide

import (
	"math"

	"nirlab/internal/ir"
)

// Reciprocals and roots are found for a number near 1, where nothing can overflow or underflow:
//
//	1/(m·2^e) = (1/m)·2^-e        √(m·4^e) = √m·2^e
//
// The chip's 32-bit op gives some 22 bits for m, each of two steps doubles them, and the power of two goes
// back into the exponent field. What is not m times a power of two (0, infinity, NaN) is selected at the end.

// estimate applies a 32-bit op to a double.
func (c *code) estimate(op ir.Op, m value) value {
	return c.ALU(ir.OpF2F64, c.ALU(op, c.ALU(ir.OpF2F32, m)))
}

// shortfall returns goal - x·y.
func (c *code) shortfall(goal, x, y value) value { return c.ALU(ir.OpFFma, c.minus(x), y, goal) }

// corrected returns x + slope·residual.
func (c *code) corrected(x, slope, residual value) value { return c.ALU(ir.OpFFma, slope, residual, x) }

// powerOf returns the e of a normal double m·2^e, with m in [1, 2).
func (c *code) powerOf(x value) value { return c.plus(c.fieldOf(x), -binary64.bias()) }

// reciprocal is Newton's iteration for 1/y = m, which is y' = y + y(1 - my).
func (c *code) reciprocal(x value) value {
	m := c.withField(x, c.word(binary64.bias()))
	y := c.estimate(ir.OpFRcp, m)
	for range 2 {
		y = c.corrected(y, y, c.shortfall(c.double(1), m, y))
	}
	field := c.sub(c.fieldOf(y), c.powerOf(x))

	// The field of infinity is so high that its reciprocal underflows, like that of the greatest numbers.
	underflows := c.under(field, 1)
	isZero := c.is(c.fieldOf(x), 0)
	limit := c.join(c.word(0), c.or(c.signOf(x), c.pick(isZero, c.word(fieldMask), c.word(0))))
	result := c.pick(c.or(isZero, underflows), limit, c.withField(y, field))
	c.Flags |= ir.Exact // or x would be taken to equal itself
	return c.pick(c.ALU(ir.OpFNeu, x, x), x, result)
}

// inPowersOfFour writes a normal double as m·4^e, with m in [1, 4).
func (c *code) inPowersOfFour(x value) (m, e value) {
	power := c.powerOf(x)
	m = c.withField(x, c.plus(c.mask(power, 1), binary64.bias()))
	return m, c.ALU(ir.OpIShr, power, c.word(1))
}

// reciprocalRoot is Newton's iteration for 1/y² = m, which is y' = y + (y/2)(1 - my²).
func (c *code) reciprocalRoot(x value) value {
	m, e := c.inPowersOfFour(x)
	y := c.estimate(ir.OpFRsq, m)
	for range 2 {
		residual := c.shortfall(c.double(1), c.times(m, y), y)
		y = c.corrected(y, c.times(y, c.double(0.5)), residual)
	}
	return c.rootOrLimit(x, c.withField(y, c.sub(c.fieldOf(y), e)), math.Inf(1), 0)
}

// squareRoot ends with Newton's step for r² = m, which is r' = r + (m - r²)/2r. To spare a division, it
// carries 1/2r along as slope. Both come from one estimate and share its relative error, so one residual
// corrects both (Goldschmidt). This pair of steps is chosen because it was observed in Mesa's output.
func (c *code) squareRoot(x value) value {
	m, e := c.inPowersOfFour(x)
	y := c.estimate(ir.OpFRsq, m)
	root := c.times(m, y)
	slope := c.times(y, c.double(0.5))

	residual := c.shortfall(c.double(0.5), root, slope)
	root = c.corrected(root, root, residual)
	slope = c.corrected(slope, slope, residual)

	root = c.corrected(root, slope, c.shortfall(m, root, root))
	return c.rootOrLimit(x, c.withField(root, c.add(c.fieldOf(root), e)), 0, math.Inf(1))
}

// rootOrLimit returns root where x is positive and normal. A zero passes its sign on, and below it there is no root.
func (c *code) rootOrLimit(x, root value, atZero, atInfinity float64) value {
	result := c.pick(c.isSpecial(x), c.double(atInfinity), root)
	result = c.pick(c.ALU(ir.OpFGe, x, c.double(0)), result, c.nan())
	return c.pick(c.is(c.fieldOf(x), 0), c.withSign(c.double(atZero), c.signOf(x)), result)
}
