package lab

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/lab/experiment"
	"nirlab/lab/internal/compile"
	"nirlab/passes"
)

// A value keeps its number for life, and no other ever gets it. So its story is found by compiling again, and
// looking at that one instruction after each pass and each rewrite.

// storyteller follows one value of one stage.
type storyteller struct {
	stage string
	value ir.Value
	steps int // that have ended
	op    ir.Op
	story []experiment.ValueChange
}

// Story says which passes and rules made a value of a stage's IR what it is after a step, the earliest first.
// It has the one that brought the value in, and each that rewrote it or gave it another op.
func (t *Trace) Story(stage string, value, step int) []experiment.ValueChange {
	teller := storyteller{stage: stage, value: ir.Value(value)}
	t.compiler.side.Compile(t.source, compile.Hooks{
		Parsed: func(program *ir.Program) {
			for _, shader := range program.Shaders {
				teller.endStep(shader)
			}
		},
		Passes: passes.Config{Observe: func(s passes.Step) { teller.endStep(s.Shader) }, OnRewrite: teller.rewrite},
		Skip:   func(*ir.Shader) bool { return true },
	})
	steps, _ := t.Outcome.Steps(stage, "")
	story := slices.DeleteFunc(teller.story, func(c experiment.ValueChange) bool { return c.Step > step })
	for i := range story {
		story[i].Pass = steps[story[i].Step].Pass
	}
	return story
}

func (s *storyteller) endStep(shader *ir.Shader) {
	if shader.Stage.Abbrev() != s.stage {
		return
	}
	if op := s.opIn(shader); op != s.op && op != ir.OpRemoved {
		s.note(op, "")
	}
	s.steps++
}

func (s *storyteller) rewrite(r passes.Rewrite) {
	if r.Shader.Stage.Abbrev() == s.stage && slices.Contains(r.Made, s.value) {
		s.note(s.opIn(r.Shader), r.Rule.Text)
	}
}

func (s *storyteller) opIn(shader *ir.Shader) ir.Op {
	if s.value < 0 || int(s.value) >= shader.NumValues() {
		return ir.OpRemoved
	}
	return shader.Op(s.value)
}

func (s *storyteller) note(op ir.Op, rule string) {
	s.op = op
	s.story = append(s.story, experiment.ValueChange{Step: s.steps, Op: op.String(), Rule: rule})
}
