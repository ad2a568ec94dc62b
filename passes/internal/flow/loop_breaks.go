package flow

import (
	"slices"

	"nirlab/internal/ir"
)

// Where a sequence ends in a break, an earlier exit needs no break of its own: the rest goes into its other
// branch. To reach the exits inside a last if, the break goes down into both branches, and comes back afterwards.
// A switch, which is a loop that runs once, so becomes nested ifs.
//
//	if a { A; break }; B; break   =>  if a { A } else { B }; break

type breakGatherer struct {
	s       *ir.Shader
	loopEnd ir.Value
	breaks  []ir.Value // to be worked on
	entered []ir.Value // the ifs that a break has gone down into
	ends    []ir.Value
}

// gather returns the break that now stands in the place of the one that it was given.
func (g *breakGatherer) gather(s *ir.Shader, jump, loopEnd ir.Value) (_ ir.Value, changed bool) {
	g.s, g.loopEnd = s, loopEnd
	closer := s.Next(jump)
	g.breaks = append(g.breaks[:0], jump)
	g.entered = g.entered[:0]
	for next := 0; next < len(g.breaks); next++ { //nolint:intrange // goDown adds breaks
		jump := g.breaks[next]
		for exit := exitBefore(s, jump); exit != ir.None; exit = exitBefore(s, exit) {
			when, _ := breakingSide(s, exit)
			absorbJump(s, exit, when, jump, loopEnd)
			changed = true
		}
		if last := ifBefore(s, jump); last != ir.None && g.hidesExit(last) && g.feedsOnlyResults(last, jump) {
			g.goDown(last, jump)
			changed = true
		}
	}
	for _, ifMarker := range slices.Backward(g.entered) {
		shareBothBreaks(s, ifMarker, loopEnd)
	}
	return s.Prev(closer), changed
}

// exitBefore returns the nearest exit test before v in its own sequence, or None.
func exitBefore(s *ir.Shader, v ir.Value) ir.Value {
	for v = s.Prev(v); ; v = s.Prev(v) {
		switch s.Op(v) {
		case ir.OpIf, ir.OpElse, ir.OpLoop:
			return ir.None
		case ir.OpEndLoop:
			v = s.Start(v)
		case ir.OpEndIf:
			v = s.Start(v)
			if _, leaves := breakingSide(s, v); leaves {
				return v
			}
		}
	}
}

// ifBefore returns the if that only its phis part from v, provided that both of its branches come there.
func ifBefore(s *ir.Shader, v ir.Value) ir.Value {
	for v = s.Prev(v); s.Op(v) == ir.OpPhi; {
		v = s.Prev(v)
	}
	if s.Op(v) != ir.OpEndIf || !s.FallsThrough(v) || !s.FallsThrough(s.Else(s.Start(v))) {
		return ir.None
	}
	return s.Start(v)
}

// hidesExit reports whether a branch of an if has an exit test, or ends in an if that hides one.
func (g *breakGatherer) hidesExit(ifMarker ir.Value) bool {
	s := g.s
	g.ends = append(g.ends[:0], s.Else(ifMarker), s.End(ifMarker))
	for next := 0; next < len(g.ends); next++ {
		if exitBefore(s, g.ends[next]) != ir.None {
			return true
		}
		if last := ifBefore(s, g.ends[next]); last != ir.None {
			g.ends = append(g.ends, s.Else(last), s.End(last))
		}
	}
	return false
}

// feedsOnlyResults is false only around unreachable code, where the phis of an if can be read after the loop.
func (g *breakGatherer) feedsOnlyResults(ifMarker, jump ir.Value) bool {
	for phi := range g.s.Phis(g.s.End(ifMarker)) {
		for use := range g.s.Uses(phi) {
			if placeOf(g.s, use) != jump {
				return false
			}
		}
	}
	return true
}

// goDown replaces the break after an if with one at the end of each branch.
func (g *breakGatherer) goDown(ifMarker, jump ir.Value) {
	s, end := g.s, g.s.End(ifMarker)
	edges := [...]ir.Value{s.Else(ifMarker), end}
	var jumps [len(edges)]ir.Value
	for i, edge := range edges {
		jumps[i] = duplicate(s, jump, edge)
	}
	for result := range s.Phis(g.loopEnd) {
		arriving := s.PhiArg(result, jump)
		s.RemoveSrc(result, s.TaggedSrc(result, int32(jump)))
		srcs := slices.Clone(s.Srcs(result))
		for i, edge := range edges {
			value := arriving
			if isPhiAt(s, arriving, end) {
				value = s.PhiArg(arriving, edge)
			}
			srcs = append(srcs, ir.From(jumps[i], value))
		}
		s.SetSrcs(result, srcs...)
	}
	s.RemoveBetween(end, s.Next(jump))
	g.breaks = append(g.breaks, jumps[:]...)
	g.entered = append(g.entered, ifMarker)
}
