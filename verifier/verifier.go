// Package verifier looks for miscompiles: it runs a program as the front end
// emits it, as optimized IR and on the EU, on the same seeded inputs.
//
// Two checks tell a miscompile from what inexact transformations may do. The
// user's compile must stay within the source's slack, which the interpreter
// works out for every result. That bound is loose around NaNs and near ties, so
// a compile with exact=on must also give the very bits that the lowerings alone do.
// Such a compile leaves out the rules marked inexact, so one of those that the
// rule checker refutes is allowed no slack but rounding.
//
// Equal results say nothing of code that had no bearing on them. So each instruction
// that the user's change alters is a goal, which is met once a compared result hangs
// on it. Inputs are steered towards the goals that drawn ones miss, and the verdict
// names those that remain.
package verifier

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"nirlab/internal/interp"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/lab/experiment"
	"nirlab/passes"
)

const (
	// By default a program gets as many inputs as fit in cheapSteps executed instructions, within bounds.
	fewestInputs = int(machine.NumSpreads)
	mostInputs   = 64
	cheapSteps   = 4000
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
	exact    *build
	lowered  *ir.Program
	result   experiment.Verification
	err      error // of the exact compile
	uniforms []*machine.Member

	// forms has the user's compile, and then the one without the change.
	forms    []*form
	altered  [ir.StageCount]bool
	steering steering

	// What inconclusive inputs have taught.
	solo, patient bool
	overruns      int
}

// Run verifies a program, which it does not change. The error is that of a compile that failed.
func Run(source *ir.Program, compiler Compiler, options Options) (experiment.Verification, error) {
	user, err := newBuild(source, compiler)
	if err != nil {
		return experiment.Verification{}, err
	}
	s := &search{Options: options, source: source, user: user, uniforms: uniformsOf(source)}
	s.setGoals()
	s.tryDrawn()
	s.steer()
	slices.SortStableFunc(s.result.Differences, func(a, b experiment.Difference) int {
		return slices.Index(kinds[:], b.Kind) - slices.Index(kinds[:], a.Kind)
	})
	if s.err == nil {
		s.judge()
	}
	return s.result, s.err
}

func (s *search) tryDrawn() {
	wanted := cmp.Or(s.Inputs, fewestInputs)
	for draw := 0; draw < wanted*drawsPerInput && s.result.Conclusive < wanted && s.overruns < mostOverruns; draw++ {
		reference := s.try(s.draw(draw, draw >= wanted))
		if s.err != nil || s.result.Miscompiled() {
			return
		}
		s.count(reference)
		if reference.err == nil {
			s.steering.longest = max(s.steering.longest, reference.watch.Steps)
		}
		if draw == 0 && s.Inputs == 0 {
			wanted = s.inputsFor(reference.watch.Steps)
		}
	}
}

// inputsFor returns how many inputs a program gets, given the steps that one takes.
func (s *search) inputsFor(steps int) int {
	if s.user.hasWrongRule() {
		return mostInputs
	}
	return min(max(cheapSteps/max(steps, 1), fewestInputs), mostInputs)
}

// draw returns an input. One that replaces an inconclusive one is of the tamer sorts.
func (s *search) draw(number int, isReplacement bool) *input {
	in := &input{
		source:        s.source,
		uniforms:      s.uniforms,
		seed:          machine.Seed(s.Seed).At(uint64(number)),
		solo:          s.solo,
		budget:        quickBudget,
		subgroupLanes: s.user.subgroupLanes(),
		mediump:       s.user.Passes.Options.LowerMediump,
		exactOffsets:  s.user.Passes.Options.ExactOffsets,
	}
	in.spread = machine.Spread(number % int(machine.NumSpreads))
	if isReplacement || s.overruns > s.result.Conclusive {
		in.spread = machine.Spread(number % int(machine.Wide))
	}
	if in.spread == machine.Tame && s.patient {
		in.budget = patientBudget
	}
	// A large workgroup makes each instruction dear.
	const usualLanes = 32
	lanes := usualLanes
	for _, shader := range s.source.Shaders {
		if size := shader.WorkgroupSize; shader.Stage.HasWorkgroups() && in.spread != machine.Tame {
			lanes = max(lanes, int(size[0]*size[1]*size[2]))
		}
	}
	in.budget /= lanes / usualLanes
	return in
}

