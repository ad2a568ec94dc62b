package flow

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// Where Loop looks after the jumps, what is left to do for an if concerns its branches and its phis.
// Ifs on one condition are joined even across phis, which the second can see through.
//
//	if c { } else { }; %3 = phi %1, %2; if c { use %3 }   =>  if c { use %1 } else { }; %3 = phi %1, %2

// The two parts of If in Mesa 26, whose linker runs only the first.
var (
	IfBranches = &pass.Pass{Switch: If.Switch, Run: simplifyBranches}
	IfPhis     = &pass.Pass{Switch: If.Switch, Run: func(c *pass.Context) bool { return eachIf(c.S, phisToCondition) }}
)

func simplifyBranches(c *pass.Context) bool {
	s := c.S
	if s.IsStraight() {
		return false
	}
	changed := forgetUnreadSides(s, c.CFG())
	if changed {
		c.Changed()
	}
	changed = pass.Scratch[conditionFacts](c).apply(s, c.CFG(), throughLogic) || changed
	if changed {
		c.Changed()
	}
	changed = advanceHeaders(c) || changed
	changed = eachIf(s, joinAcrossPhis) || changed
	return eachIf(s, fillAnyFirstBranch) || changed
}

// eachIf offers each if to a change, at its endif, and so from the inside out.
func eachIf(s *ir.Shader, change func(s *ir.Shader, ifMarker ir.Value) bool) (changed bool) {
	if !s.Contains(ir.OpIf) {
		return false
	}
	for v := s.Next(ir.None); v != ir.None; v = s.Next(v) {
		if s.Op(v) == ir.OpEndIf {
			changed = change(s, s.Start(v)) || changed
		}
	}
	return changed
}

// forgetUnreadSides finds the phis that only one branch of the next if reads, where that has the same
// condition as the phi's own. What comes from the other side is then never seen.
func forgetUnreadSides(s *ir.Shader, g *ir.CFG) (changed bool) {
	for _, block := range g.Blocks {
		if s.Op(block.Start) != ir.OpEndIf || s.Op(block.End) != ir.OpIf {
			continue
		}
		first, second := s.Start(block.Start), block.End
		if s.Arg(first, 0) != s.Arg(second, 0) {
			continue
		}
		for phi := range s.Phis(block.Start) {
			isUndefined := func(src ir.Src) bool { return s.Op(src.Value) == ir.OpUndef }
			when, ok := onlyBranchReading(s, g, phi, second)
			if ok && len(s.Srcs(phi)) == 2 && !slices.ContainsFunc(s.Srcs(phi), isUndefined) {
				b := s.Before(first)
				unread := s.TaggedSrc(phi, int32(branchOf(s, first, !when).end))
				s.SetArg(phi, unread, b.Undef(s.Bits(phi), s.Comps(phi)))
				changed = true
			}
		}
	}
	return changed
}

// onlyBranchReading finds the branch of an if that has all the uses of a value.
func onlyBranchReading(s *ir.Shader, g *ir.CFG, v, ifMarker ir.Value) (when, ok bool) {
	first, last := g.Position[s.End(ifMarker)]+1, int32(0)
	for use := range s.Uses(v) {
		first = min(first, g.Position[placeOf(s, use)])
		last = max(last, g.Position[placeOf(s, use)])
	}
	when = last <= g.Position[s.Else(ifMarker)]
	side := branchOf(s, ifMarker, when)
	return when, !s.Unused(v) && first > g.Position[side.open] && last <= g.Position[side.end]
}

// joinAcrossPhis takes in an if with the same condition that only its phis part from this one.
func joinAcrossPhis(s *ir.Shader, ifMarker ir.Value) bool {
	earlier, end := ifBefore(s, ifMarker), s.End(ifMarker)
	if earlier == ir.None || s.Arg(earlier, 0) != s.Arg(ifMarker, 0) || ifBefore(s, s.Next(end)) == ir.None {
		return false
	}
	earlierEnd := s.End(earlier)
	if s.Next(earlierEnd) == ifMarker {
		return joinPrevious(s, ifMarker)
	}
	for range jumpsIn(s, ifMarker, end) {
		return false // the phis would be needed where it leads
	}
	for _, when := range [...]bool{true, false} {
		from, to := branchOf(s, earlier, when), branchOf(s, ifMarker, when)
		seeThroughPhis(s, from.end, to)
		retagPhis(s, earlierEnd, from.end, to.end)
	}
	s.MoveBetween(earlierEnd, ifMarker, s.Next(end))
	return joinPrevious(s, ifMarker)
}

// seeThroughPhis makes a branch, and the phis that it feeds, read what an edge brings in place of a phi.
func seeThroughPhis(s *ir.Shader, edge ir.Value, reader branch) {
	resolve := func(user ir.Value, i int) {
		if arg := s.Arg(user, i); isPhiAt(s, arg, edge) {
			s.SetArg(user, i, s.PhiArg(arg, edge))
		}
	}
	for v := range s.Between(reader.open, reader.end) {
		for i := range s.Srcs(v) {
			resolve(v, i)
		}
	}
	for phi := range s.Phis(s.End(s.Start(reader.end))) {
		resolve(phi, s.TaggedSrc(phi, int32(reader.end)))
	}
}

// fillAnyFirstBranch is fillFirstBranch for any condition. Constants do not count as work.
func fillAnyFirstBranch(s *ir.Shader, ifMarker ir.Value) bool {
	middle := s.Else(ifMarker)
	if !onlyConstants(s, branchOf(s, ifMarker, true)) || onlyConstants(s, branchOf(s, ifMarker, false)) {
		return false
	}
	b := s.Before(ifMarker)
	s.SetArg(ifMarker, 0, b.ALU(ir.OpINot, s.Arg(ifMarker, 0)))
	s.MoveBetween(ifMarker, middle, ifMarker)
	swapIntoFirst(s, ifMarker)
	return true
}

func onlyConstants(s *ir.Shader, side branch) bool {
	v := s.Next(side.open)
	for s.Op(v) == ir.OpConst || s.Op(v) == ir.OpUndef {
		v = s.Next(v)
	}
	return v == side.end
}
