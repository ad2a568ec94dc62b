package execute

import (
	"math"
	"math/bits"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

const dwordBits = 32

// computeInts leaves a result for each channel, and returns the outcomes of a CMP.
func (t *thread) computeInts(s *step, channels span, chosen uint32) (holds uint32) {
	for i := range int(s.NumSrc) {
		t.readInts(s, i, channels)
	}
	for c := channels.first; c < channels.end; c++ {
		x, y := t.sources[0][c], t.sources[1][c]
		isTrue := chosen>>c&1 != 0
		if s.Cond != eu.CondNone && (s.Op == eu.Cmp || s.Op == eu.Sel) {
			isTrue = compareInts(s.Cond, s.exec, x, y)
		}
		if s.Op == eu.Csel {
			isTrue = compareInts(s.Cond, s.exec, t.sources[2][c], 0)
		}
		var result int64
		switch {
		case s.Op == eu.Cmp && isTrue:
			holds |= 1 << c
		case s.Op == eu.Mov, (s.Op == eu.Sel || s.Op == eu.Csel) && isTrue:
			result = int64(x)
		case s.Op == eu.Cmp, s.Op == eu.Sel, s.Op == eu.Csel:
			result = int64(y)
		default:
			result = t.intResult(s, c, int64(x), int64(y), int64(t.sources[2][c]))
		}
		if s.Dst.IsArch(eu.ARFAccumulator) {
			t.accumulator[c] = result
		}
		t.result[c] = t.fromInt(s, result)
	}
	return holds
}

// wideResult runs the multiplier.
func (t *thread) wideResult(s *step, c int, x, y int64) int64 {
	const wordBits = 16
	if t.Hardware.ALU.Multiplier == platform.WordInSource0 {
		x, y = y, x
	}
	if s.Op == eu.Mach {
		upperProduct := x * (y >> wordBits)
		return (t.accumulator[c] + upperProduct<<wordBits) >> dwordBits
	}
	twoDwords := s.Src[0].Type.Size() == eu.DwordSize && s.Src[1].Type.Size() == eu.DwordSize
	if twoDwords && t.Hardware.ALU.Multiplier != platform.TwoDwords {
		y = int64(uint16(y))
	}
	return x * y
}

func (t *thread) intResult(s *step, c int, x, y, z int64) int64 {
	switch s.Op {
	case eu.Add:
		if s.Saturate && s.exec.IsLong() {
			return saturatedSum(x, y, s.exec.IsSigned())
		}
		return x + y
	case eu.Add3:
		return x + y + z
	case eu.Mul, eu.Mach:
		return t.wideResult(s, c, x, y)
	case eu.Mad:
		return x + y*z
	case eu.Dp4a:
		return x + byteProducts(y, z, s.Src[1].Type.IsSigned(), s.Src[2].Type.IsSigned())
	case eu.Not:
		return ^x
	case eu.And:
		return x & y
	case eu.Or:
		return x | y
	case eu.Xor:
		return x ^ y
	case eu.Shl, eu.Shr, eu.Asr, eu.Rol, eu.Ror:
		size := s.Src[0].Type.Size()
		return shift(s.Op, uint64(x), size, uint64(y)%t.Hardware.ALU.ShiftModulus(size))
	case eu.IntDiv, eu.IntRem:
		return divide(s.Op, x, y)
	case eu.Bfe:
		return extractField(z, uint(y)%dwordBits, uint(x)%dwordBits, s.Dst.Type.IsSigned())
	case eu.Fbh:
		return leadingBits(x)
	}
	return bitResult(s.Op, uint32(x), uint32(y), uint32(z))
}

// saturatedSum adds quadwords, whose sum has no wider type to be clamped from.
func saturatedSum(x, y int64, signed bool) int64 {
	switch sum := x + y; {
	case !signed && uint64(sum) < uint64(x):
		return -1
	case signed && y > 0 && sum < x:
		return math.MaxInt64
	case signed && y < 0 && sum > x:
		return math.MinInt64
	default:
		return sum
	}
}

func byteProducts(x, y int64, xSigned, ySigned bool) (sum int64) {
	for at := 0; at < dwordBits; at += 8 {
		sum += extend(uint64(x>>at), eu.IntType(1, xSigned)) * extend(uint64(y>>at), eu.IntType(1, ySigned))
	}
	return sum
}

// shift moves the bits of a value of so many bytes. The opcode decides what comes in at the top, and not the type.
func shift(op eu.Op, x uint64, size int, count uint64) int64 {
	unsigned := uint64(extend(x, eu.IntType(size, false)))
	back := uint64(8*size) - count
	switch op {
	case eu.Shr:
		return int64(unsigned >> count)
	case eu.Asr:
		return extend(x, eu.IntType(size, true)) >> count
	case eu.Rol:
		return int64(unsigned<<count | unsigned>>back)
	case eu.Ror:
		return int64(unsigned>>count | unsigned<<back)
	}
	return int64(x << count)
}

func divide(op eu.Op, x, y int64) int64 {
	switch {
	case y == 0:
		return 0
	case op == eu.IntDiv:
		return x / y
	}
	return x % y
}

func bitResult(op eu.Op, x, y, z uint32) int64 {
	switch op {
	case eu.Bfrev:
		return int64(bits.Reverse32(x))
	case eu.Cbit:
		return int64(bits.OnesCount32(x))
	case eu.Lzd:
		return int64(bits.LeadingZeros32(x))
	case eu.Fbl:
		return int64(bits.Len32(x&-x) - 1)
	case eu.Bfi1:
		return int64(lowBits(int(x%dwordBits)) << (y % dwordBits))
	case eu.Bfn:
		return int64(y&x | z&^x)
	case eu.Bfi2:
		return int64(y<<bits.TrailingZeros32(x)&x | z&^x)
	}
	panic("no integer form of " + op.String())
}

// leadingBits counts the bits above the first that differs from the sign, or gives -1.
func leadingBits(x int64) int64 {
	if x < 0 {
		x = ^x
	}
	if x == 0 {
		return -1
	}
	return int64(bits.LeadingZeros32(uint32(x)))
}

// extractField returns a bit field, which ends at bit 31 at the latest.
func extractField(value int64, offset, width uint, signed bool) int64 {
	width = min(width, dwordBits-offset)
	field := uint64(value) >> offset << (64 - width)
	if signed {
		return int64(field) >> (64 - width)
	}
	return int64(field >> (64 - width))
}

// fromInt saturates a result if asked, and converts it to the destination's type.
func (t *thread) fromInt(s *step, result int64) uint64 {
	to := s.dst.Type
	switch most := int64(1)<<to.Bits() - 1; {
	case to.IsFloat() && s.exec == eu.UQ:
		return t.fromFloat(s, to, t.controls().Format(to).FromUint(uint64(result)))
	case to.IsFloat() && !s.Op.Is(eu.Logic):
		return t.fromFloat(s, to, t.controls().Format(to).FromInt(result))
	case !s.Saturate || to.IsLong():
		return uint64(result)
	case to.IsSigned():
		return uint64(min(max(result, -most/2-1), most/2))
	default:
		return uint64(min(max(result, 0), most))
	}
}
