package selection

import (
	"math/bits"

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
	all.Cmp(eu.Null(eu.D), all.Value(eu.SelectEnabled, eu.D, s.arg(v, 0, ir.Int), eu.ImmD(0)), eu.ImmD(0), eu.CondNZ)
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
		result = s.gather(s.b, word, s.b.Value(eu.And, eu.UD, s.arg(v, 1, ir.Uint), eu.ImmUD(last)))
	}
	s.b.Mov(s.dest(v, ir.Uint), result)
}

// reducers has the instruction for each op of ir.Reductions.
var reducers = map[ir.Op]struct {
	op   eu.Op
	cond eu.Cond
	t    eu.Type
}{
	ir.OpIAdd: {eu.Add, eu.CondNone, eu.D}, ir.OpFAdd: {eu.Add, eu.CondNone, eu.F},
	ir.OpIMul: {eu.Mul, eu.CondNone, eu.D}, ir.OpFMul: {eu.Mul, eu.CondNone, eu.F},
	ir.OpIMin: {eu.Sel, eu.CondL, eu.D}, ir.OpUMin: {eu.Sel, eu.CondL, eu.UD}, ir.OpFMin: {eu.Sel, eu.CondL, eu.F},
	ir.OpIMax: {eu.Sel, eu.CondGE, eu.D}, ir.OpUMax: {eu.Sel, eu.CondGE, eu.UD}, ir.OpFMax: {eu.Sel, eu.CondGE, eu.F},
	ir.OpIAnd: {eu.And, eu.CondNone, eu.UD}, ir.OpIOr: {eu.Or, eu.CondNone, eu.UD}, ir.OpIXor: {eu.Xor, eu.CondNone, eu.UD},
}

func (s *selector) reduction(v ir.Value) {
	in := s.ir.At(v)
	width := s.b.ExecSize
	how := ir.Reductions[in.Get(ir.Reduction)]
	r := reducers[how.Op]
	c := combiner{r.op, r.cond, eu.ImmOf(r.t, uint64(how.Identity))}
	operand := s.arg(v, 0, ir.Uint).As(r.t)
	var result eu.Reg
	switch cluster := int(in.Get(ir.ClusterSize)); {
	case in.Op == ir.OpExclusiveScan:
		result = s.exclusiveScan(operand, c)
	case in.Op == ir.OpInclusiveScan:
		result = s.inclusiveScan(operand, c, width)
	case cluster <= 0 || cluster >= width:
		result = s.inclusiveScan(operand, c, width).Component(width - 1)
	case bits.OnesCount(uint(cluster)) != 1:
		s.fail("the size of a cluster must be a power of two, not %d", cluster)
		return
	default:
		totals := s.inclusiveScan(operand, c, cluster)
		result = s.gather(s.b, totals, s.b.Value(eu.Or, eu.UD, s.lanes, eu.ImmUW(uint16(cluster-1))))
	}
	s.b.Mov(s.dest(v, ir.Uint), result.As(eu.UD))
}

// inclusiveScan returns, in every channel, the enabled operands of its cluster up to its own, combined.
func (s *selector) inclusiveScan(operand eu.Reg, c combiner, cluster int) eu.Reg {
	total := s.b.Unmasked(s.b.ExecSize).Value(eu.SelectEnabled, operand.Type, operand, c.identity)
	s.scan(total, c, cluster)
	return total
}

// exclusiveScan returns, in every channel, the enabled operands before its own, combined.
func (s *selector) exclusiveScan(operand eu.Reg, c combiner) eu.Reg {
	all := s.b.Unmasked(s.b.ExecSize)
	operands := all.Value(eu.SelectEnabled, operand.Type, operand, c.identity)
	before := s.gather(all, operands, all.Value(eu.Add, eu.D, s.lanes, eu.ImmW(-1)))
	s.b.Unmasked(1).Mov(before, c.identity)
	s.scan(before, c, all.ExecSize)
	return before
}

// scan combines each channel of r with all before it in its cluster. In each round the last
// channel of every other group goes into the group after it.
func (s *selector) scan(r eu.Reg, c combiner, cluster int) {
	const widestStride = 4
	width := s.b.ExecSize
	step := func(channels int, from, to eu.Reg) { c.emit(s.b.Unmasked(channels), to, from, to) }
	for group := 1; group < cluster; group *= 2 {
		stride := 2 * group
		if stride > widestStride {
			for at := group; at < width; at += stride {
				step(group, r.Component(at-1), r.FromChannel(at))
			}
			continue
		}
		// One strided instruction serves the same place in all the groups of two registers.
		span := min(width, 2*s.program.DwordsPerReg())
		if c.op == eu.Mul && !c.identity.Type.IsFloat() { // its expansion cannot write two registers from one
			span = s.program.DwordsPerReg()
		}
		for start := 0; start < width; start += span {
			for at := start + group; at < start+stride; at++ {
				step(span/stride, r.FromChannel(start+group-1).Strided(stride), r.FromChannel(at).Strided(stride))
			}
		}
	}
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
