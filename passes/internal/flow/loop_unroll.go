package flow

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/internal/switches"
	"nirlab/passes/internal/pass"
)

// A loop is replaced by its trips if they are few and cheap, or if that makes an array's index constant.
// This file decides; loop_analysis.go counts the trips, and loop_copy.go makes the copies.
//
//	for i in 0, 1 { use a[i] }   =>  use a[0]; use a[1]

const (
	mostTrips = 32
	// mostCost bounds trips times the cost of one.
	mostCost = mostTrips * 26
	// partialHorizon is how far trips are counted to find the copy in which a loop ends.
	partialHorizon = 1 << 16
)

var (
	alternate = switches.Toggle("loop_unroll.alternate", false,
		"Also unrolls loops of more than 32 trips, if trips times cost stays within the limit.")
	foresight = switches.Toggle("loop_unroll.foresight", false,
		"Charges nothing for what unrolling will fold, follows counters that multiply or shift, "+
			"and drops exits that never fire.")
	partial = switches.Number("loop_unroll.partial", 1, 64,
		"Copies the body of each remaining inner loop this many times, and so divides its trip count.")
)

// LoopUnroll replaces loops by copies of their bodies.
var LoopUnroll = pass.Optional("loop_unroll",
	"Unrolls loops of up to 32 trips whose trips times cost is at most 832, and dissolves loops that run once.",
	func(c *pass.Context) bool { return eachLoop(c, (*unroller).unroll) }, alternate, foresight, partial)

// PartialUnroll is loop_unroll.partial. It runs once, since it would copy its own result again.
var PartialUnroll = &pass.Pass{Switch: LoopUnroll.Switch, Run: func(c *pass.Context) bool {
	return c.Settings.Int(partial) > 1 && eachLoop(c, (*unroller).widen)
}}

type unroller struct {
	c        *pass.Context
	s        *ir.Shader
	loop     loopShape
	accesses []arrayAccess
	copier   loopCopier
	markers  []ir.Value
}

// eachLoop offers each well-shaped loop to transform, inner ones first. A loop
// waits for a later run once one inside has changed, to be judged after clean-up.
func eachLoop(c *pass.Context, transform func(*unroller) bool) (changed bool) {
	u, s := pass.Scratch[unroller](c), c.S
	if !s.Contains(ir.OpLoop) {
		return false
	}
	u.c = c
	u.s = s
	u.loop.foresees = c.Settings.On(foresight)
	u.markers = u.markers[:0]
	for v := range s.All() {
		if s.Op(v) == ir.OpLoop || s.Op(v) == ir.OpEndLoop {
			u.markers = append(u.markers, v)
		}
	}
	waiting := 0 // how many of the enclosing loops must wait
	depth := 0
	for _, v := range u.markers {
		if s.Op(v) == ir.OpLoop {
			depth++
			continue
		}
		depth--
		if depth < waiting {
			waiting = depth
		} else if c.Err == nil && u.loop.read(s, s.Start(v)) && transform(u) {
			changed = true
			waiting = depth
		}
	}
	return changed
}

func (u *unroller) unroll() bool {
	s, loop := u.s, &u.loop
	if loop.runsOnce {
		unwrap(s, loop)
		return true
	}
	if slices.ContainsFunc(loop.exits, func(exit exitTest) bool { return s.Op(s.Arg(exit.ifMarker, 0)) == ir.OpPhi }) {
		return false // Mesa does not analyse such a loop
	}
	if loop.foresees && u.dropLaterExits() {
		return true
	}
	horizon := mostTrips
	if u.c.Settings.On(alternate) {
		horizon = mostCost
	}
	limiting := loop.countTrips(s, horizon)
	u.accesses = loop.arrayAccesses(s, u.accesses[:0])
	if limiting == nil {
		return u.peelToArrayEnd()
	}
	if !u.isWorthIt(limiting.trips) {
		return false
	}
	if !u.fits(limiting.trips + 1) {
		return false
	}
	u.finish(u.copier.unroll(s, loop, limiting))
	return true
}

func (u *unroller) isWorthIt(trips int) bool {
	isSingle := trips == 1 || trips == 0 && u.loop.foresees
	if u.loop.hasLoops && !isSingle || !u.fewOpenExits() {
		return false
	}
	return u.affordable(trips) || trips <= mostTrips && u.removesIndexing(trips)
}

// dropLaterExits removes the counted exit tests that cannot fire, since another does so before them.
func (u *unroller) dropLaterExits() (changed bool) {
	s, loop := u.s, &u.loop
	if len(loop.exits) < 2 {
		return false
	}
	limiting := loop.countTrips(s, partialHorizon)
	for _, exit := range loop.exits {
		if limiting != nil && exit.bound == exactly && exit.trips > limiting.trips {
			foldIf(s, exit.ifMarker, !exit.when)
			changed = true
		}
	}
	if changed {
		prunePhis(s)
	}
	return changed
}

// fewOpenExits reports whether at most one exit test stays in the copies. Each nests the rest one deeper.
func (u *unroller) fewOpenExits() bool {
	open := 0
	for _, exit := range u.loop.exits {
		if exit.bound != exactly {
			open++
		}
	}
	return open <= 1
}

func (u *unroller) affordable(trips int) bool {
	return trips*u.loop.cost(u.s, &u.c.Options) <= mostCost
}

