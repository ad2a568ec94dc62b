package ir

import "fmt"

func conversionComposites() []OpInfo {
	half := Scalar{Float, 16}
	short, ushort := Scalar{Int, 16}, Scalar{Uint, 16}
	mediump := func(name string, from, to Scalar) OpInfo {
		return composite(name, 0, to, []Scalar{from}, "Converts to 16 bits, where 32 would do as well.",
			sameAs(ConversionOp(from.Kind, to)))
	}
	lowestBit := func(r *recipe, a, _, _ part) part {
		return r.do(OpINe, r.do(OpIAnd, a, r.integer(a, 1)), r.integer(a, 0))
	}
	rows := []OpInfo{
		mediump("f2fmp", Float32, half), mediump("i2fmp", Int32, half), mediump("u2fmp", Uint32, half),
		mediump("f2imp", Float32, short), mediump("f2ump", Float32, ushort), mediump("i2imp", Int32, short),
		composite("i2i1", 0, Bool1, []Scalar{anyInt}, "The lowest bit of a.", lowestBit),
		composite("u2u1", 0, Bool1, []Scalar{anyUint}, "The lowest bit of a.", lowestBit),
		composite("f2i32_rtne", 0, Int32, []Scalar{Float32}, "a rounded to the nearest integer, ties to even.",
			func(r *recipe, a, _, _ part) part { return r.do(OpF2I32, r.do(OpFRoundEven, a)) }),
		composite("bf2f", 0, Float32, []Scalar{ushort}, "The float whose upper half is a.",
			func(r *recipe, a, _, _ part) part { return r.do(OpPack32From2x16Split, r.integer(a, 0), a) }),
		composite("f2bf", 0, ushort, []Scalar{Float32}, "The upper half of a, rounded to the nearest, ties to even.",
			func(r *recipe, a, _, _ part) part {
				const belowHalf, quiet = 1<<15 - 1, 1 << 22
				isOdd := r.do(OpIAnd, r.do(OpUShr, a, r.word(16)), r.word(1))
				rounded := r.do(OpIAdd, a, r.do(OpIAdd, isOdd, r.word(belowHalf)))
				whole := r.do(OpBcsel, r.do(OpFEq, a, a), rounded, r.do(OpIOr, a, r.word(quiet)))
				return r.do(OpUnpack32To2x16SplitY, whole)
			}),
	}
	for _, size := range []uint8{8, 16, 32} {
		signed, unsigned := Scalar{Int, size}, Scalar{Uint, size}
		const saturates = "Truncates a float to an integer, and promises to saturate; NaN gives 0."
		// The wide booleans are all ones for true.
		wide := func(name string, traits Traits, in []Scalar, help string, test definition) OpInfo {
			return composite(fmt.Sprint(name, size), traits, signed, in, "-1 if "+help+", else 0.",
				func(r *recipe, a, b, c part) part {
					return r.do(OpINeg, r.do(ConversionOp(Bool, signed), test(r, a, b, c)))
				})
		}
		rows = append(rows,
			composite(fmt.Sprintf("f2i%d_sat", size), 0, signed, []Scalar{anyFloat}, saturates,
				sameAs(ConversionOp(Float, signed))),
			composite(fmt.Sprintf("f2u%d_sat", size), 0, unsigned, []Scalar{anyFloat}, saturates,
				sameAs(ConversionOp(Float, unsigned))),
			wide("b2b", 0, []Scalar{Bool1}, "a", func(_ *recipe, a, _, _ part) part { return a }),
			wide("f2b", 0, []Scalar{anyFloat}, "a != 0.0", sameAs(OpF2B1)),
			wide("i2b", 0, []Scalar{anyInt}, "a != 0", sameAs(OpI2B1)),
			wide("ine", Commutes, []Scalar{anyInt, anyInt}, "a != b", sameAs(OpINe)))
	}
	return rows
}

