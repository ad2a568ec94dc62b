package verifier

import (
	"slices"

	"nirlab/internal/interp"
	"nirlab/internal/ir"
)

// goal is an instruction that the search has to exercise, and how far it has come.
type goal struct {
	stage ir.Stage
	value ir.Value
	// needs is what the instruction must be seen to do, and seen what it did in runs that were compared.
	needs, seen interp.Sightings
	// mustShow says that a compared result must also hang on it, and shown that one has.
	mustShow, shown bool
	// hidden is the slack of a result that hung on it and could not be compared, or Exact.
	hidden interp.Slack
	// ranOn is the latest conclusive input on which it ran, or nil.
	ranOn *input
}

func (g *goal) isMet() bool { return g.needs&^g.seen == 0 && (g.shown || !g.mustShow) }

// form is an optimized program, with the goals in it.
type form struct {
	program *ir.Program
	goals   []*goal
	byValue [ir.StageCount][]*goal
	live    [ir.StageCount][]bool // by ir.Value
}

func newForm(program *ir.Program) *form {
	f := &form{program: program}
	// Backwards, since each stage's consumer decides which varyings live.
	for _, s := range slices.Backward(program.Shaders) {
		f.byValue[s.Stage] = make([]*goal, s.NumValues())
		f.live[s.Stage] = f.findLive(s)
	}
	return f
}

// findLive marks the instructions that can have a bearing on a result.
func (f *form) findLive(s *ir.Shader) []bool {
	live := make([]bool, s.NumValues())
	var pending []ir.Value
	for v := range s.All() {
		isUnread := isVarying(f.program, s, v) && len(f.readersOf(s, v)) == 0
		hasEffect := !s.Op(v).Is(ir.Removable) && s.Op(v) != ir.OpPhi
		if hasEffect && !isUnread {
			pending = append(pending, v)
		}
	}
	for len(pending) > 0 {
		v := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if !live[v] {
			live[v] = true
			for _, src := range s.Srcs(v) {
				pending = append(pending, src.Value)
			}
		}
	}
	return live
}

// isVarying reports whether an instruction stores an output that shows only through the next stage.
func isVarying(p *ir.Program, s *ir.Shader, v ir.Value) bool {
	mayReload := s.Contains(ir.OpLoadOutput) || s.Contains(ir.OpLoadPerVertexOutput) ||
		s.Contains(ir.OpLoadPerPrimitiveOutput)
	return isOutputStore(s.Op(v)) && !mayReload && consumerOf(p, s) != nil &&
		!isCompared(p, s, int(s.At(v).Get(ir.Base)))
}

// readersOf lists the next stage's live loads of what a store of an output writes.
func (f *form) readersOf(s *ir.Shader, store ir.Value) (loads []ir.Value) {
	next := consumerOf(f.program, s)
	for v := range next.All() {
		if !isInput(next.Op(v)) || !f.live[next.Stage][v] {
			continue
		}
		for c := range next.Comps(v) {
			if _, writes := storedFor(s, store, next, v, c); writes {
				loads = append(loads, v)
				break
			}
		}
	}
	return loads
}

func isInput(op ir.Op) bool { return op.SlotMode() == ir.ModeIn }

func isOutputStore(op ir.Op) bool { return op.SlotMode() == ir.ModeOut && !op.Is(ir.HasResult) }

// inputPosition returns the input that component c of a load reads, counted in components from slot 0.
func inputPosition(s *ir.Shader, load ir.Value, c int) int {
	if s.Op(load) == ir.OpLoadFsInputInterpDeltas {
		c = 0 // all three describe one input
	}
	return int(s.At(load).Get(ir.Base)*ir.MaxComps+s.At(load).Get(ir.Component)) + c
}

