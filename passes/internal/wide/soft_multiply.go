package wide

import "nirlab/internal/ir"

func (c *code) softMultiply(x, y value) value {
	hasZero := c.or(c.isZero(x), c.isZero(y))
	magnitude := c.branch(c.or(c.isSpecial(x), c.isSpecial(y)), func() value {
		isInvalid := c.or(c.isNaN(x), c.isNaN(y), hasZero)
		return c.pick(isInvalid, c.nan(), c.long(binary64.infinity()))
	}, func() value {
		return c.branch(hasZero, just(c.long(0)), func() value {
			return c.rounded(c.product(c.withLeadingOne(x), c.withLeadingOne(y)))
		})
	})
	return c.withSign(magnitude, c.xor(c.signOf(x), c.signOf(y)))
}

// withLeadingOne unpacks a finite double other than zero. A denormal gets a field below 1.
func (c *code) withLeadingOne(x value) unrounded {
	u := c.unpacked(x)
	return c.branchUnrounded(c.is(c.fieldOf(x), 0), func() unrounded {
		zeros := c.sub(c.word(binary64.fractionBits), c.ALU(ir.OpUFindMsb, u.significand))
		return unrounded{c.sub(c.word(1), zeros), c.ALU(ir.OpIShl, u.significand, zeros), u.rest}
	}, just(u))
}

// product multiplies two significands in [1, 2), which gives one in [1, 4).
func (c *code) product(a, b unrounded) unrounded {
	// With b's leading one in the top bit, the product's is in its place in the high half, or just below.
	low, high := c.longProduct(a.significand, c.left(b.significand, 63-binary64.fractionBits))
	field := c.plus(c.add(a.field, b.field), -binary64.bias())
	rest := func(low value) value { return c.or(c.high(low), c.oneIf(c.hasBits(c.low(low)))) }
	return c.branchUnrounded(c.atLeast(c.high(high), 1<<fieldPosition), func() unrounded {
		return unrounded{c.plus(field, 1), high, rest(low)}
	}, func() unrounded {
		return unrounded{field, c.or(c.left(high, 1), c.right(low, 63)), rest(c.left(low, 1))}
	})
}
