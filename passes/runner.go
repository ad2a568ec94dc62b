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
	// idle holds, by stage, the passes that have found nothing to do since it last changed.
	idle [ir.Compute + 1]map[*pass.Pass]bool
}

var runners = sync.Pool{New: func() any {
	r := &runner{}
	for stage := range r.idle {
		r.idle[stage] = map[*pass.Pass]bool{}
	}
	return r
}}

func startRunner(program *ir.Program, config Config) *runner {
	r := runners.Get().(*runner)
	r.Config = config
	c := &r.context
	c.Program, c.Options, c.Settings, c.Exact = program, config.Options, config.Settings, config.Settings.On(exact)
	return r
}

// finish keeps the scratch buffers for the next program.
func (r *runner) finish() {
	r.Config = Config{}
	r.context.S, r.context.Program, r.context.Err = nil, nil, nil
	for _, idle := range r.idle {
		clear(idle)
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

// run runs each of the passes once, and reports whether any changed the stage.
func (r *runner) run(passes ...*pass.Pass) (changed bool) {
	for _, p := range passes {
		if r.context.Err == nil && !r.idle[r.context.S.Stage][p] && r.enabled(p) {
			changed = r.apply(p) || changed
		}
	}
	return changed
}

func (r *runner) apply(p *pass.Pass) bool {
	c := &r.context
	changed := p.Run(c)
	r.record(p, changed)
	return changed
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
		clear(r.idle[c.S.Stage])
		r.check(p)
	} else {
		r.idle[c.S.Stage][p] = true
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
