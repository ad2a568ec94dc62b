package flow

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// A loop is closed if its values reach the code after it only through the phis at its exit. Lanes leave in
// different trips, so those phis are where a value that is the same for all lanes stops being so.
//
//	loop { %1 = ...; if c { break } }; use %1   =>  loop { %1 = ...; if c { break } }; %2 = phi %1; use %2

// CloseLoops gives the back end closed loops. It runs after the last pass that removes phis.
var CloseLoops = pass.Optional("convert_to_lcssa",
	"Passes each value that changes in a loop, and is read after it, through a phi at the exit.", closeLoops)

type loopCloser struct {
	inside stretch
	breaks []ir.Src
	varies []bool // by value, in the loop that is being closed
}

func closeLoops(c *pass.Context) (changed bool) {
	s, closer := c.S, pass.Scratch[loopCloser](c)
	if !s.Contains(ir.OpLoop) {
		return false
	}
	for v := range s.All() {
		if s.Op(v) == ir.OpEndLoop && goesRound(s, s.Start(v)) {
			closer.findVarying(s, s.Start(v))
			changed = closer.close(s, s.Start(v), func(v ir.Value) bool { return !closer.varies[v] }) || changed
		}
	}
	return changed
}

func goesRound(s *ir.Shader, loop ir.Value) bool {
	for jump := range jumpsIn(s, loop, s.End(loop)) {
		if s.Op(jump) == ir.OpContinue {
			return true
		}
	}
	return s.FallsThrough(s.End(loop))
}

// findVarying marks the values of a loop that may differ from trip to trip.
func (lc *loopCloser) findVarying(s *ir.Shader, loop ir.Value) {
	lc.inside.mark(s, loop, s.End(loop))
	lc.varies = append(lc.varies, make([]bool, max(s.NumValues()-len(lc.varies), 0))...)
	varies := func(src ir.Src) bool { return lc.inside.has(src.Value) && lc.varies[src.Value] }
	marker := loop
	for v := range s.Between(loop, s.End(loop)) {
		switch op := s.Op(v); {
		case op.Class() == ir.ClassMarker:
			marker = v
			lc.varies[v] = slices.ContainsFunc(s.Srcs(v), varies)
		case op == ir.OpPhi:
			lc.varies[v] = s.Op(marker) != ir.OpEndIf || lc.varies[s.Start(marker)] ||
				slices.ContainsFunc(s.Srcs(v), varies)
		default:
			lc.varies[v] = !s.CanReorder(v) || slices.ContainsFunc(s.Srcs(v), varies)
		}
	}
}

// close makes the phis that a loop lacks, in the order of their values, and ahead of those that it has.
func (lc *loopCloser) close(s *ir.Shader, loop ir.Value, isExempt func(ir.Value) bool) (changed bool) {
	end := s.End(loop)
	lc.inside.mark(s, s.Prev(loop), s.Next(end))
	changed = lc.inside.keepDerefsInside(s)
	lc.breaks = lc.breaks[:0]
	for jump := range jumpsIn(s, loop, end) {
		if s.Op(jump) == ir.OpBreak {
			lc.breaks = append(lc.breaks, ir.From(jump, ir.None))
		}
	}
	for v := s.Prev(end); v != loop && len(lc.breaks) > 0; v = s.Prev(v) {
		if isExempt(v) {
			continue
		}
		lc.inside.redirectOutside(s, v, func() ir.Value {
			for i := range lc.breaks {
				lc.breaks[i].Value = v
			}
			changed = true
			b := ir.Builder{S: s, Cursor: s.Next(end), Line: s.At(v).Line}
			return b.Emit(ir.OpPhi, s.Bits(v), s.Comps(v), lc.breaks...)
		})
	}
	return changed
}
