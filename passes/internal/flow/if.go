package flow

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// Each if is offered a few small changes of shape, from the innermost out. Most leave a loop
// with plain exit tests and no continue. if_facts.go runs first.
//
//	loop { if c { work } else { break } }   =>  loop { if c { } else { break }; work }

// If simplifies ifs, and brings loops into the shape that loop_unroll reads.
var If = pass.Optional("if",
	"Uses what a branch knows of its condition, joins neighbouring ifs, and tidies breaks and continues.",
	func(c *pass.Context) bool {
		if c.S.IsStraight() {
			return false
		}
		learned := pass.Scratch[conditionFacts](c).apply(c.S, c.CFG(), conditionOnly)
		return pass.Scratch[reshaper](c).run(c.S) || learned
	})

type reshaper struct {
	s     *ir.Shader
	loops []ir.Value // the enclosing ones
}

// run works at each closing marker, and so from the inside out. The walk goes
// on from that marker, so it sees the code that a change puts after it.
func (r *reshaper) run(s *ir.Shader) (changed bool) {
	r.s = s
	r.loops = r.loops[:0]
	for v := s.Next(ir.None); v != ir.None; v = s.Next(v) {
		switch s.Op(v) {
		case ir.OpLoop:
			r.loops = append(r.loops, v)
		case ir.OpEndLoop:
			for dropLastContinue(s, s.Start(v)) {
				changed = true
			}
			r.loops = r.loops[:len(r.loops)-1]
		case ir.OpEndIf:
			changed = r.reshape(s.Start(v)) || changed
		}
	}
	if changed {
		prunePhis(s)
	}
	return changed
}

func (r *reshaper) reshape(ifMarker ir.Value) bool {
	s := r.s
	changed := r.shareBreak(ifMarker) || hoistPastExit(s, ifMarker)
	changed = phisToCondition(s, ifMarker) || changed
	changed = joinPrevious(s, ifMarker) || changed
	return fillFirstBranch(s, ifMarker) || changed
}

// breakingSide finds the branch that ends in a break, if the other falls through.
func breakingSide(s *ir.Shader, ifMarker ir.Value) (when, ok bool) {
	return jumpingSide(s, ifMarker, ir.OpBreak)
}

func jumpingSide(s *ir.Shader, ifMarker ir.Value, jump ir.Op) (when, ok bool) {
	for _, when := range [...]bool{true, false} {
		if s.Op(branchOf(s, ifMarker, when).last(s)) == jump && s.FallsThrough(branchOf(s, ifMarker, !when).end) {
			return when, true
		}
	}
	return false, false
}

// shareBreak leaves one break where both ways through an if run straight into one.
func (r *reshaper) shareBreak(ifMarker ir.Value) bool {
	s, end := r.s, r.s.End(ifMarker)
	if len(r.loops) == 0 {
		return false
	}
	loopEnd := s.End(r.loops[len(r.loops)-1])
	if shareBothBreaks(s, ifMarker, loopEnd) {
		return true
	}
	when, ok := breakingSide(s, ifMarker)
	if !ok {
		return false
	}
	exit := s.Next(end)
	for class := s.Op(exit).Class(); class != ir.ClassMarker && class != ir.ClassJump; class = s.Op(exit).Class() {
		exit = s.Next(exit)
	}
	if s.Op(exit) != ir.OpBreak {
		return false
	}
	absorbJump(s, ifMarker, when, exit, loopEnd)
	return true
}

// shareBothBreaks puts one break after an if whose branches both end in one.
func shareBothBreaks(s *ir.Shader, ifMarker, loopEnd ir.Value) bool {
	end := s.End(ifMarker)
	first, second := branchOf(s, ifMarker, true).last(s), branchOf(s, ifMarker, false).last(s)
	if s.Op(first) != ir.OpBreak || s.Op(second) != ir.OpBreak {
		return false
	}
	if !closesSequence(s.Op(s.Next(end))) {
		return false // dead_cf has yet to clear the way
	}
	joinEdges(s, ifMarker, true, second, loopEnd)
	s.Remove(first)
	s.Move(second, s.AfterPhis(end))
	return true
}

