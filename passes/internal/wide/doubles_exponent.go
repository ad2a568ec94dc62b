package wide

import "nirlab/internal/ir"

// These take a denormal for zero, as GLSL allows.

// halfField is the exponent field of the doubles in [0.5, 1).
const halfField = 1022

// significand is frexp_sig, for a finite number.
func (c *code) significand(x value) value {
	return c.pick(c.isTiny(x), c.join(c.word(0), c.signOf(x)), c.withField(x, c.word(halfField)))
}

// exponent is frexp_exp, for a finite number.
func (c *code) exponent(x value) value {
	return c.pick(c.isTiny(x), c.word(0), c.plus(c.fieldOf(x), -halfField))
}

// scaled is ldexp. It adds to the exponent field.
func (c *code) scaled(x, exponent value) value {
	field := c.fieldOf(x)
	top := c.word(binary64.topField())
	sum := c.add(field, c.ALU(ir.OpIMin, exponent, top))
	sum = c.pick(c.is(field, 0), field, c.ALU(ir.OpIMin, c.ALU(ir.OpIMax, sum, c.word(0)), top))
	keepsFraction := c.ALU(ir.OpULt, c.plus(sum, -1), c.plus(top, -1))
	result := c.withField(c.pick(keepsFraction, x, c.join(c.word(0), c.signOf(x))), sum)
	return c.pick(c.isSpecial(x), x, result)
}