// removesIndexing reports whether unrolling spares the back end an indirect access, which is worth any cost.
func (u *unroller) removesIndexing(trips int) bool {
	return slices.ContainsFunc(u.accesses, func(access arrayAccess) bool {
		isWhole := access.length == trips || u.loop.foresees && access.length > trips
		switch access.mode {
		case ir.ModeFunction:
			return true
		case ir.ModeIn, ir.ModeOut:
			return !takesIndirectSlots(u.s) || isWhole
		case ir.ModeGlobal:
			return isWhole
		}
		return u.s.Op(access.at).Class() == ir.ClassTex && u.c.Options.UnrollSamplerIndexing
	})
}

// takesIndirectSlots reports whether a dynamic index may stay on the inputs and outputs that are still variables.
func takesIndirectSlots(s *ir.Shader) bool {
	return s.Stage.HasTessellation() || s.Stage == ir.Mesh || s.Stage == ir.Geometry && s.Vulkan
}

func (u *unroller) fits(copies int) bool {
	size := 0
	for range u.s.Between(u.loop.marker, u.loop.end) {
		size++
	}
	if u.s.Len()+copies*size > limits.Instructions {
		u.c.Err = pass.TooLarge(u.s, "loop_unroll")
	}
	return u.c.Err == nil
}

// finish dissolves the loop that holds the copies, which runs once.
func (u *unroller) finish(wrapper ir.Value) {
	if u.loop.read(u.s, wrapper) {
		unwrap(u.s, &u.loop)
	}
}

// peelToArrayEnd handles a counter whose limit is unknown but which indexes an
// array: the trips that stay inside the array are copied in front of the loop.
func (u *unroller) peelToArrayEnd() bool {
	s, loop := u.s, &u.loop
	if loop.hasLoops || len(loop.exits) != 1 || loop.exits[0].bound != unknown {
		return false
	}
	test, ok := loop.counterTestOf(s, loop.exits[0])
	if !ok || test.ind.add != ir.OpIAdd {
		return false
	}
	u.accesses = slices.DeleteFunc(u.accesses, func(access arrayAccess) bool {
		return access.counter != test.counter || access.length == 0 || s.Op(access.at).Class() == ir.ClassTex
	})
	if len(u.accesses) == 0 {
		return false
	}
	shortest := slices.MinFunc(u.accesses, func(a, b arrayAccess) int { return a.length - b.length }).length
	trips := test.passes(uint64(shortest), mostTrips)
	size := test.ind.size
	step := ir.Signed(test.ind.size, test.ind.step)
	reached := ir.Signed(size, test.ind.first) + int64(trips)*step
	passesEnd := step > 0 && reached >= int64(shortest)
	if trips == 0 || trips > mostTrips || !passesEnd || !u.affordable(trips) || !u.fits(trips) {
		return false
	}
	wrapper := u.copier.peel(s, loop, trips)
	// What is left of the loop could only go past the end of these arrays.
	// Mesa sees that only if each element had a trip.
	for _, access := range u.accesses {
		if int64(access.length) > min(reached, int64(trips)) {
			continue
		}
		if s.Op(access.at) == ir.OpLoadDeref {
			u.leaveOn(access.at)
			s.Rewrite(access.at, ir.OpUndef)
		} else {
			s.Remove(access.at)
		}
	}
	u.finish(wrapper)
	return true
}

// leaveOn settles a comparison with an element past the end, where it is one of the exit's two reasons to leave.
// Any answer is allowed, and true ends the loop in its first trip.
func (u *unroller) leaveOn(element ir.Value) {
	s, exit := u.s, u.loop.exits[0]
	either := s.Chase(ir.Whole(s.Arg(exit.ifMarker, 0)))
	if !exit.when || s.Op(either.Value) != ir.OpIOr {
		return
	}
	for side := range 2 {
		reason := s.Operand(either, side)
		if !s.Op(reason.Value).Is(ir.Comparison) || s.Comps(reason.Value) != 1 {
			continue
		}
		if s.Operand(reason, 0).Value == element || s.Operand(reason, 1).Value == element {
			b := s.Before(reason.Value)
			s.Replace(reason.Value, b.Bool(true))
		}
	}
}

func (u *unroller) widen() bool {
	copies := u.c.Settings.Int(partial)
	if u.loop.hasLoops || u.loop.runsOnce || len(u.loop.exits) == 0 || !u.fits(copies) {
		return false
	}
	u.loop.countTrips(u.s, partialHorizon)
	pinFloatCounters(u.s, &u.loop)
	u.copier.widen(u.s, &u.loop, copies)
	return true
}

// pinFloatCounters makes each float step by a constant exact. Merged with its
// copies it would round differently, and the loop could miss its exit.
func pinFloatCounters(s *ir.Shader, loop *loopShape) {
	for phi := range s.Phis(loop.marker) {
		updates := []ir.Src{s.Chase(ir.Whole(s.PhiArg(phi, loop.end)))}
		if commonStep(s, updates[0]) != updates[0] {
			updates = s.Srcs(updates[0].Value)
		}
		for _, update := range updates {
			update = s.Chase(update)
			if op := s.Op(update.Value); op == ir.OpFAdd || op == ir.OpFMul {
				if _, _, stepped := splitConstant(s, update); stepped {
					s.At(update.Value).Flags |= ir.Exact
				}
			}
		}
	}
}

// unwrap dissolves a loop that runs once. What follows each exit test goes into the test's other branch.
func unwrap(s *ir.Shader, loop *loopShape) {
	last := s.Prev(loop.end)
	resolvePhis(s, loop.marker, loop.marker)
	for _, exit := range slices.Backward(loop.exits) {
		absorbJump(s, exit.ifMarker, exit.when, last, loop.end)
	}
	resolvePhis(s, loop.end, last)
	s.Remove(last)
	s.Remove(loop.marker)
	s.Remove(loop.end)
}
