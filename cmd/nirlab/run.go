package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"nirlab/internal/diag"
	"nirlab/lab"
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
			return errors.Join(reportRules(cmd, target.rulesPath, compiler), run(cmd, compiler, paths, workers, asJSON))
		},
	}
	target.add(cmd)
	addWorkersFlag(cmd, &workers)
	addJSONFlag(cmd, &asJSON)
	cmd.Flags().BoolVar(&validate, "validate", false, "check the IR after every pass, and each machine program")
	return cmd
}

func run(cmd *cobra.Command, compiler *lab.Compiler, paths []string, workers int, asJSON bool) error {
	all, noted := []lab.Statistics{}, map[string]bool{}
	var writeErr error
	_, err := forEachSource(cmd, paths, workers, compiler.Measure, func(result lab.Statistics) bool {
		for _, stage := range result.Stages {
			// A note that is no error holds for every such stage, so once is enough.
			if stage.Note != "" && !noted[stage.Note] && !diag.HasErrors(result.Diagnostics) {
				noted[stage.Note] = true
				cmd.PrintErrf("%s: %s: %s\n", result.Name, stage.Name, stage.Note)
			}
		}
		if asJSON {
			all = append(all, result)
		}
		for i := 0; i < len(result.Log) && !asJSON && writeErr == nil; i++ {
			_, writeErr = fmt.Fprintln(cmd.OutOrStdout(), result.Log[i])
		}
		return printDiagnostics(cmd, result.Diagnostics)
	})
	if writeErr != nil {
		return failure{writeErr}
	}
	if asJSON {
		return errors.Join(printJSON(cmd, all), err)
	}
	return err
}