// storedFor returns the scalar that a store of an output writes, if component c of the next stage's load may read it.
func storedFor(s *ir.Shader, store ir.Value, next *ir.Shader, load ir.Value, c int) (ir.Src, bool) {
	storedFirst, storedEnd := s.SlotsReached(store)
	first, end := next.SlotsReached(load)
	mayMeet := storedFirst < end && first < storedEnd && s.ReachesPatch(store) == next.ReachesPatch(load)
	stored := inputPosition(next, load, c)%ir.MaxComps - int(s.At(store).Get(ir.Component))
	if !mayMeet || stored < 0 || s.At(store).Get(ir.WriteMask)>>stored&1 == 0 {
		return ir.Src{}, false
	}
	return ir.Chan(s.Arg(store, 0), stored), true
}

// add makes a goal of an instruction. With bothWays, a comparison must come out true and false.
func (f *form) add(s *ir.Shader, v ir.Value, bothWays bool) {
	op := s.Op(v)
	if op == ir.OpElse || op == ir.OpEndIf || op == ir.OpEndLoop || op == ir.OpEndFunc {
		v = s.Start(v)
	}
	isFunction := v == s.Funcs[ir.Main].Begin
	if isFunction || op == ir.OpRemoved || f.byValue[s.Stage][v] != nil || !f.live[s.Stage][v] {
		return
	}
	g := &goal{stage: s.Stage, value: v, needs: interp.Ran}
	onlyOrders := op == ir.OpControlBarrier || op == ir.OpMemoryBarrier
	g.mustShow = op.Class() != ir.ClassMarker && op.Class() != ir.ClassJump && op != ir.OpUndef && !onlyOrders
	if bothWays && op.Is(ir.Comparison) && op.Info().Eval != nil {
		g.needs |= interp.WasFalse | interp.WasTrue
	}
	f.goals = append(f.goals, g)
	f.byValue[s.Stage][v] = g
}

// addAll makes goals of a whole stage.
func (f *form) addAll(s *ir.Shader) {
	for v := range s.All() {
		if s.Op(v) != ir.OpConst {
			f.add(s, v, false)
		}
	}
}

func (f *form) isOpen() bool {
	return slices.ContainsFunc(f.goals, func(g *goal) bool { return !g.isMet() })
}

// setGoals finds the instructions that the user's change alters, makes or removes. Those
// that it removes are goals in the compile without it. If there is no change, all are goals.
func (s *search) setGoals() {
	user := newForm(s.user.optimized)
	s.forms = []*form{user}
	if s.user.Base == nil {
		for _, shader := range user.program.Shaders {
			user.addAll(shader)
		}
		return
	}
	baseProgram, err := s.user.Base.optimize(s.source)
	if err != nil {
		for _, shader := range user.program.Shaders {
			s.altered[shader.Stage] = true
			user.addAll(shader)
		}
		return
	}
	base := newForm(baseProgram)
	s.forms = append(s.forms, base)
	for _, shader := range user.program.Shaders {
		s.addChangesOfPasses(user, base, shader.Stage)
		s.addChangesOfBackEnd(user, shader)
	}
}

func (s *search) addChangesOfPasses(user, base *form, stage ir.Stage) {
	after, before := user.program.Stage(stage), base.program.Stage(stage)
	if after.Canonical() == before.Canonical() {
		return
	}
	s.altered[stage] = true
	signedAfter, signedBefore := sign(after), sign(before)
	made, removed := signedAfter.changedFrom(signedBefore), signedBefore.changedFrom(signedAfter)
	if len(made)+len(removed) == 0 {
		user.addAll(after) // they are in another order, or the declarations differ
	}
	for _, v := range slices.Concat(made, s.user.madeByRules[stage]) {
		user.add(after, v, true)
	}
	for _, v := range removed {
		base.add(before, v, true)
	}
}

func (s *search) addChangesOfBackEnd(user *form, shader *ir.Shader) {
	config, base := s.user.BackEnd, s.user.Base.BackEnd
	if config == nil {
		return
	}
	differs := s.user.isExact() != s.user.Base.isExact() || config.Pipeline != base.Pipeline
	for _, sw := range config.Switches() {
		differs = differs || config.Settings[sw.Name] != base.Settings[sw.Name]
	}
	if !differs {
		return
	}
	for _, v := range changedOnEU(shader, *base, *config) {
		s.altered[shader.Stage] = true
		user.add(shader, v, false)
	}
}
