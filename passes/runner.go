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
	states  map[*pass.Pass]*passState
	// versions counts, by stage, the passes that have changed it. It starts at 1.
	versions [ir.Compute + 1]int
}

// passState is what a compile knows of a pass.
type passState struct {
	decided, enabled bool
	// idleAt is, by stage, the version in which the pass has nothing to do.
	idleAt [ir.Compute + 1]int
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

// run runs each of the passes once, and reports whether any changed the stage.
func (r *runner) run(passes ...*pass.Pass) (anyChanged bool) {
	c, stage := &r.context, r.context.S.Stage
	for _, p := range passes {
		state := r.stateOf(p)
		if c.Err != nil || !state.enabled || state.idleAt[stage] == r.versions[stage] {
			continue
		}
		c.Finished = false
		changed := p.Run(c)
		r.record(p, changed)
		if !changed || c.Finished {
			state.idleAt[stage] = r.versions[stage]
		}
		anyChanged = anyChanged || changed
	}
	return anyChanged
}

// runLinked runs a pass over the whole program.
func (r *runner) runLinked(p *pass.Pass) bool {
	c := &r.context
	if c.Err != nil || c.Program.Stage(ir.Vertex) == nil || !r.enabled(p) {
		return false
	}
	changed := p.Run(c)
	for _, s := range c.Program.Shaders {
		if slices.Contains(p.Linked, s.Stage) {
			r.on(s).record(p, changed)
		}
	}
	return changed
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

// repeat runs a round of passes until it changes nothing.
func (r *runner) repeat(round func() bool) {
	for range mostRounds {
		if !round() {
			return
		}
	}
}
