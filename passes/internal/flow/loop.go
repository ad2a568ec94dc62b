package flow

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// Each loop is left with few and bare exit tests, from the innermost construct out. loop_breaks.go gathers
// the breaks of a body that ends in one, and loop_rotate.go moves a first test to the bottom.
//
//	if a { break }; %1 = ...; if b { break }   =>  if a { } else { %1 = ... }; if b || a { break }

// Loop brings loops into the shape that loop_unroll reads. In Mesa 22.3, If does a part of this.
var Loop = pass.Optional("loop",
	"Joins and gathers the exits of loops, and moves a first test whose outcome is known to the bottom.",
	func(c *pass.Context) bool { return c.S.Contains(ir.OpLoop) && pass.Scratch[loopTidier](c).run(c.S) })

type loopTidier struct {
	s       *ir.Shader
	loops   []ir.Value // the enclosing ones
	breaks  breakGatherer
	rotator rotator
	between stretch
}

// run works at each closing marker and break. The walk sees the code that a change puts after an if.
func (t *loopTidier) run(s *ir.Shader) (changed bool) {
	t.s = s
	t.loops = t.loops[:0]
	for v := s.Next(ir.None); v != ir.None; v = s.Next(v) {
		switch op := s.Op(v); {
		case op == ir.OpLoop:
			t.loops = append(t.loops, v)
		case len(t.loops) == 0:
		case op == ir.OpEndIf:
			changed = t.tidyExit(s.Start(v)) || changed
		case op == ir.OpBreak:
			var gathered bool
			v, gathered = t.breaks.gather(s, v, t.loopEnd())
			changed = changed || gathered
		case op == ir.OpEndLoop:
			for dropLastContinue(s, s.Start(v)) {
				changed = true
			}
			changed = t.rotator.rotate(s, s.Start(v)) || changed
			t.loops = t.loops[:len(t.loops)-1]
		}
	}
	if changed {
		prunePhis(s)
	}
	return changed
}

func (t *loopTidier) loopEnd() ir.Value { return t.s.End(t.loops[len(t.loops)-1]) }

func (t *loopTidier) tidyExit(ifMarker ir.Value) bool {
	if shareBothBreaks(t.s, ifMarker, t.loopEnd()) {
		return true
	}
	hoisted := hoistPastExit(t.s, ifMarker)
	return t.joinExits(ifMarker) || hoisted
}

// bareExit finds the side of an if that has a break, if the if has nothing else and no phi.
func bareExit(s *ir.Shader, ifMarker ir.Value) (when, ok bool) {
	when, ok = breakingSide(s, ifMarker)
	leaving := branchOf(s, ifMarker, when)
	isBare := s.Next(leaving.open) == leaving.last(s) && branchOf(s, ifMarker, !when).empty(s)
	return when, ok && isBare && s.Op(s.Next(s.End(ifMarker))) != ir.OpPhi
}

// joinExits lets an exit test do the work of the one before it, if only arithmetic and loads lie between.
func (t *loopTidier) joinExits(second ir.Value) bool {
	s := t.s
	when, ok := bareExit(s, second)
	if !ok || s.Op(s.Next(t.loopEnd())) == ir.OpPhi {
		return false
	}
	firstEnd := s.Prev(second)
	for isPlainWork(s.Op(firstEnd)) {
		firstEnd = s.Prev(firstEnd)
	}
	if s.Op(firstEnd) != ir.OpEndIf {
		return false
	}
	first := s.Start(firstEnd)
	if firstWhen, ok := bareExit(s, first); !ok || firstWhen != when {
		return false
	}
	stay := branchOf(s, first, !when)
	s.Remove(branchOf(s, first, when).last(s))
	s.MoveBetween(firstEnd, second, stay.end)
	t.exportFrom(first, !when)
	join := ir.OpIAnd
	if when {
		join = ir.OpIOr
	}
	b := s.Before(second)
	s.SetArg(second, 0, b.ALU(join, s.Arg(second, 0), s.Arg(first, 0)))
	return true
}

func isPlainWork(op ir.Op) bool {
	return op == ir.OpLoadDeref || slices.Contains([]ir.Class{ir.ClassALU, ir.ClassConst, ir.ClassDeref}, op.Class())
}

// exportFrom sends the values of a branch to their uses after the if, where they are undefined on the other path.
func (t *loopTidier) exportFrom(ifMarker ir.Value, when bool) {
	s, inside := t.s, branchOf(t.s, ifMarker, when)
	t.between.mark(s, inside.open, inside.end)
	t.between.keepDerefsInside(s)
	for v := inside.last(s); v != inside.open; v = s.Prev(v) {
		t.between.redirectOutside(s, v, func() ir.Value {
			b := s.Before(ifMarker)
			then, otherwise := v, b.Undef(s.Bits(v), s.Comps(v))
			if !when {
				then, otherwise = otherwise, then
			}
			return b.IfPhi(ifMarker, then, otherwise)
		})
	}
}
