package randomglsl

import (
	"fmt"
	"slices"
	"strings"
)

// forms are the expressions of each kind. In a form, each $ and letter is an
// operand: F, I, U and B have the size of the result, f, i, u and b are
// scalars, v is a vec3, K is a constant of the result's type, s is a constant
// shift count, and T is the name of the result's type.
var forms = [...][]string{
	signed: {
		"($I + $I)", "($I + $I)", "($I - $I)", "($I * $I)", "($I * $i)", "(- $I)", "(~$I)", "($I & $I)",
		"($I | $I)", "($I ^ $I)", "($I << ($i & 31))", "($I >> ($U & 31u))", "($I << 3)", "($I >> 24)",
		"(($I << 16) >> 16)", "($I * 65537)", "($I * 8)", "($I / (($I & 255) + 1))", "($I / 7)", "($I / -4)",
		"(($I & 0x7fffffff) % 10)", "abs($I)", "sign($I)", "min($I, $I)", "max($I, $i)", "clamp($I, -9, 100)",
		"mix($I, $I, $B)", "($b ? $I : $I)", "$T($U)", "$T($B)", "bitCount($U)", "findLSB($I)", "findMSB($I)",
		"findMSB($U)", "bitfieldExtract($I, $i & 15, $i & 15)", "($I / $I)", "($I % $I)", "($I << $I)",
		"($I >> $i)", "($I / $K)", "($I % $K)", "($I * $K)", "($I & $K)", "(($I + $K) + $K)", "(($I << $s) >> $s)",
		"(($I >> $s) << $s)", "(($I << 24) >> 24)", "bitfieldExtract($I, $s & 15, 8)", "(-$T($B))", "$T($F)",
		"$T(clamp($F, -1000.0, 1000.0))", "floatBitsToInt(floor(clamp($F, 1.0, 64.0)))",
	},
	unsigned: {
		"($U + $U)", "($U + $u)", "($U - $U)", "($U * $U)", "(~$U)", "($U & $U)", "($U | $U)", "($U ^ $U)",
		"($U & 0xffu)", "($U << ($u & 31u))", "($U >> ($u & 31u))", "(($U >> 8) & 0xffu)", "($U >> 16)",
		"(($U & 0xffffu) * $U)", "($U / ($U | 1u))", "($U % ($U | 1u))", "($U / 10u)", "($U % 16u)", "($U % 7u)",
		"min($U, $U)", "max($U, $U)", "mix($U, $U, $B)", "($b ? $U : $U)", "$T($I)", "$T($B)",
		"bitfieldReverse($U)", "bitfieldExtract($U, 4, 9)", "bitfieldInsert($U, $U, $i & 15, $i & 15)", "($U / $U)",
		"($U % $U)", "($U / $K)", "($U % $K)", "($U * $K)", "(($U & $K) >> $s)", "(($U + $K) & $K)",
		"(($U | $K) & $K)", "(($U << $s) >> $s)", "(($U >> $s) << $s)", "(($U << $s) | ($U >> $s))",
		"(($U << $s) + $U)", "min($U, $K)", "$T($F)", "$T(packSnorm2x16($v.xy))",
		"$T(texelFetch(numbers2d, ivec2($i, $i), $i & 3).y)", "$T(clamp($F, 0.0, 1000.0))",
		"$T(packUnorm4x8(vec4($v, $f)))", "$T(packHalf2x16($v.xy))",
	},
	float: {
		"($F + $F)", "($F + $F)", "($F - $F)", "($F * $F)", "($F * $f)", "($F * $F + $F)", "(- $F)",
		"($F / (abs($F) + 1.0))", "abs($F)", "sign($F)", "floor($F)", "ceil($F)", "fract($F)", "trunc($F)",
		"roundEven($F)", "mod($F, 3.0)", "min($F, $F)", "max($F, $f)", "clamp($F, 0.0, 1.0)",
		"clamp($F, -4.0, 4.0)", "step($F, $F)", "smoothstep(0.0, 2.0, $F)", "mix($F, $F, $F)", "mix($F, $F, $B)",
		"fma($F, $F, $F)", "($b ? $F : $F)", "$T($B)", "$T($I & 1023)", "$T($U >> 20)", "sqrt(abs($F))",
		"inversesqrt(abs($F) + 0.5)", "exp2(clamp($F, -8.0, 8.0))", "log2(abs($F) + 1.0)",
		"pow(abs($F) + 0.5, $T(2.0))", "sin(clamp($F, -3.0, 3.0))", "cos(clamp($F, -3.0, 3.0))", "($F * $K + $K)",
		"(1.0 - $F)", "($F / $F)", "(1.0 / $F)", "sqrt($F)", "max($F, 0.0)", "min(max($F, $K), $K)", "(- abs($F))",
		"mix($K, $F, $f)", "($F * $T($b))", "($b ? $K : $K)", "$T($I)", "$T($U)", "pow($F, $K)",
		"$T(normalize($v).x)", "ldexp($F, $I & 7)", "$T(unpackHalf2x16($u & 0x7bff7bffu).y)",
		"$T(unpackSnorm4x8($u).z)", "$T(textureLod(picture, $v.xy, $f).z)",
		"$T(textureLodOffset(picture, $v.xy, 0.0, ivec2(-2, 3)).x)",
		"$T(textureGrad(picture, $v.xy, $v.xy, $v.xy).w)", "$T(textureGather(picture, $v.xy, 1).y)",
		"$T(dot($v, $v))", "$T(length($v))", "$T(cross($v, $v).y)", "$T((mat3($v, $v, $v) * $v).z)",
		"$T(unpackUnorm4x8($u).g)",
	},
	boolean: {
		"$T($i < $i)", "$T($i >= $i)", "$T($u < $u)", "$T($u > $u)", "$T($i == $i)", "$T(($u & 1u) != 0u)",
		"$T($I != $I)", "$T($i < 0)", "$T(($i & 3) == 1)", "$T($b && $b)", "$T($b || $b)", "$T($b ^^ $b)",
		"$T(!$b)", "$T($I)", "$T($f < $f)", "$T($f >= $f)", "$T($f > 0.0)", "$T($F == $F)",
		"$T(any(lessThan($v, $v)))", "$T($i + $i < 0)", "$T($i - $i == 0)", "$T($u <= $u)", "$T(($u & $u) == 0u)",
		"$T(!($i > $i))", "$T($b ? $b : $b)", "$T(!($f < $f))", "$T($f - $f < 0.0)", "$T($f + $f >= 0.0)",
		"$T($f != 0.0)", "$T(abs($f) > 0.0)", "$T(isnan($f))", "$T($F)",
	},
}

