package scalar

import (
	"nirlab/intelsim/internal/asm"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/execute"
	"nirlab/intelsim/internal/opt"
	"nirlab/internal/backend"
	"nirlab/internal/machine"
	"nirlab/internal/pipeline"
)

// draft is a program on its way through the back end.
type draft struct {
	program *eu.Program
	plan    *pipeline.Plan[*build]
	place   pipeline.Place

	// What it takes to come to the same point with other patches.
	recipe *recipe
	pass   string
	run    int
}

func (d draft) Listing() []backend.Line { return lines(d.program, asm.Lines(d.program)) }

// Executor takes a copy through the lowerings that the pipeline has still to come.
func (d draft) Executor() (machine.Executor, error) {
	p := d.program.Copy()
	b := &build{job: &job{workspace: new(workspace)}, spilling: maySpill, variant: &Variant{program: p}}
	b.optimizer.Load(p, opt.Config{Exact: true})
	b.runner.Start(d.plan, b, d.place, pipeline.Config{LoweringsOnly: true})
	if err := b.runner.Finish(); err != nil {
		return nil, err
	}
	return d.recipe.executor(execute.New(p), d.recipe.afterStep(d.pass, d.run)), nil
}
