package flow

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
	"nirlab/passes/internal/wide"
)

// Trips are counted by running the counter, not by a formula, so that wrapping and rounding come out
// as they do in the shader. Each exit test that compares a counter with a constant gives a count.
//
//	loop { i = phi 0, i + 2; if i >= 5 { break }; ... }   =>  the test is passed exactly 3 times

// exitTest is an if at the top level of a loop, with a branch that ends in break.
type exitTest struct {
	ifMarker ir.Value
	when     bool // the condition's value that leaves the loop
	bound    bound
	trips    int // how many times the test is passed, as far as bound says
}

// bound says what is known of how long an exit test keeps a loop running.
type bound uint8

const (
	unknown bound = iota
	atMost        // it fires after trips passes, or before
	exactly       // it does not fire before; and it fires then, unless trips is past the horizon
)

// loopShape describes a loop whose only jumps are the breaks of exit tests, and perhaps one at its end.
type loopShape struct {
	marker, end ir.Value
	exits       []exitTest
	runsOnce    bool // it ends in a break
	hasLoops    bool

	foresees bool   // loop_unroll.foresight
	folds    []bool // by value, for cost
}

// read fills in the shape, and reports whether the loop has one.
func (l *loopShape) read(s *ir.Shader, loop ir.Value) bool {
	*l = loopShape{marker: loop, end: s.End(loop), exits: l.exits[:0], foresees: l.foresees, folds: l.folds}
	l.runsOnce = s.Op(s.Prev(l.end)) == ir.OpBreak
	for v := range topLevel(s, loop, l.end) {
		if s.Op(v) != ir.OpIf {
			continue
		}
		if when, ok := breakingSide(s, v); ok {
			l.exits = append(l.exits, exitTest{ifMarker: v, when: when})
		}
	}
	unexplained := -len(l.exits)
	if l.runsOnce {
		unexplained--
	}
	for v := s.Next(loop); v != l.end; v = s.Next(v) {
		if s.Op(v) == ir.OpLoop {
			l.hasLoops = true
			v = s.End(v)
		} else if s.Op(v).Class() == ir.ClassJump {
			unexplained++
		}
	}
	return unexplained == 0
}

// induction is a counter that starts at a constant and moves by a constant.
type induction struct {
	add         ir.Op
	size        uint8
	first, step uint64
	controls    ir.FloatControls
}

func (ind induction) next(value uint64) uint64 {
	return ind.controls.EvalScalar(ind.add, ind.size, ir.Args{value, ind.step})
}

// inductionOf recognizes a counter's phi, or its update.
func (l *loopShape) inductionOf(s *ir.Shader, scalar ir.Src) (induction, bool) {
	phi, isUpdate := scalar, s.Op(scalar.Value) != ir.OpPhi
	if isUpdate {
		var ok bool
		phi, _, ok = l.splitStep(s, scalar)
		if !ok {
			return induction{}, false
		}
	}
	if l.runsOnce || !isPhiAt(s, phi.Value, l.marker) {
		return induction{}, false
	}
	comp := phi.Comp()
	update := s.Chase(ir.Chan(s.PhiArg(phi.Value, l.end), comp))
	first, constant := s.ConstChan(s.Chase(ir.Chan(s.PhiArg(phi.Value, l.marker), comp)), 0)
	add := commonStep(s, update)
	counter, step, ok := l.splitStep(s, add)
	if !constant || !ok || counter != phi || (isUpdate && update != scalar) {
		return induction{}, false
	}
	ind := induction{s.Op(add.Value), s.Bits(phi.Value), first, step, s.FloatControls}
	if isUpdate {
		ind.first = ind.next(first)
	}
	return ind, true
}

// commonStep looks through a phi of two equal additions, which a continue leaves.
func commonStep(s *ir.Shader, update ir.Src) ir.Src {
	if s.Op(update.Value) != ir.OpPhi || len(s.Srcs(update.Value)) != 2 || s.Comps(update.Value) != 1 {
		return update
	}
	first, second := s.Chase(ir.Whole(s.Arg(update.Value, 0))), s.Chase(ir.Whole(s.Arg(update.Value, 1)))
	counter, step, ok := splitAdd(s, first)
	otherCounter, otherStep, _ := splitAdd(s, second)
	if ok && s.Op(first.Value) == s.Op(second.Value) && counter == otherCounter && step == otherStep {
		return first
	}
	return update
}

