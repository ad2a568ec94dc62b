package ir

import (
	"fmt"
	"math"
	"slices"
)

func floatComposites() []OpInfo {
	return slices.Concat(floatArithmetic(), waves(), nanComparisons(), floatSelections(), floatReductions())
}

func floatArithmetic() []OpInfo {
	one := []Scalar{anyFloat}
	return []OpInfo{
		composite("fcanonicalize", 0, anyFloat, one, "a as arithmetic would return it: a denormal may be flushed.",
			func(r *recipe, a, _, _ part) part { return r.do(OpFMul, a, r.float(a, 1)) }),
		composite("fmulz", Commutes, Float32, []Scalar{Float32, Float32}, "a * b, but 0.0 if either is a zero.",
			func(r *recipe, a, b, _ part) part {
				zero := r.float(a, 0)
				return r.do(OpBcsel, r.eitherEquals(a, b, zero), zero, r.do(OpFMul, a, b))
			}),
		composite("ffmaz", Commutes, Float32, []Scalar{Float32, Float32, Float32},
			"a * b + c, rounded once; the product is 0.0 if a or b is a zero.",
			func(r *recipe, a, b, c part) part {
				zero := r.float(a, 0)
				withoutProduct := r.do(OpFAdd, zero, c) // not c, which may be -0.0
				return r.do(OpBcsel, r.eitherEquals(a, b, zero), withoutProduct, r.do(OpFFma, a, b, c))
			}),
		composite("fclamp_pos", 0, anyFloat, one, "The greater of a and 0.0.",
			func(r *recipe, a, _, _ part) part { return r.do(OpFMax, a, r.float(a, 0)) }),
		composite("fisfinite", 0, Bool1, one, "Whether a is neither infinite nor NaN.",
			func(r *recipe, a, _, _ part) part { return r.belowInfinity(r.do(OpFAbs, a)) }),
		composite("fisnormal", 0, Bool1, one, "Whether a is finite, and neither zero nor a denormal.",
			func(r *recipe, a, _, _ part) part {
				leastNormal := map[uint8]float64{16: 0x1p-14, 32: 0x1p-126, 64: 0x1p-1022}[r.size]
				magnitude := r.do(OpFAbs, a)
				return r.do(OpIAnd, r.do(OpFGe, magnitude, r.float(a, leastNormal)), r.belowInfinity(magnitude))
			}),
	}
}

func (r *recipe) eitherEquals(a, b, value part) part {
	return r.do(OpIOr, r.do(OpFEq, a, value), r.do(OpFEq, b, value))
}

func (r *recipe) belowInfinity(a part) part { return r.do(OpFLt, a, r.float(a, math.Inf(1))) }

// waves are the sines and cosines whose angle is not in radians.
func waves() []OpInfo {
	wave := func(name string, op Op, halfTurns float64) OpInfo {
		help := fmt.Sprintf("%s of a * %v pi.", name[:len("fsin")], halfTurns)
		return composite(name, 0, anyFloat, []Scalar{anyFloat}, help, func(r *recipe, a, _, _ part) part {
			return r.do(op, r.do(OpFMul, a, r.float(a, halfTurns*math.Pi)))
		})
	}
	return []OpInfo{
		wave("fsin_amd", OpFSin, 2),
		wave("fcos_amd", OpFCos, 2),
		wave("fsin_normalized_2_pi", OpFSin, 2),
		wave("fcos_normalized_2_pi", OpFCos, 2),
		wave("fsin_mdg", OpFSin, 1),
		wave("fcos_mdg", OpFCos, 1),
		wave("fsin_agx", OpFSin, 0.5),
	}
}

// nanComparisons answer for NaN as flt, fge, feq and fneu do not. Two floats are in just one of four
// relations: less, equal, greater or unordered. So a test that is true for NaN denies one that is false for it.
func nanComparisons() []OpInfo {
	two := []Scalar{anyFloat, anyFloat}
	lessOrGreater := func(r *recipe, a, b, _ part) part { return r.do(OpIOr, r.do(OpFLt, a, b), r.do(OpFLt, b, a)) }
	return []OpInfo{
		composite("fltu", 0, Bool1, two, "a < b; true for NaN.", sameAs(OpFGe).then(OpINot)),
		composite("fgeu", 0, Bool1, two, "a >= b; true for NaN.", sameAs(OpFLt).then(OpINot)),
		composite("fequ", Commutes, Bool1, two, "a == b; true for NaN.", definition(lessOrGreater).then(OpINot)),
		composite("fneo", Commutes, Bool1, two, "a != b; false for NaN.", lessOrGreater),
		composite("ford", Commutes, Bool1, two, "Whether neither is NaN.",
			func(r *recipe, a, b, _ part) part { return r.do(OpIAnd, r.do(OpFEq, a, a), r.do(OpFEq, b, b)) }),
		composite("funord", Commutes, Bool1, two, "Whether either is NaN.",
			func(r *recipe, a, b, _ part) part { return r.do(OpIOr, r.do(OpFNeu, a, a), r.do(OpFNeu, b, b)) }),
	}
}

