package state

import (
	"cmp"
	"slices"

	"nirlab/internal/diag"
	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
)

// Pair is one stage at one SIMD width, on both sides. A side that did not compile it has nil.
type Pair struct {
	Stage, Variant string
	Sides          [2]*experiment.Variant
	// Note says why a stage has no variant at all.
	Note string
	// failed says that an error kept a side from having the stage at all.
	failed bool
}

// What can befall a variant. The first two are shader-db's words.
const (
	Lost       = "LOST"
	Gained     = "GAINED"
	FailedSide = "FAILED"
)

// Fate is empty unless only one side has the variant.
func (p Pair) Fate() string {
	before, after := p.Sides[protocol.Before] != nil, p.Sides[protocol.After] != nil
	switch {
	case before == after:
		return ""
	case p.failed:
		return FailedSide
	case before:
		return Lost
	}
	return Gained
}

// Measures returns one statistic, from each side that has it.
func (p Pair) Measures(name string) (found []experiment.Measure) {
	for _, variant := range p.Sides {
		if variant == nil {
			continue
		}
		if measure, has := find(variant.Measures, func(m experiment.Measure) bool { return m.Name == name }); has {
			found = append(found, measure)
		}
	}
	return found
}

func failsOnASide(outcomes *[2]experiment.Outcome, stage string) bool {
	isCompiled := func(s experiment.Stage) bool { return s.Name == stage && len(s.Variants) > 0 }
	return slices.ContainsFunc(outcomes[:], func(o experiment.Outcome) bool {
		return diag.HasErrors(o.Diagnostics) && !slices.ContainsFunc(o.Stages, isCompiled)
	})
}

// Name returns the pair's name as a shader-db log has it.
func (p Pair) Name() string {
	if p.Variant == "" {
		return p.Stage
	}
	return p.Stage + " " + p.Variant
}