const operandLetters = "IUFB" // by kind

var literals = [...][]string{
	signed: {
		"0", "1", "2", "3", "-1", "-7", "16", "31", "255", "1000", "65536", "-32768", "0x7fffffff", "0x80000000",
	},
	unsigned: {
		"0u", "1u", "2u", "5u", "8u", "32u", "0xffu", "0xffffu", "0x10001u", "0x80000000u", "0xffffffffu",
		"2654435761u",
	},
	float:   {"0.0", "1.0", "-1.0", "0.5", "2.0", "0.25", "-3.0", "4.0", "1.5", "10.0"},
	boolean: {"true", "false"},
}

// expression is one that was written lately, and is still in scope.
type expression struct {
	shape shape
	text  string
}

const mostRecent, longestRepeated = 12, 120

// expr returns an expression of at most the given depth.
func (g *generator) expr(s shape, depth int) string {
	// Rules and common subexpressions need the same value twice.
	if g.chance(15) {
		if i := slices.IndexFunc(g.recent, func(e expression) bool { return e.shape == s }); i >= 0 {
			return g.recent[i].text
		}
	}
	text := g.newExpr(s, depth)
	if len(text) < longestRepeated {
		kept := g.recent[:min(len(g.recent), mostRecent)]
		nearFront := g.random.IntN(min(len(g.recent), 2) + 1)
		g.recent = slices.Insert(kept, nearFront, expression{s, text})
	}
	return text
}

