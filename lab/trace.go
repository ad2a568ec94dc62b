package lab

import (
	"nirlab/internal/backend"
	"nirlab/internal/ir"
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
		list := func() experiment.Listing { return irListing(s) }
		w(track{stage: s.Stage.Abbrev()}, stepOf(pass, changed, s.Len()), s.Len(), list)
	}
	return compile.Hooks{
		Parsed: func(program *ir.Program) {
			for _, s := range program.Shaders {
				irStep(s, frontEndStep, true)
			}
		},
		Passes: passes.Config{Validate: validate, Observe: func(step passes.Step) {
			irStep(step.Shader, step.Pass, step.Changed)
		}},
		BackEnd: func(s *ir.Shader) backend.Config {
			return backend.Config{Validate: validate, Observe: func(step backend.Step) {
				on := track{s.Stage.Abbrev(), step.Variant, true}
				list := func() experiment.Listing { return machineListing(step.Listing()) }
				w(on, stepOf(step.Pass, step.Changed, step.Size), s.Len(), list)
			}}
		},
	}
}

func stepOf(pass string, changed bool, size int) experiment.Step {
	if !changed {
		return experiment.Step{Pass: pass}
	}
	return experiment.Step{Pass: pass, Changed: true, Size: size}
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
		on := track{stage: step.Shader.Stage.Abbrev()}
		if t.linkedAt[on] == 0 && step.Shader.InterfaceVersion() == 0 {
			t.linkedAt[on] = len(steps[on])
		}
		noteStep(step)
	}

	firings := firingLog{}
	hooks.Passes.OnRewrite = func(rewrite passes.Rewrite) {
		stage := rewrite.Shader.Stage.Abbrev()
		step := len(steps[track{stage: stage}])
		firings.add(rewrite.Rule, experiment.Firing{Stage: stage, Step: step, Line: rewrite.Line})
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
		t.Outcome.Stages = append(t.Outcome.Stages, experiment.Stage{
			Name:     name,
			Note:     stage.Note,
			Steps:    steps[track{stage: name}],
			Variants: variants,
		})
	}
	t.keep(result)
	return t
}

// Statistics returns the figures of the compile, without a log.
func (t *Trace) Statistics() Statistics {
	stages, diagnostics := t.Outcome.Stages, t.Outcome.Diagnostics
	return Statistics{
		Name:        t.source.Name,
		Target:      t.compiler.platform.Target(),
		Diagnostics: diagnostics,
		Stages:      stages,
		Coverage:    coverageOfCompile(t.source, stages, diagnostics),
	}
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
