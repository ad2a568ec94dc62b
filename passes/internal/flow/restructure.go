// Package flow holds the passes that restructure control flow, and those that
// move code between blocks.
package flow

import (
	"iter"

	"nirlab/internal/ir"
)

// branch is one side of an if: the code strictly between two markers.
type branch struct{ open, end ir.Value }

// branchOf returns the side of an if that runs when its condition has the given value.
func branchOf(s *ir.Shader, ifMarker ir.Value, condition bool) branch {
	if condition {
		return branch{ifMarker, s.Else(ifMarker)}
	}
	return branch{s.Else(ifMarker), s.End(ifMarker)}
}

func (b branch) empty(s *ir.Shader) bool { return s.Next(b.open) == b.end }

func (b branch) last(s *ir.Shader) ir.Value { return s.Prev(b.end) }

// topLevel walks the instructions between two markers, and steps over what their ifs and loops hold.
func topLevel(s *ir.Shader, start, end ir.Value) iter.Seq[ir.Value] {
	return func(yield func(ir.Value) bool) {
		for v := s.Next(start); v != end && yield(v); v = s.Next(v) {
			if s.Op(v) == ir.OpIf || s.Op(v) == ir.OpLoop {
				v = s.End(v)
			}
		}
	}
}

// jumpsIn walks the jumps between two instructions, and steps over the loops there.
func jumpsIn(s *ir.Shader, start, end ir.Value) iter.Seq[ir.Value] {
	return func(yield func(ir.Value) bool) {
		for v := s.Next(start); v != end; v = s.Next(v) {
			if s.Op(v) == ir.OpLoop {
				v = s.End(v)
			} else if s.Op(v).Class() == ir.ClassJump && !yield(v) {
				return
			}
		}
	}
}

// closerOf returns the marker that ends the branch which an if or an else opens.
func closerOf(s *ir.Shader, open ir.Value) ir.Value {
	if s.Op(open) == ir.OpIf {
		return s.Else(open)
	}
	return s.End(open)
}

func closesSequence(op ir.Op) bool { return op == ir.OpElse || op == ir.OpEndIf || op == ir.OpEndLoop }

// resolvePhis replaces the phis after a marker by their sources from one edge.
func resolvePhis(s *ir.Shader, marker, edge ir.Value) {
	for phi := range s.Phis(marker) {
		s.Replace(phi, s.PhiArg(phi, edge))
	}
}

// retagPhis renames an edge in the phis after a marker.
func retagPhis(s *ir.Shader, marker, from, to ir.Value) {
	for phi := range s.Phis(marker) {
		s.Srcs(phi)[s.TaggedSrc(phi, int32(from))].Tag = int32(to)
	}
}

// dissolve removes the markers of an if, and leaves both branches in line.
func dissolve(s *ir.Shader, ifMarker ir.Value) {
	middle, end := s.Else(ifMarker), s.End(ifMarker)
	s.Remove(ifMarker)
	s.Remove(middle)
	s.Remove(end)
}

// foldIf replaces an if by one of its branches. If that ends in a jump, the
// caller must remove the code that follows. Edges out of the other branch are
// left for prunePhis.
func foldIf(s *ir.Shader, ifMarker ir.Value, condition bool) {
	kept, dropped := branchOf(s, ifMarker, condition), branchOf(s, ifMarker, !condition)
	if s.FallsThrough(kept.end) {
		resolvePhis(s, s.End(ifMarker), kept.end)
	}
	s.RemoveBetween(dropped.open, dropped.end)
	dissolve(s, ifMarker)
}

// absorbJump makes a branch fall through to exit, a jump or endloop further on
// in the if's own sequence, instead of jumping to the same target by itself.
// The code in between goes into the other branch, which must fall through.
func absorbJump(s *ir.Shader, ifMarker ir.Value, jumpsWhen bool, exit, target ir.Value) {
	jumping, other := branchOf(s, ifMarker, jumpsWhen), branchOf(s, ifMarker, !jumpsWhen)
	resolvePhis(s, s.End(ifMarker), other.end)
	s.MoveBetween(s.End(ifMarker), exit, other.end)
	joinEdges(s, ifMarker, jumpsWhen, exit, target)
	s.Remove(jumping.last(s))
}

// joinEdges gives target's phis one source for two edges that now meet after an
// if: the jump that ends one branch, and exit, which served the other.
func joinEdges(s *ir.Shader, ifMarker ir.Value, jumpsWhen bool, exit, target ir.Value) {
	jump := branchOf(s, ifMarker, jumpsWhen).last(s)
	b := s.Before(ifMarker)
	for phi := range s.Phis(target) {
		then, otherwise := s.PhiArg(phi, jump), s.PhiArg(phi, exit)
		if !jumpsWhen {
			then, otherwise = otherwise, then
		}
		if then != otherwise {
			s.SetArg(phi, s.TaggedSrc(phi, int32(exit)), b.IfPhi(ifMarker, then, otherwise))
		}
		s.RemoveSrc(phi, s.TaggedSrc(phi, int32(jump)))
	}
}

// prunePhis drops the phi sources whose edges are gone. A source that was
// computed in removed code can only come by an edge that is never taken.
func prunePhis(s *ir.Shader) {
	var start ir.Value
	for v := range s.All() {
		if s.Op(v) == ir.OpFunc {
			start = v
		}
		if s.Op(v) != ir.OpPhi {
			continue
		}
		for i := len(s.Srcs(v)) - 1; i >= 0; i-- {
			src := s.Srcs(v)[i]
			if s.Op(src.Edge()) == ir.OpRemoved || !s.FallsThrough(src.Edge()) {
				s.RemoveSrc(v, i)
			} else if s.Op(src.Value) == ir.OpRemoved {
				b := s.After(start)
				s.SetArg(v, i, b.Undef(s.Bits(v), s.Comps(v)))
			}
		}
		if len(s.Srcs(v)) == 1 {
			s.Replace(v, s.Arg(v, 0))
		}
	}
}

// duplicate puts a copy of one instruction before another, with its own line and flags.
func duplicate(s *ir.Shader, v, before ir.Value) ir.Value {
	b := ir.Builder{S: s, Cursor: before, Line: s.At(v).Line, Flags: s.At(v).Flags}
	return b.Duplicate(v)
}

// isCondition reports whether an op makes a boolean that the back end can keep in a flag.
func isCondition(s *ir.Shader, v ir.Value) bool {
	op := s.Op(v)
	return op.Is(ir.Comparison) || op == ir.OpI2B1 || op == ir.OpF2B1 || op == ir.OpINot
}
