package builtin

import (
	"math"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

var (
	minimum = emit.ByKind{Float: ir.OpFMin, Int: ir.OpIMin, Uint: ir.OpUMin}
	maximum = emit.ByKind{Float: ir.OpFMax, Int: ir.OpIMax, Uint: ir.OpUMax}
)

func addCommon(g group) {
	addFloatCommon(g)
	signed := g.of(types.IntType).with(lang.Since(110, 300)) // Mesa has these before 1.30 too, and shaders rely on it
	addBounds(signed)
	addSigns(signed)
	addBounds(g.of(types.UintType).with(lang.Integers))
	g.with(lang.Shader4).add("truncate", alu(ir.OpFTrunc), "F(F)")
	g.with(lang.Since(450, 310, "EXT_shader_integer_mix", "ARB_ES3_1_compatibility")).
		add("mix", ternary((*Call).pick), "I(I, I, B)", "U(U, U, B)", "B(B, B, B)")
	addFloatBits(g)
	for _, t := range wordTypes {
		addTrinary(g.of(t).with(lang.Only("AMD_shader_trinary_minmax")))
	}
}

// wordTypes are the numbers of 32 bits.
var wordTypes = []*types.Type{types.FloatType, types.IntType, types.UintType}

func addFloatCommon(g group) {
	const f = "T(T)"
	g.add("abs", alu(ir.OpFAbs), f)
	g.add("sign", alu(ir.OpFSign), f)
	g.add("floor", alu(ir.OpFFloor), f)
	g.add("ceil", alu(ir.OpFCeil), f)
	g.add("fract", alu(ir.OpFFract), f)
	g.add("mod", alu(ir.OpFMod), "T(T, T)", "vector T(T, t)")
	g.add("mix", ternary((*Call).blend), "T(T, T, T)", "vector T(T, T, t)")
	g.add("step", binary((*Call).step), "T(T, T)", "vector T(t, T)")
	g.add("smoothstep", ternary((*Call).smoothstep), "T(T, T, T)", "vector T(t, t, T)")
	addBounds(g)
	g.with(lang.Integers).add("round", alu(ir.OpFRoundEven), f)

	g = g.with(lang.GLSL130)
	g.add("mix", ternary((*Call).pick), "T(T, T, B)")
	g.add("trunc", alu(ir.OpFTrunc), f)
	g.add("roundEven", alu(ir.OpFRoundEven), f)
	g.add("modf", unary((*Call).modf), "T(T, out T)")
	g.add("isnan", unary(func(c *Call, x vec) vec { return c.CompareFloats(ir.OpFNeu, x, x) }), "B(T)")
	g.add("isinf", unary((*Call).isInfinite), "B(T)")

	g.with(lang.GPUShader5).add("fma", alu(ir.OpFFma), "T(T, T, T)")
	g = g.with(integerFunctions)
	g.add("ldexp", binary((*Call).ldexp), "T(T, I)")
	g.add("frexp", unary((*Call).frexp), "T(T, out I)")
}

func addSigns(g group) {
	g.add("abs", alu(ir.OpIAbs), "T(T)")
	g.add("sign", alu(ir.OpISign), "T(T)")
}

// addBounds adds min, max and clamp, with bounds of the value's own type or, for a vector, scalar ones.
func addBounds(g group) {
	g.add("min", aluByKind(minimum), "T(T, T)", "vector T(T, t)")
	g.add("max", aluByKind(maximum), "T(T, T)", "vector T(T, t)")
	g.add("clamp", ternary((*Call).clamp), "T(T, T, T)", "vector T(T, t, t)")
}

func addFloatBits(g group) {
	g = g.with(lang.Since(330, 300, "ARB_shader_bit_encoding", "ARB_gpu_shader5"))
	g.add("floatBitsToInt", bitcast, "I(F)")
	g.add("floatBitsToUint", bitcast, "U(F)")
	g.add("intBitsToFloat", bitcast, "F(I)")
	g.add("uintBitsToFloat", bitcast, "F(U)")
}

func (c *Call) ldexp(x, exponent vec) vec {
	return c.Op(ir.OpLdexp, x, c.Resized(exponent, types.Int, 32))
}

func (c *Call) frexp(x vec) vec {
	c.Args[1] = c.Value(c.Convert(c.Op(ir.OpFrexpExp, x), types.Int, c.Overload.Params[1].Type))
	return c.Op(ir.OpFrexpSig, x)
}

func (c *Call) pick(x, y, takesY vec) vec { return c.Select(takesY, y, x) }

// blend is x * (1 - a) + y * a. OpenGL's of doubles ends in a multiply-add, as in Mesa.
func (c *Call) blend(x, y, a vec) vec {
	if x.BitSize() == 64 && !c.Vulkan {
		return c.Op(ir.OpFFma, a, y, c.Mul(c.Sub(c.number(1), a), x))
	}
	return c.Op(ir.OpFLrp, x, y, a)
}

func addTrinary(g group) {
	const signature = "T(T, T, T)"
	g.add("min3", ternary(func(c *Call, x, y, z vec) vec { return c.min(x, c.min(y, z)) }), signature)
	g.add("max3", ternary(func(c *Call, x, y, z vec) vec { return c.max(x, c.max(y, z)) }), signature)
	g.add("mid3", ternary((*Call).median), signature)
}

func (c *Call) median(x, y, z vec) vec { return c.max(c.min(x, y), c.max(c.min(x, z), c.min(y, z))) }

func (c *Call) min(x, y vec) vec { return c.Op(minimum.For(c.kind()), x, y) }

func (c *Call) max(x, y vec) vec { return c.Op(maximum.For(c.kind()), x, y) }

func (c *Call) clamp(x, low, high vec) vec { return c.min(c.max(x, low), high) }

func (c *Call) isInfinite(x vec) vec {
	return c.CompareFloats(ir.OpFEq, c.Abs(x), c.number(math.Inf(1)))
}

// step is 0 below the edge and otherwise 1, which SPIR-V means for NaN too.
func (c *Call) step(edge, x vec) vec {
	if c.Vulkan {
		isBelow := c.CompareFloats(ir.OpFLt, x, edge)
		return c.Convert(c.Op(ir.OpINot, isBelow), types.Bool, c.Overload.Result)
	}
	return c.Convert(c.Op(ir.OpFGe, x, edge), types.Bool, c.Overload.Result)
}

// smoothstep is t * t * (3 - 2 * t), where t is how far x is from low to high, within 0 and 1.
func (c *Call) smoothstep(low, high, x vec) vec {
	t := c.Op(ir.OpFSat, c.Div(c.Sub(x, low), c.Sub(high, low)))
	return c.Mul(t, c.Mul(t, c.Sub(c.number(3), c.Mul(c.number(2), t))))
}

func (c *Call) modf(x vec) vec {
	whole := c.Op(ir.OpFTrunc, x)
	c.Args[1] = c.Value(whole)
	if !c.Vulkan {
		return c.Sub(x, whole)
	}
	// In SPIR-V a fraction of zero has the sign of x too, and is that of an infinity.
	fraction := c.Select(c.isInfinite(x), c.number(0), c.Op(ir.OpFFract, c.Abs(x)))
	return c.WithSignOf(fraction, x)
}
