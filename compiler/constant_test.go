package compiler

import (
	"math"
	"testing"

	"nirlab/internal/ir"
)

// expectValue checks the components of a constant expression.
//
// Built-in functions have one definition for constants and for code, so a
// uniform's initializer shows what each computes. The answers come from Go's
// math package or from the specification's formulas.
func expectValue(t *testing.T, typ, expr string, want ...float64) {
	t.Helper()
	program, diagnostics := Compile("a.frag", "#version 460\nuniform "+typ+" u = "+expr+"; void main() { u; }")
	if program == nil {
		t.Errorf("%s: %v", expr, diagnostics)
		return
	}
	words := program.Stage(ir.Fragment).Vars[0].Init
	for i := range want {
		const tolerance = 5e-4 // that of the polynomials for asin and acos
		got := float64(math.Float32frombits(words[i]))
		if isClose := math.Abs(got-want[i]) <= tolerance; !isClose {
			t.Errorf("%s: component %d is %v, want %v", expr, i, got, want[i])
		}
	}
}

func TestConstantOperators(t *testing.T) {
	expectValue(t, "vec4", "vec4(7 / 2, -7 / 2, 7u % 4u, -8 >> 1)", 3, -3, 3, -4)
	expectValue(t, "vec4", "vec4(0xffffffffu >> 30, 010, 1 << 4 | 3 & 6 ^ 1, ~5)", 3, 8, 19, -6)
	expectValue(t, "vec4", "vec4(1 < 2.5, 2u >= 3u, true ^^ true, vec2(1, 2) != vec2(1, 3))", 1, 0, 0, 1)
	expectValue(t, "vec3", "vec3(false ? 1 : true ? 2 : 3.5, int(-2.7), bool(0.1))", 2, -2, 1)
	expectValue(t, "float", "float[](4, 5, 6)[1]", 5)
	expectValue(t, "float", "int[3][2](int[](1, 2), int[](3, 4), int[](5, 6))[2].length()", 2)
}

func TestConstantMatrices(t *testing.T) {
	expectValue(t, "vec2", "mat2(1, 2, 3, 4) * vec2(5, 6)", 23, 34)
	expectValue(t, "vec2", "vec2(5, 6) * mat2(1, 2, 3, 4)", 17, 39)
	expectValue(t, "mat2", "mat3x2(1, 2, 3, 4, 5, 6) * mat2x3(1, 0, 1, 0, 2, 0)", 6, 8, 6, 8)
	expectValue(t, "mat3", "mat3(mat2(vec3(2, 3, 4), 5))", 2, 3, 0, 4, 5, 0, 0, 0, 1)
	expectValue(t, "mat2x3", "transpose(outerProduct(vec2(1, 2), vec3(3, 4, 5)))", 3, 4, 5, 6, 8, 10)
	expectValue(t, "mat3", "inverse(mat3(1, 2, 3, 0, 1, 4, 5, 6, 0))", -24, 18, 5, 20, -15, -4, -5, 4, 1)
	expectValue(t, "float", "determinant(mat4(1, 0, 2, -1, 3, 0, 0, 5, 2, 1, 4, -3, 1, 0, 5, 0))", 30)
}

func TestConstantAnglesAndPowers(t *testing.T) {
	expectValue(t, "vec2", "vec2(tan(0.5), atan(3.0))", math.Tan(0.5), math.Atan(3))
	expectValue(t, "vec2", "vec2(asin(-0.3), acos(0.7))", math.Asin(-0.3), math.Acos(0.7))
	expectValue(t, "vec2", "atan(vec2(1, 1), vec2(2, -2))", math.Atan2(1, 2), math.Atan2(1, -2))
	expectValue(t, "vec2", "atan(vec2(-1, -2), vec2(-2, 0))", math.Atan2(-1, -2), -math.Pi/2)
	expectValue(t, "vec3", "vec3(sinh(1.0), cosh(1.0), tanh(100.0))", math.Sinh(1), math.Cosh(1), 1)
	expectValue(t, "vec3", "vec3(asinh(-2.0), acosh(2.0), atanh(0.5))", math.Asinh(-2), math.Acosh(2), math.Atanh(0.5))
	expectValue(t, "vec2", "vec2(exp(1.5), log(5.0))", math.Exp(1.5), math.Log(5))
	expectValue(t, "vec2", "vec2(radians(90.0), degrees(1.0))", math.Pi/2, 180/math.Pi)
}

func TestConstantGeometry(t *testing.T) {
	expectValue(t, "vec3", "cross(vec3(1, 2, 3), vec3(4, 5, 6))", -3, 6, -3)
	expectValue(t, "vec4", "vec4(normalize(vec2(3, 4)), distance(vec2(1), vec2(4, 5)), length(-2.0))", 0.6, 0.8, 5, 2)
	expectValue(t, "vec2", "reflect(vec2(1, -1), vec2(0, 1))", 1, 1)
	expectValue(t, "vec2", "faceforward(vec2(1, 2), vec2(1), vec2(1))", -1, -2)
	expectValue(t, "vec2", "refract(vec2(0.6, -0.8), vec2(0, 1), 0.5)", 0.3, -math.Sqrt(0.91))
	expectValue(t, "vec2", "refract(vec2(0.8, -0.6), vec2(0, 1), 2.0)", 0, 0)
}

func TestConstantCommonFunctions(t *testing.T) {
	expectValue(t, "vec2", "vec2(mod(-1.0, 3.0), mix(2.0, 4.0, 0.25))", 2, 2.5)
	expectValue(t, "vec2", "vec2(smoothstep(1.0, 5.0, 2.0), step(1.0, 1.0))", 0.15625, 1)
	expectValue(t, "vec3", "vec3(clamp(-5, -2, 2), min(3u, 0xffffffffu), roundEven(2.5))", -2, 3, 2)
	expectValue(t, "vec3", "vec3(any(bvec2(0, 1)), all(lessThan(ivec2(1, 2), ivec2(2))), isinf(1.0 / 0.0))", 1, 0, 1)
}

func TestConstantBits(t *testing.T) {
	expectValue(t, "vec4", "vec4(findMSB(-3), findLSB(8u), bitCount(255), bitfieldExtract(0xf0, 4, 4))", 1, 3, 8, -1)
	expectValue(t, "float", "packUnorm4x8(vec4(1, 0, 2, 0))", 0xff00ff)
	expectValue(t, "vec2", "vec2(packSnorm2x16(vec2(-1, 0)), packHalf2x16(vec2(1, 0)))", 0x8001, 0x3c00)
	expectValue(t, "vec4", "vec4(unpackSnorm4x8(0x807fu).xy, unpackUnorm2x16(0xffff0000u))", 1, -1, 0, 1)
}
