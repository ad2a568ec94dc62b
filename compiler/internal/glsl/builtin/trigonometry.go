package builtin

import (
	"math"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/internal/fp"
	"nirlab/internal/ir"
)

var halfPi = emit.Float(math.Pi / 2)

func addTrigonometry(g group) {
	const f = "F(F)"
	g.add("radians", scaledBy(math.Pi/180), f)
	g.add("degrees", scaledBy(180/math.Pi), f)
	g.add("sin", alu(ir.OpFSin), f)
	g.add("cos", alu(ir.OpFCos), f)
	g.add("tan", unary(func(c *Call, x vec) vec { return c.Div(c.Op(ir.OpFSin, x), c.Op(ir.OpFCos, x)) }), f)
	g.add("asin", unary(func(c *Call, x vec) vec { return c.arcsine(x, asinFit) }), f)
	g.add("acos", unary(func(c *Call, x vec) vec { return c.Sub(halfPi, c.arcsine(x, acosFit)) }), f)
	g.add("atan", unary((*Call).atan), f)
	g.add("atan", binary((*Call).atan2), "F(F, F)")

	g.add("pow", alu(ir.OpFPow), "F(F, F)")
	g.add("exp", unary((*Call).exp), f)
	g.add("log", unary((*Call).log), f)
	g.add("exp2", alu(ir.OpFExp2), f)
	g.add("log2", alu(ir.OpFLog2), f)
	g.add("sqrt", alu(ir.OpFSqrt), f)
	g.add("inversesqrt", alu(ir.OpFRsq), f)

	g = g.with(lang.GLSL130)
	g.add("sinh", unary(func(c *Call, x vec) vec { return c.Mul(half, c.Sub(c.exp(x), c.exp(c.Neg(x)))) }), f)
	g.add("cosh", unary(func(c *Call, x vec) vec { return c.Mul(half, c.Add(c.exp(x), c.exp(c.Neg(x)))) }), f)
	g.add("tanh", unary((*Call).tanh), f)
	g.add("asinh", unary(func(c *Call, x vec) vec {
		return c.Mul(c.Op(ir.OpFSign, x), c.log(c.Add(c.Abs(x), c.sqrt(c.Add(c.Mul(x, x), one)))))
	}), f)
	g.add("acosh", unary(func(c *Call, x vec) vec { return c.log(c.Add(x, c.sqrt(c.Sub(c.Mul(x, x), one)))) }), f)
	g.add("atanh", unary(func(c *Call, x vec) vec { return c.Mul(half, c.log(c.Div(c.Add(one, x), c.Sub(one, x)))) }), f)
}

func scaledBy(factor float32) Expansion {
	return unary(func(c *Call, x vec) vec { return c.Mul(x, emit.Float(factor)) })
}

func (c *Call) sqrt(x vec) vec { return c.Op(ir.OpFSqrt, x) }

// exp and log round a constant once, as Mesa and glslang do.
func (c *Call) exp(x vec) vec {
	if x.IsConst() {
		return mapConstant(x, fp.Exp)
	}
	return c.Op(ir.OpFExp2, c.Mul(x, emit.Float(math.Log2E)))
}

func (c *Call) log(x vec) vec {
	if x.IsConst() {
		return mapConstant(x, fp.Log)
	}
	return c.Mul(c.Op(ir.OpFLog2, x), emit.Float(math.Ln2))
}

func mapConstant(x vec, f func(float64) float64) vec {
	return emit.Generate(x.Size(), func(i int) vec {
		operand := fp.Decode(32, uint64(x.Bits(i)))
		return emit.Uint(uint32(fp.Encode(32, f(operand))))
	})
}

func (c *Call) tanh(x vec) vec {
	const saturated = 10 // beyond it the result rounds to ±1, and the exponentials overflow
	x = c.clamp(x, emit.Float(-saturated), emit.Float(saturated))
	up, down := c.exp(x), c.exp(c.Neg(x))
	return c.Div(c.Sub(up, down), c.Add(up, down))
}

// Cubics p, lowest power first, with acos(x) ≈ sqrt(1 - x) p(x) on [0, 1]. One
// is fitted for the error of asin, and one for that of acos.
var (
	asinFit = [...]float32{math.Pi / 2, math.Pi/4 - 1, 0.086566724, -0.03102955}
	acosFit = [...]float32{math.Pi / 2, math.Pi/4 - 1, 0.08132463, -0.02363318}
)

func (c *Call) arcsine(x vec, fit [4]float32) vec {
	sign, magnitude := c.Op(ir.OpFSign, x), c.Abs(x)
	root := c.sqrt(c.Sub(one, magnitude))
	cubic := emit.Float(fit[len(fit)-1])
	for i := len(fit) - 2; i >= 0; i-- {
		cubic = c.Add(emit.Float(fit[i]), c.Mul(magnitude, cubic))
	}
	return c.Mul(sign, c.Sub(halfPi, c.Mul(root, cubic)))
}

// atanFit holds the coefficients of x, x³, x⁵ ... that approximate atan on [0, 1].
var atanFit = [...]float32{0.99997931, -0.33267564, 0.19389250, -0.11735032, 0.053681378, -0.012132321}

// atan uses atan(x) = π/2 - atan(1/x) to bring its argument into [0, 1].
func (c *Call) atan(x vec) vec {
	magnitude := c.Abs(x)
	power := c.Div(c.Op(ir.OpFMin, magnitude, one), c.Op(ir.OpFMax, magnitude, one))
	square := c.Mul(power, power)
	sum := c.Mul(power, emit.Float(atanFit[0]))
	for _, coefficient := range atanFit[1:] {
		power = c.Mul(power, square)
		sum = c.Add(sum, c.Mul(power, emit.Float(coefficient)))
	}
	inverted := c.Op(ir.OpB2F32, c.Op(ir.OpFLt, one, magnitude))
	correction := c.Op(ir.OpFFma, sum, emit.Float(-2), halfPi)
	return c.Mul(c.Op(ir.OpFFma, inverted, correction, sum), c.Op(ir.OpFSign, x))
}

// atan2 finds the angle of (x, |y|), turning the left half plane by a quarter
// so that the divisor is never x = 0, and then gives it y's sign.
func (c *Call) atan2(y, x vec) vec {
	const hugeDivisor, shrink = 1e18, 0.25 // keeps the reciprocal from flushing to zero
	onLeft, width := c.Op(ir.OpFGe, zero, x), c.Abs(x)
	rise, run := c.Select(onLeft, width, y), c.Select(onLeft, y, width)
	scale := c.Select(c.Op(ir.OpFGe, c.Abs(run), emit.Float(hugeDivisor)), emit.Float(shrink), one)
	perRun := c.Op(ir.OpFRcp, c.Mul(run, scale))
	slope := c.Abs(c.Mul(c.Mul(rise, scale), perRun))
	slope = c.Select(c.Op(ir.OpFEq, width, c.Abs(y)), one, slope) // also for ∞/∞
	angle := c.Op(ir.OpFFma, c.Op(ir.OpB2F32, onLeft), halfPi, c.atan(slope))
	below := c.Op(ir.OpFLt, c.Op(ir.OpFMin, y, perRun), zero) // the reciprocal tells -0 from 0
	return c.Select(below, c.Neg(angle), angle)
}
