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
	ir.OpFrexpSig:   unary((*code).significand),
	ir.OpFrexpExp:   unary((*code).exponent),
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
