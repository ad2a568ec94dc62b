// Package verify looks for miscompiles: it runs a program as the front end
// emits it, as optimized IR and on the EU, on the same seeded inputs.
//
// Two checks tell a miscompile from what inexact transformations may do. The
// user's compile must stay within the source's slack, which the interpreter
// works out for every result. That bound is loose around NaNs and near ties, so
// a compile with exact=on must also give the very bits that the lowerings alone do.
// Such a compile leaves out the rules marked inexact, so one of those that the
// rule checker refutes is allowed no slack but rounding.
package verify

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"nirlab/internal/diag"
	"nirlab/internal/interp"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/lab/experiment"
	"nirlab/passes"
)

const (
	// By default a program gets as many inputs as fit in cheapSteps executed instructions, within bounds.
	fewestInputs, mostInputs, cheapSteps = int(machine.NumSpreads), 64, 4000
	// drawsPerInput bounds how many inputs are drawn for each that is wanted.
	drawsPerInput = 3
	// Wild inputs often make loops all but endless, so only tame ones that need it get the longer budget.
	quickBudget, patientBudget = 1 << 17, 1 << 20
	// mostOverruns is how many inputs may run out of budget before the search gives up.
	mostOverruns = 5
)

// Options say how hard to look.
type Options struct {
	Seed   uint64
	Inputs int // conclusive ones to find; 0 to choose by what they cost
	// MiscompilesOnly saves the work of naming the passes behind inexact differences.
	MiscompilesOnly bool
}

// search is the verification of one program.
type search struct {
	Options
	source *ir.Program
	user   *build
	// exact and lowered are built when they are first needed.
	exact   *build
	lowered *ir.Program
	result  experiment.Verification

	// What inconclusive inputs have taught.
	solo, patient bool
	overruns      int
}

// Run verifies a program, which it does not change. The error is that of a compile that failed.
func Run(source *ir.Program, compiler Compiler, options Options) (experiment.Verification, error) {
	s := &search{Options: options, source: source}
	var err error
	if s.user, err = newBuild(source, compiler); err != nil {
		return s.result, err
	}
	wanted := cmp.Or(options.Inputs, fewestInputs)
	for draw := 0; draw < wanted*drawsPerInput && s.result.Conclusive < wanted && s.overruns < mostOverruns; draw++ {
		reference := s.draw(draw, draw >= wanted).interpret(source, true)
		if reference.err == nil {
			if err = s.check(reference); err != nil || s.result.Miscompiled() {
				break
			}
		}
		s.count(reference)
		if draw == 0 && options.Inputs == 0 {
			wanted = s.inputsFor(reference.watch.Steps)
		}
	}
	s.warnOfSuspects()
	slices.SortStableFunc(s.result.Differences, func(a, b experiment.Difference) int {
		return slices.Index(kinds[:], b.Kind) - slices.Index(kinds[:], a.Kind)
	})
	return s.result, err
}

// inputsFor returns how many inputs a program gets, given the steps that one takes.
func (s *search) inputsFor(steps int) int {
	if s.user.suspects != nil {
		return mostInputs
	}
	return min(max(cheapSteps/max(steps, 1), fewestInputs), mostInputs)
}

// warnOfSuspects names the wrong rules that fired, if no result gave one away.
func (s *search) warnOfSuspects() {
	if s.result.Miscompiled() {
		return
	}
	for _, r := range s.user.suspects {
		text := fmt.Sprintf("the rule %s fires here, and `nirlab check` finds it wrong, though these inputs do not show that", r.Rule.Text)
		s.result.Diagnostics = append(s.result.Diagnostics, diag.Diagnostic{Line: r.Line, Severity: diag.Warning, Text: text})
	}
}

// draw returns an input. One that replaces an inconclusive one is of the tamer sorts.
func (s *search) draw(number int, isReplacement bool) *input {
	in := &input{source: s.source, seed: machine.Seed(s.Seed).At(uint64(number)), solo: s.solo, budget: quickBudget, subgroupLanes: s.user.subgroupLanes()}
	in.spread = machine.Spread(number % int(machine.NumSpreads))
	if isReplacement || s.overruns > s.result.Conclusive {
		in.spread = machine.Spread(number % int(machine.Wide))
	}
	if in.spread == machine.Tame && s.patient {
		in.budget = patientBudget
	}
	if c := s.source.Stage(ir.Compute); c != nil && in.spread != machine.Tame {
		// A large workgroup makes each instruction dear.
		const usualLanes = 32
		in.budget /= max(int(c.WorkgroupSize[0]*c.WorkgroupSize[1]*c.WorkgroupSize[2])/usualLanes, 1)
	}
	return in
}

