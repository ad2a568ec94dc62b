package execute

import (
	"encoding/binary"
	"math/bits"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

const dwordBits = 32

func (t *thread) computeInts(s *step, channels span, chosen uint32) (holds uint32) {
	x, y, z := &t.ints[0], &t.ints[1], &t.ints[2]
	for i := range int(s.NumSrc) {
		t.readInts(s, i, channels)
	}
	moves := s.Op == eu.Mov || s.Op == eu.Cmp || s.Op == eu.Sel
	if moves {
		holds = choose(s, channels, chosen, x, y)
	}
	for c := channels.first; c < channels.end; c++ {
		result := x[c]
		switch {
		case moves:
		case s.Op == eu.Mul || s.Op == eu.Mach:
			result = t.wideResult(s, c, x[c], y[c])
		case s.Op == eu.Bfe:
			result = extractField(z[c], uint(y[c])%dwordBits, uint(x[c])%dwordBits, s.Dst.Type.IsSigned())
		case s.Op == eu.Fbh:
			result = leadingBits(x[c])
		default:
			result = intResult(s.Op, x[c], y[c], z[c])
		}
		if s.Dst.IsArch(eu.ARFAccumulator) {
			t.accumulator[c] = result
		}
		t.bits[c] = fromInt(s, result)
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

func intResult(op eu.Op, x, y, z int64) int64 {
	count := int(y & (dwordBits - 1))
	word := uint32(x)
	switch op {
	case eu.Add:
		return x + y
	case eu.Add3:
		return x + y + z
	case eu.Mad:
		return x + y*z
	case eu.Not:
		return ^x
	case eu.And:
		return x & y
	case eu.Or:
		return x | y
	case eu.Xor:
		return x ^ y
	case eu.Shl:
		return x << count
	case eu.Shr:
		return int64(word >> count)
	case eu.Asr:
		return int64(int32(word) >> count)
	case eu.Rol:
		return int64(bits.RotateLeft32(word, count))
	case eu.Ror:
		return int64(bits.RotateLeft32(word, -count))
	case eu.IntDiv, eu.IntRem:
		return divide(op, x, y)
	}
	return bitResult(op, word, uint32(y), uint32(z))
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
func fromInt(s *step, result int64) uint32 {
	t := s.dst.Type
	switch most := int64(1)<<(8*t.Size()) - 1; {
	case t.IsFloat() && !s.Op.Is(eu.Logic):
		return fromFloat(s, float32(result))
	case s.Saturate && t.IsSigned():
		return uint32(min(max(result, -most/2-1), most/2))
	case s.Saturate:
		return uint32(min(max(result, 0), most))
	}
	return uint32(result)
}

// computeAddresses runs a MOV or an ADD to 64 bits, which only addresses need.
func (t *thread) computeAddresses(s *step) {
	for rest := t.active(s) & t.predicate(s); rest != 0; rest &= rest - 1 {
		c := bits.TrailingZeros32(rest)
		var sum uint64
		for i := range s.NumSrc {
			at := s.src[i].base + s.src[i].ChannelOffset(c)
			sum += uint64(t.regs.dword(at))
			if s.src[i].Type == eu.UQ {
				sum += uint64(t.regs.dword(at+eu.DwordSize)) << dwordBits
			}
		}
		binary.LittleEndian.PutUint64(t.regs[s.dst.base+s.dst.ChannelOffset(c):], sum)
	}
}