// count records whether an input was conclusive, and if not makes the next ones likelier to be.
func (s *search) count(reference *outcome) {
	isTame := reference.spread == machine.Tame
	if budget, ok := errors.AsType[*machine.BudgetError](reference.err); ok {
		s.addInconclusive(fmt.Sprintf("does not leave the loop at line %d", budget.Line))
		s.overruns++
		s.solo = s.solo || isTame
		s.patient = s.patient || isTame
	} else if hazard := reference.hazard(); hazard != interp.Exact {
		s.addInconclusive(hazard.Why())
		// An array that gl_PrimitiveID indexes may have room only for the first few.
		hasPrimitives := reference.groups[ir.TessEval] != nil || reference.groups[ir.Geometry] != nil
		mayBeTooMany := hazard.Cause() == interp.OutOfRange && hasPrimitives && s.result.Conclusive == 0
		s.solo = s.solo || isTame && (hazard.Cause() == interp.Race || mayBeTooMany)
	} else {
		s.result.Conclusive++
	}
}

func (s *search) addInconclusive(reason string) {
	list := &s.result.Inconclusive
	i := slices.IndexFunc(*list, func(entry experiment.Inconclusive) bool { return entry.Reason == reason })
	if i < 0 {
		i = len(*list)
		*list = append(*list, experiment.Inconclusive{Reason: reason})
	}
	(*list)[i].Count++
}

// try runs every form on an input, and returns the watched run of the source. Even
// an inconclusive input is held to the results that it does define.
func (s *search) try(in *input) (reference *outcome) {
	reference = in.interpret(s.source, true)
	if reference.err != nil || reference.watch.Everything < 0 {
		return reference
	}
	optimized := in.interpret(s.user.optimized, false)
	differs, allEnded := s.checkInexact(reference, optimized)
	if !s.result.Miscompiled() && (differs || s.user.isExact()) {
		s.err = s.buildExact()
		if s.err == nil {
			s.checkExact(reference)
		}
	}
	if allEnded && !s.result.Miscompiled() {
		s.credit(reference, optimized)
	}
	return reference
}

// checkInexact holds the user's compile to the source's slack. It reports whether any bit
// differs, and whether every form ended: one may be free not to, and then nothing is compared.
func (s *search) checkInexact(reference, optimized *outcome) (differs, allEnded bool) {
	allEnded = optimized.err == nil
	worst := compareInexact(reference, optimized)
	if worst.gravity != wrong && slices.ContainsFunc(s.user.firings, firing.isSuspect) {
		if d, found := s.user.blameSuspect(reference, optimized); found {
			s.reportExcused(d)
			return true, allEnded
		}
	}
	if s.isNews(worst.gravity) {
		s.report(s.user.blameIR(&worst))
	}
	differs = worst.gravity != same
	for i := 0; i < len(s.user.variants) && worst.gravity != wrong; i++ {
		v := &s.user.variants[i]
		executed := reference.execute(s.user.optimized, v.stage, v.executor)
		allEnded = allEnded && executed.err == nil
		if compareExact(optimized, executed, reference).gravity == same {
			continue
		}
		differs = true
		if m := compareInexact(reference, executed); m.gravity > worst.gravity && s.isNews(m.gravity) {
			worst = m
			s.report(s.user.blameBackEnd(v, &m, func(o *outcome) mismatch { return compareInexact(reference, o) }))
		}
	}
	return differs, allEnded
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
	s.exact = s.user
	if !s.user.isExact() {
		s.exact, err = newBuild(s.source, s.user.exact())
		if err != nil {
			return err
		}
	}
	config := s.exact.Passes
	config.LoweringsOnly = true
	s.lowered = s.source.Clone()
	return passes.Optimize(s.lowered, config)
}

var kinds = [...]experiment.DifferenceKind{
	rounding: experiment.Rounding,
	special:  experiment.Special,
	wrong:    experiment.Miscompile,
}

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
