package ir

import (
	"cmp"
	"math/bits"
)

func integerOps() []OpInfo {
	return []OpInfo{
		int1(OpINeg, "ineg", "-a", func(a int64) int64 { return -a }),
		int1(OpIAbs, "iabs", "|a|; the lowest integer stays as it is.", func(a int64) int64 { return max(a, -a) }),
		int1(OpISign, "isign", "-1, 0 or 1, by the sign of a.",
			func(a int64) int64 { return int64(cmp.Compare(a, 0)) }),
		int2(OpIAdd, "iadd", Commutes|Associates, "a + b", func(a, b int64) int64 { return a + b }),
		int2(OpISub, "isub", 0, "a - b", func(a, b int64) int64 { return a - b }),
		int2(OpIMul, "imul", Commutes|Associates, "The low half of a * b.", func(a, b int64) int64 { return a * b }),
		int2(OpIMin, "imin", Commutes|Associates, "The lesser of a and b, signed.",
			func(a, b int64) int64 { return min(a, b) }),
		int2(OpIMax, "imax", Commutes|Associates, "The greater of a and b, signed.",
			func(a, b int64) int64 { return max(a, b) }),
		int2(OpIDiv, "idiv", 0, "a / b, signed, towards zero; 0 if b is 0.", quotient[int64]),
		int2(OpIRem, "irem", 0, "The remainder of a / b, with the sign of a; 0 if b is 0.", remainder[int64]),
		int2(OpIMod, "imod", 0, "The remainder of a / b, with the sign of b; 0 if b is 0.", func(a, b int64) int64 {
			r := remainder(a, b)
			if r != 0 && r^b < 0 {
				r += b
			}
			return r
		}),
		aluOp(OpIAdd3, "iadd3", Commutes, anyInt, []Scalar{anyInt, anyInt, anyInt}, "a + b + c",
			func(_ uint8, a Args) uint64 { return a[0] + a[1] + a[2] }),
		aluOp(OpIMul32x16, "imul_32x16", 0, Int32, []Scalar{Int32, Int32},
			"a times the low 16 bits of b, sign-extended.",
			func(_ uint8, a Args) uint64 { return a[0] * uint64(int16(a[1])) }),
		aluOp(OpUMul32x16, "umul_32x16", 0, Uint32, []Scalar{Uint32, Uint32}, "a times the low 16 bits of b.",
			func(_ uint8, a Args) uint64 { return a[0] * uint64(uint16(a[1])) }),
		aluOp(OpIMulHigh, "imul_high", Commutes, anyInt, []Scalar{anyInt, anyInt}, "The high half of a * b, signed.",
			func(size uint8, a Args) uint64 {
				high := mulHigh(size, a[0], a[1])
				return high - a[1]*(a[0]>>(size-1)) - a[0]*(a[1]>>(size-1))
			}),
		aluOp(OpIMul2x32To64, "imul_2x32_64", Commutes, Scalar{Int, 64}, []Scalar{Int32, Int32},
			"All of a * b, signed.",
			func(_ uint8, a Args) uint64 { return uint64(Signed(32, a[0]) * Signed(32, a[1])) }),
		aluOp(OpUMul2x32To64, "umul_2x32_64", Commutes, Scalar{Uint, 64}, []Scalar{Uint32, Uint32},
			"All of a * b, unsigned.", func(_ uint8, a Args) uint64 { return a[0] * a[1] }),
		aluOp(OpIAddSat, "iadd_sat", Commutes, anyInt, []Scalar{anyInt, anyInt}, "a + b, signed, saturating.",
			func(size uint8, a Args) uint64 { return saturated(size, a[0], a[1], a[0]+a[1]) }),
		aluOp(OpISubSat, "isub_sat", 0, anyInt, []Scalar{anyInt, anyInt}, "a - b, signed, saturating.",
			func(size uint8, a Args) uint64 { return saturated(size, a[0], ^a[1], a[0]-a[1]) }),

		uint2(OpUMulHigh, "umul_high", Commutes, "The high half of a * b, unsigned.", mulHigh),
		uint2(OpUDiv, "udiv", 0, "a / b, unsigned; 0 if b is 0.",
			func(_ uint8, a, b uint64) uint64 { return quotient(a, b) }),
		uint2(OpUMod, "umod", 0, "a % b, unsigned; 0 if b is 0.",
			func(_ uint8, a, b uint64) uint64 { return remainder(a, b) }),
		uint2(OpUMin, "umin", Commutes|Associates, "The lesser of a and b, unsigned.",
			func(_ uint8, a, b uint64) uint64 { return min(a, b) }),
		uint2(OpUMax, "umax", Commutes|Associates, "The greater of a and b, unsigned.",
			func(_ uint8, a, b uint64) uint64 { return max(a, b) }),
		uint2(OpUAddCarry, "uadd_carry", Commutes, "1 if a + b overflows, else 0.",
			func(size uint8, a, b uint64) uint64 { return boolBits(a > Mask(size)-b) }),
		uint2(OpUSubBorrow, "usub_borrow", 0, "1 if a < b, else 0.",
			func(_ uint8, a, b uint64) uint64 { return boolBits(a < b) }),
		uint2(OpUAddSat, "uadd_sat", Commutes, "a + b, stopping at the highest value.",
			func(size uint8, a, b uint64) uint64 { return a + min(b, Mask(size)-a) }),
		uint2(OpUSubSat, "usub_sat", 0, "a - b, stopping at 0.",
			func(_ uint8, a, b uint64) uint64 { return a - min(a, b) }),

		intCompare(OpIEq, "ieq", Commutes, anyInt, "a == b",
			func(_ uint8, a Args) uint64 { return boolBits(a[0] == a[1]) }),
		intCompare(OpINe, "ine", Commutes, anyInt, "a != b",
			func(_ uint8, a Args) uint64 { return boolBits(a[0] != a[1]) }),
		intCompare(OpULt, "ult", 0, anyUint, "a < b, unsigned.",
			func(_ uint8, a Args) uint64 { return boolBits(a[0] < a[1]) }),
		intCompare(OpUGe, "uge", 0, anyUint, "a >= b, unsigned.",
			func(_ uint8, a Args) uint64 { return boolBits(a[0] >= a[1]) }),
		intCompare(OpILt, "ilt", 0, anyInt, "a < b, signed.",
			func(size uint8, a Args) uint64 { return boolBits(Signed(size, a[0]) < Signed(size, a[1])) }),
		intCompare(OpIGe, "ige", 0, anyInt, "a >= b, signed.",
			func(size uint8, a Args) uint64 { return boolBits(Signed(size, a[0]) >= Signed(size, a[1])) }),
	}
}

