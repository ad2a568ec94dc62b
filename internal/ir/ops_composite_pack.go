package ir

import (
	"fmt"
	"slices"
)

func conversionComposites() []OpInfo {
	mediump := func(name string, from Scalar, to Kind) OpInfo {
		out := Scalar{to, 16}
		return composite(name, 0, out, []Scalar{from}, "Converts to 16 bits, where 32 would do as well.",
			sameAs(ConversionOp(from.Kind, out)))
	}
	lowestBit := func(r *recipe, a, _, _ part) part { return r.testLowestBit(OpINe, a) }
	rows := []OpInfo{
		mediump("f2fmp", Float32, Float),
		mediump("i2fmp", Int32, Float),
		mediump("u2fmp", Uint32, Float),
		mediump("f2imp", Float32, Int),
		mediump("f2ump", Float32, Uint),
		mediump("i2imp", Int32, Int),
		composite("i2i1", 0, Bool1, []Scalar{anyInt}, "The lowest bit of a.", lowestBit),
		composite("u2u1", 0, Bool1, []Scalar{anyUint}, "The lowest bit of a.", lowestBit),
		composite("f2i32_rtne", 0, Int32, []Scalar{Float32}, "a rounded to the nearest integer, ties to even.",
			sameAs(OpFRoundEven).then(OpF2I32)),
		composite("bf2f", 0, Float32, []Scalar{{Uint, 16}}, "The float whose upper half is a.",
			func(r *recipe, a, _, _ part) part { return r.shift(OpIShl, r.asWord(a), 16) }),
		composite("f2bf", 0, Scalar{Uint, 16}, []Scalar{Float32},
			"The upper half of a, rounded to the nearest, ties to even.", roundToUpperHalf),
	}
	return slices.Concat(rows, conversionsTo(8), conversionsTo(16), conversionsTo(32))
}

// roundToUpperHalf adds just under half a unit to the bits, and exactly half if the upper half is odd.
// A carry into the exponent is right, up to infinity. A NaN is made quiet instead, so that it stays one.
func roundToUpperHalf(r *recipe, a, _, _ part) part {
	const quietBit = 1 << 22
	odd := r.lowBits(r.shift(OpUShr, a, 16), 1)
	rounded := r.do(OpIAdd, r.do(OpIAdd, a, r.word(1<<15-1)), odd)
	quiet := r.do(OpIOr, a, r.word(quietBit))
	chosen := r.do(OpBcsel, r.do(OpFNeu, a, a), quiet, rounded)
	return r.do(OpU2U16, r.shift(OpUShr, chosen, 16))
}

// conversionsTo gives saturated integers of a size, and booleans that fill it.
func conversionsTo(size uint8) []OpInfo {
	const saturates = "Truncates a float to an integer, and promises to saturate; NaN gives 0."
	signed, unsigned := Scalar{Int, size}, Scalar{Uint, size}
	float := []Scalar{anyFloat}
	toInteger := ConversionOp(Bool, signed)
	isNotZero := func(test Op) definition {
		return func(r *recipe, a, _, _ part) part { return r.do(test, a, r.integer(a, 0)) }
	}
	return []OpInfo{
		composite(fmt.Sprintf("f2i%d_sat", size), 0, signed, float, saturates, sameAs(ConversionOp(Float, signed))),
		composite(fmt.Sprintf("f2u%d_sat", size), 0, unsigned, float, saturates, sameAs(ConversionOp(Float, unsigned))),
		composite(fmt.Sprint("b2b", size), 0, signed, []Scalar{Bool1}, "-1 if a, else 0.",
			sameAs(toInteger).then(OpINeg)),
		composite(fmt.Sprint("f2b", size), 0, signed, float, "-1 if a != 0.0, else 0.",
			isNotZero(OpFNeu).then(toInteger).then(OpINeg)),
		composite(fmt.Sprint("i2b", size), 0, signed, []Scalar{anyInt}, "-1 if a != 0, else 0.",
			isNotZero(OpINe).then(toInteger).then(OpINeg)),
		composite(fmt.Sprint("ine", size), Commutes, signed, []Scalar{anyInt, anyInt}, "-1 if a != b, else 0.",
			sameAs(OpINe).then(toInteger).then(OpINeg)),
	}
}

