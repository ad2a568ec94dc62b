package flow

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/internal/limits"
)

// A loop's head, which ends with its first exit test, is copied in front of the loop and moved to the bottom.
// That pays if the copy folds away, since the loop then ends in one conditional jump.
//
//	loop { head; if c { break }; body }   =>  head; if c { } else { loop { body; head; if c { break } } }
//
// The body now reads the head of the trip before, through new phis. The head reads what the body has just
// computed, in place of the old ones.

type rotator struct {
	s       *ir.Shader
	closer  loopCloser
	head    stretch
	remap   ir.Remap
	pending []ir.Value
	inHead  []useOf
}

// useOf is a use with the value that it is to read.
type useOf struct {
	use   ir.Use
	value ir.Value
}

func (r *rotator) rotate(s *ir.Shader, loop ir.Value) bool {
	r.s = s
	test := firstExit(s, loop)
	if test == ir.None || s.Len() > limits.Instructions/2 {
		return false
	}
	if !carriesConstant(s, loop) && (!hasWork(s, s.End(test)) || !r.isKnownAtFirst(s.Arg(test, 0), loop)) {
		return false
	}
	resolvePhis(s, s.End(test), s.End(test))
	r.closer.close(s, loop, func(ir.Value) bool { return false })
	lastPhi, body := s.Prev(s.AfterPhis(loop)), s.Next(s.End(test))
	r.head.mark(s, lastPhi, body)
	r.head.keepDerefsInside(s)
	body = s.Next(s.End(test))

	r.remap.Reset()
	for phi := range s.Phis(loop) {
		r.remap.Set(phi, s.PhiArg(phi, loop))
	}
	s.CopyBetween(lastPhi, body, loop, &r.remap)
	r.guard(loop, test)
	r.carryHead(loop, test)
	if body != s.End(loop) {
		s.MoveBetween(s.Prev(s.AfterPhis(loop)), body, s.End(loop))
	}
	return true
}

// firstExit returns the if that ends a loop's first block, if it only leaves by its first branch,
// and the loop goes round only at its end.
func firstExit(s *ir.Shader, loop ir.Value) ir.Value {
	test, end := s.Next(loop), s.End(loop)
	for s.Op(test).Class() != ir.ClassMarker {
		test = s.Next(test)
	}
	if s.Op(test) != ir.OpIf || !s.FallsThrough(end) || !branchOf(s, test, false).empty(s) {
		return ir.None
	}
	exit := branchOf(s, test, true).last(s)
	if s.Op(exit) != ir.OpBreak {
		return ir.None
	}
	for range jumpsIn(s, test, exit) {
		return ir.None
	}
	for jump := range jumpsIn(s, s.End(test), end) {
		if s.Op(jump) == ir.OpContinue {
			return ir.None
		}
	}
	return test
}

// carriesConstant reports whether every trip but the first has a constant in one of the loop's phis.
func carriesConstant(s *ir.Shader, loop ir.Value) bool {
	for phi := range s.Phis(loop) {
		if s.Op(s.PhiArg(phi, s.End(loop))) == ir.OpConst && !s.Unused(phi) {
			return true
		}
	}
	return false
}

// hasWork reports whether more than copies lie between a marker and the end of its sequence.
func hasWork(s *ir.Shader, marker ir.Value) bool {
	v := s.AfterPhis(marker)
	for s.Op(v) == ir.OpMov || s.Op(v).IsVec() {
		v = s.Next(v)
	}
	return !closesSequence(s.Op(v))
}

// isKnownAtFirst reports whether a value is arithmetic on constants in the first trip of a loop.
func (r *rotator) isKnownAtFirst(v, loop ir.Value) bool {
	const mostTerms = 256
	s := r.s
	r.pending = append(r.pending[:0], v)
	for next := 0; next < len(r.pending); next++ {
		switch v := r.pending[next]; {
		case next > mostTerms:
			return false
		case s.Op(v) == ir.OpConst:
		case isPhiAt(s, v, loop):
			r.pending = append(r.pending, s.PhiArg(v, loop))
		case s.Op(v).Class() == ir.ClassALU && !s.Op(v).Info().HasFixedWidth():
			for _, src := range s.Srcs(v) {
				r.pending = append(r.pending, src.Value)
			}
		default:
			return false
		}
	}
	return true
}

// guard moves a loop into the second branch of the copy of its test, whose first branch then skips it.
func (r *rotator) guard(loop, test ir.Value) {
	s, end, copied := r.s, r.s.End(loop), r.remap.Get(test)
	exit := branchOf(s, test, true).last(s)
	s.Remove(r.remap.Get(exit))
	s.MoveBetween(s.End(copied), s.AfterPhis(end), s.End(copied))
	b := s.Before(copied)
	for result := range s.Phis(end) {
		joined := b.Phi(s.End(copied), s.Bits(result), s.Comps(result))
		s.ReplaceUses(result, joined)
		s.SetSrcs(joined, ir.From(s.Else(copied), r.remap.Get(s.PhiArg(result, exit))), ir.From(s.End(copied), result))
	}
}

// carryHead rewires the values that cross between a loop's head and its body, for when they have changed places.
func (r *rotator) carryHead(loop, test ir.Value) {
	s, end := r.s, r.s.End(loop)
	r.pending = slices.AppendSeq(r.pending[:0], s.Phis(loop))
	b := s.Before(loop)
	for v := range s.Between(r.head.start, test) {
		r.head.redirectOutside(s, v, func() ir.Value {
			if s.Op(v) == ir.OpConst {
				return r.remap.Get(v)
			}
			return b.Phi(loop, s.Bits(v), s.Comps(v), ir.From(loop, r.remap.Get(v)), ir.From(end, v))
		})
	}
	// One phi may feed another, so all uses are found before any is changed.
	r.inHead = r.inHead[:0]
	for _, phi := range r.pending {
		for use := range s.Uses(phi) {
			if r.head.has(placeOf(s, use)) {
				r.inHead = append(r.inHead, useOf{use, s.PhiArg(phi, end)})
			}
		}
	}
	for _, change := range r.inHead {
		s.Redirect(change.use, change.value)
	}
}
