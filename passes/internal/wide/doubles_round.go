package wide

import "nirlab/internal/ir"

// truncated clears the bits below the binary point.
func (c *code) truncated(x value) value {
	exponent := c.plus(c.fieldOf(x), -binary64.bias())
	fractional := c.sub(c.word(binary64.fractionBits), exponent)
	ones := c.word(-1)
	// A word's shift counts modulo 32, so this is the mask of whichever word the point is in.
	partial := c.ALU(ir.OpIShl, ones, fractional)
	isInHigh := c.atLeast(fractional, 32)
	low := c.and(c.low(x), c.pick(isInHigh, c.word(0), partial))
	high := c.and(c.high(x), c.pick(isInHigh, partial, ones))
	whole := c.pick(c.under(fractional, 0), x, c.join(low, high))
	return c.pick(c.under(exponent, 0), c.join(c.word(0), c.signOf(x)), whole)
}

// roundAway rounds down for a step of -1, and up for 1. Truncation does so for numbers of the other sign.
func (c *code) roundAway(x value, step float64) value {
	c.Flags |= ir.Exact
	whole := c.truncated(x)
	hasOtherSign := c.ALU(ir.OpFGe, x, c.double(0))
	if step > 0 {
		hasOtherSign = c.ALU(ir.OpFLt, x, c.double(0))
	}
	isDone := c.or(hasOtherSign, c.ALU(ir.OpFEq, x, whole))
	return c.pick(isDone, whole, c.ALU(ir.OpFAdd, whole, c.double(step)))
}

// truncateByFloor is the long way round. Mesa's output shows that it takes it.
func (c *code) truncateByFloor(x value) value {
	c.Flags |= ir.Exact
	return c.withSign(c.ALU(ir.OpFFloor, c.ALU(ir.OpFAbs, x)), c.signOf(x))
}

// roundByAdding counts on the sum's rounding: from 2^52 on, a double has no bit below the point.
func (c *code) roundByAdding(x value) value {
	c.Flags |= ir.Exact
	magnitude := c.ALU(ir.OpFAbs, x)
	rounded := c.ALU(ir.OpFAdd, c.ALU(ir.OpFAdd, magnitude, c.double(0x1p52)), c.double(-0x1p52))
	return c.pick(c.ALU(ir.OpFLt, magnitude, c.double(0x1p52)), c.withSign(rounded, c.signOf(x)), x)
}