func quotient[T int64 | uint64](a, b T) T {
	if b == 0 {
		return 0
	}
	return a / b
}

func remainder[T int64 | uint64](a, b T) T {
	if b == 0 {
		return 0
	}
	return a % b
}

// saturated returns a signed sum, or the limit that it passed: it did if its sign is that of neither term.
func saturated(size uint8, a, b, sum uint64) uint64 {
	if (a^sum)&(b^sum)&SignBit(size) != 0 {
		return SignBit(size) - 1 + a>>(size-1)
	}
	return sum
}

func mulHigh(size uint8, a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high | low>>size // one of the two is zero
}

func int1(op Op, name, help string, f func(int64) int64) OpInfo {
	return aluOp(op, name, 0, anyInt, []Scalar{anyInt}, help, func(size uint8, a Args) uint64 {
		return uint64(f(Signed(size, a[0])))
	})
}

func int2(op Op, name string, traits Traits, help string, f func(a, b int64) int64) OpInfo {
	return aluOp(op, name, traits, anyInt, []Scalar{anyInt, anyInt}, help, func(size uint8, a Args) uint64 {
		return uint64(f(Signed(size, a[0]), Signed(size, a[1])))
	})
}

func uint2(op Op, name string, traits Traits, help string, f func(size uint8, a, b uint64) uint64) OpInfo {
	return aluOp(op, name, traits, anyUint, []Scalar{anyUint, anyUint}, help, func(size uint8, a Args) uint64 {
		return f(size, a[0], a[1])
	})
}

func intCompare(op Op, name string, traits Traits, in Scalar, help string, eval func(uint8, Args) uint64) OpInfo {
	return aluOp(op, name, traits|Comparison, Bool1, []Scalar{in, in}, help, eval)
}