// count records whether an input was conclusive, and if not makes the next ones likelier to be.
func (s *search) count(reference *outcome) {
	isTame := reference.spread == machine.Tame
	if budget, ok := errors.AsType[*machine.BudgetError](reference.err); ok {
		s.addInconclusive(fmt.Sprintf("does not leave the loop at line %d", budget.Line))
		s.overruns++
		s.solo, s.patient = s.solo || isTame, s.patient || isTame
	} else if hazard := reference.hazard(); hazard != interp.Exact {
		s.addInconclusive(hazard.Why())
		s.solo = s.solo || isTame && hazard.Cause() == interp.Race
	} else {
		s.result.Conclusive++
	}
}

func (s *search) addInconclusive(reason string) {
	list := &s.result.Inconclusive
	i := slices.IndexFunc(*list, func(entry experiment.Inconclusive) bool { return entry.Reason == reason })
	if i < 0 {
		i, *list = len(*list), append(*list, experiment.Inconclusive{Reason: reason})
	}
	(*list)[i].Count++
}

// check runs the later forms on the input of a watched run of the source. Even
// an inconclusive input is held to the results that it does define.
func (s *search) check(reference *outcome) error {
	if reference.watch.Everything < 0 {
		return nil
	}
	differs := s.checkInexact(reference)
	if s.result.Miscompiled() || !differs && !s.user.isExact() {
		return nil
	}
	if err := s.buildExact(); err != nil {
		return err
	}
	s.checkExact(reference)
	return nil
}

// checkInexact holds the user's compile to the source's slack, and reports whether any bit differs.
func (s *search) checkInexact(reference *outcome) (differs bool) {
	optimized := reference.interpret(s.user.optimized, false)
	worst := compareInexact(reference, optimized)
	if worst.gravity != wrong && s.user.suspects != nil {
		if d, found := s.user.blameSuspect(reference, optimized); found {
			s.reportExcused(d)
			return true
		}
	}
	if s.isNews(worst.gravity) {
		s.report(s.user.blameIR(&worst))
	}
	differs = worst.gravity != same
	for i := 0; i < len(s.user.variants) && worst.gravity != wrong; i++ {
		v := &s.user.variants[i]
		executed := reference.execute(s.user.optimized, v.stage, v.executor)
		if compareExact(optimized, executed, reference).gravity == same {
			continue
		}
		differs = true
		if m := compareInexact(reference, executed); m.gravity > worst.gravity && s.isNews(m.gravity) {
			worst = m
			s.report(s.user.blameBackEnd(v, &m, func(o *outcome) mismatch { return compareInexact(reference, o) }))
		}
	}
	return differs
}

// checkExact holds the exact compile to the lowerings alone, and its EU programs to its IR.
func (s *search) checkExact(reference *outcome) {
	optimized := reference.interpret(s.exact.optimized, false)
	// Lowerings round, and so may lead where the source did not go. That takes a watch, and seldom matters.
	if compareExact(reference.interpret(s.lowered, false), optimized, reference).gravity != same {
		lowered := reference.interpret(s.lowered, true)
		if m := compareExact(lowered, optimized, reference, lowered); m.gravity != same {
			s.reportExact(s.exact.blameExactIR(&m, reference, lowered))
			return
		}
	}
	for i := range s.exact.variants {
		v := &s.exact.variants[i]
		executed := reference.execute(s.exact.optimized, v.stage, v.executor)
		if compareExact(optimized, executed, reference).gravity == same {
			continue
		}
		watched := reference.interpret(s.exact.optimized, true)
		against := func(o *outcome) mismatch { return compareExact(watched, o, reference, watched) }
		if m := against(executed); m.gravity != same {
			s.reportExact(s.exact.blameBackEnd(v, &m, against))
			return
		}
	}
}

func (s *search) buildExact() (err error) {
	if s.exact != nil {
		return nil
	}
	if s.exact = s.user; !s.user.isExact() {
		if s.exact, err = newBuild(s.source, s.user.exact()); err != nil {
			return err
		}
	}
	config := s.exact.Passes
	config.LoweringsOnly, s.lowered = true, s.source.Clone()
	return passes.Optimize(s.lowered, config)
}

var kinds = [...]experiment.DifferenceKind{rounding: experiment.Rounding, special: experiment.Special, wrong: experiment.Miscompile}

// isNews reports whether a difference of this gravity has yet to be reported.
func (s *search) isNews(g gravity) bool {
	if g == same || g != wrong && s.MiscompilesOnly {
		return false
	}
	return !slices.ContainsFunc(s.result.Differences, func(d experiment.Difference) bool { return d.Kind == kinds[g] })
}

func (s *search) report(d experiment.Difference) {
	s.result.Differences = append(s.result.Differences, d)
}

func (s *search) reportExact(d experiment.Difference) {
	d.Exact = true
	s.reportExcused(d)
}

// reportExcused reports a miscompile that the slack had let pass as inexact.
func (s *search) reportExcused(d experiment.Difference) {
	s.result.Differences = slices.DeleteFunc(s.result.Differences, func(other experiment.Difference) bool {
		return other.Pass == d.Pass && other.Rule == d.Rule
	})
	s.report(d)
}