// Pairs matches the variants of two outcomes, by stage and then from narrow to wide.
func Pairs(outcomes *[2]experiment.Outcome) []Pair {
	var pairs []Pair
	var stages []string
	for side, outcome := range outcomes {
		for _, stage := range outcome.Stages {
			if !slices.Contains(stages, stage.Name) {
				stages = append(stages, stage.Name)
				if len(stage.Variants) == 0 {
					pairs = append(pairs, Pair{Stage: stage.Name, Note: stage.Note})
				}
			}
			for v, variant := range stage.Variants {
				isSame := func(p Pair) bool { return p.Stage == stage.Name && p.Variant == variant.Name }
				i := slices.IndexFunc(pairs, isSame)
				if i < 0 {
					i = len(pairs)
					pairs = append(pairs, Pair{Stage: stage.Name, Variant: variant.Name})
					pairs[i].failed = failsOnASide(outcomes, stage.Name)
				}
				pairs[i].Sides[side] = &stage.Variants[v]
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b Pair) int {
		return cmp.Or(
			slices.Index(stages, a.Stage)-slices.Index(stages, b.Stage),
			len(a.Variant)-len(b.Variant), // a smaller number is shorter
			cmp.Compare(a.Variant, b.Variant),
		)
	})
	return pairs
}

// Outcomes returns the results of the last run, which are empty before the first.
func (s *State) Outcomes() *[2]experiment.Outcome {
	if reply, _ := s.Answer(s.Run()); reply != nil {
		return &reply.Outcomes
	}
	return new([2]experiment.Outcome)
}

// Chosen returns the stage, variant and step in view. It is the user's choice
// for as long as the results have it, and otherwise the last stage at its narrowest.
func (s *State) Chosen() protocol.Place {
	pairs := Pairs(s.Outcomes())
	if len(pairs) == 0 {
		return protocol.Place{Side: s.chosen.Side}
	}
	pair, found := find(pairs, func(p Pair) bool { return p.Stage == s.chosen.Stage && p.Variant == s.chosen.Variant })
	for _, stage := range []string{s.chosen.Stage, pairs[len(pairs)-1].Stage} {
		if !found {
			pair, found = find(pairs, func(p Pair) bool { return p.Stage == stage })
		}
	}
	place := protocol.Place{Side: s.chosen.Side, Stage: pair.Stage, Variant: pair.Variant}
	ir, backEnd := s.Steps(place)
	place.Step = max(0, min(s.chosen.Step, len(ir)+len(backEnd)-1))
	return place
}

// Steps returns the runs of IR passes and of back-end passes that lead to a variant.
func (s *State) Steps(place protocol.Place) (ir, backEnd []experiment.Step) {
	return s.Outcomes()[place.Side].Steps(place.Stage, place.Variant)
}

func (s *State) finalIR(side protocol.Side) protocol.Place {
	place := protocol.Place{Side: side, Stage: s.Chosen().Stage}
	ir, _ := s.Steps(place)
	if len(ir) == 0 {
		return protocol.Place{}
	}
	place.Step = len(ir) - 1
	return place
}

func (s *State) assembly(side protocol.Side) protocol.Place {
	place := s.Chosen()
	place.Side = side
	ir, backEnd := s.Steps(place)
	if len(backEnd) == 0 {
		return protocol.Place{}
	}
	place.Step = len(ir) + len(backEnd) - 1
	return place
}

// aroundChosenStep returns the input and the output of the chosen step. The
// first step of the IR, and of the back end, has no input in its own language.
func (s *State) aroundChosenStep() (input, output protocol.Place) {
	output = s.Chosen()
	ir, _ := s.Steps(output)
	if len(ir) == 0 {
		return protocol.Place{}, protocol.Place{}
	}
	if output.Step != 0 && output.Step != len(ir) {
		input = output
		input.Step--
	}
	return input, output
}

func (s *State) showStep(place protocol.Place, line int) {
	if place.Variant == "" {
		place.Variant = s.chosen.Variant
	}
	s.chosen = place
	s.focus = line
	s.Across = s.Across && s.Detail == StepTab && line == 0
	s.Detail = StepTab
	s.picked = pickedValue{}
	if s.Maximized != "detail" {
		s.Maximized = ""
	}
}

// counterpart finds the chosen step on another side, stage or variant, where steps have other numbers: it is
// the same run of the same pass. If that pass does not run there, it is the last before it that does.
func (s *State) counterpart(place protocol.Place) protocol.Place {
	from := s.Chosen()
	here, there := slices.Concat(s.Steps(from)), slices.Concat(s.Steps(place))
	place.Step = 0
	for step := min(from.Step, len(here)-1); step > 0 && place.Step == 0; step-- {
		ownRuns := runsOf(here[:step+1], here[step].Pass)
		if runs := runsOf(there, here[step].Pass); runs != nil {
			place.Step = runs[min(len(ownRuns), len(runs))-1]
		}
	}
	return place
}

// acrossChosenStep returns what both sides have after the chosen step. One that is not so far has nothing.
func (s *State) acrossChosenStep() (before, after protocol.Place) {
	var places [2]protocol.Place
	chosen := s.Chosen()
	places[chosen.Side] = chosen
	other := s.counterpart(protocol.Place{Side: chosen.Side.Other(), Stage: chosen.Stage, Variant: chosen.Variant})
	ir, _ := s.Steps(chosen)
	otherIR, _ := s.Steps(other)
	if len(otherIR) > 0 && (chosen.Step < len(ir)) == (other.Step < len(otherIR)) {
		places[other.Side] = other
	}
	if len(ir) == 0 {
		places[chosen.Side] = protocol.Place{}
	}
	return places[protocol.Before], places[protocol.After]
}

func runsOf(steps []experiment.Step, pass string) (runs []int) {
	for i, step := range steps {
		if step.Pass == pass {
			runs = append(runs, i)
		}
	}
	return runs
}

// logNames gives a stage's name in a shader-db log.
var logNames = map[string]string{
	"vertex": "VS", "tess_control": "TCS", "tess_eval": "TES", "geometry": "GS",
	"task": "TASK", "mesh": "MESH", "fragment": "FS", "compute": "CS",
}

// Culprit returns the step that a difference is blamed on: the one in which its
// rule fired, or else the first in which its pass changed something.
func (s *State) Culprit(side protocol.Side, d *experiment.Difference) protocol.Place {
	place := protocol.Place{Side: side, Stage: logNames[d.Stage], Variant: d.Variant}
	rule, _ := find(s.Outcomes()[side].Rules, func(r experiment.RuleReport) bool { return r.Text == d.Rule })
	isAtLine := func(f experiment.Firing) bool { return f.Stage == place.Stage && f.Line == d.Line }
	if firing, found := find(rule.Firings, isAtLine); found {
		place.Step = firing.Step
		return place
	}
	isGuilty := func(step experiment.Step) bool { return step.Pass == d.Pass && step.Changed }
	place.Step = slices.IndexFunc(slices.Concat(s.Steps(place)), isGuilty)
	if place.Step < 0 {
		return protocol.Place{}
	}
	return place
}