func packComposites() []OpInfo {
	const lowBitsHelp = "The low bits of the components, the first lowest."
	word, long := []Scalar{Uint32}, Scalar{Uint, 64}
	rows := []OpInfo{
		composite("pack_uvec2_to_uint", 0, Uint32, word, lowBitsHelp, packLimited(OpIAnd, 2)).withWidths(1, 2),
		composite("pack_uvec4_to_uint", 0, Uint32, word, lowBitsHelp, packLimited(OpIAnd, 4)).withWidths(1, 4),
		composite("pack_uint_2x16", 0, Uint32, word, "The saturated values of the components, the first lowest.",
			packLimited(OpUMin, 2)).withWidths(1, 2),
		composite("pack_half_2x16", 0, Uint32, []Scalar{Float32}, "The components as half floats, the first lowest.",
			packPair(OpPackHalf2x16Split)).withWidths(1, 2),
		composite("unpack_half_2x16", 0, Float32, word, "The half floats in a, lowest first.",
			unpackPair(OpUnpackHalf2x16SplitX, OpUnpackHalf2x16SplitY)).withWidths(2, 1),
		composite("pack_half_2x16_rtz_split", 0, Uint32, []Scalar{Float32, Float32},
			"a and b as half floats, rounded towards zero; a in the low 16 bits.",
			func(r *recipe, a, b, _ part) part {
				return r.do(OpPack32From2x16Split, r.do(OpF2F16Rtz, a), r.do(OpF2F16Rtz, b))
			}),
		composite("pack_double_2x32_dxil", 0, long, word, "As pack_64_2x32.",
			packPair(OpPack64From2x32Split)).withWidths(1, 2),
		composite("unpack_double_2x32_dxil", 0, Uint32, []Scalar{long}, "As unpack_64_2x32.",
			unpackPair(OpUnpack64To2x32SplitX, OpUnpack64To2x32SplitY)).withWidths(2, 1),
	}
	return slices.Concat(rows,
		normalized{fields: 2}.rows(anyFloat), normalized{fields: 2, signed: true}.rows(anyFloat),
		normalized{fields: 4}.rows(Float32), normalized{fields: 4, signed: true}.rows(Float32))
}

// packFields joins fields of one width into a word, the first lowest. Each must fit its width.
func (r *recipe) packFields(count int, field func(i int) part) part {
	return r.join(OpIOr, count, func(i int) part { return r.shift(OpIShl, field(i), i*32/count) })
}

// packLimited makes each component fit its field, by an op with the field's highest value.
func packLimited(limit Op, count int) definition {
	return func(r *recipe, _, _, _ part) part {
		highest := r.word(1<<(32/count) - 1)
		return r.packFields(count, func(i int) part { return r.do(limit, r.read(0, i), highest) })
	}
}

func packPair(join Op) definition {
	return func(r *recipe, _, _, _ part) part { return r.do(join, r.read(0, 0), r.read(0, 1)) }
}

func unpackPair(halves ...Op) definition {
	return func(r *recipe, _, _, _ part) part { return r.do(halves[r.comp], r.read(0, 0)) }
}

// normalized is a word of fixed-point fields that stand for [0, 1], or for [-1, 1] if they are signed.
// The formulas are those of GLSL 4.60, section 8.4.
type normalized struct {
	fields int
	signed bool
}

func (n normalized) width() int { return 32 / n.fields }

// scale returns the value of a field that stands for 1.0.
func (n normalized) scale() float64 {
	if n.signed {
		return float64(Mask(uint8(n.width() - 1)))
	}
	return float64(Mask(uint8(n.width())))
}

func (n normalized) rows(packs Scalar) []OpInfo {
	form := "unorm"
	if n.signed {
		form = "snorm"
	}
	name := fmt.Sprintf("pack_%s_%dx%d", form, n.fields, n.width())
	return []OpInfo{
		composite(name, 0, Uint32, []Scalar{packs}, "The "+form+" forms of the components, the first lowest.",
			n.pack).withWidths(1, uint8(n.fields)),
		composite("un"+name, 0, Float32, []Scalar{Uint32}, "The "+form+" fields of a, lowest first.",
			n.unpack).withWidths(uint8(n.fields), 1),
	}
}

func (n normalized) pack(r *recipe, _, _, _ part) part {
	return r.packFields(n.fields, func(i int) part {
		x := r.read(0, i)
		if r.size == 16 { // A half float cannot hold the scale.
			x = r.do(OpF2F32, x)
		}
		scaled := r.do(OpFMul, n.clamp(r, x), r.float(x, n.scale()))
		field := r.do(OpF2I32, r.do(OpFRoundEven, scaled))
		if n.signed {
			return r.lowBits(field, n.width())
		}
		return field
	})
}

func (n normalized) clamp(r *recipe, x part) part {
	if n.signed {
		return r.do(OpFMin, r.do(OpFMax, x, r.float(x, -1)), r.float(x, 1))
	}
	return r.do(OpFSat, x)
}

func (n normalized) unpack(r *recipe, _, _, _ part) part {
	extract := map[normalized]Op{
		{2, false}: OpExtractU16, {2, true}: OpExtractI16,
		{4, false}: OpExtractU8, {4, true}: OpExtractI8,
	}[n]
	field := r.do(OpI2F32, r.do(extract, r.read(0, 0), r.word(r.comp)))
	x := r.do(OpFDiv, field, r.float(field, n.scale()))
	if n.signed { // Only the lowest integer falls outside the range.
		return r.do(OpFMax, x, r.float(x, -1))
	}
	return x
}
