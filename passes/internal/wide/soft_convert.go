package wide

import (
	"nirlab/internal/fp"
	"nirlab/internal/ir"
)

// softConversions go between doubles and other types in integer arithmetic.
var softConversions = map[ir.Op]lowering{
	ir.OpB2F64:     unary((*code).booleanToDouble),
	ir.OpF2F64:     unary((*code).floatToDouble),
	ir.OpI2F64:     unary((*code).signedToDouble),
	ir.OpU2F64:     unary((*code).unsignedToDouble),
	ir.OpF2F32:     doubleToFloat,
	ir.OpF2F16:     doubleToFloat,
	ir.OpF2F16Rtne: doubleToFloat,
	ir.OpF2F16Rtz:  doubleToFloat,
	ir.OpF2I8:      doubleToSigned,
	ir.OpF2I16:     doubleToSigned,
	ir.OpF2I32:     doubleToSigned,
	ir.OpF2I64:     doubleToSigned,
	ir.OpF2U8:      doubleToUnsigned,
	ir.OpF2U16:     doubleToUnsigned,
	ir.OpF2U32:     doubleToUnsigned,
	ir.OpF2U64:     doubleToUnsigned,
}

func (c *code) booleanToDouble(x value) value {
	return c.join(c.word(0), c.and(c.neg(c.oneIf(x)), c.high(c.double(1))))
}

// scaledWord returns the double that is a word times a power of two, which always fits.
func (c *code) scaledWord(word value, exponent int64) value {
	return c.branch(c.is(word, 0), just(c.long(0)), func() value {
		top := c.ALU(ir.OpUFindMsb, word)
		significand := c.ALU(ir.OpIShl, c.extended(word), c.sub(c.word(binary64.fractionBits), top))
		return c.withField(significand, c.plus(top, exponent+binary64.bias()))
	})
}

func (c *code) floatToDouble(x value) value {
	if c.S.Bits(x) == 64 {
		return c.times(x, c.double(1)) // which may flush it
	}
	x = c.Resize(x, ir.Float, 32)
	field := c.mask(c.right(x, binary32.fractionBits), binary32.topField())
	fraction := c.mask(x, 1<<binary32.fractionBits-1)
	magnitude := c.branch(c.is(field, 0), func() value {
		return c.scaledWord(fraction, 1-binary32.bias()-binary32.fractionBits)
	}, func() value {
		rebiased := c.plus(field, binary64.bias()-binary32.bias())
		rebiased = c.pick(c.is(field, binary32.topField()), c.word(binary64.topField()), rebiased)
		return c.withField(c.left(c.extended(fraction), binary64.fractionBits-binary32.fractionBits), rebiased)
	})
	return c.withSign(magnitude, c.mask(x, signBit))
}

func (c *code) unsignedToDouble(x value) value {
	if c.S.Bits(x) < 64 {
		return c.scaledWord(c.Resize(x, ir.Uint, 32), 0)
	}
	return c.branch(c.is(x, 0), just(c.long(0)), func() value {
		return c.rounded(c.normalized(c.word(binary64.bias()+binary64.fractionBits), x))
	})
}

func (c *code) signedToDouble(x value) value {
	x = c.Resize(x, ir.Int, max(32, c.S.Bits(x)))
	top := x
	if c.S.Bits(x) == 64 {
		top = c.high(x)
	}
	return c.withSign(c.unsignedToDouble(c.ALU(ir.OpIAbs, x)), c.mask(top, signBit))
}

// guardBits is how many bits a word has below a float's significand, with one to spare above it.
const guardBits = 7

