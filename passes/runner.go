package passes

import (
	"fmt"
	"slices"
	"sync"

	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/passes/internal/pass"
)

// mostRounds ends a fixed-point loop whose passes undo each other. Real shaders
// take under twenty rounds, and stopping early leaves a correct program.
const mostRounds = 100

// runner applies passes to the stages of one program.
type runner struct {
	Config
	context pass.Context
	running *pass.Pass // or the last that ran
	states  map[*pass.Pass]*passState
	// versions counts, by stage, the passes that have changed it. It starts at 1.
	versions [ir.StageCount]int

	phase *phase
	// resumeAfter is the slot of the phase that ran last before the stage was printed, until the runner has come to it.
	resumeAfter int
}

// passState is what a compile knows of a pass.
type passState struct {
	decided, enabled bool
	// idleAt is, by stage, the version in which the pass has nothing to do.
	idleAt [ir.StageCount]int
}

var runners = sync.Pool{New: func() any { return &runner{states: map[*pass.Pass]*passState{}} }}

func startRunner(program *ir.Program, config Config) *runner {
	r := runners.Get().(*runner)
	r.Config, r.versions = config, [...]int{1, 1, 1}
	c := &r.context
	c.Program, c.Options, c.Settings, c.Exact = program, config.Options, config.Settings, config.Settings.On(exact)
	return r
}

// finish keeps the scratch buffers for the next program.
func (r *runner) finish() {
	r.Config = Config{}
	r.context.S, r.context.Program, r.context.Err = nil, nil, nil
	for _, state := range r.states {
		*state = passState{}
	}
	runners.Put(r)
}

// on makes a stage the one that passes run over.
func (r *runner) on(s *ir.Shader) *runner {
	r.context.S = s
	r.context.Changed()
	return r
}

func (r *runner) enabled(p *pass.Pass) bool {
	if p.Switch.Required {
		return true
	}
	return !r.LoweringsOnly && r.Settings.On(p.SwitchFor(&r.Options)) && (p.Parent == nil || r.enabled(p.Parent))
}

func (r *runner) stateOf(p *pass.Pass) *passState {
	state := r.states[p]
	if state == nil {
		state = &passState{}
		r.states[p] = state
	}
	if !state.decided {
		state.decided, state.enabled = true, r.enabled(p)
	}
	return state
}

// runPhase runs what the stage has still to come of a phase.
func (r *runner) runPhase(ph *phase) {
	progress := &r.context.S.Progress
	at, _ := placeOf(*progress) // findStart has checked it
	if at.phase.index > ph.index || r.context.Err != nil {
		return
	}
	r.phase, r.resumeAfter = ph, at.slot
	if at.phase != ph {
		r.resumeAfter = noSlot
		enter(r.context.S, ph)
	}
	for _, g := range ph.groups {
		r.runGroup(g)
	}
}

// enter puts a stage at the start of a phase.
func enter(s *ir.Shader, ph *phase) {
	s.Progress = ir.Progress{Phase: ph.name, Unlinked: s.Progress.Unlinked}
}

// runGroup reports whether the group's last round changed the stage.
func (r *runner) runGroup(g *group) bool {
	if r.resumeAfter >= g.end || g.applies != nil && !g.applies(&r.context) {
		return false
	}
	changed := r.runRound(g)
	for round := 1; changed && g.repeats && round < mostRounds; round++ {
		changed = r.runRound(g)
	}
	return changed
}

// runRound runs a group once, or what is left of it if the stage resumes inside it.
func (r *runner) runRound(g *group) (changed bool) {
	next, end := g.first, g.first+len(g.passes)
	switch {
	case r.resumeAfter >= end: // among the groups that a change leads to
		next, changed = end, true
	case r.resumeAfter >= g.first:
		next, changed = r.resumeAfter+1, r.context.S.Progress.Changed
		r.resumeAfter = noSlot
	}
	for _, s := range r.phase.slots[next:end] {
		changed = r.runSlot(s, changed) || changed
	}
	if !changed || g.then == nil {
		return changed
	}
	changed = false
	for _, inner := range g.then {
		changed = r.runGroup(inner) || changed
	}
	return changed
}

// runSlot runs a pass, and reports whether it changed the stage.
func (r *runner) runSlot(s *slot, roundChanged bool) bool {
	c, stage := &r.context, r.context.S.Stage
	state := r.stateOf(s.pass)
	if c.Err != nil || !state.enabled || state.idleAt[stage] == r.versions[stage] {
		return false
	}
	c.Finished = false
	changed := r.apply(s.pass)
	c.S.Progress.After = s.name
	c.S.Progress.Changed = changed || roundChanged
	r.record(s.pass, changed)
	if !changed || c.Finished {
		state.idleAt[stage] = r.versions[stage]
	}
	return changed
}

// runLinked runs a pass over the whole program. The stages that it changes go on with the next phase.
func (r *runner) runLinked(p *pass.Pass, next *phase) bool {
	c := &r.context
	if c.Err != nil || c.Program.Stage(ir.Vertex) == nil || !r.enabled(p) {
		return false
	}
	changed := r.apply(p)
	if next != relink {
		r.finishLinking()
	} else if changed {
		r.startRelinking(p.Linked)
	}
	for _, s := range c.Program.Shaders {
		if slices.Contains(p.Linked, s.Stage) {
			r.on(s).record(p, changed)
		}
	}
	return changed
}

// startRelinking counts a new version of the interface, which has changed some stages.
func (r *runner) startRelinking(changed []ir.Stage) {
	for _, s := range r.context.Program.Shaders {
		s.Progress.Unlinked++
		if slices.Contains(changed, s.Stage) {
			enter(s, relink)
		}
	}
}

// optimizeRelinked optimizes the stages that linking has changed.
func (r *runner) optimizeRelinked() {
	for _, s := range r.context.Program.Shaders {
		if s.Progress.Phase == relink.name {
			r.on(s).runPhase(relink)
		}
	}
}

func (r *runner) finishLinking() {
	for _, s := range r.context.Program.Shaders {
		s.Progress = ir.Progress{Phase: resources.name}
	}
}

func (r *runner) apply(p *pass.Pass) (changed bool) {
	r.running = p
	return p.Run(&r.context)
}

// tooLarge blames the pass that a limit has stopped.
func (r *runner) tooLarge(exceeded *limits.Exceeded) error {
	return fmt.Errorf("%s takes the %s shader past %w", r.running.Switch.Name, r.context.S.Stage, exceeded)
}

func (r *runner) record(p *pass.Pass, changed bool) {
	c := &r.context
	if changed {
		c.Changed()
		r.versions[c.S.Stage]++
		r.check(p)
	}
	if r.Observe != nil && c.Err == nil {
		r.Observe(Step{Pass: p.Switch.Name, Lowering: p.Switch.Required, Changed: changed, Shader: c.S})
	}
}

func (r *runner) check(p *pass.Pass) {
	c := &r.context
	switch {
	case c.Err != nil:
	case c.S.Len() > limits.Instructions:
		c.Err = pass.TooLarge(c.S, p.Switch.Name)
	case r.Validate:
		if err := c.S.Validate(); err != nil {
			c.Err = fmt.Errorf("the IR is invalid after %s, which is a fault in nirlab:\n%w", p.Switch.Name, err)
		}
	}
}
