package ir

import (
	"math"

	"nirlab/internal/fp"
)

func floatOps() []OpInfo {
	one, three := []Scalar{anyFloat}, []Scalar{anyFloat, anyFloat, anyFloat}
	return []OpInfo{
		aluOp(OpFNeg, "fneg", 0, anyFloat, one, "-a", func(size uint8, a Args) uint64 { return a[0] ^ SignBit(size) }),
		aluOp(OpFAbs, "fabs", 0, anyFloat, one, "|a|",
			func(size uint8, a Args) uint64 { return a[0] &^ SignBit(size) }),
		aluOp(OpFSign, "fsign", 0, anyFloat, one,
			"1.0 or -1.0, by the sign of a. A zero stays as it is, and NaN gives 0.",
			func(size uint8, a Args) uint64 {
				if math.IsNaN(fp.Decode(size, a[0])) {
					return 0
				}
				if a[0]&^SignBit(size) == 0 {
					return a[0]
				}
				return a[0]&SignBit(size) | fp.Encode(size, 1)
			}),
		float1(OpFSat, "fsat", "a clamped to [0, 1]; NaN gives 0.", fp.Saturate),
		float1(OpFRcp, "frcp", "1 / a", func(a float64) float64 { return 1 / a }),
		float1(OpFRsq, "frsq", "1 / sqrt(a)", func(a float64) float64 { return 1 / math.Sqrt(a) }),
		float1(OpFSqrt, "fsqrt", "The square root of a.", math.Sqrt),
		float1(OpFExp2, "fexp2", "2 to the power a.", fp.Exp2),
		float1(OpFLog2, "flog2", "The binary logarithm of a.", fp.Log2),
		float1(OpFSin, "fsin", "The sine of a, in radians.", fp.Sin),
		float1(OpFCos, "fcos", "The cosine of a, in radians.", fp.Cos),
		float1(OpFTrunc, "ftrunc", "a rounded towards zero.", math.Trunc),
		float1(OpFCeil, "fceil", "a rounded up.", math.Ceil),
		float1(OpFFloor, "ffloor", "a rounded down.", math.Floor),
		float1(OpFFract, "ffract", "a - floor(a)", func(a float64) float64 { return a - math.Floor(a) }),
		float1(OpFRoundEven, "fround_even", "a rounded to the nearest integer, ties to even.", math.RoundToEven),
		float1(OpFrexpSig, "frexp_sig", "The significand of a, in [0.5, 1).", func(a float64) float64 {
			significand, _ := math.Frexp(a)
			return significand
		}),
		aluOp(OpFrexpExp, "frexp_exp", 0, Int32, one, "The exponent that goes with frexp_sig(a).",
			func(size uint8, a Args) uint64 {
				_, exponent := math.Frexp(fp.Decode(size, a[0]))
				return uint64(exponent)
			}),

		arithmetic(OpFAdd, "fadd", Commutes|Associates, "a + b", func(a, b float64) float64 { return a + b },
			fp.Format.Add),
		arithmetic(OpFSub, "fsub", 0, "a - b", func(a, b float64) float64 { return a - b },
			func(f fp.Format, a, b float64) uint64 { return f.Add(a, -b) }),
		arithmetic(OpFMul, "fmul", Commutes|Associates, "a * b", func(a, b float64) float64 { return a * b },
			fp.Format.Mul),
		float2(OpFDiv, "fdiv", 0, "a / b", func(a, b float64) float64 { return a / b }),
		float2(OpFMin, "fmin", Commutes|Associates, "The lesser of a and b; a number wins over NaN.", fp.Min),
		float2(OpFMax, "fmax", Commutes|Associates, "The greater of a and b; a number wins over NaN.", fp.Max),
		float2(OpFPow, "fpow", 0, "a to the power b, as C's pow.", fp.Pow),
		floatRemainder(OpFMod, "fmod", "a - b * floor(a / b)", math.Floor),
		floatRemainder(OpFRem, "frem", "a - b * trunc(a / b)", math.Trunc),
		roundedOp(OpLdexp, "ldexp", 0, anyFloat, []Scalar{anyFloat, Int32}, "a * 2 to the power b.",
			func(f fp.Format, size uint8, a Args) uint64 {
				return f.Nearest(math.Ldexp(fp.Decode(size, a[0]), int(int32(a[1]))))
			}),
		roundedOp(OpFFma, "ffma", Commutes, anyFloat, three, "a * b + c, rounded once.",
			func(f fp.Format, size uint8, a Args) uint64 {
				return f.FMA(fp.Decode(size, a[0]), fp.Decode(size, a[1]), fp.Decode(size, a[2]))
			}),
		roundedOp(OpFLrp, "flrp", 0, anyFloat, three, "a * (1 - c) + b * c",
			func(f fp.Format, size uint8, a Args) uint64 {
				t := fp.Decode(size, a[2])
				first := f.Mul(fp.Decode(size, a[0]), fp.Decode(size, f.Add(1, -t)))
				second := f.Mul(fp.Decode(size, a[1]), t)
				return f.Add(fp.Decode(size, first), fp.Decode(size, second))
			}),
		roundedOp(OpFQuantize2F16, "fquantize2f16", 0, Float32, []Scalar{Float32},
			"a rounded to a half float; a zero of its sign if it is below the normal ones.",
			func(f fp.Format, _ uint8, a Args) uint64 {
				const leastNormalHalf = 0x1p-14
				x := fp.Decode(32, a[0])
				if math.Abs(x) < leastNormalHalf {
					return a[0] & SignBit(32)
				}
				return f.Nearest(fp.Decode(16, fp.Encode(16, x)))
			}),

		floatCompare(OpFLt, "flt", 0, "a < b; false for NaN.", func(a, b float64) bool { return a < b }),
		floatCompare(OpFGe, "fge", 0, "a >= b; false for NaN.", func(a, b float64) bool { return a >= b }),
		floatCompare(OpFEq, "feq", Commutes, "a == b; false for NaN.", func(a, b float64) bool { return a == b }),
		floatCompare(OpFNeu, "fneu", Commutes, "a != b; true for NaN.", func(a, b float64) bool { return a != b }),

		derivative(OpFDdx, "fddx", "The change in a from left to right; coarse."),
		derivative(OpFDdy, "fddy", "The change in a from row to row; coarse."),
		derivative(OpFDdxFine, "fddx_fine", "The change in a along this pixel's row of the quad."),
		derivative(OpFDdyFine, "fddy_fine", "The change in a along this pixel's column of the quad."),
		derivative(OpFDdxCoarse, "fddx_coarse", "The change in a along the quad's first row."),
		derivative(OpFDdyCoarse, "fddy_coarse", "The change in a along the quad's first column."),
	}
}

