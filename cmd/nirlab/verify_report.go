package main

import (
	"fmt"

	"nirlab/internal/diag"
	"nirlab/lab/experiment"
)

// verifyReport prints verifications as they come, and then the verdict on them all.
type verifyReport struct {
	out *printer
	// faultsOnly leaves out what was not checked, of which random programs have no end.
	faultsOnly bool
	tally      experiment.Tally
	all        []experiment.Verification // for JSON
}

// add reports whether the program compiled, and showed no fault.
func (r *verifyReport) add(v experiment.Verification) bool {
	if r.out.asJSON {
		r.all = append(r.all, v)
	}
	r.tally.Add(&v)
	printDiagnostics(r.out.cmd, v.Diagnostics)
	for i := range v.Differences {
		r.printDifference(v.Name, &v.Differences[i])
	}
	quiet := r.tally.MiscompilesOnly
	for _, remark := range v.Remarks() {
		if !r.faultsOnly && (!quiet || remark.Verdict != experiment.VerdictInPart) {
			r.printRemark(v.Name, remark)
		}
	}
	if len(v.Inconclusive) > 0 && v.Conclusive+v.Steered > 0 && !v.Miscompiled() && !quiet {
		r.out.printf("%s: %s\n", v.Name, v.InputsText())
	}
	return !v.Tally().FoundFault() && !diag.HasErrors(v.Diagnostics)
}

// addUnread counts the files that never came to be verified.
func (r *verifyReport) addUnread(unread experiment.Coverage) {
	r.tally.Coverage.Add(unread)
	for _, file := range unread.Failed {
		coverage := experiment.FailedFile(file.Name, file.Cause)
		r.all = append(r.all, experiment.Verification{Name: file.Name, Coverage: coverage})
	}
	for _, file := range unread.Skipped {
		coverage := experiment.SkippedFile(file.Name, file.Cause)
		r.all = append(r.all, experiment.Verification{Name: file.Name, Coverage: coverage})
	}
}

func withLine(name string, line int) string {
	if line == 0 {
		return name
	}
	return fmt.Sprint(name, ":", line)
}

func (r *verifyReport) printRemark(name string, remark experiment.Remark) {
	r.out.printf("%s: %s %s\n", withLine(name, remark.Line), remark.Label, remark.Text)
	for _, detail := range remark.Details {
		r.out.printf("  %s\n", detail)
	}
}

func (r *verifyReport) printDifference(name string, d *experiment.Difference) {
	where := d.Stage + " stage"
	if d.Variant != "" {
		where += ", " + d.Variant
	}
	if d.Exact {
		where += ", with exact=on"
	}
	r.out.printf("%s: %s in %s (%s)\n", withLine(name, d.Line), d.Kind.Verdict(), d.Pass, where)
	if d.Rule != "" {
		r.out.printf("  rule    %s\n", d.Rule)
	}
	r.out.printf("  output  %s\n  before  %s\n  after   %s\n", d.Output, d.Before, d.After)
	for i := 0; i < len(d.Inputs) && d.Kind != experiment.Rounding; i++ {
		r.out.printf("  input   %s\n", d.Inputs[i])
	}
}

// finish returns errFailed if there is no verdict.
func (r *verifyReport) finish() error {
	for _, note := range r.tally.Notes() {
		r.out.printf("%s\n", note)
	}
	r.out.printf("%s\n%s\n", r.tally.Headline(), r.tally.Summary())
	if err := r.out.finish(r.all); err != nil || r.tally.HasVerdict() {
		return err
	}
	if r.out.asJSON {
		r.out.cmd.PrintErrln(r.tally.Headline())
	}
	return errFailed
}