// splitStep tells apart the counter and the constant in a counter's update.
func (l *loopShape) splitStep(s *ir.Shader, update ir.Src) (variable ir.Src, constant uint64, ok bool) {
	switch op := s.Op(update.Value); {
	case l.foresees && op == ir.OpIMul:
		return splitConstant(s, update)
	case l.foresees && (op == ir.OpIShl || op == ir.OpIShr || op == ir.OpUShr):
		constant, ok = s.ConstChan(s.Operand(update, 1), 0)
		return s.Operand(update, 0), constant, ok
	}
	return splitAdd(s, update)
}

func splitAdd(s *ir.Shader, sum ir.Src) (variable ir.Src, constant uint64, ok bool) {
	if op := s.Op(sum.Value); op == ir.OpIAdd || op == ir.OpFAdd {
		return splitConstant(s, sum)
	}
	return variable, 0, false
}

// splitConstant tells apart the operands of a binary op, of which one is constant.
func splitConstant(s *ir.Shader, result ir.Src) (variable ir.Src, constant uint64, ok bool) {
	for i := range 2 {
		constant, ok = s.ConstChan(s.Operand(result, i), 0)
		if ok {
			return s.Operand(result, 1-i), constant, true
		}
	}
	return variable, 0, false
}

// counterTest compares a counter with a limit.
type counterTest struct {
	compare  ir.Op
	side     int // the counter's operand
	counter  ir.Src
	ind      induction
	limit    ir.Src
	when     bool // the comparison's value that leaves the loop
	oneOfTwo bool // something else can end the loop sooner
}

// counterTestOf finds the comparison behind an exit test, through a negation. Of
// two that can each end the loop, it prefers one with a constant limit.
func (l *loopShape) counterTestOf(s *ir.Shader, exit exitTest) (test counterTest, found bool) {
	condition := s.Chase(ir.Whole(s.Arg(exit.ifMarker, 0)))
	when := exit.when
	if s.Op(condition.Value) == ir.OpINot {
		condition, when = s.Operand(condition, 0), !when
	}
	candidates := [2]ir.Src{condition}
	op := s.Op(condition.Value)
	oneOfTwo := op == ir.OpIAnd && !when || op == ir.OpIOr && when
	if oneOfTwo {
		candidates = [2]ir.Src{s.Operand(condition, 0), s.Operand(condition, 1)}
	}
	for _, comparison := range candidates {
		for side := 0; side < 2 && s.Op(comparison.Value).Is(ir.Comparison); side++ {
			counter := s.Operand(comparison, side)
			ind, ok := l.inductionOf(s, counter)
			if ok && (!found || s.Op(test.limit.Value) != ir.OpConst) {
				found = true
				test = counterTest{
					compare:  s.Op(comparison.Value),
					side:     side,
					counter:  counter,
					ind:      ind,
					limit:    s.Operand(comparison, 1-side),
					when:     when,
					oneOfTwo: oneOfTwo,
				}
			}
		}
	}
	return test, found
}

// passes runs the counter against a limit, with the target's own arithmetic.
// It gives up one past the horizon.
func (t *counterTest) passes(limit uint64, horizon int) int {
	var args ir.Args
	args[t.side], args[1-t.side] = t.ind.first, limit
	trips := 0
	for ; trips <= horizon && (t.compare.EvalScalar(t.ind.size, args) != 0) != t.when; trips++ {
		args[t.side] = t.ind.next(args[t.side])
	}
	return trips
}

// limitBound returns the minimum or maximum op whose operands each bound how long the test is passed,
// and whether that is a minimum, as it is for a counter that rises.
func (t *counterTest) limitBound() (bound ir.Op, rises bool) {
	less := t.compare == ir.OpILt || t.compare == ir.OpFLt || t.compare == ir.OpULt
	rises = less == (t.side == 0) != t.when
	var bounds [2]ir.Op
	switch t.compare {
	case ir.OpILt, ir.OpIGe:
		bounds = [2]ir.Op{ir.OpIMin, ir.OpIMax}
	case ir.OpULt, ir.OpUGe:
		bounds = [2]ir.Op{ir.OpUMin, ir.OpUMax}
	case ir.OpFLt, ir.OpFGe:
		bounds = [2]ir.Op{ir.OpFMin, ir.OpFMax}
	}
	if rises {
		return bounds[0], true
	}
	return bounds[1], false
}