func doubleToFloat(c *code, in operation) value {
	to := formats[in.bits]
	controls := c.S.FloatControls.Format(in.bits)
	controls.TowardZero = in.op == ir.OpF2F16Rtz || controls.TowardZero && in.op != ir.OpF2F16Rtne
	infinity := int64(to.infinity())
	magnitude := c.branch(c.isSpecial(in.x), func() value {
		return c.pick(c.isNaN(in.x), c.word(infinity|1<<(to.fractionBits-1)), c.word(infinity))
	}, func() value {
		u := c.unpacked(in.x)
		significand := c.shiftedSticky(u.significand, c.word(binary64.fractionBits-to.fractionBits-guardBits))
		return c.roundedWord(c.plus(u.field, to.bias()-binary64.bias()), c.low(significand), to, controls)
	})
	sign := c.right(c.signOf(in.x), int64(32-in.bits))
	return c.Resize(c.or(magnitude, sign), ir.Uint, in.bits)
}

// roundedWord is rounded for a format whose significand fits a word, with guardBits below it.
func (c *code) roundedWord(field, significand value, to format, controls fp.Format) value {
	return c.branch(c.atLeast(field, to.topField()), just(c.word(int64(to.overflow(controls)))), func() value {
		significand := c.branch(c.under(field, 1), func() value {
			count := c.ALU(ir.OpUMin, c.sub(c.word(1), field), c.word(31))
			lost := c.ALU(ir.OpIShl, significand, c.neg(count))
			return c.or(c.ALU(ir.OpUShr, significand, count), c.oneIf(c.hasBits(lost)))
		}, just(significand))
		if !controls.TowardZero {
			const justUnderHalf = 1<<(guardBits-1) - 1
			significand = c.add(c.plus(significand, justUnderHalf), c.mask(c.right(significand, guardBits), 1))
		}
		scale := c.left(c.ALU(ir.OpIMax, c.plus(field, -1), c.word(0)), to.fractionBits)
		return c.flushed(c.add(scale, c.right(significand, guardBits)), to, controls)
	})
}

// wholePart returns the magnitude of a double, truncated to an integer of 32 or 64 bits that can hold it.
func (c *code) wholePart(x value, size uint8) value {
	exponent := c.plus(c.fieldOf(x), -binary64.bias())
	return c.branch(c.under(exponent, 0), just(c.Const(size, 0)), func() value {
		significand := c.or(c.fractionOf(x), c.long(1<<binary64.fractionBits))
		excess := c.plus(exponent, -binary64.fractionBits)
		down := func() value { return c.Resize(c.ALU(ir.OpUShr, significand, c.neg(excess)), ir.Uint, size) }
		if size == 32 {
			return down()
		}
		return c.branch(c.under(excess, 0), down, func() value { return c.ALU(ir.OpIShl, significand, excess) })
	})
}

// toInteger gives 0 for NaN, a limit for a magnitude that does not fit some bits, and otherwise the signed whole part.
func (c *code) toInteger(in operation, magnitudeBits uint8, limit value, signed func(magnitude value) value) value {
	isBeyond := c.atLeast(c.fieldOf(in.x), binary64.bias()+int64(magnitudeBits))
	integer := c.branch(isBeyond,
		func() value { return c.pick(c.isNaN(in.x), c.like(limit, 0), limit) },
		func() value { return signed(c.wholePart(in.x, c.S.Bits(limit))) })
	return c.Resize(integer, ir.Uint, in.bits)
}

func doubleToSigned(c *code, in operation) value {
	size := max(in.bits, 32)
	isNegative := c.isNegative(in.x)
	greatest := ir.SignBit(in.bits) - 1
	limit := c.pick(isNegative, c.Const(size, ^greatest), c.Const(size, greatest))
	return c.toInteger(in, in.bits-1, limit, func(magnitude value) value { return c.negatedIf(isNegative, magnitude) })
}

func doubleToUnsigned(c *code, in operation) value {
	unlessNegative := func(magnitude value) value { return c.pick(c.isNegative(in.x), c.like(magnitude, 0), magnitude) }
	return c.toInteger(in, in.bits, unlessNegative(c.Const(max(in.bits, 32), ir.Mask(in.bits))), unlessNegative)
}
