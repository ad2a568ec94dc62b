package lab

import (
	"fmt"
	"slices"

	"nirlab/internal/backend"
	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/lab/experiment"
	"nirlab/lab/internal/compile"
	"nirlab/passes"
)

// frontEndStep names the first step of a stage.
const frontEndStep = "front_end"

// Trace is a compile with its history: every run of every pass, and what the rules did.
// It is for one goroutine at a time.
type Trace struct {
	Outcome experiment.Outcome

	compiler *Compiler
	source   experiment.Source
	kept     *compile.Result // see result
	// sizes gives the most instructions that each stage's IR ever had.
	sizes map[string]int
	// linkedAt gives each stage's first step with its varyings in their final places.
	linkedAt map[track]int
	// printed holds the listings around the one that was last asked for.
	printed map[position]printout
}

// track is a sequence of steps: a stage's IR, or its back end for one variant.
type track struct {
	stage, variant string
	inBackEnd      bool
}

// position is a step, counted from the start of its track.
type position struct {
	track
	step int
}

// watcher is told of a step. It may print the program until it returns.
type watcher func(on track, step experiment.Step, size int, list func() experiment.Listing)

func (w watcher) hooks(validate bool) compile.Hooks {
	irStep := func(s *ir.Shader, pass string, changed bool) {
		w(track{stage: s.Stage.Abbrev()}, experiment.Step{Pass: pass, Changed: changed}, s.Len(), func() experiment.Listing { return irListing(s) })
	}
	return compile.Hooks{
		Parsed: func(program *ir.Program) {
			for _, s := range program.Shaders {
				irStep(s, frontEndStep, true)
			}
		},
		Passes: passes.Config{Validate: validate, Observe: func(step passes.Step) { irStep(step.Shader, step.Pass, step.Changed) }},
		BackEnd: func(s *ir.Shader) backend.Config {
			return backend.Config{Validate: validate, Observe: func(step backend.Step) {
				on := track{s.Stage.Abbrev(), step.Variant, true}
				w(on, experiment.Step{Pass: step.Pass, Changed: step.Changed}, s.Len(), func() experiment.Listing { return machineListing(step.Listing()) })
			}}
		},
	}
}

// Trace compiles a source. It notes the steps, and prints none until Listing asks.
func (c *Compiler) Trace(source experiment.Source) *Trace {
	t := &Trace{compiler: c, source: source, sizes: map[string]int{}, linkedAt: map[track]int{}}
	steps := map[track][]experiment.Step{}
	hooks := watcher(func(on track, step experiment.Step, size int, _ func() experiment.Listing) {
		steps[on] = append(steps[on], step)
		t.sizes[on.stage] = max(t.sizes[on.stage], size)
	}).hooks(c.Validate)

	noteStep := hooks.Passes.Observe
	hooks.Passes.Observe = func(step passes.Step) {
		if on := (track{stage: step.Shader.Stage.Abbrev()}); t.linkedAt[on] == 0 && step.Shader.InterfaceVersion() == 0 {
			t.linkedAt[on] = len(steps[on])
		}
		noteStep(step)
	}

	firings := firingLog{}
	hooks.Passes.OnRewrite = func(rewrite passes.Rewrite) {
		stage := rewrite.Shader.Stage.Abbrev()
		firings.add(rewrite.Rule, experiment.Firing{Stage: stage, Step: len(steps[track{stage: stage}]), Line: rewrite.Line})
	}
	hooks.Passes.OnRules = func(reports []passes.RuleReport) { t.Outcome.Rules = firings.reports(reports) }

	result := c.side.Compile(source, hooks)
	t.Outcome.Diagnostics = result.Diagnostics
	t.Outcome.RuleDiagnostics = c.RuleDiagnostics()
	for _, stage := range result.Stages {
		name, variants := stage.Shader.Stage.Abbrev(), c.side.Figures(stage)
		for i := range stage.Variants {
			variants[i].Steps = steps[track{name, variants[i].Name, true}]
		}
		t.Outcome.Stages = append(t.Outcome.Stages, experiment.Stage{Name: name, Note: stage.Note, Steps: steps[track{stage: name}], Variants: variants})
	}
	t.keep(result)
	return t
}

// Statistics returns the figures of the compile, without a log.
func (t *Trace) Statistics() Statistics {
	stages, diagnostics := t.Outcome.Stages, t.Outcome.Diagnostics
	return Statistics{Name: t.source.Name, Diagnostics: diagnostics, Stages: stages, Coverage: coverageOfCompile(t.source, stages, diagnostics)}
}

// firingLog keeps the first few places at which each rule fired.
type firingLog map[passes.Rule][]experiment.Firing

func (log firingLog) add(rule passes.Rule, firing experiment.Firing) {
	const mostPlaces = 12
	if places := log[rule]; len(places) < mostPlaces && !slices.Contains(places, firing) {
		log[rule] = append(places, firing)
	}
}

