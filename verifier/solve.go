package verifier

import (
	"math/rand/v2"
	"slices"

	"nirlab/internal/interp"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// The solver looks at one invocation of a run that missed a goal, finds the value that was in
// the way, and works back from the value that it should have had to a word of the input:
//
//	if (key * 7 + 3 == 864195)    true  ->  864195  ->  864192  ->  key = 123456
//
// At each instruction it changes one operand and takes the others as they were. That is a
// guess, which the next run tests, so a wrong one costs time and nothing else.

// solverFuel bounds the instructions that one call visits.
const solverFuel = 400

type solver struct {
	form   *form
	run    *outcome
	random *rand.Rand
	found  pins
	// mayUndo lets it change words that earlier turns have set.
	mayUndo bool
	fuel    int
}

// invocation is one lane of one stage, as the solver sees it.
type invocation struct {
	*solver
	*interp.StageTrace
	s    *ir.Shader
	lane int32
}

// solve returns the words to set so that a traced run may come nearer to a goal.
func solve(f *form, g *goal, traced *outcome, seed machine.Seed) pins {
	for _, mayUndo := range [...]bool{false, true} {
		s := &solver{form: f, run: traced, found: pins{}, mayUndo: mayUndo, fuel: solverFuel}
		s.random = rand.New(rand.NewPCG(uint64(seed), 0))
		// Nothing shows in a pixel that is dropped, whatever else is in the way.
		isHidden := g.seen != 0 && !g.shown && traced.quads != nil
		if isHidden && s.invocation(ir.Fragment).keepPixel() || s.invocation(g.stage).approach(g) {
			return s.found
		}
	}
	return nil
}

// invocation picks the lane to look at, which is the same at each turn. Every
// pixel sees the first vertex, and the first quad is the one that can be moved.
func (s *solver) invocation(stage ir.Stage) invocation {
	in := invocation{solver: s, StageTrace: s.run.trace.Stages[stage], s: s.form.program.Stage(stage)}
	seed := s.run.seed.Named("lane")
	switch {
	case stage == ir.Fragment && !s.run.solo:
		in.lane = int32(seed.Below(machine.QuadLanes))
	case stage == ir.Fragment:
		in.lane = int32(s.run.soloPixel())
	case (stage.HasWorkgroups() || stage == ir.TessControl) && seed.At(0).Below(2) == 0:
		in.lane = int32(seed.Below(in.Lanes()))
	}
	return in
}

func (in invocation) approach(g *goal) bool {
	switch {
	case !in.RanIn(g.value, in.lane):
		return in.reach(g.value)
	case g.mustShow && !g.shown:
		return in.expose(g.value, map[ir.Value]bool{})
	case g.needs&^g.seen&interp.WasTrue != 0:
		return in.want(ir.Chan(g.value, 0), 1)
	}
	return in.want(ir.Chan(g.value, 0), 0)
}

func (s *solver) spend() bool {
	s.fuel--
	return s.fuel >= 0
}

// reach turns the decision that kept the lane from an instruction.
func (in invocation) reach(v ir.Value) bool {
	s, guard := in.s, in.Guard(v)
	for at := s.Prev(v); at != ir.None; at = s.Prev(at) {
		switch {
		case at == guard:
			at = interp.IfOf(s, guard)
			if in.RanIn(at, in.lane) {
				return in.wantBranch(guard, true)
			}
			guard = in.Guard(at)
		case in.RanIn(at, in.lane):
			return in.avoid(at)
		}
	}
	return false
}

// wantBranch makes the lane take the branch that a guard opens, or the other one.
func (in invocation) wantBranch(guard ir.Value, taken bool) bool {
	condition := ir.Chan(in.s.Arg(interp.IfOf(in.s, guard), 0), 0)
	if taken == (in.s.Op(guard) == ir.OpIf) {
		return in.want(condition, 1)
	}
	return in.want(condition, 0)
}

// avoid keeps a jump or a discard from taking the lane away.
func (in invocation) avoid(v ir.Value) bool {
	op := in.s.Op(v)
	if op.Class() != ir.ClassJump && !op.Is(ir.Drops) {
		return false
	}
	if op.HasCondition() && in.want(ir.Chan(in.s.Arg(v, 0), 0), 0) {
		return true
	}
	for guard := in.Guard(v); guard != ir.None; guard = in.Guard(interp.IfOf(in.s, guard)) {
		if in.wantBranch(guard, false) {
			return true
		}
	}
	return false
}

// expose follows a value towards the results, and clears the first thing that stops it.
func (in invocation) expose(v ir.Value, visited map[ir.Value]bool) bool {
	if visited[v] || !in.spend() {
		return false
	}
	visited[v] = true
	switch op := in.s.Op(v); {
	case op == ir.OpIf:
		return in.flip(ir.Chan(in.s.Arg(v, 0), 0))
	case isVarying(in.form.program, in.s, v):
		return in.exposeVarying(v)
	case in.s.Comps(v) == 0:
		return in.keepPixel()
	}
	uses := slices.Collect(in.s.Uses(v))
	for _, i := range in.random.Perm(len(uses)) {
		if in.exposeThrough(uses[i], visited) {
			return true
		}
	}
	return false
}

func (in invocation) exposeThrough(use ir.Use, visited map[ir.Value]bool) bool {
	s := in.s
	user, operand := s.User(use), s.UseIndex(use)
	reader := user
	if s.Op(user) == ir.OpPhi {
		reader = s.UseSrc(use).Edge()
	}
	switch {
	case !in.form.live[s.Stage][user]:
		return false
	case !in.RanIn(reader, in.lane):
		return in.reach(reader)
	case in.isMasked(user, operand):
		return in.unmask(user, operand)
	}
	return in.expose(user, visited)
}

// isMasked reports whether the other operands of an ALU instruction keep one from mattering.
func (in invocation) isMasked(v ir.Value, operand int) bool {
	op := in.s.Op(v)
	return op.Info().Eval != nil && !interp.Matters(op, in.s.OperandBits(v), in.Args(v, 0, in.lane), operand)
}

func (in invocation) exposeVarying(store ir.Value) bool {
	next := in.invocation(consumerOf(in.form.program, in.s).Stage)
	visited := map[ir.Value]bool{}
	for _, load := range in.form.readersOf(in.s, store) {
		if !next.RanIn(load, next.lane) {
			return next.reach(load)
		}
		if next.expose(load, visited) {
			return true
		}
	}
	return false
}

// keepPixel avoids the first discard that dropped the lane.
func (in invocation) keepPixel() bool {
	for v := range in.s.All() {
		op := in.s.Op(v)
		if !op.Is(ir.Drops) || !in.RanIn(v, in.lane) {
			continue
		}
		if !op.HasCondition() || in.Value(ir.Chan(in.s.Arg(v, 0), 0), in.lane) != 0 {
			return in.avoid(v)
		}
	}
	return false
}

// unmask changes one operand of an ALU instruction so that a given one matters.
func (in invocation) unmask(v ir.Value, operand int) bool {
	op, size := in.s.Op(v), in.s.OperandBits(v)
	args := in.Args(v, 0, in.lane)
	srcs := in.s.Srcs(v)
	for _, i := range in.random.Perm(len(srcs)) {
		for _, candidate := range plainValues(op, size, args, i) {
			changed := args
			changed[i] = candidate
			if interp.Matters(op, size, changed, operand) && in.want(srcs[i].Chan(0), candidate) {
				return true
			}
		}
	}
	return false
}

func (in invocation) flip(condition ir.Src) bool {
	return in.want(condition, 1^in.Value(condition, in.lane))
}