// floatSelections serve hardware that has no booleans.
func floatSelections() []OpInfo {
	indicator := func(name string, traits Traits, test Op, relation string) OpInfo {
		return composite(name, traits, anyFloat, []Scalar{anyFloat, anyFloat}, "1.0 if a "+relation+" b, else 0.0.",
			func(r *recipe, a, b, _ part) part {
				return r.do(ConversionOp(Bool, Scalar{Float, r.size}), r.do(test, a, b))
			})
	}
	return []OpInfo{
		indicator("slt", 0, OpFLt, "<"),
		indicator("sge", 0, OpFGe, ">="),
		indicator("seq", Commutes, OpFEq, "=="),
		indicator("sne", Commutes, OpFNeu, "!="),
		selection("fcsel", Float32, "!=", OpFNeu),
		selection("fcsel_gt", Float32, ">", OpFLt),
		selection("fcsel_ge", Float32, ">=", OpFGe),
	}
}

// selection is the row of an op that picks b or c by comparing a with zero.
func selection(name string, operand Scalar, relation string, test Op) OpInfo {
	return composite(name, 0, operand, []Scalar{operand, operand, operand}, "a "+relation+" 0 ? b : c",
		func(r *recipe, a, b, c part) part {
			zero := r.integer(a, 0) // 0.0 has the same bits

			if relation == ">" { // No op asks that, so the test is for 0 < a.
				return r.do(OpBcsel, r.do(test, zero, a), b, c)
			}
			return r.do(OpBcsel, r.do(test, a, zero), b, c)
		})
}

func floatReductions() []OpInfo {
	two, words := []Scalar{anyFloat, anyFloat}, []Scalar{Float32, Float32}
	homogeneous := func(r *recipe, _, _, _ part) part { return r.addProducts(r.read(1, 3), 3) }
	rows := []OpInfo{
		composite("fdph", 0, anyFloat, two, "The dot product of (a, 1) and b.", homogeneous).withWidths(1, 3, 4),
		composite("fdph_replicated", 0, anyFloat, two, "The dot product of (a, 1) and b, in every component.",
			homogeneous).withWidths(0, 3, 4),
	}
	for n := 2; n <= 4; n++ {
		width := uint8(n)
		dot := func(r *recipe, _, _, _ part) part { return r.addProducts(r.inChannel(OpFMul, n-1), n-1) }
		sum := func(r *recipe, _, _, _ part) part {
			return r.join(OpFAdd, n, func(i int) part { return r.read(0, i) })
		}
		rows = append(rows,
			composite(fmt.Sprintf("fdot%d_replicated", n), Commutes, anyFloat, two,
				"The dot product of a and b, in every component.", dot).withWidths(0, width, width),
			composite(fmt.Sprint("fsum", n), 0, anyFloat, []Scalar{anyFloat},
				"The sum of the components.", sum).withWidths(1, width),
			composite(fmt.Sprint("fall_equal", n), Commutes, Float32, words,
				"1.0 if all components are equal, else 0.0.",
				compareVectors(OpFEq, OpIAnd, n).then(OpB2F32)).withWidths(1, width, width),
			composite(fmt.Sprint("fany_nequal", n), Commutes, Float32, words,
				"1.0 if any components differ, else 0.0.",
				compareVectors(OpFNeu, OpIOr, n).then(OpB2F32)).withWidths(1, width, width))
	}
	return rows
}

// inChannel applies an op to one channel of a and of b.
func (r *recipe) inChannel(op Op, channel int) part {
	return r.do(op, r.read(0, channel), r.read(1, channel))
}

// addProducts adds the products of the first channels to a total. It goes backwards, and so rounds as fdot does.
func (r *recipe) addProducts(total part, channels int) part {
	for i := channels - 1; i >= 0; i-- {
		total = r.do(OpFAdd, total, r.inChannel(OpFMul, i))
	}
	return total
}

func compareVectors(test, merge Op, channels int) definition {
	return func(r *recipe, _, _, _ part) part {
		return r.join(merge, channels, func(i int) part { return r.inChannel(test, i) })
	}
}