// The three below spell Eval out, since ordinary shaders spend their time in it.

func float1(op Op, name, help string, compute func(float64) float64) OpInfo {
	row := aluOp(op, name, 0, anyFloat, []Scalar{anyFloat}, help, func(size uint8, a Args) uint64 {
		return fp.Encode(size, compute(fp.Decode(size, a[0])))
	})
	row.EvalIn = func(f fp.Format, size uint8, a Args) uint64 { return f.Nearest(compute(fp.Decode(size, a[0]))) }
	return row
}

func float2(op Op, name string, traits Traits, help string, compute func(a, b float64) float64) OpInfo {
	return arithmetic(op, name, traits, help, compute,
		func(f fp.Format, a, b float64) uint64 { return f.Nearest(compute(a, b)) })
}

func arithmetic(
	op Op, name string, traits Traits, help string,
	usual func(a, b float64) float64, controlled func(f fp.Format, a, b float64) uint64,
) OpInfo {
	row := aluOp(op, name, traits, anyFloat, []Scalar{anyFloat, anyFloat}, help, func(size uint8, a Args) uint64 {
		return fp.Encode(size, usual(fp.Decode(size, a[0]), fp.Decode(size, a[1])))
	})
	row.EvalIn = func(f fp.Format, size uint8, a Args) uint64 {
		return controlled(f, fp.Decode(size, a[0]), fp.Decode(size, a[1]))
	}
	return row
}

func floatRemainder(op Op, name, help string, whole func(float64) float64) OpInfo {
	return roundedOp(op, name, 0, anyFloat, []Scalar{anyFloat, anyFloat}, help,
		func(f fp.Format, size uint8, a Args) uint64 {
			x, y := fp.Decode(size, a[0]), fp.Decode(size, a[1])
			times := whole(fp.Decode(size, f.Nearest(x/y)))
			return f.Add(x, -fp.Decode(size, f.Mul(y, times)))
		})
}

func floatCompare(op Op, name string, traits Traits, help string, f func(a, b float64) bool) OpInfo {
	return aluOp(op, name, traits|Comparison, Bool1, []Scalar{anyFloat, anyFloat}, help,
		func(size uint8, a Args) uint64 {
			return boolBits(f(fp.Decode(size, a[0]), fp.Decode(size, a[1])))
		})
}

// derivative has no Eval, since it reads other pixels.
func derivative(op Op, name, help string) OpInfo {
	return aluOp(op, name, Derivative, anyFloat, []Scalar{anyFloat}, help, nil)
}
