package execute

import (
	"math"

	"nirlab/intelsim/internal/eu"
)

func (t *thread) flags() uint64 {
	return uint64(t.regs.dword(archAt(eu.ARFFlag, 0))) | uint64(t.regs.dword(archAt(eu.ARFFlag, 1)))<<32
}

// firstFlag returns the flag bit of an instruction's channel 0.
func firstFlag(s *step) int { return 16*int(s.FlagSub) + int(s.Group) }

func (t *thread) setFlags(s *step, channels, values uint32) {
	first := firstFlag(s)
	kept := t.flags() &^ (uint64(channels) << first)
	flags := kept | uint64(values&channels)<<first
	t.regs.setDword(archAt(eu.ARFFlag, 0), uint32(flags))
	t.regs.setDword(archAt(eu.ARFFlag, 1), uint32(flags>>32))
}

// predicate returns the instruction's channels for which its predicate holds.
func (t *thread) predicate(s *step) uint32 {
	if s.Pred == eu.PredNone {
		return math.MaxUint32
	}
	flags := t.flags()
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
	return uint32(flags >> firstFlag(s))
}
