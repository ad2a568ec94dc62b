package selection

import (
	"math/bits"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// A scan combines each channel with all before it, in as many rounds as the width has bits. A reduction
// is the last channel of a scan. Disabled channels take part, with the operation's identity.
//
//	a b c d   =>  a ab c cd   =>  a ab abc abcd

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
	ir.OpIAnd: {eu.And, eu.CondNone, eu.UD}, ir.OpIOr: {eu.Or, eu.CondNone, eu.UD},
	ir.OpIXor: {eu.Xor, eu.CondNone, eu.UD},
}

func (s *selector) reduction(v ir.Value) {
	in := s.ir.At(v)
	width := s.b.ExecSize
	how := ir.Reductions[in.Get(ir.Reduction)]
	r := reducers[how.Op]
	c := combiner{r.op, r.cond, eu.ImmOf(r.t, how.Identity(32))}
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
		lastOfCluster := s.b.Value(eu.Or, eu.UD, s.lanes, eu.ImmUW(uint16(cluster-1)))
		result = s.gather(s.b, totals, lastOfCluster)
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
	previousLanes := all.Value(eu.Add, eu.D, s.lanes, eu.ImmW(-1))
	before := s.gather(all, operands, previousLanes)
	s.b.Unmasked(1).Mov(before, c.identity)
	s.scan(before, c, all.ExecSize)
	return before
}

// scan combines each channel of r with all before it in its cluster. In each round the last
// channel of every other group goes into the group after it.
func (s *selector) scan(r eu.Reg, c combiner, cluster int) {

	width := s.b.ExecSize
	step := func(channels int, from, to eu.Reg) { c.emit(s.b.Unmasked(channels), to, from, to) }
	for group := 1; group < cluster; group *= 2 {
		stride := 2 * group
		if stride > eu.MaxStride {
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
				lastOfGroups := r.FromChannel(start + group - 1).Strided(stride)
				step(span/stride, lastOfGroups, r.FromChannel(at).Strided(stride))
			}
		}
	}
}
