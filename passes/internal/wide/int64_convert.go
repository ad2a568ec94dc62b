package wide

import "nirlab/internal/ir"

func widen(kind ir.Kind) lowering {
	return unary(func(c *code, x value) value {
		if c.S.Bits(x) == 64 {
			return x
		}
		low := c.Resize(x, kind, 32)
		if kind == ir.Int {
			return c.join(low, c.signs(low))
		}
		return c.extended(low)
	})
}

func narrow(c *code, in operation) value { return c.Resize(c.low(in.x), ir.Uint, in.bits) }

func signedToFloat(c *code, in operation) value {
	magnitude := c.magnitudeToFloat(c.ALU(ir.OpIAbs, in.x))
	sign := c.pick(c.isNegative(in.x), c.Float(-1), c.Float(1))
	return c.Resize(c.ALU(ir.OpFMul, magnitude, sign), ir.Float, in.bits)
}

// unsignedToFloat rounds only once on the way to a half, since a float holds every integer in a half's range.
func unsignedToFloat(c *code, in operation) value {
	return c.Resize(c.magnitudeToFloat(in.x), ir.Float, in.bits)
}

// magnitudeToFloat lets the hardware round the top 32 bits, with any that are set below them noted in the last.
func (c *code) magnitudeToFloat(x value) value {
	c.Flags |= ir.Exact
	excess := c.ALU(ir.OpIMax, c.plus(c.ALU(ir.OpUFindMsb, x), -31), c.word(0))
	top := c.low(c.shiftedSticky(x, excess))
	scale := c.left(c.plus(excess, binary32.bias()), binary32.fractionBits)
	return c.ALU(ir.OpFMul, c.ALU(ir.OpU2F32, top), scale)
}

// floatToUnsigned takes the high word off the number. Both conversions saturate, and give 0 for NaN.
func (c *code) floatToUnsigned(x value) value {
	const greatestBelow2To32 = 1<<32 - 1<<8
	x = c.Resize(x, ir.Float, 32)
	c.Flags |= ir.Exact
	high := c.ALU(ir.OpFMul, x, c.Float(0x1p-32))
	// Beyond the range, the bound leaves a rest so large that it saturates too.
	taken := c.ALU(ir.OpFMin, c.ALU(ir.OpFTrunc, high), c.Float(greatestBelow2To32))
	rest := c.ALU(ir.OpFAdd, x, c.ALU(ir.OpFMul, taken, c.Float(-0x1p32)))
	return c.join(c.ALU(ir.OpF2U32, rest), c.ALU(ir.OpF2U32, high))
}

func (c *code) floatToSigned(x value) value {
	x = c.Resize(x, ir.Float, 32)
	magnitude := c.floatToUnsigned(c.ALU(ir.OpFAbs, x))
	isNegative := c.ALU(ir.OpFLt, x, c.Float(0))
	return c.pick(c.isNegative(magnitude), c.signedLimit(isNegative), c.negatedIf(isNegative, magnitude))
}
