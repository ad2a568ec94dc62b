package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"nirlab/internal/diag"
	"nirlab/lab"
	"nirlab/lab/experiment"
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
			return errors.Join(reportRules(cmd, target.rulesPath, compiler), test(cmd, compiler, experiment.Form(on), paths, workers, asJSON))
		},
	}
	target.add(cmd)
	cmd.Flags().StringVar(&on, "on", string(experiment.OnEU), "run the unoptimized IR (source), the optimized IR (ir) or the EU program (eu)")
	addWorkersFlag(cmd, &workers)
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func test(cmd *cobra.Command, compiler *lab.Compiler, on experiment.Form, paths []string, workers int, asJSON bool) error {
	all, counts := []experiment.TestResult{}, map[experiment.TestStatus]int{}
	out := newPrinter(cmd, asJSON)
	work := func(source experiment.Source) experiment.TestResult { return compiler.Test(source, on) }
	_, err := forEachSource(cmd, paths, workers, work, func(result experiment.TestResult) bool {
		counts[result.Status]++
		all = append(all, result)
		for _, d := range result.Diagnostics {
			if d.Severity == diag.Error || d.Unsupported {
				d.Severity = diag.Severity(result.Status)
				out.printf("%s\n", d.Error())
			}
		}
		return result.Status != experiment.Failed
	})
	var totals []string
	for _, status := range []experiment.TestStatus{experiment.Passed, experiment.Failed, experiment.Skipped} {
		totals = append(totals, fmt.Sprint(counts[status], " ", status))
	}
	out.printf("%s\n", strings.Join(totals, ", "))
	return errors.Join(out.finish(all), err)
}
