package pipeline

import (
	"slices"

	"nirlab/internal/limits"
	"nirlab/internal/switches"
)

// Program is what passes work on: one stage's IR, or one variant in a back end.
type Program interface {
	// Size counts the instructions.
	Size() int
	// Changed drops the analyses that a pass has not kept.
	Changed(kept Analyses)
	// Validate checks the program that a pass has changed.
	Validate(pass *Row) error
	// Record is told of each run of a pass.
	Record(Step)
}

// Step is one run of a pass.
type Step struct {
	*Row
	Changed bool
	// Place is where the program now is.
	Place Place
}

// Config says which passes run.
type Config struct {
	Settings switches.Settings
	// LoweringsOnly switches off every pass that can be switched off.
	LoweringsOnly bool
	// Validate checks the program after each pass that changed it.
	Validate bool
}

// Runner takes one program through a plan. It may be started again for another.
type Runner[P Program] struct {
	plan     *Plan[P]
	program  P
	validate bool
	place    Place
	err      error

	isOn []bool // by pass
	// version counts the changes to the program, from 1. idleAt has the one in which each pass has nothing to do.
	version int
	idleAt  []int

	// resumeAfter is the slot that ran last before this runner took over, until it has come that far.
	resumeAfter int
	// watching counts the open loops and heads of if_changed, and changed is as in Place.
	watching, changed int
	// steps counts the runs of passes, and work the instructions that they were given.
	steps, work int

	// linker is set in the runner that stands for all stages.
	linker *linker[P]
}

// Start readies the runner for a program that has come as far as a place.
func (r *Runner[P]) Start(plan *Plan[P], program P, at Place, config Config) {
	passes := plan.table.Passes
	isOn := r.isOn[:0]
	for _, pass := range passes {
		isOn = append(isOn, pass.Switch.Required || !config.LoweringsOnly && pass.IsOn(config.Settings))
	}
	idleAt := slices.Grow(r.idleAt[:0], len(passes))[:len(passes)]
	clear(idleAt)
	*r = Runner[P]{
		plan: plan, program: program, validate: config.Validate, place: at,
		isOn: isOn, version: 1, idleAt: idleAt,
	}
}

// Place returns how far the program has come.
func (r *Runner[P]) Place() Place { return r.place }

// Finish runs the rest of the plan, but for linking, which is RunStages' work.
func (r *Runner[P]) Finish() error { return r.runUpTo(len(r.plan.phases)) }

// runUpTo takes the program to the start of a phase, unless it is further already.
func (r *Runner[P]) runUpTo(end int) error {
	for r.place.phase < end && r.err == nil {
		if ph := r.plan.phases[r.place.phase]; !ph.links {
			r.resume(ph.body)
		}
		r.place = Place{phase: r.place.phase + 1, after: noSlot}
	}
	return r.err
}

// resume runs those of the nodes that lie after the program's place.
func (r *Runner[P]) resume(nodes []*node) {
	r.resumeAfter = r.place.after
	r.changed = r.place.changed
	r.runAll(nodes)
}

func (r *Runner[P]) runAll(nodes []*node) {
	for _, n := range nodes {
		if r.err == nil && n.end > r.resumeAfter {
			r.run(n)
		}
	}
}

func (r *Runner[P]) run(n *node) {
	switch n.kind {
	case onePass:
		if n.first > r.resumeAfter {
			r.runSlot(n.first)
		}
	case sequence:
		r.runAll(n.body)
	case conditional:
		if r.plan.table.Conditions[n.word.text](r.program) {
			r.runAll(n.body)
		}
	case loop:
		for round := 1; r.changes(n) && r.mayGoOn(round); round++ {
			r.resumeAfter = noSlot
		}
	case followUp:
		r.runFollowUp(n)
	}
}

func (r *Runner[P]) runFollowUp(n *node) {
	resumesInThen := r.resumeAfter >= n.body[0].end
	switch {
	case !resumesInThen && r.changes(n) == n.isFallback():
	case r.linker != nil:
		r.err = r.linker.runOnChangedStages(n)
	default:
		r.runAll(n.then)
	}
}

// changes runs a node's body, and reports whether that changed the program.
func (r *Runner[P]) changes(n *node) bool {
	if resumesInside := r.resumeAfter >= n.first; !resumesInside {
		r.changed = min(r.changed, r.watching)
	}
	r.watching++
	r.runAll(n.body)
	r.watching--
	return r.changed > r.watching
}

// mayGoOn bounds the work. Real shaders settle in under twenty rounds, and a loop
// that is cut short leaves a correct program, since the checker has allowed for it.
func (r *Runner[P]) mayGoOn(round int) bool {
	if r.linker != nil && slices.ContainsFunc(r.linker.stages, (*Runner[P]).isSpent) {
		return false
	}
	return r.err == nil && round < r.plan.table.MostRounds && !r.isSpent()
}

func (r *Runner[P]) isSpent() bool {
	return r.steps >= limits.PipelineSteps || r.work >= limits.PipelineWork
}

func (r *Runner[P]) runSlot(index int) {
	s := r.plan.slots[index]
	if !r.isOn[s.pass] || r.idleAt[s.pass] == r.version {
		return
	}
	r.steps++
	r.work += r.program.Size()
	outcome, err := r.plan.table.Passes[s.pass].Run(r.program)
	if err != nil {
		r.err = err
		return
	}
	changed := outcome != Unchanged
	if changed {
		r.changed = r.watching
	}
	if r.linker != nil {
		r.err = r.linker.record(index, changed)
		return
	}
	r.place.after = index
	r.place.changed = min(r.changed, r.watching)
	r.record(s.Row, changed)
	if outcome != Changed {
		r.idleAt[s.pass] = r.version
	}
}

func (r *Runner[P]) record(row *Row, changed bool) {
	if changed {
		r.version++
		r.program.Changed(row.Keeps)
	}
	if changed && r.validate {
		r.err = r.program.Validate(row)
	}
	if r.err == nil {
		r.program.Record(Step{row, changed, r.place})
	}
}
