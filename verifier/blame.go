package verifier

// To find who is to blame for a wrong result, the compile is run again, and after each step
// the program is run on the same input. The first step after which it is wrong is named.
//
//	source   copy_prop   algebraic: rule 1   algebraic: rule 2   dce
//	right    right       right               wrong  <- blamed    wrong

import (
	"nirlab/internal/backend"
	"nirlab/internal/ir"
	"nirlab/lab/experiment"
	"nirlab/passes"
)

// change is a step of the optimizer that changed the program: a whole pass, or one rewrite within it.
type change struct {
	program  *ir.Program
	rule     *passes.Rule // nil for a whole pass
	lowering bool
}

// difference describes a mismatch, short of who caused it.
func (m *mismatch) difference() experiment.Difference {
	d := experiment.Difference{Kind: kinds[m.gravity], Inputs: m.inputs()}
	d.Output, d.Before, d.After = m.describe()
	return d
}

// replay optimizes the source again, and blames the first change for which
// accuse returns a mismatch. If it returns none, overall is reported unblamed.
func (b *build) replay(overall *mismatch, accuse func(change) *mismatch) experiment.Difference {
	var blamed *experiment.Difference
	program, config := b.source.Clone(), b.Passes
	try := func(c change, s *ir.Shader) bool {
		if blamed != nil {
			return false
		}
		m := accuse(c)
		if m != nil {
			blamed = new(m.difference())
			blamed.Stage = s.Stage.String()
		}
		return m != nil
	}
	config.OnRewrite = func(r passes.Rewrite) {
		if try(change{program: program, rule: &r.Rule}, r.Shader) {
			blamed.Rule = r.Rule.Text
			blamed.Line = r.Line
		}
	}
	config.Observe = func(step passes.Step) {
		if b.Passes.Observe != nil {
			b.Passes.Observe(step)
		}
		if step.Changed {
			try(change{program: program, lowering: step.Lowering}, step.Shader)
		}
		if blamed != nil && blamed.Pass == "" {
			blamed.Pass = step.Pass
		}
	}
	if err := passes.Optimize(program, config); err != nil || blamed == nil {
		return overall.difference()
	}
	return *blamed
}

// blameIR finds the first change after which the program is as far from the source as it is in the end.
func (b *build) blameIR(overall *mismatch) experiment.Difference {
	reference := overall.before
	return b.replay(overall, func(c change) *mismatch {
		if overall.gravity != wrong && c.rule != nil && !c.rule.Inexact {
			return nil // should it be guilty after all, its pass is named
		}
		m := compareInexact(reference, reference.interpret(c.program, false))
		if m.gravity != overall.gravity {
			return nil
		}
		return &m
	})
}

// blameSuspect finds a rewrite by a wrong rule that changes a result outright, if the whole compile does.
func (b *build) blameSuspect(reference, optimized *outcome) (d experiment.Difference, found bool) {
	overall := compareOutright(reference, optimized, reference)
	if overall.gravity == same {
		return d, false
	}
	previous := reference
	d = b.replay(&overall, func(c change) *mismatch {
		current := reference.interpret(c.program, false)
		m := compareOutright(previous, current, reference)
		previous = current
		if m.gravity == same || c.rule == nil || !b.isSuspect(*c.rule) {
			return nil
		}
		return &m
	})
	return d, d.Rule != ""
}

// blameExactIR finds the first change of an exact compile that alters a bit.
// Lowerings decide how their ops round, so they are blamed only if nothing else is:
// one of them then rounds differently in optimized code.
func (b *build) blameExactIR(overall *mismatch, watched ...*outcome) experiment.Difference {
	reference := watched[0]
	previous := reference
	d := b.replay(overall, func(c change) *mismatch {
		current := reference.interpret(c.program, false)
		m := compareExact(previous, current, watched...)
		previous = current
		mayRound := c.lowering || c.rule != nil && c.rule.Inexact
		if m.gravity == same || mayRound {
			return nil
		}
		return &m
	})
	if d.Pass != "" {
		return d
	}
	// Name the change that first gives the wrong word.
	return b.replay(overall, func(c change) *mismatch {
		current := reference.interpret(c.program, false)
		if current.err != nil {
			return overall
		}
		if overall.after.err == nil && current.bits(overall.at) == overall.after.bits(overall.at) {
			return overall
		}
		return nil
	})
}

// blameBackEnd compiles a variant again, and blames the first pass after which it is as far out as in the end.
func (b *build) blameBackEnd(v *variant, overall *mismatch, against func(*outcome) mismatch) experiment.Difference {
	var blamed *experiment.Difference
	config := *b.BackEnd
	config.Observe = func(step backend.Step) {
		if blamed != nil || step.Variant != v.name || !step.Changed {
			return
		}
		executor, err := step.Executor()
		if err != nil {
			return // a half-optimized program may need more registers than there are
		}
		if m := against(overall.before.execute(b.optimized, v.stage, executor)); m.gravity == overall.gravity {
			blamed = new(m.difference())
			blamed.Pass = step.Pass
		}
	}
	if _, err := config.compile(b.optimized.Stage(v.stage)); err != nil || blamed == nil {
		blamed = new(overall.difference())
	}
	blamed.Stage = v.stage.String()
	blamed.Variant = v.name
	blamed.Width = v.width
	return *blamed
}
