package lab

import (
	"nirlab/compiler"
	"nirlab/internal/ir"
	"nirlab/lab/experiment"
	"nirlab/lab/internal/compile"
	"nirlab/passes"
)

// StageListing is the IR of a stage after a pass.
type StageListing struct {
	Stage, Pass string
	Listing     experiment.Listing
	// Err says why the listing is empty: it would pass its limit.
	Err error
}

// notation prints a stage.
type notation func(*ir.Shader) []ir.Line

func (lines notation) printStage(shader *ir.Shader, pass string) StageListing {
	printed := printWithin(func() experiment.Listing { return listingOf(lines(shader)) })
	return StageListing{shader.Stage.Abbrev(), pass, printed.Listing, printed.err}
}

// Program prints stages, each after the step of its IR that the map gives for its name, as a
// program that reads back with the same figures. Linking changes both stages, so two things
// differ from a Listing of each. A stage that is not yet linked brings the other along. And a
// stage is printed later than asked, if linking changes the varyings before the other's step.
func (t *Trace) Program(steps map[string]int) []StageListing {
	return t.program(steps, (*ir.Shader).Lines)
}

// NIR is Program in the form that today's Mesa prints.
func (t *Trace) NIR(steps map[string]int) []StageListing { return t.program(steps, compiler.PrintNIR) }

func (t *Trace) program(steps map[string]int, form notation) []StageListing {
	if listings, allFinal := t.finalListings(steps, form); allFinal {
		return listings
	}
	p := programPrinter{form: form, wanted: steps, remaining: len(steps)}
	t.compiler.side.Compile(t.source, compile.Hooks{
		Parsed: p.start,
		Passes: passes.Config{Observe: func(step passes.Step) { p.observe(step.Shader, step.Pass) }},
		Skip:   func(*ir.Shader) bool { return true },
	})
	var listings []StageListing
	for _, stage := range p.stages {
		if stage.printed != nil {
			listings = append(listings, *stage.printed)
		}
	}
	return listings
}

// finalListings serves Program from the result, where each stage is wanted after its last step.
func (t *Trace) finalListings(steps map[string]int, form notation) (listings []StageListing, allFinal bool) {
	for _, stage := range t.Outcome.Stages {
		if step, wanted := steps[stage.Name]; wanted && step != len(stage.Steps)-1 {
			return nil, false
		}
	}
	if len(steps) == 0 {
		return nil, true
	}
	result := t.result()
	for i, stage := range t.Outcome.Stages {
		if step, wanted := steps[stage.Name]; wanted {
			listings = append(listings, form.printStage(result.Stages[i].Shader, stage.Steps[step].Pass))
		}
	}
	return listings, true
}

// programPrinter follows a compile for Program.
type programPrinter struct {
	form      notation
	wanted    map[string]int
	remaining int // the wanted steps that are still to come
	stages    []*followedStage
}

type followedStage struct {
	shader   *ir.Shader
	steps    int
	lastPass string
	printed  *StageListing
	// unlinked is the version of the interface in what was printed.
	unlinked int32
}

func (s *followedStage) print(form notation, unlinked int32) {
	s.printed = new(form.printStage(s.shader, s.lastPass))
	s.unlinked = unlinked
}

func (p *programPrinter) start(program *ir.Program) {
	for _, shader := range program.Shaders {
		p.stages = append(p.stages, &followedStage{shader: shader, lastPass: frontEndStep})
	}
	for _, shader := range program.Shaders {
		p.observe(shader, frontEndStep)
	}
}

func (p *programPrinter) observe(shader *ir.Shader, pass string) {
	if p.remaining == 0 {
		return
	}
	unlinked := shader.InterfaceVersion()
	for _, stage := range p.stages {
		if stage.shader == shader {
			p.countStep(stage, pass)
		}
	}
	for _, stage := range p.stages {
		isOutdated := stage.printed != nil && stage.unlinked != unlinked
		isNeededForLinking := stage.printed == nil && p.remaining == 0 && unlinked != 0
		if isOutdated {
			stage.lastPass = pass
		}
		if isOutdated || isNeededForLinking {
			stage.print(p.form, unlinked)
		}
	}
}

func (p *programPrinter) countStep(stage *followedStage, pass string) {
	stage.lastPass = pass
	if step, wanted := p.wanted[stage.shader.Stage.Abbrev()]; wanted && step == stage.steps {
		stage.print(p.form, stage.shader.InterfaceVersion())
		p.remaining--
	}
	stage.steps++
}
