package wide

import "nirlab/internal/ir"

// shift moves bits out of one word, the giver, into the other, the taker. For a shift left by n:
//
//	n < 32:  giver = low << n    taker = high << n | low >> (32-n)
//	n ≥ 32:  giver = 0           taker = low << (n-32)
//
// A word's own count wraps at 32, so the first line fails for n = 0. Selecting the whole of x then, and one
// count |n-32| for both lines, are chosen because they were observed in Mesa's output.
func shift(c *code, in operation) value {
	giver, taker := c.high(in.x), c.low(in.x)
	onward, back := ir.OpUShr, ir.OpIShl
	join := func(giver, taker value) value { return c.join(taker, giver) }
	if in.op == ir.OpIShl {
		giver, taker = taker, giver
		onward, back = back, onward
		join = c.join
	}
	fill := c.word(0)
	if in.op == ir.OpIShr {
		fill = c.signs(giver)
	}
	count := c.mask(in.y, 63)
	fromBoundary := c.ALU(ir.OpIAbs, c.plus(count, -32))
	crossing := c.ALU(back, giver, fromBoundary)
	near := join(c.ALU(in.op, giver, count), c.or(c.ALU(onward, taker, count), crossing))
	far := join(fill, c.ALU(in.op, giver, fromBoundary))
	shifted := c.pick(c.ALU(ir.OpUGe, count, c.word(32)), far, near)
	return c.pick(c.is(count, 0), in.x, shifted)
}

// rotation counts on the counts wrapping, so that -n is 64 - n.
func rotation(onward, back ir.Op) lowering {
	return binary(func(c *code, x, count value) value {
		return c.or(c.ALU(onward, x, count), c.ALU(back, x, c.neg(count)))
	})
}

// extract takes a byte or a 16-bit word, whose number is 64 bits wide too.
func extract(size int64, kind ir.Kind) lowering {
	return func(c *code, in operation) value {
		perWord := 32 / size
		index := c.low(in.y)
		word := c.pick(c.is(c.mask(index, perWord), 0), c.low(in.x), c.high(in.x))
		return c.Resize(c.ALU(in.op, word, c.mask(index, perWord-1)), kind, 64)
	}
}
