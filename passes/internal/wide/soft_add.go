package wide

import "nirlab/internal/ir"

func (c *code) softAdd(x, y value) value {
	signsAgree := c.atLeast(c.xor(c.high(x), c.high(y)), 0)
	return c.branch(c.or(c.isSpecial(x), c.isSpecial(y)), func() value {
		cancel := c.and(c.isSpecial(x), c.isSpecial(y), c.not(signsAgree))
		isInvalid := c.or(c.isNaN(x), c.isNaN(y), cancel)
		return c.pick(isInvalid, c.nan(), c.pick(c.isSpecial(x), x, y))
	}, func() value {
		return c.branch(signsAgree,
			func() value { return c.addMagnitudes(x, y) },
			func() value { return c.subtractMagnitudes(x, y) })
	})
}

// byExponent returns two numbers with the one of the greater field first.
func (c *code) byExponent(x, y value) (greater, lesser value) {
	swaps := c.ALU(ir.OpILt, c.fieldOf(x), c.fieldOf(y))
	return c.pick(swaps, y, x), c.pick(swaps, x, y)
}

func (c *code) haveOneExponent(x, y value) value { return c.ALU(ir.OpIEq, c.fieldOf(x), c.fieldOf(y)) }

// addMagnitudes adds two finite numbers of one sign.
func (c *code) addMagnitudes(x, y value) value {
	sum := c.branchUnrounded(c.haveOneExponent(x, y), func() unrounded {
		return c.addAligned(c.unpacked(x), c.unpacked(y))
	}, func() unrounded {
		greater, lesser := c.byExponent(x, y)
		a, b := c.unpacked(greater), c.unpacked(lesser)
		return c.addAligned(a, c.shiftedRight(b, c.sub(a.field, b.field)))
	})
	return c.withSign(c.rounded(sum), c.signOf(x))
}

// addAligned adds two numbers of one scale, of which only b has a rest. The sum may have one more bit.
func (c *code) addAligned(a, b unrounded) unrounded {
	const carry = 2 << fieldPosition
	sum := unrounded{a.field, c.add(a.significand, b.significand), b.rest}
	return c.branchUnrounded(c.atLeast(c.high(sum.significand), carry), func() unrounded {
		return c.shiftedRight(sum, c.word(1))
	}, just(sum))
}

// subtractMagnitudes adds two finite numbers of opposite signs.
func (c *code) subtractMagnitudes(x, y value) value {
	return c.branch(c.haveOneExponent(x, y), func() value {
		// The difference is exact, but may be zero or negative.
		a := c.unpacked(x)
		difference := c.sub(c.fractionOf(x), c.fractionOf(y))
		sign := c.xor(c.signOf(x), c.signOf(difference))
		magnitude := c.rounded(c.normalized(a.field, c.ALU(ir.OpIAbs, difference)))
		return c.pick(c.is(difference, 0), c.long(0), c.withSign(magnitude, sign))
	}, func() value {
		// Where the alignment loses bits, at most one leading bit cancels. So these few more are enough to round.
		const extraBits = 10
		greater, lesser := c.byExponent(x, y)
		a, b := c.unpacked(greater), c.unpacked(lesser)
		aligned := c.shiftedSticky(c.left(b.significand, extraBits), c.sub(a.field, b.field))
		difference := c.sub(c.left(a.significand, extraBits), aligned)
		magnitude := c.rounded(c.normalized(c.plus(a.field, -extraBits), difference))
		return c.withSign(magnitude, c.signOf(greater))
	})
}
