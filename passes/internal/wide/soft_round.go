package wide

import (
	"nirlab/internal/fp"
	"nirlab/internal/ir"
)

// unrounded is a magnitude on its way to a double.
type unrounded struct {
	// field is the exponent field that it will have, if that is in range.
	field value
	// significand is 64 bits wide. Its leading one, unless it is denormal, is just above the fraction.
	significand value
	// rest is the next 32 bits. The last of them is sticky: it is set if any further one would be.
	rest value
}

func (c *code) branchUnrounded(condition value, then, otherwise func() unrounded) unrounded {
	parts := func(arm func() unrounded) func() []value {
		return func() []value {
			u := arm()
			return []value{u.field, u.significand, u.rest}
		}
	}
	joined := c.branchAll(condition, parts(then), parts(otherwise))
	return unrounded{joined[0], joined[1], joined[2]}
}

// shiftedRight moves the significand into the rest by any count, and raises the field to match.
func (c *code) shiftedRight(u unrounded, count value) unrounded {
	isAllOut := c.atLeast(count, 64)
	kept := c.pick(isAllOut, c.long(0), c.ALU(ir.OpUShr, u.significand, count))
	// The bits that leave, from the top down. Past 64 places they are under half a unit, and are only sticky.
	lost := c.ALU(ir.OpIShl, u.significand, c.neg(count))
	lost = c.pick(c.atLeast(count, 65), c.extended(c.or(c.low(u.significand), c.high(u.significand))), lost)
	rest := c.or(c.high(lost), c.oneIf(c.hasBits(c.or(c.low(lost), u.rest))))
	return unrounded{c.add(u.field, count), kept, c.pick(c.is(count, 0), u.rest, rest)}
}

// shiftedSticky shifts right by any count, and sets the last bit if any that was set is lost.
func (c *code) shiftedSticky(x, count value) value {
	u := c.shiftedRight(unrounded{c.word(0), x, c.word(0)}, count)
	return c.or(u.significand, c.extended(c.oneIf(c.hasBits(u.rest))))
}

// normalized moves the leading one of an integer other than 0 to its place in a double.
// field is the one that it has if it is there already.
func (c *code) normalized(field, integer value) unrounded {
	excess := c.plus(c.ALU(ir.OpUFindMsb, integer), -binary64.fractionBits)
	return c.branchUnrounded(c.atLeast(excess, 1), func() unrounded {
		return c.shiftedRight(unrounded{field, integer, c.word(0)}, excess)
	}, func() unrounded {
		return unrounded{c.add(field, excess), c.ALU(ir.OpIShl, integer, c.neg(excess)), c.word(0)}
	})
}

// rounded returns the encoding of a magnitude.
func (c *code) rounded(u unrounded) value {
	to, controls := binary64, c.S.FloatControls.Format(64)
	return c.branch(c.atLeast(u.field, to.topField()), just(c.long(to.overflow(controls))), func() value {
		// A denormal has the scale of field 1, and no leading one.
		u := c.branchUnrounded(c.under(u.field, 1), func() unrounded {
			return c.shiftedRight(u, c.sub(c.word(1), u.field))
		}, just(u))
		// The leading one adds to the field, and so does a carry from rounding, up to infinity.
		encoding := c.add(c.left(c.extended(c.plus(u.field, -1)), to.fractionBits), u.significand)
		if !controls.TowardZero {
			// An odd significand tips a tie.
			tipped := c.or(u.rest, c.mask(c.low(u.significand), 1))
			encoding = c.add(encoding, c.extended(c.oneIf(c.ALU(ir.OpULt, c.word(1<<31), tipped))))
		}
		return c.flushed(encoding, to, controls)
	})
}

// overflow returns what a magnitude beyond the range becomes: infinity, or the float just below it.
func (f format) overflow(controls fp.Format) uint64 {
	if controls.TowardZero {
		return f.infinity() - 1
	}
	return f.infinity()
}

// flushed turns a denormal magnitude into zero, if the controls ask for that.
func (c *code) flushed(encoding value, to format, controls fp.Format) value {
	if !controls.Flushes {
		return encoding
	}
	return c.pick(c.under(encoding, 1<<to.fractionBits), c.like(encoding, 0), encoding)
}

// unpacked returns the scale and the significand of a finite double. A denormal keeps its leading zeros.
func (c *code) unpacked(x value) unrounded {
	field := c.fieldOf(x)
	leadingOne := c.left(c.extended(c.oneIf(c.hasBits(field))), binary64.fractionBits)
	return unrounded{c.ALU(ir.OpIMax, field, c.word(1)), c.or(c.fractionOf(x), leadingOne), c.word(0)}
}

// isSpecial tells an infinity or a NaN.
func (c *code) isSpecial(x value) value { return c.is(c.fieldOf(x), binary64.topField()) }

func (c *code) nan() value { return c.long(binary64.infinity() | 1<<(binary64.fractionBits-1)) }
