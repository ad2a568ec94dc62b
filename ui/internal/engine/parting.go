package engine

import (
	"errors"
	"slices"
	"strings"

	"nirlab/internal/linediff"
	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
)

// The sides have one program until a pass changes it on one side, and not so on the other. The
// two lists of steps are walked from change to change. Their numbers mean nothing, as a pass that
// is off has no step. When the next changes are by different passes, the blame goes to the one
// that the other side ran to no effect, or passed over.
//
//	before:  copy_prop*  dce  constant_folding*     * changes the program
//	after:               dce  constant_folding*     copy_prop is where they part

// parting returns the first step whose result the other side does not share.
func (e *Engine) parting(chosen protocol.Place) (*protocol.Reply, error) {
	var first protocol.Place
	for _, program := range e.commonPrograms(chosen) {
		place, pass, err := e.partingOf(program)
		switch {
		case err != nil:
			return nil, err
		case place.Exists() && e.isConfiguredApart(pass):
			return &protocol.Reply{Parting: place}, nil
		case !first.Exists():
			// Linking may have brought the difference from another stage, which is the better answer.
			first = place
		}
	}
	if first.Exists() {
		return &protocol.Reply{Parting: first}, nil
	}
	if !slices.Equal(e.programs(protocol.Before), e.programs(protocol.After)) {
		const text = "Every pass agrees on the programs that both sides have. " +
			"The sides part in which programs they compile."
		return &protocol.Reply{Text: text}, nil
	}
	return &protocol.Reply{Text: "The two sides never part: every pass leaves the same program on both."}, nil
}

// programs lists a side's variants. Each stage's IR comes after them, as a place with no variant.
func (e *Engine) programs(side protocol.Side) []protocol.Place {
	var places []protocol.Place
	for _, stage := range e.last[side].Outcome.Stages {
		for _, variant := range stage.Variants {
			places = append(places, protocol.Place{Stage: stage.Name, Variant: variant.Name})
		}
		places = append(places, protocol.Place{Stage: stage.Name})
	}
	return places
}

// commonPrograms lists those that both sides have: the chosen one, the rest of its stage, and the others.
func (e *Engine) commonPrograms(chosen protocol.Place) []protocol.Place {
	after := e.programs(protocol.After)
	isOnlyBefore := func(p protocol.Place) bool { return !slices.Contains(after, p) }
	common := slices.DeleteFunc(e.programs(protocol.Before), isOnlyBefore)
	distance := func(p protocol.Place) int {
		switch {
		case p.Stage != chosen.Stage:
			return 2
		case p.Variant != chosen.Variant:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(common, func(a, b protocol.Place) int { return distance(a) - distance(b) })
	return common
}

// isConfiguredApart reports whether the sides differ in a pass's own switches, or in rules that it may apply.
func (e *Engine) isConfiguredApart(pass string) bool {
	before, after := e.last[protocol.Before].config, e.last[protocol.After].config
	if before.Rules != after.Rules && strings.HasPrefix(pass, "algebraic") {
		return true
	}
	for _, set := range []map[string]string{before.Set, after.Set} {
		for name := range set {
			if owner, _, _ := strings.Cut(name, "."); owner == pass && before.Set[name] != after.Set[name] {
				return true
			}
		}
	}
	return false
}

// walker goes through one side's steps in the IR, or in a back end.
type walker struct {
	steps []experiment.Step
	// start is the place of the first of them.
	start protocol.Place
	// idle holds the steps since the last change. next is the change after them, or len(steps).
	idle []experiment.Step
	next int
}

func (w *walker) advance(from int) {
	for w.next = from; !w.done() && !w.steps[w.next].Changed; {
		w.next++
	}
	w.idle = w.steps[from:w.next]
}

func (w *walker) done() bool   { return w.next == len(w.steps) }
func (w *walker) pass() string { return w.steps[w.next].Pass }

func (w *walker) place() protocol.Place {
	place := w.start
	place.Step += w.next
	return place
}

func runs(steps []experiment.Step, pass string) bool {
	return slices.ContainsFunc(steps, func(step experiment.Step) bool { return step.Pass == pass })
}

// partingOf returns where the sides part on the way to one program, or the zero place.
func (e *Engine) partingOf(program protocol.Place) (place protocol.Place, pass string, err error) {
	var ir, backEnd [2]walker
	for _, side := range protocol.Sides {
		program.Side = side
		ir[side].steps, backEnd[side].steps = e.last[side].Outcome.Steps(program.Stage, program.Variant)
		ir[side].start = program
		backEnd[side].start = program
		backEnd[side].start.Step = len(ir[side].steps)
	}
	for _, walkers := range []*[2]walker{&ir, &backEnd} {
		culprit, err := e.walk(&walkers[protocol.Before], &walkers[protocol.After])
		if err != nil {
			return place, "", err
		}
		if culprit != nil {
			return culprit.place(), culprit.pass(), nil
		}
	}
	return place, "", nil
}

// walk returns the walker that stands on the step where the sides part, or nil if they do not.
func (e *Engine) walk(before, after *walker) (*walker, error) {
	before.advance(0)
	after.advance(0)
	for !before.done() && !after.done() {
		older, olderErr := e.at(before.place())
		newer, newerErr := e.at(after.place())
		if err := errors.Join(olderErr, newerErr); err != nil {
			return nil, err
		}
		if !linediff.Same(older, newer) {
			return sooner(before, after), nil
		}
		before.advance(before.next + 1)
		after.advance(after.next + 1)
	}
	switch {
	case !before.done():
		return before, nil
	case !after.done():
		return after, nil
	}
	return nil, nil
}

// sooner returns the walker whose change comes first in the pipeline.
func sooner(before, after *walker) *walker {
	switch {
	case before.pass() == after.pass(), runs(before.idle, after.pass()):
		return after
	case runs(after.idle, before.pass()):
		return before
	}
	afterLacksIt := !runs(after.steps, before.pass())
	beforeLacksIt := !runs(before.steps, after.pass())
	switch {
	case afterLacksIt && !beforeLacksIt:
		return before
	case afterLacksIt == beforeLacksIt && len(before.idle) < len(after.idle):
		return before
	}
	return after
}
