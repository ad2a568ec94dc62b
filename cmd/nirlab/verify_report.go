package main

import (
	"fmt"
	"strings"

	"nirlab/internal/diag"
	"nirlab/lab/experiment"
)

// verifyReport prints verifications as they come, and counts each program under the worst that it showed.
type verifyReport struct {
	out                                                   *printer
	quiet                                                 bool
	all                                                   []experiment.Verification // for JSON
	clean, inexact, inconclusive, miscompiled, uncompiled int
}

func (r *verifyReport) add(v experiment.Verification) bool {
	if r.out.asJSON {
		r.all = append(r.all, v)
	}
	printDiagnostics(r.out.cmd, v.Diagnostics)
	for i := range v.Differences {
		r.printDifference(v.Name, &v.Differences[i])
	}
	switch {
	case v.Miscompiled():
		r.miscompiled++
		return false
	case diag.HasErrors(v.Diagnostics):
		r.uncompiled++
		return false
	case v.Conclusive == 0:
		r.inconclusive++
		r.out.printf("%s: no conclusive input: %s\n", v.Name, reasons(v.Inconclusive))
		return true
	case len(v.Differences) > 0:
		r.inexact++
	default:
		r.clean++
	}
	if len(v.Inconclusive) > 0 && !r.quiet {
		r.out.printf("%s: %d conclusive inputs; %s\n", v.Name, v.Conclusive, reasons(v.Inconclusive))
	}
	return true
}

func reasons(list []experiment.Inconclusive) string {
	var parts []string
	for _, entry := range list {
		parts = append(parts, fmt.Sprintf("on %d it %s", entry.Count, entry.Reason))
	}
	return strings.Join(parts, "; ")
}

var verdicts = map[experiment.DifferenceKind]string{
	experiment.Miscompile: "miscompile",
	experiment.Special:    "inexact (a NaN, an infinity or a near tie)",
	experiment.Rounding:   "inexact (rounding)",
}

func (r *verifyReport) printDifference(name string, d *experiment.Difference) {
	if d.Line > 0 {
		name += fmt.Sprint(":", d.Line)
	}
	where := d.Stage + " stage"
	if d.Width > 0 {
		where += fmt.Sprint(", SIMD", d.Width)
	}
	if d.Exact {
		where += ", with exact=on"
	}
	r.out.printf("%s: %s in %s (%s)\n", name, verdicts[d.Kind], d.Pass, where)
	if d.Rule != "" {
		r.out.printf("  rule    %s\n", d.Rule)
	}
	r.out.printf("  output  %s\n  before  %s\n  after   %s\n", d.Output, d.Before, d.After)
	for i := 0; i < len(d.Inputs) && d.Kind != experiment.Rounding; i++ {
		r.out.printf("  input   %s\n", d.Inputs[i])
	}
}

func (r *verifyReport) finish() error {
	if r.quiet {
		r.out.printf("%d correct, ", r.clean)
	} else {
		r.out.printf("%d identical, %d inexact, ", r.clean, r.inexact)
	}
	r.out.printf("%d inconclusive, %d miscompiled, %d not compiled\n", r.inconclusive, r.miscompiled, r.uncompiled)
	return r.out.finish(r.all)
}
