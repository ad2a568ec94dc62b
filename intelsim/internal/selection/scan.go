package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
	"nirlab/internal/ir"
)

// A scan combines each channel with all before it, in as many rounds as the width has bits. A reduction
// is the last channel of a scan. Disabled channels take part, with the operation's identity.
//
//	a b c d   =>  a ab c cd   =>  a ab abc abcd

func (s *selector) reduction(v ir.Value) {
	in := s.ir.At(v)
	width := s.b.ExecSize
	op := ir.Reductions[in.Get(ir.Reduction)].Op
	c := s.combinerOf(op, in.Bits)
	s.controlsFor(op, c.identity.Type)
	operand := s.arg(v, 0, ir.Uint).As(c.identity.Type)
	var result eu.Reg
	switch cluster := int(in.Get(ir.ClusterSize)); {
	case in.Op == ir.OpExclusiveScan:
		result = s.exclusiveScan(operand, c)
	case in.Op == ir.OpInclusiveScan:
		result = s.inclusiveScan(operand, c, width)
	case cluster <= 0 || cluster >= width:
		result = s.inclusiveScan(operand, c, width).Component(width - 1)
	default:
		result = s.clusterBroadcast(s.inclusiveScan(operand, c, cluster), cluster, cluster-1)
	}
	dst := s.dest(v, ir.Uint)
	s.b.Mov(dst, result.As(dst.Type))
}

// orIdentity returns a value in the enabled channels, and the operation's identity in the others.
func (s *selector) orIdentity(operand eu.Reg, c combiner) eu.Reg {
	all := s.b.Unmasked(s.b.ExecSize)
	result := all.Temp(operand.Type)
	if operand.Type.Size() != eu.DwordSize {
		all.Undef(result)
	}
	t := s.immediateType(operand.Type)
	for i := range operand.Type.Size() / t.Size() {
		all.Emit(eu.SelectEnabled, result.Subscript(t, i), operand.Subscript(t, i), c.identity.Subscript(t, i))
	}
	return result
}

// immediateType returns t, or UD if a constant of that type has to be moved by halves.
func (s *selector) immediateType(t eu.Type) eu.Type {
	movesWhole := s.program.HasType(t) && !s.Hardware.Pipes.DoublesInMath
	if t.IsLong() && (s.Hardware.ALU.LongImmediates != platform.InOneSource || !movesWhole) {
		return eu.UD
	}
	return t
}

// inclusiveScan returns, in every channel, the enabled operands of its cluster up to its own, combined.
func (s *selector) inclusiveScan(operand eu.Reg, c combiner, cluster int) eu.Reg {
	total := s.orIdentity(operand, c)
	s.scan(total, c, cluster)
	return total
}

// exclusiveScan returns, in every channel, the enabled operands before its own, combined.
func (s *selector) exclusiveScan(operand eu.Reg, c combiner) eu.Reg {
	all := s.b.Unmasked(s.b.ExecSize)
	operands := s.orIdentity(operand, c)
	previousLanes := all.Value(eu.Add, eu.D, s.laneNumbers(), eu.ImmW(-1))
	before := s.gather(all, operands, previousLanes)
	t := s.immediateType(operand.Type)
	for i := range operand.Type.Size() / t.Size() {
		s.b.Unmasked(1).Mov(before.Subscript(t, i), c.identity.Subscript(t, i))
	}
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
		if stride*max(r.Type.Size(), eu.DwordSize) > eu.MaxStride*eu.DwordSize {
			for at := group; at < width; at += stride {
				step(group, r.Component(at-1), r.FromChannel(at))
			}
			continue
		}
		// One strided instruction serves the same place in all the groups of two registers.
		span := min(width, 2*s.program.RegSize()/r.Type.Size())
		if c.op == eu.Mul && !c.identity.Type.IsFloat() { // its expansion cannot write two registers from one
			span = min(width, s.program.RegSize()/r.Type.Size())
		}
		for start := 0; start < width; start += span {
			for at := start + group; at < start+stride; at++ {
				lastOfGroups := r.FromChannel(start + group - 1).Strided(stride)
				step(span/stride, lastOfGroups, r.FromChannel(at).Strided(stride))
			}
		}
	}
}
