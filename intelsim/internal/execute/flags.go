package execute

import (
	"math"

	"nirlab/intelsim/internal/eu"
)

// flagsAt returns the place of the flag subregister that an instruction names.
// Its channels have the bits from Group on.
func flagsAt(s *step) int { return archAt(eu.ARFFlag, 0) + eu.UW.Size()*int(s.FlagSub) }

func (t *thread) flags(s *step) uint64 { return t.regs.load(flagsAt(s), eu.UQ.Size()) }

func (t *thread) setFlags(s *step, channels, values uint32) {
	kept := t.flags(s) &^ (uint64(channels) << s.Group)
	t.regs.store(flagsAt(s), eu.UQ.Size(), kept|uint64(values&channels)<<s.Group)
}

// predicate returns the instruction's channels for which its predicate holds.
func (t *thread) predicate(s *step) uint32 {
	if s.Pred == eu.PredNone {
		return math.MaxUint32
	}
	flags := t.flags(s)
	if size := s.Pred.GroupSize(); size > 1 {
		for group := uint64(lowBits(size)); group != 0; group <<= size {
			if flags&group != 0 {
				flags |= group
			}
		}
	}
	if s.Invert {
		flags = ^flags
	}
	return uint32(flags >> s.Group)
}
