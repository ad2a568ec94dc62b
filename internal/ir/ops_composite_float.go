package ir

import (
	"fmt"
	"math"
	"slices"

	"nirlab/internal/fp"
)

func floatComposites() []OpInfo {
	one := []Scalar{anyFloat}
	rows := []OpInfo{
		composite("fcanonicalize", 0, anyFloat, one, "a as arithmetic would return it: a denormal may be flushed.",
			func(r *recipe, a, _, _ part) part { return r.do(OpFMul, a, r.float(a, 1)) }),
		composite("fmulz", Commutes, Float32, []Scalar{Float32, Float32}, "a * b, but 0.0 if either is a zero.",
			func(r *recipe, a, b, _ part) part {
				return r.do(OpBcsel, r.eitherIsZero(a, b), r.float(a, 0), r.do(OpFMul, a, b))
			}),
		composite("ffmaz", Commutes, Float32, []Scalar{Float32, Float32, Float32},
			"a * b + c, rounded once; the product is 0.0 if a or b is a zero.",
			func(r *recipe, a, b, c part) part {
				return r.do(OpBcsel, r.eitherIsZero(a, b), r.do(OpFAdd, r.float(c, 0), c), r.do(OpFFma, a, b, c))
			}),
		composite("fclamp_pos", 0, anyFloat, one, "The greater of a and 0.0.",
			func(r *recipe, a, _, _ part) part { return r.do(OpFMax, a, r.float(a, 0)) }),
		composite("fisfinite", 0, Bool1, one, "Whether a is neither infinite nor NaN.",
			func(r *recipe, a, _, _ part) part { return r.isFinite(a) }),
		composite("fisnormal", 0, Bool1, one, "Whether a is finite, and neither zero nor a denormal.",
			func(r *recipe, a, _, _ part) part {
				leastNormal := r.constant(r.size, 1<<fp.FractionBits(r.size))
				return r.do(OpIAnd, r.isFinite(a), r.do(OpFGe, r.do(OpFAbs, a), leastNormal))
			}),
		scaledWave("fsin_amd", OpFSin, 2), scaledWave("fcos_amd", OpFCos, 2),
		scaledWave("fsin_normalized_2_pi", OpFSin, 2), scaledWave("fcos_normalized_2_pi", OpFCos, 2),
		scaledWave("fsin_mdg", OpFSin, 1), scaledWave("fcos_mdg", OpFCos, 1),
		scaledWave("fsin_agx", OpFSin, 0.5),
	}
	return slices.Concat(rows, floatTests(), floatSelections(), floatReductions())
}

func (r *recipe) eitherIsZero(a, b part) part {
	return r.do(OpIOr, r.do(OpFEq, a, r.float(a, 0)), r.do(OpFEq, b, r.float(b, 0)))
}

func (r *recipe) isFinite(a part) part {
	return r.do(OpFLt, r.do(OpFAbs, a), r.float(a, math.Inf(1)))
}

// clamp brings a float between a lower bound and 1.
func (r *recipe) clamp(a part, low float64) part {
	return r.do(OpFMin, r.do(OpFMax, a, r.float(a, low)), r.float(a, 1))
}

func scaledWave(name string, wave Op, halfTurns float64) OpInfo {
	help := fmt.Sprintf("%s of a * %g pi.", name[:len("fsin")], halfTurns)
	return composite(name, 0, anyFloat, []Scalar{anyFloat}, help, func(r *recipe, a, _, _ part) part {
		return r.do(wave, r.do(OpFMul, a, r.float(a, halfTurns*math.Pi)))
	})
}

