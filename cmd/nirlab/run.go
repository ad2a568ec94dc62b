package main

import (
	"errors"

	"github.com/spf13/cobra"

	"nirlab/lab"
	"nirlab/lab/experiment"
	"nirlab/lab/report"
)

func runCommand() *cobra.Command {
	var (
		target           targetFlags
		workers          int
		asJSON, validate bool
	)
	cmd := &cobra.Command{
		Use:   "run [flags] PATH...",
		Short: "Compile shaders, and print a shader-db log",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			compiler, err := target.compiler(cmd)
			if err != nil {
				return err
			}
			compiler.Validate = validate
			return errors.Join(target.reportRules(cmd, compiler), run(cmd, compiler, paths, workers, asJSON))
		},
	}
	target.add(cmd)
	addWorkersFlag(cmd, &workers)
	addJSONFlag(cmd, &asJSON)
	cmd.Flags().BoolVar(&validate, "validate", false, "check the IR after every pass, and each machine program")
	return cmd
}

// run says on standard error what the log covers, so that standard output is a log and nothing else.
func run(cmd *cobra.Command, compiler *lab.Compiler, paths []string, workers int, asJSON bool) error {
	if err := checkWorkers(workers); err != nil {
		return err
	}
	all := []lab.Statistics{}
	out := newPrinter(cmd, asJSON)
	var coverage experiment.Coverage
	unread, err := forEachSource(cmd, paths, workers, compiler.Measure, func(result lab.Statistics) bool {
		coverage.Add(result.Coverage)
		if asJSON {
			all = append(all, result)
		}
		for _, line := range result.Log {
			out.printf("%s\n", line)
		}
		return printDiagnostics(cmd, result.Diagnostics)
	})
	coverage.Add(unread)
	all = append(all, statisticsOfUnread(unread)...)
	if writeErr := out.finish(all); writeErr != nil {
		return writeErr
	}
	nameTarget(cmd, compiler)
	cmd.PrintErr(report.DescribeCoverage(coverage))
	if coverage.Compiled == 0 {
		return errFailed
	}
	return err
}

// statisticsOfUnread gives an entry to each file that was not compiled, so that the JSON accounts for all.
func statisticsOfUnread(unread experiment.Coverage) (list []lab.Statistics) {
	add := func(name string, coverage experiment.Coverage) {
		list = append(list, lab.Statistics{
			Name:     name,
			Stages:   []experiment.Stage{},
			Log:      []string{},
			Coverage: coverage,
		})
	}
	for _, file := range unread.Failed {
		add(file.Name, experiment.FailedFile(file.Name, file.Cause))
	}
	for _, file := range unread.Skipped {
		add(file.Name, experiment.SkippedFile(file.Name, file.Cause))
	}
	return list
}
