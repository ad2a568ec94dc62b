package passes

import (
	"fmt"
	"slices"

	"nirlab/internal/diag"
	"nirlab/internal/ir"
	"nirlab/passes/internal/deref"
	"nirlab/passes/internal/lower"
	"nirlab/passes/internal/pass"
)

// The pipeline is no fixed point: the late passes make forms that the early ones would take
// apart. So printed IR does not start again, but resumes at the place that its text names.

// noSlot is the slot that ran last at the start of a phase.
const noSlot = -1

// place is a point in the pipeline: after a slot of a phase.
type place struct {
	phase *phase
	slot  int
}

// placeOf finds the place that a stage has come to. Text may name one that this pipeline lacks.
func placeOf(progress ir.Progress) (at place, known bool) {
	i := slices.IndexFunc(phases, func(ph *phase) bool { return ph.name == progress.Phase })
	if i < 0 {
		return place{prepare, noSlot}, false
	}
	at = place{phases[i], noSlot}
	if progress.After != "" {
		at.slot = slices.IndexFunc(at.phase.slots, func(s *slot) bool { return s.name == progress.After })
		if at.slot < 0 {
			return place{prepare, noSlot}, false
		}
	}
	return at, true
}

// passesBehind returns the passes that come before a place and never after it.
func (at place) passesBehind() []*pass.Pass {
	var behind, ahead []*pass.Pass
	for _, ph := range phases {
		for _, s := range ph.slots {
			switch {
			case ph.index > at.phase.index || ph == at.phase && s.reach >= at.slot:
				ahead = append(ahead, s.pass)
			case !slices.Contains(behind, s.pass):
				behind = append(behind, s.pass)
			}
		}
	}
	return slices.DeleteFunc(behind, func(p *pass.Pass) bool { return slices.Contains(ahead, p) })
}

// findStart decides where each stage enters the pipeline.
func (r *runner) findStart() {
	program := r.context.Program
	for _, s := range program.Shaders {
		if !s.Progress.IsStarted() && needsLinking(program) {
			s.Progress.Unlinked = 1
		}
		at, known := placeOf(s.Progress)
		if !known || r.needsLoweringBehind(s, at) {
			s.Progress = ir.Progress{Phase: prepare.name, Unlinked: s.Progress.Unlinked}
		}
	}
}

// needsLoweringBehind reports whether a stage holds something that only a lowering before its place
// removes. It was then edited, or printed for another platform, and the passes ahead could not take it.
func (r *runner) needsLoweringBehind(s *ir.Shader, at place) bool {
	c := &r.on(s.Clone()).context
	deref.RemoveDead(c.S) // a lowering would count that as a change
	return slices.ContainsFunc(at.passesBehind(), func(p *pass.Pass) bool {
		switch {
		case !p.Switch.Required, p == lower.ConstToScalar: // folding makes vectors of constants again
			return false
		case p == lower.OutputsToTemporaries: // it would apply to its own result
			return usesOutputAsMemory(c.S)
		}
		changed := r.apply(p)
		failed := c.Err != nil
		c.Err = nil // the pass will fail again, in its turn
		return changed || failed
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
func Warnings(program *ir.Program, config Config) []diag.Diagnostic {
	var warnings []diag.Diagnostic
	for _, s := range program.Shaders {
		if !s.Progress.IsStarted() {
			continue
		}
		warn := func(format string, args ...any) {
			warnings = append(warnings, diag.Diagnostic{Line: s.Progress.Line, Severity: diag.Warning, Text: fmt.Sprintf(format, args...)})
		}
		if s.Progress.Unlinked != 0 && len(program.Shaders) == 1 {
			warn("this stage was printed before it was linked, so without the other its figures can differ from the program's")
		}
		at, known := placeOf(s.Progress)
		if !known {
			warn("the pipeline has no such place, so all passes run")
		} else if idle := config.idleChange(at.passesBehind()); idle != "" {
			warn("%s cannot act on this IR, which was printed later in the pipeline; with `resume phase=%s` all passes run", idle, prepare.name)
		}
	}
	return warnings
}

// idleChange names a rule of the user's, or a switch off its default, that only some passes read.
func (config Config) idleChange(passes []*pass.Pass) string {
	if config.Rules != nil {
		for _, stage := range config.Rules.set.Stages() {
			if slices.Contains(passes, passOfStage[stage]) {
				return fmt.Sprintf("your %s rules", stage)
			}
		}
	}
	for _, p := range passes {
		for _, sw := range append(slices.Clone(p.Options), p.SwitchFor(&config.Options)) {
			if value := config.Settings.Value(sw); value != sw.Default {
				return fmt.Sprintf("%s=%s", sw.Name, value)
			}
		}
	}
	return ""
}
