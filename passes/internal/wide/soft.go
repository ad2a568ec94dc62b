package wide

import (
	"math"

	"nirlab/internal/ir"
)

// Software doubles follow IEEE 754, with denormals, and honour the shader's float controls. Only ffma
// departs from it, by rounding twice. Every op is written out where it is used.
//
// The comparisons, the minimum and maximum, and floor are derived from IEEE 754's encoding. Where one does more
// than it must, to be of the size observed in Mesa's output, its comment says so.
//
// How much code a sum, a product or a conversion makes depends on which cases it tells apart, and whether by a
// branch or a select. Those are Mesa's, which has them from J. Hauser's SoftFloat. The arithmetic within each
// case is not.

func softLowering(op ir.Op) lowering {
	if lower := softConversions[op]; lower != nil {
		return lower
	}
	return softOps[op]
}

var softOps = map[ir.Op]lowering{
	ir.OpFAbs:  unary(func(c *code, x value) value { return c.mask(x, math.MaxInt64) }),
	ir.OpFNeg:  unary(func(c *code, x value) value { return c.xor(x, c.long(1<<63)) }),
	ir.OpFSign: unary((*code).softSign),
	ir.OpFSat:  unary((*code).softSaturate),

	ir.OpFEq:  binary((*code).softEqual),
	ir.OpFNeu: binary((*code).softUnequal),
	ir.OpFLt:  binary(func(c *code, x, y value) value { return c.and(c.areNumbers(x, y), c.isBelow(x, y)) }),
	ir.OpFGe:  binary(func(c *code, x, y value) value { return c.and(c.areNumbers(x, y), c.not(c.isBelow(x, y))) }),
	ir.OpFMin: binary(func(c *code, x, y value) value { return c.numberOr(c.precedes(x, y), x, y) }),
	ir.OpFMax: binary(func(c *code, x, y value) value { return c.numberOr(c.precedes(y, x), x, y) }),

	ir.OpFAdd: binary((*code).softAdd),
	ir.OpFMul: binary((*code).softMultiply),
	ir.OpFFma: func(c *code, in operation) value { return c.softAdd(c.softMultiply(in.x, in.y), in.z) },

	ir.OpFFloor:     unary((*code).softFloor),
	ir.OpFRoundEven: unary((*code).softRoundEven),
}

// isNaN counts on the NaNs being the magnitudes that are encoded above infinity.
func (c *code) isNaN(x value) value {
	return c.ALU(ir.OpULt, c.long(binary64.infinity()), c.mask(x, math.MaxInt64))
}

func (c *code) areNumbers(x, y value) value { return c.and(c.not(c.isNaN(x)), c.not(c.isNaN(y))) }

func (c *code) isZero(x value) value { return c.is(c.or(c.left(c.high(x), 1), c.low(x)), 0) }

// areSame compares two numbers. Each has one encoding, but for zero, which has either sign.
func (c *code) areSame(x, y value) value { return c.or(c.ALU(ir.OpIEq, x, y), c.isZero(c.or(x, y))) }

// precedes orders two different encodings, -0 before 0. That is their order as integers, unless both are negative.
func (c *code) precedes(x, y value) value {
	return c.xor(c.ALU(ir.OpILt, x, y), c.under(c.and(c.high(x), c.high(y)), 0))
}

func (c *code) isBelow(x, y value) value { return c.and(c.not(c.areSame(x, y)), c.precedes(x, y)) }

// softEqual could test one side alone for NaN. It tests both, as was observed in Mesa's output.
func (c *code) softEqual(x, y value) value { return c.and(c.areNumbers(x, y), c.areSame(x, y)) }

func (c *code) softUnequal(x, y value) value { return c.not(c.softEqual(x, y)) }

// numberOr chooses between x and y. A number wins over a NaN, and prefersX decides between two numbers.
func (c *code) numberOr(prefersX, x, y value) value {
	takesX := c.or(c.isNaN(y), c.and(prefersX, c.not(c.isNaN(x))))
	return c.pick(takesX, x, y)
}

func (c *code) softSign(x value) value {
	// A word that is in the order of the magnitudes, as far as zero and infinity go.
	order := c.or(c.left(c.high(x), 1), c.ALU(ir.OpUMin, c.low(x), c.word(1)))
	high := c.pick(c.is(order, 0), c.high(x), c.or(c.signOf(x), c.high(c.double(1))))
	isNaN := c.ALU(ir.OpULt, c.word(fieldMask<<1), order)
	return c.join(c.word(0), c.pick(isNaN, c.word(0), high))
}

// softSaturate counts on positive doubles being in the order of their bits.
func (c *code) softSaturate(x value) value {
	return c.pick(c.or(c.isNaN(x), c.isNegative(x)), c.long(0), c.ALU(ir.OpUMin, x, c.double(1)))
}

// softFloor steps down from a negative number that has lost a fraction. An increment of the encoding would do,
// but a whole sum behind a branch was observed in Mesa's output, and is nearly all of the op's size.
func (c *code) softFloor(x value) value {
	whole := c.towardZero(x)
	stepsDown := c.and(c.isNegative(x), c.softUnequal(x, whole))
	return c.branch(stepsDown, func() value { return c.softAdd(whole, c.double(-1)) }, just(whole))
}

// softRoundEven rounds the encoding itself, since a carry out of the fraction raises the exponent as it should.
func (c *code) softRoundEven(x value) value {
	exponent := c.powerOf(x)
	return c.branch(c.under(exponent, 0), func() value {
		isOverHalf := c.ALU(ir.OpULt, c.double(0.5), c.ALU(ir.OpFAbs, x))
		return c.withSign(c.pick(isOverHalf, c.double(1), c.double(0)), c.signOf(x))
	}, func() value {
		return c.branch(c.atLeast(exponent, binary64.fractionBits), just(x), func() value {
			fractional := c.sub(c.word(binary64.fractionBits), exponent)
			unit := c.ALU(ir.OpIShl, c.long(1), fractional)
			// In [1, 2) the unit's bit is the last of the field, which is odd as 1 is.
			isOdd := c.hasBits(c.and(x, unit))
			justUnderHalf := c.plus(c.right(unit, 1), -1)
			return c.and(c.add(x, justUnderHalf, c.extended(c.oneIf(isOdd))), c.neg(unit))
		})
	})
}