func (log firingLog) reports(all []passes.RuleReport) []experiment.RuleReport {
	reports := make([]experiment.RuleReport, len(all))
	for i, r := range all {
		reports[i] = experiment.RuleReport{Rule: experiment.Rule{Text: r.Rule.Text, Stage: r.Rule.Stage}, Fired: r.Fired, Firings: log[r.Rule], Miss: r.Miss}
		if r.Rule.Topic == "" {
			reports[i].Line = r.Rule.Line
		}
	}
	return reports
}

// find returns what was compiled of a stage and one of its variants. Either may be nil.
func (t *Trace) find(stage, variant string) (*ir.Shader, backend.Program) {
	for _, s := range t.result().Stages {
		if s.Shader.Stage.Abbrev() != stage {
			continue
		}
		for _, v := range s.Variants {
			if v.Variant() == variant {
				return s.Shader, v
			}
		}
		return s.Shader, nil
	}
	return nil, nil
}

// Listing returns the program as a step left it. Steps are numbered as
// Outcome.Steps returns them: those of the IR, and then those of the variant.
func (t *Trace) Listing(stage, variant string, step int) (experiment.Listing, error) {
	irSteps, backEndSteps := t.Outcome.Steps(stage, variant)
	last := len(irSteps) + len(backEndSteps) - 1
	switch {
	case step < 0 || step > last:
		return experiment.Listing{}, fmt.Errorf("%s %s has no step %d", stage, variant, step)
	case step == len(irSteps)-1:
		shader, _ := t.find(stage, variant)
		final := printWithin(func() experiment.Listing { return irListing(shader) })
		return final.Listing, final.err
	case step == last:
		_, compiled := t.find(stage, variant)
		listing := machineListing(compiled.Listing())
		listing.Values = compiled.Values()
		return listing, nil
	case step < len(irSteps):
		return t.replay(track{stage: stage}, irSteps, step)
	}
	return t.replay(track{stage, variant, true}, backEndSteps, step-len(irSteps))
}

// replay prints a step by compiling again, which keeps a trace small whatever the
// shader's size. It prints the neighbouring changes too, as those are asked for next.
func (t *Trace) replay(on track, steps []experiment.Step, step int) (experiment.Listing, error) {
	const instructionsToPrint = 50_000
	var changes []int
	for i := range steps {
		if steps[i].Changed || i == t.linkedAt[on] { // the text says whether the stage is linked
			changes = append(changes, i)
		}
	}
	next, _ := slices.BinarySearch(changes, step+1)
	wanted := position{on, changes[next-1]} // the first step of a track counts as a change
	if known, found := t.printed[wanted]; found {
		return known.Listing, known.err
	}

	reach := 1 + instructionsToPrint/2/max(t.sizes[on.stage], 1)
	nearby := changes[max(next-1-reach, 0):min(next+reach, len(changes))]
	t.printed = map[position]printout{}
	seen, lines := 0, 0
	hooks := watcher(func(current track, _ experiment.Step, _ int, list func() experiment.Listing) {
		if current == on {
			// A back end's listings may be far longer than the IR, from which the reach is guessed.
			hasRoom := lines < 2*instructionsToPrint
			if here := (position{on, seen}); here == wanted || hasRoom && slices.Contains(nearby, seen) {
				t.printed[here] = printWithin(list)
				lines += len(t.printed[here].Lines)
			}
			seen++
		}
	}).hooks(false)
	hooks.Skip = func(s *ir.Shader) bool { return on == (track{stage: on.stage}) || s.Stage.Abbrev() != on.stage }
	t.compiler.side.Compile(t.source, hooks)
	return t.printed[wanted].Listing, t.printed[wanted].err
}

// printout is a listing, or why there is none.
type printout struct {
	experiment.Listing
	err error
}

func printWithin(list func() experiment.Listing) (result printout) {
	if exceeded := limits.Within(func() { result.Listing = list() }); exceeded != nil {
		result.err = fmt.Errorf("the listing would pass %w", exceeded)
	}
	return result
}

func irListing(shader *ir.Shader) experiment.Listing {
	var listing experiment.Listing
	for _, line := range shader.Lines() {
		listing.Lines = append(listing.Lines, experiment.Line{Text: line.Text, Source: line.Source})
	}
	return listing
}

func machineListing(lines []backend.Line) experiment.Listing {
	listing := experiment.Listing{Machine: true}
	for _, line := range lines {
		listing.Lines = append(listing.Lines, experiment.Line{Text: line.Text, Source: line.SourceLine, Stall: line.Stall})
	}
	return listing
}

// Profile returns what a variant asks of the machine. It is empty if there is no such variant.
func (t *Trace) Profile(stage, variant string) experiment.Profile {
	_, compiled := t.find(stage, variant)
	if compiled == nil {
		return experiment.Profile{}
	}
	found := compiled.Profile()
	profile := experiment.Profile{Live: found.Live, Registers: found.Registers, Scratch: found.Scratch}
	for _, load := range found.Units {
		profile.Units = append(profile.Units, experiment.Measure{Name: load.Unit, Value: load.Cycles})
	}
	return profile
}
