package passes

import (
	"fmt"
	"slices"

	"nirlab/internal/diag"
	"nirlab/internal/ir"
	"nirlab/internal/pipeline"
	"nirlab/internal/switches"
	"nirlab/passes/internal/deref"
)

// The pipeline is no fixed point: the late passes make forms that the early ones would take
// apart. So printed IR does not start again, but resumes at the place that its text names.

func positionOf(progress ir.Progress) pipeline.Position {
	return pipeline.Position{Phase: progress.Phase, After: progress.After, Changed: int(progress.Changed)}
}

// startOf returns the place at which a stage enters the pipeline.
func (c *compile) startOf(shader *ir.Shader) pipeline.Place {
	at, known := c.plan.Find(positionOf(shader.Progress))
	if !known || c.Settings.On(restart) || c.needsLoweringBehind(shader, at) {
		return pipeline.Start
	}
	return at
}

// needsLoweringBehind reports whether a stage holds something that only a lowering before its place
// removes. It was then edited, or printed for another platform, and the passes ahead could not take it.
func (c *compile) needsLoweringBehind(shader *ir.Shader, at pipeline.Place) bool {
	trial := &stage{compile: c, shader: shader.Clone()}
	deref.RemoveDead(trial.shader) // a lowering would count that as a change
	return slices.ContainsFunc(c.plan.Behind(at), func(p *pipeline.Pass[*stage]) bool {
		switch {
		case !p.Switch.Required, p.Gives == nil: // nothing depends on it
			return false
		case slices.Contains(p.Gives, outputsAtEnd): // it would apply to its own result
			return !trial.shader.Stage.SharesOutputs() && usesOutputAsMemory(trial.shader)
		}
		outcome, _ := p.Run(trial)
		c.context.Err = nil // the pass will fail again, in its turn
		return outcome != pipeline.Unchanged
	})
}

// usesOutputAsMemory reports whether a stage loads from an output variable, or indexes one dynamically.
func usesOutputAsMemory(s *ir.Shader) bool {
	for v := range s.All() {
		isDynamic := s.Op(v) == ir.OpDerefArray && s.Op(s.Arg(v, 1)) != ir.OpConst
		if !isDynamic && s.Op(v) != ir.OpLoadDeref {
			continue
		}
		if id, ok := s.DerefVar(s.Arg(v, 0)); ok && s.Var(id).Mode == ir.ModeOut {
			return true
		}
	}
	return false
}

// Warnings says what a compile of IR text that resumes in the middle of the pipeline cannot do.
// The defaults are the target's, where they are not the switches' own.
func Warnings(program *ir.Program, config Config, defaults switches.Settings) []diag.Diagnostic {
	plan, err := table.Plan(config.Pipeline)
	if err != nil || config.Settings.On(restart) {
		return nil // Optimize will report the error
	}
	var warnings []diag.Diagnostic
	for _, s := range program.Shaders {
		if !s.Progress.IsStarted() {
			continue
		}
		warn := func(format string, args ...any) {
			warning := diag.Errorf(s.Progress.Line, 0, format, args...)
			warning.Severity = diag.Warning
			warnings = append(warnings, warning)
		}
		if s.Progress.Unlinked != 0 && len(program.Shaders) == 1 {
			warn("this stage was printed before it was linked, " +
				"so without the other its figures can differ from the program's")
		}
		at, known := plan.Find(positionOf(s.Progress))
		if !known {
			warn("the pipeline has no such place, so all passes run")
		} else if idle := config.idleChange(plan.Behind(at), defaults); idle != "" {
			warn("%s cannot act on this IR, which was printed later in the pipeline; "+
				"with `%s=on` all passes run", idle, restart.Name)
		}
	}
	return warnings
}

// idleChange names a rule of the user's, or a switch off its default, that only some passes read.
func (config Config) idleChange(passes []*pipeline.Pass[*stage], defaults switches.Settings) string {
	if config.Rules != nil {
		for _, rules := range config.Rules.set.Stages() {
			applies := func(p *pipeline.Pass[*stage]) bool { return p.Name == applierOf(rules) }
			if slices.ContainsFunc(passes, applies) {
				return fmt.Sprintf("your %s rules", rules)
			}
		}
	}
	for _, p := range passes {
		for _, sw := range append(slices.Clone(p.Options), p.Switch) {
			if value := config.Settings.Value(sw); value != defaults.Value(sw) {
				return fmt.Sprintf("%s=%s", sw.Name, value)
			}
		}
	}
	return ""
}
