package selection

import (
	"math/bits"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

const quad = 4

// subgroupIntrinsic selects the ops that work across a thread's channels.
func (s *selector) subgroupIntrinsic(v ir.Value) bool {
	b := s.b
	op := s.ir.Op(v)
	if op.Is(ir.AcrossLanes) && len(s.ir.Srcs(v)) > 0 && s.ir.SrcComps(v, 0) > 1 {
		return false
	}
	switch op {
	case ir.OpLoadSubgroupInvocation:
		dst := s.dest(v, ir.Int)
		b.Mov(dst, s.laneNumbers())
	case ir.OpLoadSimdWidthIntel:
		b.Mov(s.dest(v, ir.Int), eu.ImmD(int32(s.program.Width)))
	case ir.OpFirstInvocation:
		first := b.Unmasked(b.ExecSize).Value(eu.FindLiveChannel, eu.UD)
		b.Mov(s.dest(v, ir.Uint), first.Component(0))
	case ir.OpBallot:
		votes := s.ballot(s.arg(v, 0, ir.Int), eu.CondNZ)
		b.Mov(s.dest(v, ir.Uint), votes)
	case ir.OpVoteAny, ir.OpVoteAll, ir.OpVoteIEq, ir.OpVoteFEq:
		s.vote(v)
	case ir.OpReduce, ir.OpInclusiveScan, ir.OpExclusiveScan:
		s.reduction(v)
	case ir.OpReadFirstInvocation, ir.OpReadInvocation, ir.OpShuffle,
		ir.OpQuadBroadcast, ir.OpQuadSwapHorizontal, ir.OpQuadSwapVertical, ir.OpQuadSwapDiagonal:
		moved := s.fromOtherChannel(v, s.arg(v, 0, ir.Uint))
		b.Mov(s.dest(v, ir.Uint), moved)
	default:
		return false
	}
	s.require(s.Hardware.Threads.Compute, "subgroup operations")
	return true
}

// ballot returns a scalar with a bit for each enabled channel whose boolean is true, for CondNZ, or false.
// It compares in every channel, so that the disabled ones clear their bits of the flag.
func (s *selector) ballot(boolean eu.Reg, cond eu.Cond) eu.Reg {
	width := s.b.ExecSize
	all := s.b.Unmasked(width)
	abstention := eu.ImmD(0)
	if cond == eu.CondZ {
		abstention = eu.ImmD(-1)
	}
	votes := all.Value(eu.SelectEnabled, eu.D, boolean, abstention)
	all.Cmp(eu.Null(eu.D), votes, eu.ImmD(0), cond)
	// One channel reads the flag, since the next comparison may write it.
	return s.b.Unmasked(1).Value(eu.Mov, eu.UD, eu.Flag(0).As(eu.IntType(width/8, false))).Component(0)
}

// vote asks whether any channel is for the condition, or none against it.
func (s *selector) vote(v ir.Value) {
	op := s.ir.Op(v)
	boolean := s.arg(v, 0, ir.Int)
	if op == ir.OpVoteIEq || op == ir.OpVoteFEq {
		value := boolean
		if op == ir.OpVoteFEq {
			value = s.arg(v, 0, ir.Float)
		}
		boolean = s.b.Temp(eu.D)
		s.compare(boolean, value, s.uniformize(value), eu.CondZ)
	}
	cond := eu.CondZ
	if op == ir.OpVoteAny {
		cond = eu.CondNZ
	}
	votes := s.ballot(boolean, cond)
	s.b.Cmp(s.dest(v, ir.Int), votes, eu.ImmUD(0), cond)
}

// fromOtherChannel returns what an op that only moves a value gives each channel.
func (s *selector) fromOtherChannel(v ir.Value, value eu.Reg) eu.Reg {
	if value.IsConvergent() {
		return value
	}
	op := s.ir.Op(v)
	switch op {
	case ir.OpReadFirstInvocation:
		return s.uniformize(value)
	case ir.OpQuadSwapHorizontal:
		return s.swapInQuads(value, 1)
	case ir.OpQuadSwapVertical:
		return s.swapInQuads(value, 2)
	case ir.OpQuadSwapDiagonal:
		return s.swapInQuads(value, 3)
	}
	lane, isConstant := s.constantIn(s.ir.Arg(v, 1), 0)
	switch {
	case op == ir.OpQuadBroadcast && isConstant:
		return s.clusterBroadcast(value, quad, int(lane%quad))
	case op == ir.OpQuadBroadcast:
		s.unlowered(v)
	case isConstant:
		return value.Component(int(lane % uint32(s.b.ExecSize)))
	}
	lanes := s.arg(v, 1, ir.Uint) // one outside the thread reads some other register
	if op == ir.OpReadInvocation {
		return s.broadcast(value, s.uniformize(lanes))
	}
	return s.gather(s.b, value, lanes)
}

// gather reads, in each channel, the channel of r that lanes names.
func (s *selector) gather(b eu.Builder, r, lanes eu.Reg) eu.Reg {
	if r.Type.Size() == 1 && s.Hardware.Regions.IndirectWords {
		return s.gather(b, s.toWords(r), lanes).Subscript(r.Type, 0)
	}
	log2Size := bits.TrailingZeros(uint(r.Type.Size()))
	offsets := b.Value(eu.Shl, eu.UD, lanes, eu.ImmUD(uint32(log2Size)))
	result := b.Temp(r.Type)
	if r.Type.Size() < eu.DwordSize {
		b.Undef(result)
	}
	b.Emit(eu.MovIndirect, result, r, offsets, eu.ImmUD(uint32(r.Span(b.ExecSize))))
	return result
}

// toWords returns bytes as the low halves of words.
func (s *selector) toWords(bytes eu.Reg) eu.Reg {
	all := s.b.Unmasked(s.b.ExecSize)
	words := all.Fresh(eu.UW)
	all.Mov(words, bytes.As(eu.UB))
	return words
}

// broadcast returns one channel of r, as a scalar.
func (s *selector) broadcast(r, channel eu.Reg) eu.Reg {
	if r.Type.Size() == 1 && s.Hardware.Regions.IndirectWords {
		return s.broadcast(s.toWords(r), channel).As(r.Type)
	}
	return s.broadcaster().Value(eu.Broadcast, r.Type, r, channel).Component(0)
}

// clusterBroadcast gives each channel one channel of its cluster.
func (s *selector) clusterBroadcast(r eu.Reg, cluster, channel int) eu.Reg {
	if cluster == 1 {
		return r
	}
	t := r.Type.Raw()
	result := s.b.Fresh(t)
	first := r.As(t).FromChannel(channel)
	if cluster <= quad {
		s.b.Mov(result, first.Region(cluster, cluster, 0))
		return result
	}
	for n := range s.b.ExecSize / cluster {
		s.b.Slice(cluster, n).Mov(result.FromChannel(n*cluster), first.Component(n*cluster))
	}
	return result
}

// swapInQuads gives each channel the one whose number differs in some of the two lowest bits.
// One strided move serves the same place in every pair, or in every quad.
func (s *selector) swapInQuads(r eu.Reg, difference int) eu.Reg {
	stride := 2
	if difference > 1 {
		stride = quad
	}
	if stride*r.Type.Size() > eu.MaxStride*eu.DwordSize {
		return s.gather(s.b, r, s.b.Value(eu.Xor, eu.UD, s.laneNumbers(), eu.ImmUW(uint16(difference))))
	}
	result := s.b.Fresh(r.Type)
	for place := range stride {
		from := r.FromChannel(place ^ difference).Strided(stride)
		s.b.Unmasked(s.b.ExecSize/stride).Mov(result.FromChannel(place).Strided(stride), from)
	}
	return result
}

// laneNumbers returns the number of each channel.
func (s *selector) laneNumbers() eu.Reg {
	if s.lanes.File != eu.None {
		return s.lanes
	}
	t := eu.UW
	if s.isWrittenInParts(t) {
		t = eu.UD
	}
	all := s.b.Unmasked(s.program.Width)
	lanes := all.Temp(t)
	all.Emit(eu.Lanes, lanes).Written = s.program.BytesIn(s.program.VGRFSize[lanes.Nr])
	return lanes
}
