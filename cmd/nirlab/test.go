package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"nirlab/internal/diag"
	"nirlab/lab"
	"nirlab/lab/experiment"
	"nirlab/lab/report"
)

func testCommand() *cobra.Command {
	var (
		target  targetFlags
		on      string
		workers int
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "test [flags] PATH...",
		Short: "Run the [test] sections of piglit's .shader_test files",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			compiler, err := target.compiler(cmd)
			if err != nil {
				return err
			}
			if err := compiler.CheckForm(experiment.Form(on)); err != nil {
				return err
			}
			compiler.Validate = true
			rulesErr := target.reportRules(cmd, compiler)
			return errors.Join(rulesErr, test(cmd, compiler, experiment.Form(on), paths, workers, asJSON))
		},
	}
	target.add(cmd)
	cmd.Flags().StringVar(&on, "on", string(experiment.OnEU),
		"run the unoptimized IR (source), the optimized IR (ir) or the EU program (eu)")
	addWorkersFlag(cmd, &workers)
	addJSONFlag(cmd, &asJSON)
	return cmd
}

// testReport prints the tests that did not pass as they come in, and then the totals.
type testReport struct {
	out         *printer
	results     []experiment.TestResult
	counts      map[experiment.TestStatus]int
	interpreted report.Caveat
}

func test(
	cmd *cobra.Command, compiler *lab.Compiler, on experiment.Form, paths []string, workers int, asJSON bool,
) error {
	if err := checkWorkers(workers); err != nil {
		return err
	}
	r := testReport{
		out:     newPrinter(cmd, asJSON),
		results: []experiment.TestResult{},
		counts:  map[experiment.TestStatus]int{},
		interpreted: report.Caveat{
			What: "Shaders that ran on the interpreter, since their back end is not modelled",
		},
	}
	work := func(source experiment.Source) experiment.TestResult { return compiler.Test(source, on) }
	unread, err := forEachSource(cmd, paths, workers, work, r.add)
	nameTarget(cmd, compiler)
	r.addUnread(unread.Failed, experiment.Failed, diag.Error)
	r.addUnread(unread.Skipped, experiment.Skipped, diag.Warning)
	return errors.Join(r.finish(), err)
}

func (r *testReport) add(result experiment.TestResult) bool {
	r.counts[result.Status]++
	r.results = append(r.results, result)
	for _, stage := range result.Interpreted {
		r.interpreted.Add(result.Name + " " + stage)
	}
	for _, d := range result.Diagnostics {
		if d.Severity == diag.Error || d.Unsupported {
			d.Severity = diag.Severity(result.Status)
			r.out.printf("%s\n", d.Error())
		}
	}
	return result.Status != experiment.Failed
}

func (r *testReport) addUnread(files []experiment.Omission, status experiment.TestStatus, severity diag.Severity) {
	for _, file := range files {
		cause := diag.Diagnostic{
			File:        file.Name,
			Severity:    severity,
			Text:        file.Cause,
			Unsupported: status == experiment.Skipped,
		}
		r.add(experiment.TestResult{Name: file.Name, Status: status, Diagnostics: []diag.Diagnostic{cause}})
	}
}

func (r *testReport) finish() error {
	passed := r.counts[experiment.Passed]
	failed := r.counts[experiment.Failed]
	skipped := r.counts[experiment.Skipped]
	if r.interpreted.Count > 0 {
		r.out.printf("%s\n", r.interpreted)
	}
	var verdictErr error
	if passed+failed == 0 {
		r.out.printf("No verdict: no test ran.\n")
		verdictErr = errFailed
	}
	r.out.printf("%d passed, %d failed, %d skipped\n", passed, failed, skipped)
	return cmp.Or(r.out.finish(r.results), verdictErr)
}
