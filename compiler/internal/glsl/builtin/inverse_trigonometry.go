package builtin

import (
	"math"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/internal/ir"
)

// The hardware has no inverse trigonometry. Each function here uses its symmetries to bring the argument
// into [0, 1], and a polynomial there. Their lengths are chosen to cost about what Mesa's expansions do.
//
// The coefficients are minimax fits by Remez's exchange, in doubles, on a grid of 20,000 points over (0, 1].
// TestInverseTrigonometry holds the errors that are left in floats.

var (
	pi     = emit.Float(math.Pi)
	halfPi = emit.Float(math.Pi / 2)
)

// atan t = t + t³(E(t⁴) + t²O(t⁴)), with a relative error of 1.7e-8. Coefficients start at the constant.
var (
	atanEven = []float32{-0.333331527, -0.142110553, -0.0755221475, -0.0163679318}
	atanOdd  = []float32{0.199937728, 0.106660048, 0.0432118667, 0.00292069322}
)

// atan t = t P(t²), with a relative error of 4.4e-6.
var atanFactor = []float32{0.99999563, -0.332994597, 0.195635925, -0.121239071, 0.0574773141, -0.0134804698}

// acos t = √(1 - t) P(t), with an absolute error of 4.5e-5. The form is that of Abramowitz and Stegun, 4.4.45:
// the root gives the infinite slope at 1. P(0) is held at π/2, so that asin 0 is 0.
var acosFactor = []float32{math.Pi / 2, -0.213301321, 0.07798138, -0.0216414022}

// polynomial follows Horner's rule.
func (c *Call) polynomial(coefficients []float32, x vec) vec {
	constant := emit.Float(coefficients[0])
	if len(coefficients) == 1 {
		return constant
	}
	return c.Add(c.Mul(x, c.polynomial(coefficients[1:], x)), constant)
}

func (c *Call) asin(x vec) vec {
	t := c.Abs(x)
	complement := c.Mul(c.sqrt(c.Sub(one, t)), c.polynomial(acosFactor, t))
	return c.Mul(c.Sub(halfPi, complement), c.Op(ir.OpFSign, x))
}

func (c *Call) acos(x vec) vec { return c.Sub(halfPi, c.asin(x)) }

func (c *Call) atan(x vec) vec {
	if !c.Translation.ShortArctangent {
		return c.Mul(c.angleOfSlope(c.Abs(x)), c.Op(ir.OpFSign, x))
	}
	otherBits := emit.Const(x.BitSize(), ir.SignBit(x.BitSize())-1)
	return c.WithSignOf(c.Op(ir.OpIAnd, c.angleUpToSign(x), otherBits), x)
}

// angleUpToSign has the magnitude of the arctangent. For a steep slope, it is the angle from the vertical less π/2.
func (c *Call) angleUpToSign(m vec) vec {
	inverse := c.Op(ir.OpFRcp, m)
	isGentle := c.Op(ir.OpFGe, one, c.Abs(m))
	t := c.Select(isGentle, m, inverse)
	square := c.Mul(t, t)
	last := len(atanFactor) - 1
	factor := emit.Float(atanFactor[last])
	for i := last - 1; i >= 0; i-- {
		factor = c.Op(ir.OpFFma, factor, square, emit.Float(atanFactor[i]))
	}
	magnitude := c.Abs(t)
	return c.Op(ir.OpFFma, magnitude, factor, c.Select(isGentle, zero, c.Neg(halfPi)))
}

// atan2 finds the angle in the first quadrant, and mirrors it by the sign bits, so that those of zeros count.
func (c *Call) atan2(y, x vec) vec {
	angle := c.angleOfSlope(c.slope(c.Abs(y), c.Abs(x)))
	pointsLeft := c.Op(ir.OpILt, x, emit.Int(0))
	return c.WithSignOf(c.Select(pointsLeft, c.Sub(pi, angle), angle), y)
}

// slope divides one magnitude by another. As IEEE 754's atan2 needs, ∞ / ∞ is 1 and 0 / 0 is 0.
func (c *Call) slope(rise, run vec) vec {
	// Division is by a reciprocal, which must be a normal float: below those it is flushed, and above it overflows.
	isLong := c.Op(ir.OpFGe, run, emit.Float(0x1p126))
	isShort := c.Op(ir.OpFLt, run, emit.Float(0x1p-126))
	scale := c.Select(isLong, emit.Float(0x1p-24), c.Select(isShort, emit.Float(0x1p24), one))
	quotient := c.Div(c.Mul(rise, scale), c.Mul(run, scale))

	isDiagonal := c.Op(ir.OpFEq, rise, run)
	isLevel := c.Op(ir.OpFEq, rise, zero)
	return c.Select(isLevel, zero, c.Select(isDiagonal, one, quotient))
}

// angleOfSlope is the arctangent from 0 to ∞. Above 1, atan m = π/2 - atan(1/m).
func (c *Call) angleOfSlope(m vec) vec {
	if c.Translation.ShortArctangent {
		return c.Abs(c.angleUpToSign(m))
	}
	t := c.Div(c.Op(ir.OpFMin, m, one), c.Op(ir.OpFMax, m, one))
	square := c.Mul(t, t)
	fourth := c.Mul(square, square)
	// Two short chains run side by side, where one long one would wait at each step.
	even := c.polynomial(atanEven, fourth)
	odd := c.polynomial(atanOdd, fourth)
	series := c.Add(c.Mul(square, odd), even)
	angle := c.Add(c.Mul(c.Mul(t, square), series), t)

	isSteep := c.Op(ir.OpFLt, one, m)
	return c.Select(isSteep, c.Sub(halfPi, angle), angle)
}