func packComposites() []OpInfo {
	word, float := []Scalar{Uint32}, []Scalar{Float32}
	asIs := func(_ *recipe, x part, _ int) part { return x }
	rows := []OpInfo{
		packing("pack_uvec2_to_uint", Uint32, 2, "The low bits", asIs),
		packing("pack_uvec4_to_uint", Uint32, 4, "The low bits", asIs),
		packing("pack_uint_2x16", Uint32, 2, "The saturated values",
			func(r *recipe, x part, width int) part { return r.do(OpUMin, x, r.word(1<<width-1)) }),
		composite("pack_half_2x16", 0, Uint32, float, "The components as half floats, the first lowest.",
			func(r *recipe, _, _, _ part) part { return r.do(OpPackHalf2x16Split, r.read(0, 0), r.read(0, 1)) }).
			withWidths(1, 2),
		composite("unpack_half_2x16", 0, Float32, word, "The half floats in a, lowest first.",
			func(r *recipe, _, _, _ part) part { return r.do(OpUnpackHalf2x16SplitX+Op(r.comp), r.read(0, 0)) }).
			withWidths(2, 1),
		composite("pack_half_2x16_rtz_split", 0, Uint32, []Scalar{Float32, Float32},
			"a and b as half floats, rounded towards zero; a in the low 16 bits.",
			func(r *recipe, a, b, _ part) part {
				return r.do(OpPack32From2x16Split, r.do(OpF2F16Rtz, a), r.do(OpF2F16Rtz, b))
			}),
		composite("pack_double_2x32_dxil", 0, Scalar{Uint, 64}, word, "As pack_64_2x32.",
			func(r *recipe, _, _, _ part) part { return r.do(OpPack64From2x32Split, r.read(0, 0), r.read(0, 1)) }).
			withWidths(1, 2),
		composite("unpack_double_2x32_dxil", 0, Uint32, []Scalar{{Uint, 64}}, "As unpack_64_2x32.",
			func(r *recipe, _, _, _ part) part { return r.do(OpUnpack64To2x32SplitX+Op(r.comp), r.read(0, 0)) }).
			withWidths(2, 1),
	}
	rows = append(rows, normalized(2, anyFloat, OpExtractU16, OpExtractI16)...)
	return append(rows, normalized(4, Float32, OpExtractU8, OpExtractI8)...)
}

// packing is an op that makes a field of each component, and joins them in a word.
func packing(name string, in Scalar, count int, what string, field func(r *recipe, x part, width int) part) OpInfo {
	width := 32 / count
	return composite(name, 0, Uint32, []Scalar{in}, what+" of the components, the first lowest.",
		func(r *recipe, _, _, _ part) part {
			return r.join(OpIOr, count, func(i int) part {
				bits := r.do(OpIAnd, field(r, r.read(0, i), width), r.word(1<<width-1))
				return r.do(OpIShl, bits, r.word(i*width))
			})
		}).withWidths(1, uint8(count))
}

// normalized returns the ops between floats and the fields that stand for [0, 1] or [-1, 1]. See GLSL 4.60, 8.4.
func normalized(count int, in Scalar, unsignedField, signedField Op) (rows []OpInfo) {
	width := 32 / count
	for _, form := range []struct {
		name     string
		low, top float64
		extract  Op
	}{
		{"unorm", 0, float64(Mask(uint8(width))), unsignedField},
		{"snorm", -1, float64(Mask(uint8(width - 1))), signedField},
	} {
		name := fmt.Sprintf("pack_%s_%dx%d", form.name, count, width)
		pack := packing(name, in, count, "The "+form.name+" forms", func(r *recipe, x part, _ int) part {
			if r.size != 32 {
				x = r.do(OpF2F32, x)
			}
			return r.do(OpF2I32, r.do(OpFRoundEven, r.do(OpFMul, r.clamp(x, form.low), r.float(x, form.top))))
		})
		unpack := composite("un"+name, 0, Float32, []Scalar{Uint32}, "The "+form.name+" fields of a, lowest first.",
			func(r *recipe, _, _, _ part) part {
				field := r.do(OpI2F32, r.do(form.extract, r.read(0, 0), r.word(r.comp)))
				return r.do(OpFMax, r.do(OpFDiv, field, r.float(field, form.top)), r.float(field, form.low))
			})
		rows = append(rows, pack, unpack.withWidths(uint8(count), 1))
	}
	return rows
}
