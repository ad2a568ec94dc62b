package execute

import (
	"math/bits"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/fp"
)

// compute runs an ALU instruction. The first half of a compressed one is written
// before the second is read, which shows up registers that overlap out of step.
func (t *thread) compute(s *step) {
	t.regs.setDword(archAt(eu.ARFChannelMask, 0), t.enabled>>s.Group)
	active := t.active(s)
	chosen := t.predicate(s)
	if s.Op != eu.Sel {
		active &= chosen
	}
	width := int(s.ExecSize)
	if t.IsCompressed(s.Inst) && width > 1 {
		width /= 2
	}
	for first := 0; first < int(s.ExecSize); first += width {
		channels := span{first, first + width}
		var holds uint32
		if s.float {
			holds = t.computeFloats(s, channels, chosen)
		} else {
			holds = t.computeInts(s, channels, chosen)
		}
		t.writeBack(s, active&(lowBits(width)<<first), holds)
	}
}

// writeBack stores the result in t.bits, and sets the flags. For a comparison,
// holds has the outcome in its place.
func (t *thread) writeBack(s *step, channels, holds uint32) {
	size := s.Dst.Type.Size()
	stride := s.Dst.ByteStride()
	for rest := channels; rest != 0; rest &= rest - 1 {
		c := bits.TrailingZeros32(rest)
		if s.Op == eu.Cmp {
			t.bits[c] = -(holds >> c & 1)
		} else if s.Cond != eu.CondNone && testsTrue(s.Cond, t.bits[c], s.dst.Type) {
			holds |= 1 << c
		}
		if !s.Dst.IsNull() {
			t.regs.store(s.dst.base+c*stride, size, t.bits[c])
		}
	}
	if s.Cond != eu.CondNone && s.Op != eu.Sel {
		t.setFlags(s, channels, holds)
	}
}

func testsTrue(cond eu.Cond, result uint32, t eu.Type) bool {
	if t.IsFloat() {
		return compare(cond, fp.Decode(uint8(8*t.Size()), uint64(result)), 0)
	}
	return compare(cond, extend(result, t), 0)
}

func compare[T int64 | float32 | float64](cond eu.Cond, x, y T) bool {
	switch cond {
	case eu.CondZ:
		return x == y
	case eu.CondNZ:
		return x != y
	case eu.CondG:
		return x > y
	case eu.CondGE:
		return x >= y
	case eu.CondL:
		return x < y
	}
	return x <= y
}

// choose runs the instructions that compare or pick their sources as they are,
// leaving a result in x. It returns the outcomes of a CMP.
func choose[T int64 | float32](s *step, channels span, chosen uint32, x, y *[maxChannels]T) (holds uint32) {
	for c := channels.first; c < channels.end; c++ {
		switch {
		case s.Op == eu.Cmp:
			if compare(s.Cond, x[c], y[c]) {
				holds |= 1 << c
			}
		case s.Op == eu.Sel && s.Cond == eu.CondNone && chosen>>c&1 == 0,
			s.Op == eu.Sel && s.Cond != eu.CondNone && !compare(s.Cond, x[c], y[c]):
			x[c] = y[c]
		}
	}
	return holds
}
