package wide

import "nirlab/internal/ir"

// truncateByFloor is the long way round. Mesa's output shows that it takes it.
func (c *code) truncateByFloor(x value) value {
	c.Flags |= ir.Exact
	return c.withSign(c.ALU(ir.OpFFloor, c.ALU(ir.OpFAbs, x)), c.signOf(x))
}

// towardZero returns the whole part, by clearing the bits of the encoding that are worth less than 1.
// From 2^52 up there are none, so infinity and NaN stay as they are.
func (c *code) towardZero(x value) value {
	power := c.powerOf(x)
	low := c.withoutLowBits(c.low(x), c.sub(c.word(binary64.fractionBits), power))
	high := c.withoutLowBits(c.high(x), c.sub(c.word(fieldPosition), power))
	// Below 1 the leading one goes too. It is not stored, so the field has to.
	return c.pick(c.under(power, 0), c.join(c.word(0), c.signOf(x)), c.join(low, high))
}

// withoutLowBits clears the last bits of a word. The count may be negative, or more than it has.
func (c *code) withoutLowBits(word, count value) value {
	kept := c.ALU(ir.OpIShl, c.word(-1), c.ALU(ir.OpIMax, count, c.word(0)))
	return c.pick(c.atLeast(count, 32), c.word(0), c.and(word, kept))
}

// roundAway is floor for a step of -1, and ceil for 1: the whole part, and one step more if x lies beyond it.
func (c *code) roundAway(x value, step float64) value {
	whole := c.towardZero(x)
	lesser, greater := whole, x
	if step < 0 {
		lesser, greater = greater, lesser
	}
	return c.pick(c.ALU(ir.OpFLt, lesser, greater), c.ALU(ir.OpFAdd, whole, c.double(step)), whole)
}

// roundByAdding lets the adder round. The doubles in [2^52, 2^53] are the integers, so a sum that lands there
// is rounded to the nearest one, ties to even, and taking 2^52 off again is exact. Greater numbers are whole.
// This way is chosen because it was observed in Mesa's output.
func (c *code) roundByAdding(x value) value {
	if c.S.FloatControls.Format(64).TowardZero {
		return c.softRoundEven(x) // such an adder would truncate
	}
	const allWhole = 0x1p52
	c.Flags |= ir.Exact // or the two sums would cancel
	magnitude := c.ALU(ir.OpFAbs, x)
	rounded := c.ALU(ir.OpFAdd, c.ALU(ir.OpFAdd, magnitude, c.double(allWhole)), c.double(-allWhole))
	return c.pick(c.ALU(ir.OpFLt, magnitude, c.double(allWhole)), c.withSign(rounded, c.signOf(x)), x)
}
