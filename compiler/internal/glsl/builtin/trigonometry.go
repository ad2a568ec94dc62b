package builtin

import (
	"math"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/fp"
	"nirlab/internal/ir"
)

func addTrigonometry(g group) {
	const f = "T(T)"
	g.add("radians", scaledBy(math.Pi/180), f)
	g.add("degrees", scaledBy(180/math.Pi), f)
	g.add("sin", alu(ir.OpFSin), f)
	g.add("cos", alu(ir.OpFCos), f)
	g.add("tan", unary(func(c *Call, x vec) vec { return c.Div(c.Op(ir.OpFSin, x), c.Op(ir.OpFCos, x)) }), f)
	g.add("asin", inWords(unary((*Call).asin)), f)
	g.add("acos", inWords(unary((*Call).acos)), f)
	g.add("atan", inWords(unary((*Call).atan)), f)
	g.add("atan", inWords(binary((*Call).atan2)), "T(T, T)")

	g.add("pow", alu(ir.OpFPow), "T(T, T)")
	g.add("exp", unary((*Call).exp), f)
	g.add("log", unary((*Call).log), f)
	g.add("exp2", alu(ir.OpFExp2), f)
	g.add("log2", alu(ir.OpFLog2), f)

	hyperbolic := func(name string, compute func(c *Call, x vec) vec) {
		g.with(lang.GLSL130).add(name, inWords(unary(compute)), f)
	}
	hyperbolic("sinh", func(c *Call, x vec) vec { return c.Mul(half, c.Sub(c.exp(x), c.exp(c.Neg(x)))) })
	hyperbolic("cosh", func(c *Call, x vec) vec { return c.Mul(half, c.Add(c.exp(x), c.exp(c.Neg(x)))) })
	hyperbolic("tanh", (*Call).tanh)
	hyperbolic("asinh", func(c *Call, x vec) vec {
		return c.Mul(c.Op(ir.OpFSign, x), c.log(c.Add(c.Abs(x), c.sqrt(c.Add(c.Mul(x, x), one)))))
	})
	hyperbolic("acosh", func(c *Call, x vec) vec { return c.log(c.Add(x, c.sqrt(c.Sub(c.Mul(x, x), one)))) })
	hyperbolic("atanh", func(c *Call, x vec) vec { return c.Mul(half, c.log(c.Div(c.Add(one, x), c.Sub(one, x)))) })
}

func addRoots(g group) {
	g.add("sqrt", alu(ir.OpFSqrt), "T(T)")
	g.add("inversesqrt", alu(ir.OpFRsq), "T(T)")
}

// inWords computes in 32 bits. Halves would lose too much in a polynomial, or overflow on the way.
func inWords(expand Expansion) Expansion {
	return func(c *Call) emit.Value {
		for i := range c.Args {
			if c.arg(i).BitSize() != 32 {
				c.Args[i] = c.ConvertColumns(c.Args[i], types.Float, types.FloatType)
			}
		}
		return c.ConvertColumns(expand(c), types.Float, c.Overload.Result)
	}
}

func scaledBy(factor float64) Expansion {
	return unary(func(c *Call, x vec) vec { return c.Mul(x, c.number(factor)) })
}

func (c *Call) sqrt(x vec) vec { return c.Op(ir.OpFSqrt, x) }

// exp and log round a constant once, as Mesa and glslang do.
func (c *Call) exp(x vec) vec {
	if x.IsConst() {
		return mapConstant(x, fp.Exp)
	}
	return c.Op(ir.OpFExp2, c.Mul(x, c.number(math.Log2E)))
}

func (c *Call) log(x vec) vec {
	if x.IsConst() {
		return mapConstant(x, fp.Log)
	}
	return c.Mul(c.Op(ir.OpFLog2, x), c.number(math.Ln2))
}

func mapConstant(x vec, f func(float64) float64) vec {
	return emit.Generate(x.Size(), func(i int) vec {
		operand := fp.Decode(x.BitSize(), x.AllBits(i))
		return emit.SizedFloat(x.BitSize(), f(operand))
	})
}

func (c *Call) tanh(x vec) vec {
	const saturated = 10 // beyond it the result rounds to ±1, and the exponentials overflow
	x = c.clamp(x, emit.Float(-saturated), emit.Float(saturated))
	up, down := c.exp(x), c.exp(c.Neg(x))
	return c.Div(c.Sub(up, down), c.Add(up, down))
}
