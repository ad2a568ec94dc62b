package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// subgroupIntrinsic selects the ops that work across a thread's channels.
func (s *selector) subgroupIntrinsic(v ir.Value) bool {
	b := s.b
	switch op := s.ir.Op(v); op {
	case ir.OpLoadSubgroupInvocation:
		b.Mov(s.dest(v, ir.Int), s.lanes)
	case ir.OpLoadSimdWidthIntel:
		b.Mov(s.dest(v, ir.Int), eu.ImmD(int32(s.program.Width)))
	case ir.OpBallot:
		s.ballot(v)
	case ir.OpReadFirstInvocation:
		first := s.uniformize(s.arg(v, 0, ir.Uint))
		b.Mov(s.dest(v, ir.Uint), first)
	case ir.OpShuffle:
		s.shuffle(v)
	case ir.OpReduce, ir.OpInclusiveScan, ir.OpExclusiveScan:
		s.reduction(v)
	default:
		return false
	}
	s.require(s.Hardware.Threads.Compute, "subgroup operations")
	return true
}

// ballot compares in every channel, so that the disabled ones clear their bits of the flag.
func (s *selector) ballot(v ir.Value) {
	width := s.b.ExecSize
	all := s.b.Unmasked(width)
	flag := eu.Flag(0)
	votes := all.Value(eu.SelectEnabled, eu.D, s.arg(v, 0, ir.Int), eu.ImmD(0))
	all.Cmp(eu.Null(eu.D), votes, eu.ImmD(0), eu.CondNZ)
	// One channel reads the flag, since the next comparison may write it.
	mask := s.b.Unmasked(1).Value(eu.Mov, eu.UD, flag.As(eu.IntType(width/8, false)))
	s.b.Mov(s.dest(v, ir.Uint), mask.Component(0))
}

// gather reads, in each channel, the channel of r that lanes names.
func (s *selector) gather(b eu.Builder, r, lanes eu.Reg) eu.Reg {
	offsets := b.Value(eu.Shl, eu.UD, lanes, eu.ImmUD(log2DwordSize))
	return b.Value(eu.MovIndirect, r.Type, r, offsets, eu.ImmUD(uint32(r.Span(b.ExecSize))))
}

func (s *selector) shuffle(v ir.Value) {
	word := s.arg(v, 0, ir.Uint)
	last := uint32(s.b.ExecSize - 1)
	var result eu.Reg
	if lane, constant := s.constantIn(s.ir.Arg(v, 1), 0); constant {
		result = word.Component(int(lane & last))
	} else {
		lanes := s.b.Value(eu.And, eu.UD, s.arg(v, 1, ir.Uint), eu.ImmUD(last))
		result = s.gather(s.b, word, lanes)
	}
	s.b.Mov(s.dest(v, ir.Uint), result)
}

// laneNumbers returns words that count the channels: eight from an immediate,
// and the rest by doubling.
func (s *selector) laneNumbers() eu.Reg {
	lanes := s.b.Temp(eu.UW)
	s.b.Undef(lanes)
	s.b.Unmasked(8).Mov(lanes, eu.ImmOf(eu.V, eu.CountToSeven))
	for n := 8; n < s.program.Width; n *= 2 {
		s.b.Unmasked(n).Emit(eu.Add, lanes.FromChannel(n), lanes, eu.ImmUW(uint16(n)))
	}
	return lanes
}
