// Package opt runs the back end's passes, from the selected program to one that
// is ready to schedule. table.go lists them and gives their order.
package opt

import (
	"sync"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
	"nirlab/internal/switches"
)

// Config says how to optimize.
type Config struct {
	Settings switches.Settings
	// Exact forbids the rewrites that may change a result at the edges of the floats.
	Exact bool
	// Observe, if set, is called after each run of each pass.
	Observe func(pass string, changed bool)
}

// maxRounds bounds the repeated passes. Real shaders settle in a few rounds; code
// that gives up one level of a deep nest per round would take quadratic time.
const maxRounds = 16

// optimizer is a program with its analyses, and the buffers of the passes.
type optimizer struct {
	*eu.Program
	Config

	live flow.Liveness
	// graphValid and liveValid say how much of live describes the program as it is.
	graphValid, liveValid bool
	history               history

	copies      copyTable
	equal       expressionTable
	merges      coalescer
	constants   constantPool
	pieces      []home // per variable
	used, marks []bool
	numbers     []int32
}

var optimizers = sync.Pool{New: func() any { return new(optimizer) }}

// Run optimizes and lowers a program in place.
func Run(p *eu.Program, config Config) {
	o := optimizers.Get().(*optimizer)
	o.Program, o.Config, o.graphValid, o.liveValid = p, config, false, false
	o.runSteps(pipeline)
	o.Program, o.Config = nil, Config{}
	optimizers.Put(o)
}

func (o *optimizer) runSteps(steps []step) {
	for _, s := range steps {
		changed := false
		for _, p := range s.passes {
			changed = o.run(p) || changed
		}
		if changed {
			o.runSteps(s.ifChanged)
		}
		o.settle(s.repeat)
	}
}

// settle runs passes in turn until each has run on the same program.
func (o *optimizer) settle(passes []*pass) {
	idle := 0
	for i := 0; idle < len(passes) && i < maxRounds*len(passes); i++ {
		if idle++; o.run(passes[i%len(passes)]) {
			idle = 0
		}
	}
}

func (o *optimizer) run(p *pass) bool {
	if !o.Settings.On(p.Switch) {
		return false
	}
	changed := p.run(o)
	if changed {
		o.liveValid = false
	}
	if changed && !p.inPlace {
		o.RemoveNops()
		o.graphValid = false
	}
	if o.Observe != nil {
		o.Observe(p.Name, changed)
	}
	return changed
}

// liveness returns the liveness of the program as it was when the pass began.
func (o *optimizer) liveness() *flow.Liveness {
	if !o.liveValid {
		o.blocks()
		o.live.Update(o.Program)
		o.liveValid = true
	}
	return &o.live
}

// blocks returns the control flow of the program as it was when the pass began.
func (o *optimizer) blocks() *flow.Graph {
	if !o.graphValid {
		o.live.Build(o.Insts)
		o.graphValid = true
	}
	return &o.live.Graph
}

// remove marks an instruction for deletion at the end of the pass.
func remove(in *eu.Inst) { *in = eu.Inst{} }

// toMove makes the instruction a move of src.
func (o *optimizer) toMove(in *eu.Inst, src eu.Reg) {
	in.Op = eu.Mov
	o.SetSources(in, src)
}