// countTrips bounds each exit test. It returns the one that ends the loop
// first, or nil if none is known to within the horizon.
func (l *loopShape) countTrips(s *ir.Shader, horizon int) (limiting *exitTest) {
	for i := range l.exits {
		exit := &l.exits[i]
		test, ok := l.counterTestOf(s, *exit)
		if !ok {
			continue
		}
		limit, constant := s.ConstChan(test.limit, 0)
		exit.bound = atMost
		if constant && !test.oneOfTwo {
			exit.bound = exactly
		}
		bound, rises := test.limitBound()
		if s.Op(test.limit.Value) == bound && (l.foresees || rises && bound != ir.OpUMin) {
			_, limit, constant = splitConstant(s, test.limit)
		}
		if !constant {
			exit.bound = unknown
			continue
		}
		exit.trips = test.passes(limit, horizon)
		if exit.trips <= horizon && (limiting == nil || exit.trips < limiting.trips) {
			limiting = exit
		}
	}
	return limiting
}

// cost counts the instructions that a trip is expected to leave in the program.
func (l *loopShape) cost(s *ir.Shader, options *ir.Options) (cost int) {
	if l.foresees {
		l.folds = pass.Zeroed(l.folds, s.NumValues())
	}
	for v := range s.Between(l.marker, l.end) {
		switch op := s.Op(v); {
		case l.foresees && l.vanishes(s, v):
		case op == ir.OpB2B1: // a part of its load
		case op == ir.OpFLrp && options.LowerFLrp32:
			cost += 3
		case op == ir.OpBcsel && l.decidedByCounter(s, s.Srcs(v)[0]):
			if s.UsedOnce(s.Arg(v, 0)) {
				cost-- // the comparison goes too
			}
		case op.Class() == ir.ClassALU:
			cost += wide.Cost(s, v, options)
		case op.Class() == ir.ClassIntrinsic, op.Class() == ir.ClassTex:
			cost++
		}
	}
	return cost
}

// vanishes reports whether an instruction is a copy, or will fold in each unrolled trip. Ask in program order.
func (l *loopShape) vanishes(s *ir.Shader, v ir.Value) bool {
	varies := func(src ir.Src) bool { return s.Op(src.Value) != ir.OpConst && !l.folds[src.Value] }
	op := s.Op(v)
	if op == ir.OpPhi {
		_, l.folds[v] = l.inductionOf(s, ir.Chan(v, 0))
	} else if op.Class() == ir.ClassALU {
		l.folds[v] = !slices.ContainsFunc(s.Srcs(v), varies)
	}
	return l.folds[v] || op == ir.OpMov || op.IsVec() || op == ir.OpBcsel && !varies(s.Srcs(v)[0])
}

// decidedByCounter reports whether a condition is constant in each unrolled trip.
func (l *loopShape) decidedByCounter(s *ir.Shader, condition ir.Src) bool {
	if !s.Op(condition.Value).Is(ir.Comparison) {
		return false
	}
	counter, _, ok := splitConstant(s, condition)
	if ok {
		_, ok = l.inductionOf(s, counter)
	}
	return ok
}

// arrayAccess is a load, a store or a texture op whose array index is a counter.
type arrayAccess struct {
	at      ir.Value
	counter ir.Src
	length  int
	mode    ir.Mode
}

// arrayAccesses appends the accesses that the loop's counters index.
func (l *loopShape) arrayAccesses(s *ir.Shader, found []arrayAccess) []arrayAccess {
	for v := range s.Between(l.marker, l.end) {
		deref := ir.None
		if op := s.Op(v); op == ir.OpLoadDeref || op == ir.OpStoreDeref {
			deref = s.Arg(v, 0)
		} else if op.Class() == ir.ClassTex {
			deref = s.TexArg(v, ir.TexTexture)
		}
		id, ok := s.DerefVar(deref)
		for ; ok && s.Op(deref) != ir.OpDerefVar; deref = s.Arg(deref, 0) {
			if s.Op(deref) != ir.OpDerefArray {
				continue
			}
			index := s.Chase(ir.Whole(s.Arg(deref, 1)))
			if _, isCounter := l.inductionOf(s, index); isCounter {
				t := s.Type(s.DerefType(s.Arg(deref, 0)))
				found = append(found, arrayAccess{v, index, int(max(t.Len, t.Comps)), s.Var(id).Mode})
				break
			}
		}
	}
	return found
}
