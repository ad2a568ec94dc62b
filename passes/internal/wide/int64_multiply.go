package wide

import "nirlab/internal/ir"

// wholeProduct gives all 64 bits of the product of two words.
func wholeProduct(high ir.Op) lowering {
	return binary(func(c *code, x, y value) value { return c.join(c.ALU(ir.OpIMul, x, y), c.ALU(high, x, y)) })
}

func (c *code) wordProduct(x, y value) value { return c.ALU(ir.OpUMul2x32To64, x, y) }

// lowProduct needs only the low word of each cross term, and nothing of the high words' product.
func (c *code) lowProduct(x, y value) value {
	lows := c.wordProduct(c.low(x), c.low(y))
	cross := c.add(c.ALU(ir.OpIMul, c.low(x), c.high(y)), c.ALU(ir.OpIMul, c.high(x), c.low(y)))
	return c.join(c.low(lows), c.add(c.high(lows), cross))
}

// longProduct gives all 128 bits, by long multiplication. A product of words has room for two more words added.
func (c *code) longProduct(x, y value) (low, high value) {
	first := c.wordProduct(c.low(x), c.low(y))
	second := c.add(c.wordProduct(c.high(x), c.low(y)), c.extended(c.high(first)))
	third := c.add(c.wordProduct(c.low(x), c.high(y)), c.extended(c.low(second)))
	high = c.add(c.wordProduct(c.high(x), c.high(y)), c.extended(c.high(second)), c.extended(c.high(third)))
	return c.join(c.low(first), c.low(third)), high
}

func (c *code) highProduct(x, y value) value {
	_, high := c.longProduct(x, y)
	return high
}

// signedHighProduct corrects for a negative factor, which as unsigned is too great by 2^64.
func (c *code) signedHighProduct(x, y value) value {
	zero := c.long(0)
	excess := c.add(c.pick(c.isNegative(x), y, zero), c.pick(c.isNegative(y), x, zero))
	return c.add(c.highProduct(x, y), c.neg(excess))
}
