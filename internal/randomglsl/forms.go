package randomglsl

import "slices"

// A form is an expression in which each $ starts an operand. A capital has as many components
// as the result, and a small letter is a scalar.
//
//	I U F B   int, uint, float, bool
//	X         the result's own kind
//	Y         the integer of the result's size and the other sign
//	N         any kind of number, the same throughout the form
//	K         a constant of the result's type
//	v, m      a vec3 and a mat3, of the result's kind if that is a float
//	s         a constant shift count
//	T         the name of the result's type
//	{u8vec4}  that type: only a program that has it gets the form

// forms are those of each 32-bit kind.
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
		"$T(unpackUnorm4x8($u).g)", "$T(($m * $m)[1].x)", "$T(determinant($m))",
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

var sizedIntegerForms = []string{
	"($X + $X)", "($X + $X)", "($X - $X)", "($X * $X)", "($X * $x)", "(- $X)", "(~$X)", "($X & $X)", "($X | $X)",
	"($X ^ $X)", "($X + $K)", "($X * $K)", "($X & $K)", "($X << $s)", "($X >> $s)", "(($X << $s) >> $s)",
	"(($X >> $s) << $s)", "(($X << $s) | ($X >> $s))", "($X << $U)", "($X >> $i)", "($X >> $X)", "($X / $K)",
	"($X % $K)", "($X / $X)", "($X % $X)", "min($X, $X)", "max($X, $x)", "clamp($X, $T(1), $T(100))",
	"mix($X, $X, $B)", "($b ? $X : $X)", "($b ? $K : $K)", "$T($Y)", "$T($B)", "$T($I)", "$T($U)", "$T($N)",
	"$T($N)", "($T($I) * $T($I))", "($T($U) * $T($U))", "$T(clamp($F, 0.0, 100.0))", "$T(findMSB($X))",
	"$T(findLSB($X))", "$T(bitCount($X))",
}

// sizedForms are those of the other sizes, by family.
var sizedForms = [...][]string{
	signed:   slices.Concat(sizedIntegerForms, []string{"abs($X)", "sign($X)", "(-$T($B))"}),
	unsigned: sizedIntegerForms,
	float: {
		"($X + $X)", "($X + $X)", "($X - $X)", "($X * $X)", "($X * $x)", "($X * $X + $X)", "($X * $K + $K)", "(- $X)",
		"($X / (abs($X) + $T(1)))", "($X / $X)", "($T(1) / $X)", "abs($X)", "(- abs($X))", "sign($X)", "floor($X)",
		"ceil($X)", "fract($X)", "trunc($X)", "roundEven($X)", "mod($X, $T(3))", "min($X, $X)", "max($X, $x)",
		"clamp($X, $T(0), $T(1))", "clamp($X, $T(-4), $T(4))", "step($X, $X)", "smoothstep($T(0), $T(2), $X)",
		"mix($X, $X, $X)", "mix($X, $X, $B)", "fma($X, $X, $X)", "($b ? $X : $X)", "($b ? $K : $K)", "sqrt(abs($X))",
		"inversesqrt(abs($X) + $T(0.5))", "ldexp($X, $I & 7)", "$T($B)", "$T($I & 1023)", "$T($U >> 22)", "$T($F)",
		"$T($F)", "$T($N)", "$T(dot($v, $v))", "$T(length($v))", "$T(cross($v, $v).y)", "$T(($m * $v).z)",
		"$T(($v * transpose($m)).x)", "$T(outerProduct($v, $v)[1].z)",
	},
}

// mixedForms are those that convert between sizes or repack, and the few that only one size has.
var mixedForms = [len(kinds)][]string{
	signed: {
		"$T(pack32(${i8vec4}))", "$T(pack32(${i16vec2}))", "$T(unpackInt2x32(${int64_t}).y)",
		"$T(dotEXT(${i8vec4}, ${i8vec4}))", "$T(dotEXT(${i8vec4}, ${u8vec4}))", "$T(dotEXT(${i16vec2}, ${i16vec2}))",
		"$T(dotAccSatEXT(${i8vec4}, ${i8vec4}, $i))", "$T(dotPacked4x8EXT($i, pack32(${i8vec4})))",
	},
	unsigned: {
		"$T(pack32(${u8vec4}))", "$T(pack32(${u16vec2}))", "$T(unpackUint2x32(${uint64_t}).y)",
		"$T(packFloat2x16(${f16vec2}))", "$T(unpackDouble2x32(${double}).x)", "$T(dotEXT(${u8vec4}, ${u8vec4}))",
		"$T(dotEXT(${u8vec3}, ${u8vec3}))", "$T(dotAccSatEXT(${u16vec2}, ${u16vec2}, $u))",
	},
	signed8:    {"$T(unpack8($i).y)", "$T(unpack8($i).w)"},
	unsigned8:  {"$T(unpack8($u).x)", "$T(unpack8($u).z)", "$T(unpack8(${uint16_t}).y)"},
	signed16:   {"$T(unpack16($i).y)", "$T(pack16(${i8vec2}))", "$T(unpack16(${int64_t}).z)"},
	unsigned16: {"$T(unpack16($u).x)", "$T(unpack16($u).y)", "$T(float16BitsToUint16(${float16_t}))"},
	signed64:   {"$T(packInt2x32(${ivec2}))", "$T(pack64(${i16vec4}))", "$T(doubleBitsToInt64(${double}))"},
	unsigned64: {"$T(packUint2x32(${uvec2}))", "$T(pack64(${u16vec4}))", "$T(dotEXT(${u64vec2}, ${u64vec2}))"},
	half: {
		"$T(unpackFloat2x16($u & 0x7bff7bffu).y)", "exp2(clamp($X, $T(-4), $T(4)))", "log2(abs($X) + $T(1))",
		"sin(clamp($X, $T(-3), $T(3)))", "cos(clamp($X, $T(-3), $T(3)))", "pow(abs($X) + $T(0.5), $K)",
	},
	double: {"$T(packDouble2x32(uvec2($u, $u & 0x800fffffu | 0x40000000u)))", "$T($I)", "$T($U)"},
}

// Through these, the 32-bit kinds of a program take in its others.
var (
	conversionForms = []string{"$T($N)"}
	comparisonForms = []string{"$T($n < $n)", "$T($n >= $n)", "$T($n == $n)", "$T($N != $N)", "$T($N)"}
)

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

	signed8:    {"0", "1", "2", "-1", "-7", "8", "100", "127", "-128"},
	unsigned8:  {"0", "1", "2", "5", "8", "15", "128", "200", "255"},
	signed16:   {"0", "1", "2", "-1", "-7", "16", "255", "-256", "1000", "32767", "-32768"},
	unsigned16: {"0", "1", "2", "5", "16", "255", "256", "32768", "40503", "65535"},
	signed64: {
		"0", "1", "2", "-1", "-7", "64", "1000", "0x7fffffffl", "0x80000000l", "-0x80000000l", "0x100000000l",
		"-0x123456789abcl", "0x7fffffffffffffffl", "0x8000000000000000l",
	},
	unsigned64: {
		"0", "1", "2", "5", "64", "0xffff", "0xfffffffful", "0x100000000ul", "0xffffffff00000000ul",
		"0x8000000000000000ul", "0x9e3779b97f4a7c15ul", "0xfffffffffffffffful",
	},
	half:   {"0.0", "1.0", "-1.0", "0.5", "2.0", "0.25", "-3.0", "1.5", "0.1", "100.0"},
	double: {"0.0", "1.0", "-1.0", "0.5", "2.0", "-3.0", "1.5", "0.1lf", "-3.141592653589793lf", "4294967296.5lf"},
}