// floatTests are the comparisons that treat NaN in the other way, and those that give a float.
func floatTests() []OpInfo {
	two := []Scalar{anyFloat, anyFloat}
	not := func(test definition) definition {
		return func(r *recipe, a, b, c part) part { return r.do(OpINot, test(r, a, b, c)) }
	}
	differ := func(r *recipe, a, b, _ part) part { return r.do(OpIOr, r.do(OpFLt, a, b), r.do(OpFLt, b, a)) }
	ordered := func(r *recipe, a, b, _ part) part { return r.do(OpIAnd, r.do(OpFEq, a, a), r.do(OpFEq, b, b)) }
	indicator := func(name string, traits Traits, test Op, relation string) OpInfo {
		return composite(name, traits, anyFloat, two, "1.0 if a "+relation+" b, else 0.0.",
			func(r *recipe, a, b, _ part) part {
				return r.do(ConversionOp(Bool, Scalar{Float, r.size}), r.do(test, a, b))
			})
	}
	return []OpInfo{
		composite("fltu", 0, Bool1, two, "a < b; true for NaN.", not(sameAs(OpFGe))),
		composite("fgeu", 0, Bool1, two, "a >= b; true for NaN.", not(sameAs(OpFLt))),
		composite("fequ", Commutes, Bool1, two, "a == b; true for NaN.", not(differ)),
		composite("fneo", Commutes, Bool1, two, "a != b; false for NaN.", differ),
		composite("ford", Commutes, Bool1, two, "Whether neither is NaN.", ordered),
		composite("funord", Commutes, Bool1, two, "Whether either is NaN.", not(ordered)),
		indicator("slt", 0, OpFLt, "<"), indicator("sge", 0, OpFGe, ">="),
		indicator("seq", Commutes, OpFEq, "=="), indicator("sne", Commutes, OpFNeu, "!="),
	}
}

func floatSelections() []OpInfo {
	return []OpInfo{
		selection("fcsel", Float32, "!=", func(r *recipe, a, zero, _ part) part { return r.do(OpFNeu, a, zero) }),
		selection("fcsel_gt", Float32, ">", func(r *recipe, a, zero, _ part) part { return r.do(OpFLt, zero, a) }),
		selection("fcsel_ge", Float32, ">=", sameAs(OpFGe)),
	}
}

// selection is an op that chooses by a test of its first source against zero.
func selection(name string, t Scalar, relation string, test definition) OpInfo {
	return composite(name, 0, t, []Scalar{t, t, t}, "a "+relation+" 0 ? b : c", func(r *recipe, a, b, c part) part {
		return r.do(OpBcsel, test(r, a, r.integer(a, 0), 0), b, c)
	})
}

func floatReductions() []OpInfo {
	two := []Scalar{anyFloat, anyFloat}
	homogeneous := func(r *recipe, _, _, _ part) part { return r.do(OpFAdd, r.reduce(OpFMul, OpFAdd), r.read(1, 3)) }
	const homogeneousHelp = "The dot product of (a, 1) and b"
	rows := []OpInfo{
		composite("fdph", 0, anyFloat, two, homogeneousHelp+".", homogeneous).withWidths(1, 3, 4),
		composite("fdph_replicated", 0, anyFloat, two, homogeneousHelp+", in every component.", homogeneous).
			withWidths(0, 3, 4),
	}
	for n := uint8(2); n <= MaxComps; n++ {
		dot := composite(fmt.Sprintf("fdot%d_replicated", n), Commutes, anyFloat, two,
			"The dot product of a and b, in every component.",
			func(r *recipe, _, _, _ part) part { return r.reduce(OpFMul, OpFAdd) })
		sum := composite(fmt.Sprint("fsum", n), 0, anyFloat, two[:1], "The sum of the components.",
			func(r *recipe, _, _, _ part) part {
				return r.join(OpFAdd, int(n), func(i int) part { return r.read(0, i) })
			})
		all := composite(fmt.Sprint("fall_equal", n), Commutes, Float32, []Scalar{Float32, Float32},
			"1.0 if all components are equal, else 0.0.",
			func(r *recipe, _, _, _ part) part { return r.do(OpB2F32, r.reduce(OpFEq, OpIAnd)) })
		differs := composite(fmt.Sprint("fany_nequal", n), Commutes, Float32, []Scalar{Float32, Float32},
			"1.0 if any components differ, else 0.0.",
			func(r *recipe, _, _, _ part) part { return r.do(OpB2F32, r.reduce(OpFNeu, OpIOr)) })
		rows = append(rows,
			dot.withWidths(0, n, n), sum.withWidths(1, n), all.withWidths(1, n, n), differs.withWidths(1, n, n))
	}
	return rows
}

// reduce applies an op to each component of two sources, and merges from the last, as fdot does.
func (r *recipe) reduce(channel, merge Op) part {
	width := int(r.info.InComps[0])
	return r.join(merge, width, func(i int) part { return r.do(channel, r.read(0, width-1-i), r.read(1, width-1-i)) })
}
