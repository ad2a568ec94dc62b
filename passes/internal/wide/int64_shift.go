package wide

import "nirlab/internal/ir"

// shift moves bits from a source word to the other, which a left shift finds above it and a right shift below.
// Within 32 places the other word keeps some of its own bits; from there on it has only the source's.
func shift(c *code, in operation) value {
	source, other := c.high(in.x), c.low(in.x)
	onward, back := ir.OpUShr, ir.OpIShl
	result := func(source, other value) value { return c.join(other, source) }
	if in.op == ir.OpIShl {
		source, other = other, source
		onward, back = back, onward
		result = c.join
	}
	count := c.mask(in.y, 63)
	distance := c.ALU(ir.OpIAbs, c.plus(count, -32))
	near := func() value {
		return result(c.ALU(in.op, source, count), c.or(c.ALU(onward, other, count), c.ALU(back, source, distance)))
	}
	far := func() value {
		fill := c.word(0)
		if in.op == ir.OpIShr {
			fill = c.signs(source)
		}
		return result(fill, c.ALU(in.op, source, distance))
	}

	// A word's shift counts modulo 32, so near is wrong for a count of 0.
	switch known, isKnown := c.S.ConstScalar(in.y); {
	case !isKnown:
		shifted := c.pick(c.ALU(ir.OpUGe, count, c.word(32)), far(), near())
		return c.pick(c.is(count, 0), in.x, shifted)
	case known%64 == 0:
		return in.x
	case known%64 < 32:
		return near()
	}
	return far()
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
