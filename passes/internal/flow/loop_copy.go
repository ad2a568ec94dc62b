package flow

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// The copies of a body go into a new loop, so that their breaks need no rewriting. If the new loop
// runs once, unwrap then turns its exit tests into nested ifs.
//
//	loop { test; body }   =>  loop { test; body; test; body; break }

// loopCopier builds a new loop in front of an old one, out of copies of its
// body. The copies' breaks leave the new loop, which takes over the old one's results.
type loopCopier struct {
	s       *ir.Shader
	old     *loopShape
	b       ir.Builder // at the end of the new loop
	wrapper ir.Value

	carried  []ir.Value // the old loop's header phis
	current  []ir.Value // their values for the next copy
	results  []ir.Value // the old loop's exit phis
	arrivals [][]ir.Src // for each, the sources of its successor
	remap    ir.Remap
	closer   loopCloser
	inside   []bool // by value; all false between loops
}

// unroll replaces a loop by every trip up to the limiting exit. The result runs once.
func (lc *loopCopier) unroll(s *ir.Shader, loop *loopShape, limiting *exitTest) ir.Value {
	lc.begin(s, loop)
	for trip := 0; trip <= limiting.trips; trip++ {
		lc.copyBody(func(exit exitTest) bool { return exit.bound == exactly && trip < exit.trips })
	}
	last := lc.remap.Get(limiting.ifMarker)
	jump := branchOf(s, last, limiting.when).last(s)
	foldIf(s, last, limiting.when)
	s.RemoveBetween(jump, lc.b.Cursor)
	lc.replaceOld()
	return lc.wrapper
}

// peel puts some trips in front of a loop, and wraps both in a loop that runs once.
func (lc *loopCopier) peel(s *ir.Shader, loop *loopShape, trips int) ir.Value {
	lc.begin(s, loop)
	for range trips {
		lc.copyBody(func(exitTest) bool { return false })
	}
	for i, phi := range lc.carried {
		s.SetArg(phi, s.TaggedSrc(phi, int32(loop.marker)), lc.current[i])
	}
	s.MoveBetween(s.Prev(loop.marker), s.AfterPhis(loop.end), lc.b.Cursor)
	jump := lc.b.Jump(ir.OpBreak)
	for i, result := range lc.results {
		lc.arrivals[i] = append(lc.arrivals[i], ir.From(jump, result))
	}
	lc.takeOverResults()
	return lc.wrapper
}

// widen replaces a loop by one with several trips in each of its own. A counted
// exit test stays only in the copy where it fires.
func (lc *loopCopier) widen(s *ir.Shader, loop *loopShape, copies int) {
	lc.begin(s, loop)
	entering := slices.Clone(lc.current)
	for i, phi := range lc.carried {
		lc.current[i] = lc.b.Phi(lc.wrapper, s.Bits(phi), s.Comps(phi))
	}
	header := slices.Clone(lc.current)
	for n := range copies {
		lc.copyBody(func(exit exitTest) bool {
			return exit.bound == exactly && exit.trips <= partialHorizon && exit.trips%copies != n
		})
	}
	for i, phi := range header {
		s.SetSrcs(phi, ir.From(lc.wrapper, entering[i]), ir.From(lc.b.Cursor, lc.current[i]))
	}
	lc.replaceOld()
}

func (lc *loopCopier) begin(s *ir.Shader, loop *loopShape) {
	lc.s, lc.old = s, loop
	for _, exit := range loop.exits {
		resolvePhis(s, s.End(exit.ifMarker), branchOf(s, exit.ifMarker, !exit.when).end)
	}
	if loop.foresees {
		lc.closer.close(s, loop.marker, func(ir.Value) bool { return false })
	} else {
		lc.routeResultsThroughPhis()
	}
	lc.carried = slices.AppendSeq(lc.carried[:0], s.Phis(loop.marker))
	lc.results = slices.AppendSeq(lc.results[:0], s.Phis(loop.end))
	lc.arrivals = pass.Zeroed(lc.arrivals, len(lc.results))
	lc.current = lc.current[:0]
	for _, phi := range lc.carried {
		lc.current = append(lc.current, s.PhiArg(phi, loop.marker))
	}
	lc.b = s.Before(loop.marker)
	lc.wrapper = lc.b.Loop()
}

// routeResultsThroughPhis makes the exit phis the only readers, outside the loop, of values from inside.
func (lc *loopCopier) routeResultsThroughPhis() {
	s, loop := lc.s, lc.old
	mark := func(inside bool) {
		lc.inside = append(lc.inside, make([]bool, s.NumValues()-min(s.NumValues(), len(lc.inside)))...)
		for v := range s.Between(loop.marker, s.AfterPhis(loop.end)) {
			lc.inside[v] = inside
		}
	}
	mark(true)
	defer mark(false)
	// Backwards, because a deref that is copied out takes its sources along.
	for v := s.Prev(loop.end); v != loop.marker; v = s.Prev(v) {
		outside := ir.None
		for use := range s.Uses(v) {
			if user := s.User(use); user == outside || (int(user) < len(lc.inside) && lc.inside[user]) {
				continue
			}
			if outside == ir.None {
				outside = lc.export(v)
			}
			s.Redirect(use, outside)
		}
	}
}

// export returns a value after the loop that equals one inside it.
func (lc *loopCopier) export(v ir.Value) ir.Value {
	s, loop := lc.s, lc.old
	if class := s.Op(v).Class(); class == ir.ClassDeref || class == ir.ClassConst {
		return duplicate(s, v, s.AfterPhis(loop.end))
	}
	srcs := make([]ir.Src, len(loop.exits))
	for i, exit := range loop.exits {
		srcs[i] = ir.From(branchOf(s, exit.ifMarker, exit.when).last(s), v)
	}
	b := s.Before(v)
	return b.Phi(loop.end, s.Bits(v), s.Comps(v), srcs...)
}

// copyBody appends one trip, without the exit tests that are known to pass.
func (lc *loopCopier) copyBody(passes func(exitTest) bool) {
	s, loop := lc.s, lc.old
	lc.remap.Reset()
	for i, phi := range lc.carried {
		lc.remap.Set(phi, lc.current[i])
	}
	s.CopyBetween(s.Prev(s.AfterPhis(loop.marker)), loop.end, lc.b.Cursor, &lc.remap)
	for i, phi := range lc.carried {
		lc.current[i] = lc.remap.Get(s.PhiArg(phi, loop.end))
	}
	for i, result := range lc.results {
		for _, src := range s.Srcs(result) {
			lc.arrivals[i] = append(lc.arrivals[i], ir.From(lc.remap.Get(src.Edge()), lc.remap.Get(src.Value)))
		}
	}
	for _, exit := range loop.exits {
		if passes(exit) {
			foldIf(s, lc.remap.Get(exit.ifMarker), !exit.when)
		}
	}
}

func (lc *loopCopier) takeOverResults() {
	s := lc.s
	for i, result := range lc.results {
		phi := lc.b.Phi(s.End(lc.wrapper), s.Bits(result), s.Comps(result))
		s.ReplaceUses(result, phi)
		isGone := func(src ir.Src) bool { return s.Op(src.Edge()) == ir.OpRemoved }
		s.SetSrcs(phi, slices.DeleteFunc(lc.arrivals[i], isGone)...)
	}
}

func (lc *loopCopier) replaceOld() {
	lc.takeOverResults()
	lc.s.RemoveBetween(lc.s.Prev(lc.old.marker), lc.s.AfterPhis(lc.old.end))
}
