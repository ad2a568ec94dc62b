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
	width := int(s.ExecSize)
	if t.IsCompressed(s.Inst) && width > 1 {
		width /= 2
		if t.Hardware.Regions.RigidHalves && !s.NoMask {
			active = active&lowBits(width) | t.rigidMask(s)<<width
		}
	}
	chosen := t.predicate(s)
	if s.Op != eu.Sel {
		active &= chosen
	}
	for first := 0; first < int(s.ExecSize); first += width {
		channels := span{first, first + width}
		var holds uint32
		if s.exec.IsFloat() {
			holds = t.computeFloats(s, channels, chosen)
		} else {
			holds = t.computeInts(s, channels, chosen)
		}
		t.writeBack(s, active&(lowBits(width)<<first), holds)
	}
}

// rigidMask returns the mask that the oldest chips give to the second half of an instruction, whatever its channels.
func (t *thread) rigidMask(s *step) uint32 {
	const dwordChannels, longChannels = 8, 4
	mask := t.enabled >> s.Group
	switch {
	case t.Hardware.Regions.PairedDoubles && (s.exec == eu.DF || s.Dst.Type == eu.DF):
		return mask
	case s.exec == eu.DF:
		return mask >> longChannels
	}
	return mask >> dwordChannels
}

// writeBack stores the result, and sets the flags. For a comparison, holds has the outcome in its place.
func (t *thread) writeBack(s *step, channels, holds uint32) {
	size := s.Dst.Type.Size()
	stride := s.Dst.ByteStride()
	spoilsGaps := t.Hardware.Regions.PairedDoubles && s.exec == eu.DF && size == eu.DwordSize
	for rest := channels; rest != 0; rest &= rest - 1 {
		c := bits.TrailingZeros32(rest)
		if s.Op == eu.Cmp {
			t.result[c] = -uint64(holds >> c & 1)
		} else if s.Cond != eu.CondNone && testsTrue(s.Cond, t.result[c], s.dst.Type) {
			holds |= 1 << c
		}
		if s.Dst.IsNull() {
			continue
		}
		t.regs.store(s.dst.base+c*stride, size, t.result[c])
		if spoilsGaps {
			t.regs.setDword(s.dst.base+c*stride+size, poison)
		}
	}
	if s.Cond != eu.CondNone && s.Op != eu.Sel && s.Op != eu.Csel {
		t.setFlags(s, channels, holds)
	}
}

func testsTrue(cond eu.Cond, result uint64, t eu.Type) bool {
	if t.IsFloat() {
		return compare(cond, fp.Decode(t.Bits(), result), 0)
	}
	return compareInts(cond, t, uint64(extend(result, t)), 0)
}

// compareInts compares extended integers. Only a UQ does not fit an int64.
func compareInts(cond eu.Cond, t eu.Type, x, y uint64) bool {
	if t == eu.UQ {
		return compare(cond, x, y)
	}
	return compare(cond, int64(x), int64(y))
}

func compare[T int64 | uint64 | float64](cond eu.Cond, x, y T) bool {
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
