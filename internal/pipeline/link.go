package pipeline

import (
	"math"
	"slices"
)

// Stages go through a plan one after the other, and meet in its link phase. There a pass that
// changes something moves all stages to its slot. From that slot each goes on by itself, through the
// if_changed that follows. So stages that were printed between the same two changes can resume together.

// Interface is the varyings between stages, as far as a pipeline has to know them.
type Interface interface {
	// IsSettled reports whether they are final, so that no pass may link.
	IsSettled() bool
	// Changed tells of a new version, and Settle of the last. Each stage's runner is at its new place.
	Changed()
	Settle()
}

// linker runs a link phase.
type linker[P Program] struct {
	plan     *Plan[P]
	phase    int
	stages   []*Runner[P]
	varyings Interface
}

// RunStages takes the stages of one program to the end of their plan. Their runners have been started.
func RunStages[P Program](stages []*Runner[P], varyings Interface) error {
	plan := stages[0].plan
	l := linker[P]{plan: plan, stages: stages, varyings: varyings}
	l.phase = slices.IndexFunc(plan.phases, func(ph *phase) bool { return ph.links })
	if !slices.ContainsFunc(stages, func(r *Runner[P]) bool { return r.place.phase > l.phase }) {
		if err := l.run(); err != nil {
			return err
		}
	}
	varyings.Settle()
	for _, r := range stages {
		if err := r.Finish(); err != nil {
			return err
		}
	}
	return nil
}

// run takes the stages up to the phase, and through it.
func (l *linker[P]) run() error {
	for _, r := range l.stages {
		if err := r.runUpTo(l.phase); err != nil {
			return err
		}
	}
	if l.varyings.IsSettled() {
		return nil
	}
	first := l.stages[0]
	all := Runner[P]{
		plan: l.plan, program: first.program, linker: l,
		isOn: first.isOn, version: 1, idleAt: make([]int, len(first.isOn)),
	}
	// A stage is at a slot of this phase only because of a change, which every open loop has seen.
	all.place = Place{after: noSlot, changed: math.MaxInt}
	for _, r := range l.stages {
		all.place.after = max(all.place.after, r.place.after)
	}
	all.resume(l.plan.phases[l.phase].body)
	l.moveStages(Place{phase: l.phase + 1, after: noSlot})
	return all.err
}

func (l *linker[P]) moveStages(to Place) {
	for _, r := range l.stages {
		r.place = to
	}
}

// record gives a step to each stage that a slot's pass works on.
func (l *linker[P]) record(index int, changed bool) error {
	body := l.plan.phases[l.phase].body
	switch last := body[len(body)-1]; {
	case last.kind == onePass && last.first == index:
		l.moveStages(Place{phase: l.phase + 1, after: noSlot})
		l.varyings.Settle()
	case changed:
		l.moveStages(Place{phase: l.phase, after: index})
		l.varyings.Changed()
	}
	for _, r := range l.stagesOf(index) {
		r.record(l.plan.slots[index].Row, changed)
		if r.err != nil {
			return r.err
		}
	}
	return nil
}

func (l *linker[P]) stagesOf(index int) (stages []*Runner[P]) {
	pass := l.plan.table.Passes[l.plan.slots[index].pass]
	for _, r := range l.stages {
		if pass.Links(r.program) {
			stages = append(stages, r)
		}
	}
	return stages
}

// runOnChangedStages runs what follows a pass that has changed the varyings.
func (l *linker[P]) runOnChangedStages(n *node) error {
	for _, r := range l.stagesOf(n.first) {
		r.resume(n.then)
		if r.err != nil {
			return r.err
		}
	}
	return nil
}
