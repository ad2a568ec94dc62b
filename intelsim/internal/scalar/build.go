package scalar

import (
	"fmt"
	"sync"

	"nirlab/intelsim/internal/flow"
	"nirlab/intelsim/internal/opt"
	"nirlab/intelsim/internal/regalloc"
	"nirlab/intelsim/internal/sched"
	"nirlab/intelsim/internal/scoreboard"
	"nirlab/intelsim/internal/selection"
	"nirlab/intelsim/internal/validate"
	"nirlab/internal/backend"
	"nirlab/internal/pipeline"
	"nirlab/internal/switches"
)

// workspace is the buffers of the passes.
type workspace struct {
	runner    pipeline.Runner[*build]
	selection selection.Shader
	optimizer opt.Optimizer
	ranges    flow.Ranges
	scheduler sched.Scheduler
	allocator regalloc.Allocator
	annotator scoreboard.Annotator
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// build is one width of a shader on its way through the passes. It is a pipeline.Program.
type build struct {
	*job
	width    int
	spilling spillPolicy
	patience regalloc.Patience // none for a draft, whose figures are not shown
	variant  *Variant          // with no program until selection

	placement placement
	isFinal   bool
	runs      map[string]int // of each pass, for an observer
}

// compile runs the whole back end for one width.
func (j *job) compile(width int, spilling spillPolicy) (*Variant, error) {
	b := &build{job: j, width: width, spilling: spilling, variant: &Variant{recipe: j.recipe}}
	b.patience = regalloc.Patient
	j.runner.Start(j.plan, b, pipeline.Start, pipeline.Config{Settings: j.Settings, Validate: j.Validate})
	if err := j.runner.Finish(); err != nil {
		if p := b.variant.program; p != nil {
			p.Recycle()
		}
		return nil, err
	}
	b.variant.program.Shrink() // the next width takes over its storage
	return b.variant, nil
}

func (b *build) selectInstructions() (pipeline.Outcome, error) {
	p, err := b.selection.Select(b.width)
	if err != nil {
		return pipeline.Unchanged, err
	}
	b.variant.program = p
	isAsked := b.Settings["exact"] == switches.On
	b.optimizer.Load(p, opt.Config{Settings: b.Settings, Exact: isAsked, KeepsSpecials: b.exact})
	return pipeline.Changed, nil
}

// Size counts the instructions.
func (b *build) Size() int {
	if b.variant.program == nil {
		return 0
	}
	return len(b.variant.program.Insts)
}

// Changed drops the analyses that are not kept.
func (b *build) Changed(kept pipeline.Analyses) { b.optimizer.Changed(kept) }

// Validate checks the finished program, since only that has to meet the hardware's restrictions.
func (b *build) Validate(*pipeline.Row) error {
	if !b.isFinal {
		return nil
	}
	p := b.variant.program
	if err := validate.Program(p); err != nil {
		return fmt.Errorf("internal error: the SIMD%d program is not valid on %s:\n%w", p.Width, p.Hardware.Title, err)
	}
	return nil
}

// Record tells the observer.
func (b *build) Record(step pipeline.Step) {
	if b.Observe != nil {
		program := b.variant.program
		if b.runs == nil {
			b.runs = map[string]int{}
		}
		pass := step.Switch.Name
		b.runs[pass]++
		b.Observe(backend.Step{
			Pass:    pass,
			Changed: step.Changed,
			Variant: variantName(program.Width),
			Size:    b.Size(),
			Draft:   draft{program, b.plan, step.Place, b.recipe, pass, b.runs[pass]},
		})
	}
}
