package wide

import (
	"math"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// Doubles comes before Int64, since software doubles are made of 64-bit integers.
var Doubles = pass.Lowering("lower_doubles",
	"Builds the ops on doubles that the hardware lacks from those that it has, or from integers.",
	func(c *pass.Context) bool { return lowerAll(c, doubleLowering) })

func doubleLowering(s *ir.Shader, v value, options *ir.Options) lowering {
	if !has64(s, v, true) || !options.LowerDoubles && !options.SoftDoubles {
		return nil
	}
	if lower := softLowering(s.Op(v)); lower != nil && options.SoftDoubles {
		return lower
	}
	return derivedOps[s.Op(v)]
}

// derivedOps are built from sums, products, comparisons and conversions of doubles.
var derivedOps = map[ir.Op]lowering{
	ir.OpFRcp:       unary((*code).reciprocal),
	ir.OpFSqrt:      unary((*code).squareRoot),
	ir.OpFRsq:       unary((*code).reciprocalRoot),
	ir.OpLdexp:      binary((*code).scaled),
	ir.OpFTrunc:     unary((*code).truncateByFloor),
	ir.OpFFloor:     unary(func(c *code, x value) value { return c.roundAway(x, -1) }),
	ir.OpFCeil:      unary(func(c *code, x value) value { return c.roundAway(x, 1) }),
	ir.OpFFract:     unary(func(c *code, x value) value { return c.ALU(ir.OpFAdd, x, c.minus(c.ALU(ir.OpFFloor, x))) }),
	ir.OpFRoundEven: unary((*code).roundByAdding),
}

func (c *code) minus(x value) value { return c.ALU(ir.OpFNeg, x) }

func (c *code) times(x, y value) value { return c.ALU(ir.OpFMul, x, y) }

func (c *code) fma(x, y, z value) value { return c.ALU(ir.OpFFma, x, y, z) }

// leastNormal is where the iterations below stop working. They take a denormal for zero, as GLSL allows.
const leastNormal = 0x1p-1022

// seed applies a 32-bit op to a double whose exponent has been brought into a float's range. It is right to 23 bits.
func (c *code) seed(op ir.Op, x, field value) value {
	return c.ALU(ir.OpF2F64, c.ALU(op, c.ALU(ir.OpF2F32, c.withField(x, field))))
}

// reciprocal takes two steps of Newton's method, each of which doubles the bits that are right.
func (c *code) reciprocal(x value) value {
	bias := binary64.bias()
	y := c.seed(ir.OpFRcp, x, c.word(bias))
	y = c.withField(y, c.sub(c.fieldOf(y), c.plus(c.fieldOf(x), -bias)))
	for range 2 {
		excess := c.fma(y, x, c.double(-1))
		y = c.fma(c.minus(y), excess, y)
	}
	c.Flags |= ir.Exact
	return c.invertedEnds(x, y, c.ALU(ir.OpFGe, c.ALU(ir.OpFAbs, x), c.double(1/leastNormal)))
}

// invertedEnds returns y, but an infinity for a zero x, and a zero where x is too large. Both have the sign of x.
// The tests must be exact, so that a NaN fails them.
func (c *code) invertedEnds(x, y, isTooLarge value) value {
	sign := c.signOf(x)
	y = c.pick(isTooLarge, c.join(c.word(0), sign), y)
	return c.pick(c.isTiny(x), c.withSign(c.double(math.Inf(1)), sign), y)
}

func (c *code) isTiny(x value) value {
	return c.ALU(ir.OpFLt, c.ALU(ir.OpFAbs, x), c.double(leastNormal))
}

func (c *code) isInfinity(x value) value { return c.ALU(ir.OpFEq, x, c.double(math.Inf(1))) }

// rootEstimates refines 1 / sqrt(x) by a step of Goldschmidt's method, as in P. Markstein, "Software division
// and square root using Goldschmidt's algorithms" (2004). It returns the root and half its reciprocal, to 46 bits.
func (c *code) rootEstimates(x value) (root, halfInverse value) {
	// The root of 4^n is a power of two, so only the exponent's last bit goes through the seed.
	exponent := c.plus(c.fieldOf(x), -binary64.bias())
	y := c.seed(ir.OpFRsq, x, c.plus(c.mask(exponent, 1), binary64.bias()))
	field := c.sub(c.fieldOf(y), c.ALU(ir.OpIShr, exponent, c.word(1)))
	// The seed of a negative number is NaN, and a field of all ones keeps it so.
	y = c.withField(y, c.or(field, c.signs(c.high(x))))

	half := c.double(0.5)
	halfInverse = c.times(half, y)
	root = c.times(x, y)
	shortfall := c.fma(c.minus(halfInverse), root, half)
	return c.fma(root, shortfall, root), c.fma(halfInverse, shortfall, halfInverse)
}

// squareRoot ends with a step of Newton's method, whose division is a product with the estimate.
func (c *code) squareRoot(x value) value {
	root, halfInverse := c.rootEstimates(x)
	root = c.fma(halfInverse, c.fma(c.minus(root), root, x), root)

	c.Flags |= ir.Exact
	root = c.pick(c.isInfinity(x), x, root)
	return c.pick(c.isTiny(x), c.join(c.word(0), c.signOf(x)), root)
}

func (c *code) reciprocalRoot(x value) value {
	_, halfInverse := c.rootEstimates(x)
	inverse := c.times(halfInverse, c.double(2))
	shortfall := c.fma(c.minus(inverse), c.times(halfInverse, x), c.double(0.5))
	inverse = c.fma(inverse, shortfall, inverse)
	c.Flags |= ir.Exact
	return c.invertedEnds(x, inverse, c.isInfinity(x))
}

// scaled adds to the exponent field. A denormal, before or after, gives zero, as GLSL allows.
func (c *code) scaled(x, exponent value) value {
	field := c.fieldOf(x)
	top := c.word(binary64.topField())
	sum := c.add(field, c.ALU(ir.OpIMin, exponent, top))
	sum = c.pick(c.is(field, 0), field, c.ALU(ir.OpIMin, c.ALU(ir.OpIMax, sum, c.word(0)), top))
	keepsFraction := c.ALU(ir.OpULt, c.plus(sum, -1), c.plus(top, -1))
	result := c.withField(c.pick(keepsFraction, x, c.join(c.word(0), c.signOf(x))), sum)
	return c.pick(c.isSpecial(x), x, result)
}

// truncated clears the bits below the binary point.
func (c *code) truncated(x value) value {
	exponent := c.plus(c.fieldOf(x), -binary64.bias())
	fractional := c.sub(c.word(binary64.fractionBits), exponent)
	ones := c.word(-1)
	// A word's shift counts modulo 32, so this is the mask of whichever word the point is in.
	partial := c.ALU(ir.OpIShl, ones, fractional)
	isInHigh := c.atLeast(fractional, 32)
	low := c.and(c.low(x), c.pick(isInHigh, c.word(0), partial))
	high := c.and(c.high(x), c.pick(isInHigh, partial, ones))
	whole := c.pick(c.under(fractional, 0), x, c.join(low, high))
	return c.pick(c.under(exponent, 0), c.join(c.word(0), c.signOf(x)), whole)
}

// roundAway rounds down for a step of -1, and up for 1. Truncation does so for numbers of the other sign.
func (c *code) roundAway(x value, step float64) value {
	c.Flags |= ir.Exact
	whole := c.truncated(x)
	hasOtherSign := c.ALU(ir.OpFGe, x, c.double(0))
	if step > 0 {
		hasOtherSign = c.ALU(ir.OpFLt, x, c.double(0))
	}
	isDone := c.or(hasOtherSign, c.ALU(ir.OpFEq, x, whole))
	return c.pick(isDone, whole, c.ALU(ir.OpFAdd, whole, c.double(step)))
}

// truncateByFloor is the long way round. Mesa's output shows that it takes it.
func (c *code) truncateByFloor(x value) value {
	c.Flags |= ir.Exact
	return c.withSign(c.ALU(ir.OpFFloor, c.ALU(ir.OpFAbs, x)), c.signOf(x))
}

// roundByAdding counts on the sum's rounding: from 2^52 on, a double has no bit below the point.
func (c *code) roundByAdding(x value) value {
	c.Flags |= ir.Exact
	magnitude := c.ALU(ir.OpFAbs, x)
	rounded := c.ALU(ir.OpFAdd, c.ALU(ir.OpFAdd, magnitude, c.double(0x1p52)), c.double(-0x1p52))
	return c.pick(c.ALU(ir.OpFLt, magnitude, c.double(0x1p52)), c.withSign(rounded, c.signOf(x)), x)
}
