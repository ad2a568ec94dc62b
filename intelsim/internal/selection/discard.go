package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// One flag register holds the pixels that are alive. A discard clears bits of it, and halts the quads that
// have none left. The render-target write is predicated on it too.
//
//	discard_if(a < b)   =>  (+f1.0) cmp.ge.f1.0 null a b; (-f1.0.any4h) halt

// discard clears bits of the live pixels, and stops the quads that have none
// left. The others go on whole, for the sake of their derivatives.
func (s *selector) discard(v ir.Value) {
	op := s.ir.Op(v)
	var survives *eu.Inst
	if op.HasCondition() {
		s.noteDiscarded(s.arg(v, 0, ir.Int))
		survives = s.testFalse(ir.Chan(s.ir.Arg(v, 0), 0))
	} else {
		s.noteDiscarded(eu.ImmD(-1))
		g0 := eu.G0(eu.UW)
		survives = s.b.Cmp(eu.Null(eu.UW), g0, g0, eu.CondNZ)
	}
	flag := uint8(s.program.SampleMaskFlag())
	survives.Predicate(false).FlagSub = flag
	halt := s.b.Emit(eu.Halt, eu.Reg{})
	halt.Pred = eu.PredAny4
	if s.Hardware.Registers.WholePredicates {
		halt.Pred = eu.PredAny(s.b.ExecSize)
	}
	halt.Invert = true
	halt.FlagSub = flag
	if op.Unconditional() == ir.OpTerminate && s.uses.any(subgroupOps...) {
		s.stopTerminated(v)
	}
	if !s.Hardware.Threads.WideBranches {
		s.limitWidth(eu.FieldWidth)
	}
}

// subgroupOps can tell an invocation that has stopped from one that runs on as a helper.
var subgroupOps = []ir.Op{
	ir.OpBallot, ir.OpFirstInvocation, ir.OpVoteAny, ir.OpVoteAll, ir.OpVoteIEq, ir.OpVoteFEq,
	ir.OpReadFirstInvocation, ir.OpReadInvocation, ir.OpShuffle, ir.OpReduce, ir.OpInclusiveScan, ir.OpExclusiveScan,
}

var discardOps = []ir.Op{ir.OpDiscard, ir.OpDiscardIf, ir.OpDemote, ir.OpDemoteIf, ir.OpTerminate, ir.OpTerminateIf}

// stopTerminated halts the very channels that a terminate drops. The live
// pixels cannot say which those are, since helpers are not among them either.
func (s *selector) stopTerminated(v ir.Value) {
	if s.ir.Op(v) == ir.OpTerminate {
		s.b.Emit(eu.Halt, eu.Reg{})
		return
	}
	s.b.Mov(eu.Null(eu.D), s.arg(v, 0, ir.Int)).Cond = eu.CondNZ
	s.b.Emit(eu.Halt, eu.Reg{}).Predicate(false)
}

// testFalse emits an instruction that sets the flag where a boolean is false,
// by repeating the one that computes it if that can be done.
func (s *selector) testFalse(condition ir.Src) *eu.Inst {
	o, _ := s.producer(condition)
	// The opposite of an ordering of floats is inexact: NaN fails both.
	ordersFloats := o.op == ir.OpFLt || o.op == ir.OpFGe
	hasOpposite := !ordersFloats || s.Release.Selection.Sequences.OrderedDiscard && !s.isExact(condition.Value)
	switch f := forms[o.op]; {
	case f.op.Is(eu.Logic):
		s.compute(eu.Null(eu.D), &o)
		test := &s.program.Insts[len(s.program.Insts)-1]
		test.Cond = eu.CondZ
		return test
	case f.op == eu.Cmp && hasOpposite:
		return s.b.Cmp(eu.Null(eu.D), o.in[0], o.in[1], f.cond.Negated())
	}
	return s.b.Cmp(eu.Null(eu.D), s.scalar(condition, ir.Int), eu.ImmD(0), eu.CondZ)
}

// noteDiscarded records the channels that discard, if a loop is still to end.
// The live pixels cannot tell, since helpers are not among them either.
// A demoted channel is such a helper, and stays in its loops.
func (s *selector) noteDiscarded(condition eu.Reg) {
	kind := s.ir.Op(s.current).Unconditional()
	leavesByItself := kind == ir.OpDiscard && s.ir.DiscardLeavesLoops
	if kind == ir.OpDemote || leavesByItself || s.cfg.Position[s.current] > s.uses.lastLoopEnd {
		return
	}
	s.b.Emit(eu.Or, s.fragment.discarded, s.fragment.discarded, condition)
	s.fragment.mayHaveDiscarded = true
}

// leaveLoopIfDiscarded comes before a back edge. A discarded channel goes on
// as a helper, but the loop's own exit may never come for it.
func (s *selector) leaveLoopIfDiscarded() {
	if s.fragment.mayHaveDiscarded {
		s.b.Mov(eu.Null(eu.D), s.fragment.discarded).Cond = eu.CondNZ
		s.b.Emit(eu.Break, eu.Reg{}).Predicate(false)
	}
}