// hoistPastExit turns "if c { work } else { break }" into "if c { } else { break }; work".
func hoistPastExit(s *ir.Shader, ifMarker ir.Value) bool {
	when, ok := breakingSide(s, ifMarker)
	stay := branchOf(s, ifMarker, !when)
	if !ok || stay.empty(s) {
		return false
	}
	resolvePhis(s, s.End(ifMarker), stay.end)
	s.MoveBetween(stay.open, stay.end, s.Next(s.End(ifMarker)))
	return true
}

// dropLastContinue removes a continue at the end of a loop, or in its last if.
func dropLastContinue(s *ir.Shader, loop ir.Value) bool {
	end := s.End(loop)
	if last := s.Prev(end); s.Op(last) == ir.OpContinue {
		retagPhis(s, loop, last, end)
		s.Remove(last)
		return true
	}
	lastIf := ir.None
	for v := range topLevel(s, loop, end) {
		if s.Op(v) == ir.OpIf {
			lastIf = v
		}
	}
	if lastIf == ir.None || !s.FallsThrough(end) {
		return false
	}
	when, ok := jumpingSide(s, lastIf, ir.OpContinue)
	if ok {
		absorbJump(s, lastIf, when, end, loop)
	}
	return ok
}

// phisToCondition replaces a phi of true and false by the condition, or its negation.
func phisToCondition(s *ir.Shader, ifMarker ir.Value) (changed bool) {
	for phi := range s.Phis(s.End(ifMarker)) {
		if s.Bits(phi) != 1 || s.Comps(phi) != 1 {
			continue
		}
		then, thenKnown := s.ConstScalar(s.PhiArg(phi, s.Else(ifMarker)))
		otherwise, otherwiseKnown := s.ConstScalar(s.PhiArg(phi, s.End(ifMarker)))
		if !thenKnown || !otherwiseKnown || then == otherwise {
			continue
		}
		condition := s.Arg(ifMarker, 0)
		if then == 0 {
			condition = negate(s, condition)
		}
		s.Replace(phi, condition)
		changed = true
	}
	return changed
}

// joinPrevious takes in an if with the same condition that ends right before this one.
func joinPrevious(s *ir.Shader, ifMarker ir.Value) bool {
	earlierEnd := s.Prev(ifMarker)
	if s.Op(earlierEnd) != ir.OpEndIf {
		return false
	}
	earlier := s.Start(earlierEnd)
	if s.Arg(earlier, 0) != s.Arg(ifMarker, 0) || !s.FallsThrough(s.Else(earlier)) || !s.FallsThrough(earlierEnd) {
		return false
	}
	for _, when := range [...]bool{true, false} {
		from := branchOf(s, earlier, when)
		s.MoveBetween(from.open, from.end, s.Next(branchOf(s, ifMarker, when).open))
	}
	dissolve(s, earlier)
	return true
}

// fillFirstBranch turns "if c { } else { work }" into "if !c { work }", where the negation is free.
func fillFirstBranch(s *ir.Shader, ifMarker ir.Value) bool {
	middle := s.Else(ifMarker)
	end := s.End(ifMarker)
	condition := s.Arg(ifMarker, 0)
	if s.Next(ifMarker) != middle || s.Next(middle) == end || !isCondition(s, condition) {
		return false
	}
	s.SetArg(ifMarker, 0, negate(s, condition))
	swapIntoFirst(s, ifMarker)
	return true
}

// swapIntoFirst moves the second branch into the first, which is empty.
func swapIntoFirst(s *ir.Shader, ifMarker ir.Value) {
	middle, end := s.Else(ifMarker), s.End(ifMarker)
	s.MoveBetween(middle, end, middle)
	for phi := range s.Phis(end) {
		for i, src := range s.Srcs(phi) {
			if src.Edge() == middle {
				s.Srcs(phi)[i].Tag = int32(end)
			} else {
				s.Srcs(phi)[i].Tag = int32(middle)
			}
		}
	}
}

func negate(s *ir.Shader, condition ir.Value) ir.Value {
	b := s.After(condition)
	return b.ALU(ir.OpINot, condition)
}
