package builtin

import (
	"math"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/internal/fp"
	"nirlab/internal/ir"
)

func addTrigonometry(g group) {
	const f = "F(F)"
	g.add("radians", scaledBy(math.Pi/180), f)
	g.add("degrees", scaledBy(180/math.Pi), f)
	g.add("sin", alu(ir.OpFSin), f)
	g.add("cos", alu(ir.OpFCos), f)
	g.add("tan", unary(func(c *Call, x vec) vec { return c.Div(c.Op(ir.OpFSin, x), c.Op(ir.OpFCos, x)) }), f)
	g.add("asin", unary((*Call).asin), f)
	g.add("acos", unary((*Call).acos), f)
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
	g.add("atanh", unary(func(c *Call, x vec) vec {
		return c.Mul(half, c.log(c.Div(c.Add(one, x), c.Sub(one, x))))
	}), f)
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