func (g *generator) newExpr(s shape, depth int) string {
	switch {
	case depth == 0 || g.chance(12):
		return g.leaf(s)
	case s.size > 1 && g.chance(10):
		head := g.expr(shape{s.kind, s.size - 1}, depth-1)
		last := g.expr(shape{s.kind, 1}, depth-1)
		return fmt.Sprintf("%s(%s, %s)", s, head, last)
	}
	form := pick(g, forms[s.kind]...)
	for g.integersOnly && s.kind != float && usesFloats(form) {
		form = pick(g, forms[s.kind]...)
	}
	parts := strings.Split(form, "$")
	for i := 1; i < len(parts); i++ {
		parts[i] = g.operand(parts[i][:1], s, depth-1) + parts[i][1:]
	}
	return strings.Join(parts, "")
}

func usesFloats(form string) bool {
	return strings.Contains(form, "$F") || strings.Contains(form, "$f") || strings.Contains(form, "$v")
}

func (g *generator) operand(letter string, result shape, depth int) string {
	switch upper := strings.ToUpper(letter); letter {
	case "T":
		return result.String()
	case "K":
		return g.literal(result)
	case "s":
		if g.chance(40) {
			g.shift = pick(g, 1, 2, 5, 8, 16, 24, 31)
		}
		return fmt.Sprint(g.shift)
	case "v":
		return g.expr(shape{float, 3}, min(depth, 1))
	case upper:
		return g.expr(result.of(kind(strings.Index(operandLetters, upper))), depth)
	default:
		return g.expr(shape{kind(strings.Index(operandLetters, upper)), 1}, depth)
	}
}

func (g *generator) condition() string { return g.expr(shape{boolean, 1}, g.between(1, 2)) }

func (g *generator) literal(s shape) string {
	values := make([]string, s.size)
	for i := range values {
		values[i] = pick(g, literals[s.kind]...)
	}
	return fmt.Sprintf("%s(%s)", s, strings.Join(values, ", "))
}

// leaf reads a variable, or less often gives a constant.
func (g *generator) leaf(s shape) string {
	v, found := g.find(func(v variable) bool { return v.shape.kind == s.kind })
	switch {
	case !found && s.kind == boolean:
		return fmt.Sprintf("%s(%s & 4)", s, g.leaf(s.of(signed)))
	case !found || g.chance(15):
		return g.literal(s)
	case v.shape == s && g.chance(70):
		return g.element(v)
	case s.size == 1 && v.shape.size > 1 && g.chance(15):
		return g.element(v) + g.subscript(v.shape.size)
	}
	swizzle := make([]byte, s.size)
	for i := range swizzle {
		swizzle[i] = "xyzw"[g.random.IntN(v.shape.size)]
	}
	return g.element(v) + "." + string(swizzle)
}

// find returns a variable that passes a test. Recent ones are likelier, so that values build on each other.
func (g *generator) find(test func(variable) bool) (variable, bool) {
	n := len(g.variables)
	skip := min(g.random.IntN(n), g.random.IntN(n))
	for i := range n {
		if v := g.variables[(2*n-1-skip-i)%n]; test(v) {
			return v, true
		}
	}
	return variable{}, false
}

func (g *generator) element(v variable) string {
	if v.length == 0 {
		return v.name
	}
	return v.name + g.subscript(v.length)
}

// subscript returns an index in brackets that is below length.
func (g *generator) subscript(length int) string {
	v, found := g.find(func(v variable) bool { return v.shape.kind <= unsigned && v.length == 0 })
	if !found || g.chance(40) {
		return fmt.Sprintf("[%d]", g.random.IntN(length))
	}
	return fmt.Sprintf("[uint(%s) %% %du]", v.name, length)
}
