package passes

import (
	"fmt"
	"slices"

	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/internal/pipeline"
	"nirlab/passes/internal/pass"
)

// table is the passes as a pipeline runs them.
var table = &pipeline.Table[*stage]{
	Passes:     passesOf(slices.Concat(optimizations, lowerings)),
	Conditions: conditions(),
	Result:     backEndForm,
	MostRounds: 100,
	Usual:      func() *pipeline.Text { return pipeline.MustParse(usualSource) },
}

var usualSource = pipeline.Builtin(pipeline.DefaultIR)

func passesOf(rows []row) (list []*pipeline.Pass[*stage]) {
	for _, r := range rows {
		p := &pipeline.Pass[*stage]{Run: func(s *stage) (pipeline.Outcome, error) { return s.apply(r.pass) }}
		p.Name = r.pass.Switch.Name
		p.Switch = r.pass.Switch
		p.Options = r.pass.Options
		p.Contract = r.contract()
		p.Keeps = r.keeps
		if r.variant != "" {
			p.Name += "." + r.variant
		}
		if r.pass.Parent != nil {
			p.Parent = r.pass.Parent.Switch
		}
		if r.pass.Linked != nil {
			p.Links = func(s *stage) bool { return slices.Contains(r.pass.Linked, s.shader.Stage) }
		}
		list = append(list, p)
	}
	return list
}

// conditions are the shader's API, its stage and the compiler options.
func conditions() map[string]func(*stage) bool {
	all := map[string]func(*stage) bool{
		"opengl":   func(s *stage) bool { return !s.shader.Vulkan },
		"vulkan":   func(s *stage) bool { return s.shader.Vulkan },
		"fragment": func(s *stage) bool { return s.shader.Stage == ir.Fragment },
		"compute":  func(s *stage) bool { return s.shader.Stage.HasWorkgroups() },
	}
	for _, option := range ir.AllOptions() {
		all[option.Setting()] = func(s *stage) bool { return s.compile.Options.Get(option) }
	}
	return all
}

// controlFlow is the one analysis that lasts from pass to pass: pass.Context.CFG.
const controlFlow pipeline.Analyses = 1

// stage is a shader on its way through the passes. It is a pipeline.Program.
type stage struct {
	compile *compile
	shader  *ir.Shader
	runner  pipeline.Runner[*stage]
}

func (s *stage) apply(p *pass.Pass) (pipeline.Outcome, error) {
	c := &s.compile.context
	if c.S != s.shader {
		c.S = s.shader
		c.Changed()
	}
	c.Finished = false
	s.compile.running = p
	changed := p.Run(c)
	switch {
	case c.Err != nil:
		return pipeline.Changed, c.Err
	case changed && s.Size() > limits.Instructions:
		return pipeline.Changed, pass.TooLarge(s.shader, p.Switch.Name)
	case changed && c.Finished:
		return pipeline.Finished, nil
	}
	return pipeline.ChangedIf(changed), nil
}

// Size counts the instructions.
func (s *stage) Size() int { return s.shader.Len() }

// Changed drops the analysis, unless it is kept.
func (s *stage) Changed(kept pipeline.Analyses) {
	if kept&controlFlow == 0 {
		s.compile.context.Changed()
	}
}

// Validate blames a pass for invalid IR.
func (s *stage) Validate(blamed *pipeline.Row) error {
	if err := s.shader.Validate(); err != nil {
		return fmt.Errorf("the IR is invalid after %s, which is a fault in nirlab:\n%w", blamed.Name, err)
	}
	return nil
}

// Record tells those who watch.
func (s *stage) Record(step pipeline.Step) {
	if survey := s.compile.survey; survey != nil && step.Changed {
		survey.Step(s.shader, step.Switch.Name)
	}
	if observe := s.compile.Observe; observe != nil {
		s.noteProgress()
		observe(Step{Pass: step.Switch.Name, Lowering: step.Switch.Required, Changed: step.Changed, Shader: s.shader})
	}
}

// noteProgress writes into the shader how far it has come, for when it is printed.
func (s *stage) noteProgress() {
	position := s.compile.plan.Position(s.runner.Place())
	s.shader.Progress = ir.Progress{
		Phase:    position.Phase,
		After:    position.After,
		Changed:  int32(position.Changed),
		Unlinked: s.shader.Progress.Unlinked,
	}
}
