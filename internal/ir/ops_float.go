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

		float2(OpFAdd, "fadd", Commutes|Associates, "a + b", func(a, b float64) float64 { return a + b }),
		float2(OpFSub, "fsub", 0, "a - b", func(a, b float64) float64 { return a - b }),
		float2(OpFMul, "fmul", Commutes|Associates, "a * b", func(a, b float64) float64 { return a * b }),
		float2(OpFDiv, "fdiv", 0, "a / b", func(a, b float64) float64 { return a / b }),
		float2(OpFMin, "fmin", Commutes|Associates, "The lesser of a and b; a number wins over NaN.", fp.Min),
		float2(OpFMax, "fmax", Commutes|Associates, "The greater of a and b; a number wins over NaN.", fp.Max),
		float2(OpFPow, "fpow", 0, "a to the power b, as C's pow.", fp.Pow),
		aluOp(OpFMod, "fmod", 0, anyFloat, three[:2], "a - b * floor(a / b)", func(size uint8, a Args) uint64 {
			x, y := fp.Decode(size, a[0]), fp.Decode(size, a[1])
			return fp.Encode(size, x-round(size, y*math.Floor(round(size, x/y))))
		}),
		aluOp(OpLdexp, "ldexp", 0, anyFloat, []Scalar{anyFloat, Int32}, "a * 2 to the power b.",
			func(size uint8, a Args) uint64 {
				return fp.Encode(size, math.Ldexp(fp.Decode(size, a[0]), int(int32(a[1]))))
			}),
		aluOp(OpFFma, "ffma", Commutes, anyFloat, three, "a * b + c, rounded once.", func(size uint8, a Args) uint64 {
			x := fp.Decode(size, a[0])
			y := fp.Decode(size, a[1])
			z := fp.Decode(size, a[2])
			if size == 32 {
				return fp.Encode(size, float64(fp.FMA(float32(x), float32(y), float32(z))))
			}
			return fp.Encode(size, math.FMA(x, y, z)) // for halves, it is exact wherever it is near a tie
		}),
		aluOp(OpFLrp, "flrp", 0, anyFloat, three, "a * (1 - c) + b * c", func(size uint8, a Args) uint64 {
			x := fp.Decode(size, a[0])
			y := fp.Decode(size, a[1])
			t := fp.Decode(size, a[2])
			return fp.Encode(size, round(size, x*round(size, 1-t))+round(size, y*t))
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

// round gives an intermediate result the precision of its size.
func round(size uint8, x float64) float64 { return fp.Decode(size, fp.Encode(size, x)) }

func float1(op Op, name, help string, f func(float64) float64) OpInfo {
	return aluOp(op, name, 0, anyFloat, []Scalar{anyFloat}, help, func(size uint8, a Args) uint64 {
		return fp.Encode(size, f(fp.Decode(size, a[0])))
	})
}

func float2(op Op, name string, traits Traits, help string, f func(a, b float64) float64) OpInfo {
	return aluOp(op, name, traits, anyFloat, []Scalar{anyFloat, anyFloat}, help, func(size uint8, a Args) uint64 {
		return fp.Encode(size, f(fp.Decode(size, a[0]), fp.Decode(size, a[1])))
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
