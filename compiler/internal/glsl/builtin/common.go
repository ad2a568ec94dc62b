package builtin

import (
	"math"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/internal/ir"
)

var (
	minimum = emit.ByKind{Float: ir.OpFMin, Int: ir.OpIMin, Uint: ir.OpUMin}
	maximum = emit.ByKind{Float: ir.OpFMax, Int: ir.OpIMax, Uint: ir.OpUMax}
)

func addCommon(g group) {
	const f = "F(F)"
	g.add("abs", alu(ir.OpFAbs), f)
	g.add("sign", alu(ir.OpFSign), f)
	g.add("floor", alu(ir.OpFFloor), f)
	g.add("ceil", alu(ir.OpFCeil), f)
	g.add("fract", alu(ir.OpFFract), f)
	g.add("mod", alu(ir.OpFMod), "F(F, F)", "vector F(F, float)")
	g.add("mix", alu(ir.OpFLrp), "F(F, F, F)", "vector F(F, F, float)")
	g.add("step", binary((*Call).step), "F(F, F)", "vector F(float, F)")
	g.add("smoothstep", ternary((*Call).smoothstep), "F(F, F, F)", "vector F(float, float, F)")
	addBounds(g, "F", "float")

	signed := g.with(lang.Since(110, 300)) // Mesa has these before 1.30 too, and shaders rely on it
	addBounds(signed, "I", "int")
	signed.add("abs", alu(ir.OpIAbs), "I(I)")
	signed.add("sign", alu(ir.OpISign), "I(I)")

	integers := g.with(lang.Integers)
	addBounds(integers, "U", "uint")
	integers.add("round", alu(ir.OpFRoundEven), f)
	g.with(lang.Shader4).add("truncate", alu(ir.OpFTrunc), f)

	pick := ternary(func(c *Call, x, y, a vec) vec { return c.Select(a, y, x) })
	g.with(lang.Since(450, 310, "EXT_shader_integer_mix", "ARB_ES3_1_compatibility")).
		add("mix", pick, "I(I, I, B)", "U(U, U, B)", "B(B, B, B)")
	g = g.with(lang.GLSL130)
	g.add("mix", pick, "F(F, F, B)")
	g.add("trunc", alu(ir.OpFTrunc), f)
	g.add("roundEven", alu(ir.OpFRoundEven), f)
	g.add("modf", unary((*Call).modf), "F(F, out F)")
	g.add("isnan", unary(func(c *Call, x vec) vec { return c.CompareFloats(ir.OpFNeu, x, x) }), "B(F)")
	g.add("isinf", unary((*Call).isInfinite), "B(F)")

	addFloatBits(g)
	addTrinary(g.with(lang.Only("AMD_shader_trinary_minmax")))
}

// addBounds adds min, max and clamp, with bounds of the value's own type or, for a vector, scalar ones.
func addBounds(g group, generic, scalar string) {
	add := func(head, bound string) {
		g.add("min", aluByKind(minimum), head+bound+")")
		g.add("max", aluByKind(maximum), head+bound+")")
		g.add("clamp", ternary((*Call).clamp), head+bound+", "+bound+")")
	}
	head := generic + "(" + generic + ", "
	add(head, generic)
	add("vector "+head, scalar)
}

func addFloatBits(g group) {
	same := unary(func(_ *Call, x vec) vec { return x })
	g = g.with(lang.Since(330, 300, "ARB_shader_bit_encoding", "ARB_gpu_shader5"))
	g.add("floatBitsToInt", same, "I(F)")
	g.add("floatBitsToUint", same, "U(F)")
	g.add("intBitsToFloat", same, "F(I)")
	g.add("uintBitsToFloat", same, "F(U)")

	g.with(lang.GPUShader5).add("fma", alu(ir.OpFFma), "F(F, F, F)")
	g = g.with(integerFunctions)
	g.add("ldexp", alu(ir.OpLdexp), "F(F, I)")
	g.add("frexp", unary(func(c *Call, x vec) vec {
		c.Args[1] = c.Value(c.Op(ir.OpFrexpExp, x))
		return c.Op(ir.OpFrexpSig, x)
	}), "F(F, out I)")
}

func addTrinary(g group) {
	all := []string{"F(F, F, F)", "I(I, I, I)", "U(U, U, U)"}
	g.add("min3", ternary(func(c *Call, x, y, z vec) vec { return c.min(x, c.min(y, z)) }), all...)
	g.add("max3", ternary(func(c *Call, x, y, z vec) vec { return c.max(x, c.max(y, z)) }), all...)
	g.add("mid3", ternary((*Call).median), all...)
}

func (c *Call) median(x, y, z vec) vec { return c.max(c.min(x, y), c.max(c.min(x, z), c.min(y, z))) }

func (c *Call) min(x, y vec) vec { return c.Op(minimum.For(c.kind()), x, y) }

func (c *Call) max(x, y vec) vec { return c.Op(maximum.For(c.kind()), x, y) }

func (c *Call) clamp(x, low, high vec) vec { return c.min(c.max(x, low), high) }

func (c *Call) isInfinite(x vec) vec {
	return c.CompareFloats(ir.OpFEq, c.Abs(x), emit.Float(float32(math.Inf(1))))
}

// step is 0 below the edge and otherwise 1, which SPIR-V means for NaN too.
func (c *Call) step(edge, x vec) vec {
	if c.Vulkan {
		return c.Op(ir.OpB2F32, c.Op(ir.OpINot, c.CompareFloats(ir.OpFLt, x, edge)))
	}
	return c.Op(ir.OpB2F32, c.Op(ir.OpFGe, x, edge))
}

// smoothstep is t * t * (3 - 2 * t), where t is how far x is from low to high, within 0 and 1.
func (c *Call) smoothstep(low, high, x vec) vec {
	t := c.Op(ir.OpFSat, c.Div(c.Sub(x, low), c.Sub(high, low)))
	return c.Mul(t, c.Mul(t, c.Sub(emit.Float(3), c.Mul(two, t))))
}

func (c *Call) modf(x vec) vec {
	whole := c.Op(ir.OpFTrunc, x)
	c.Args[1] = c.Value(whole)
	if !c.Vulkan {
		return c.Sub(x, whole)
	}
	// In SPIR-V a fraction of zero has the sign of x too, and is that of an infinity.
	fraction := c.Select(c.isInfinite(x), zero, c.Op(ir.OpFFract, c.Abs(x)))
	return c.WithSignOf(fraction, x)
}
