package lab

import (
	"slices"
	"strings"

	"nirlab/internal/diag"
	"nirlab/lab/experiment"
)

// CoverageOf says which shaders of one source can be compared between two sides, and why the others cannot.
func CoverageOf(before, after Statistics) experiment.Coverage {
	var coverage experiment.Coverage
	for _, stage := range before.Stages {
		if before.hasFigures(stage.Name) && after.hasFigures(stage.Name) {
			coverage.Compiled++
		}
	}
	// A shader that both sides lack is listed once, as a failure if it is one on either.
	var listed []experiment.Omission
	list := func(omissions []experiment.Omission, side string, other Statistics) (fresh []experiment.Omission) {
		for _, omission := range omissions {
			isListed := slices.ContainsFunc(listed, func(o experiment.Omission) bool {
				return o == omission || o.Stage != "" && o.Stage == omission.Stage
			})
			if isListed {
				continue
			}
			listed = append(listed, omission)
			if other.hasFigures(omission.Stage) {
				omission.Side = side
			}
			fresh = append(fresh, omission)
		}
		return fresh
	}
	coverage.Failed = slices.Concat(
		list(after.failures(before), experiment.SideAfter, before),
		list(before.failures(after), experiment.SideBefore, after))
	coverage.Skipped = slices.Concat(
		list(after.Coverage.Skipped, experiment.SideAfter, before),
		list(before.Coverage.Skipped, experiment.SideBefore, after))
	return coverage
}

func (s Statistics) hasFigures(stage string) bool {
	return slices.ContainsFunc(s.Stages, func(found experiment.Stage) bool {
		return found.Name == stage && found.Variants != nil
	})
}

// failures lists the shaders that failed. If a whole file did, the other side may know its stages.
func (s Statistics) failures(other Statistics) []experiment.Omission {
	failed := s.Coverage.Failed
	if len(failed) != 1 || failed[0].Stage != "" || len(other.Stages) == 0 {
		return failed
	}
	var named []experiment.Omission
	for _, stage := range other.Stages {
		omission := failed[0]
		omission.Stage = stage.Name
		named = append(named, omission)
	}
	return named
}

// account is the coverage of one compile, while it is being worked out.
type account struct {
	experiment.Coverage
	name string
}

func (a *account) omit(stage string, reason diag.Diagnostic) {
	// What follows the first sentence is advice, or the link of a bug, which holds the shader.
	cause, _, _ := strings.Cut(reason.Text, ". ")
	omission := experiment.Omission{Name: a.name, Stage: stage, Line: reason.Line, Cause: cause}
	if reason.Severity == diag.Error {
		a.Failed = append(a.Failed, omission)
	} else {
		a.Skipped = append(a.Skipped, omission)
	}
}

// coverageOfCompile accounts for every stage of a source.
func coverageOfCompile(
	source experiment.Source, stages []experiment.Stage, diagnostics []diag.Diagnostic,
) experiment.Coverage {
	a := account{name: source.Name}
	isNoReason := func(d diag.Diagnostic) bool { return !isError(d) && !d.Unsupported }
	reasons := slices.DeleteFunc(slices.Clone(diagnostics), isNoReason)
	var seen []string
	for _, stage := range stages {
		seen = append(seen, stage.Name)
		if stage.Variants != nil {
			a.Compiled++
			continue
		}
		// The note of a stage that the back end refused repeats its error.
		reason := diag.Diagnostic{Severity: diag.Warning, Text: stage.Note}
		isRepeated := func(d diag.Diagnostic) bool { return isError(d) && strings.HasSuffix(stage.Note, d.Text) }
		if i := slices.IndexFunc(reasons, isRepeated); i >= 0 {
			reason = reasons[i]
		}
		a.omit(stage.Name, reason)
	}
	if len(reasons) > 0 {
		a.omitUnseen(declaredStages(source.Text), seen, reasons)
	}
	if a.Compiled == 0 && a.Complete() {
		return experiment.SkippedFile(source.Name, "the file has no shader")
	}
	return a.Coverage
}

// omitUnseen lists the stages that did not reach the back end.
func (a *account) omitUnseen(declared []declaredStage, seen []string, reasons []diag.Diagnostic) {
	firstError := slices.IndexFunc(reasons, isError)
	unused := slices.Clone(reasons)
	for _, stage := range declared {
		if slices.Contains(seen, stage.name) {
			continue
		}
		seen = append(seen, stage.name)
		if i := slices.IndexFunc(unused, stage.holds); i >= 0 {
			a.omit(stage.name, unused[i])
			unused = slices.Delete(unused, i, i+1)
		} else {
			// One stage's error stops the whole program.
			a.omit(stage.name, reasons[max(firstError, 0)])
		}
	}
	for _, reason := range unused {
		isPlaced := slices.ContainsFunc(declared, func(stage declaredStage) bool { return stage.holds(reason) })
		if !isError(reason) && !isPlaced {
			a.omit("", reason)
		}
	}
	if firstError >= 0 && a.Failed == nil {
		a.omit("", reasons[firstError])
	}
}

func isError(d diag.Diagnostic) bool { return d.Severity == diag.Error }
