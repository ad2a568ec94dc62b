package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"nirlab/internal/diag"
	"nirlab/passes"
)

// checkReport is what "check --json" prints.
type checkReport struct {
	Rules       []passes.Check    `json:"rules"`
	Diagnostics []diag.Diagnostic `json:"diagnostics,omitempty"`
}

func checkCommand() *cobra.Command {
	var (
		asJSON  bool
		workers int
	)
	cmd := &cobra.Command{
		Use:   "check RULES",
		Short: "Look for counterexamples to rewrite rules",
		Long: `Look for counterexamples to rewrite rules: edge values first, then every value
at small bit sizes, then random values. Finding none is no proof.
The exit status is 1 if a rule is wrong, lacks a ~, or cannot be read.`,
		Example: `  echo "(('fadd', a, 0.0), a)" | nirlab check -`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return checkRules(cmd, args[0], workers, asJSON)
		},
	}
	addJSONFlag(cmd, &asJSON)
	addWorkersFlag(cmd, &workers)
	return cmd
}

func checkRules(cmd *cobra.Command, path string, workers int, asJSON bool) error {
	text, err := singleFile(cmd, path).Text()
	if err != nil {
		cmd.PrintErrln(fileError(path, err))
		return errFailed
	}
	rules, diagnostics := passes.ParseRules(text)
	count := len(rules.List())
	if count == 0 && len(diagnostics) == 0 {
		diagnostics = append(diagnostics, fileError(path, errors.New("there is no rule to check")))
	}
	for i := range diagnostics {
		diagnostics[i].File = path
	}
	allRead := printDiagnostics(cmd, diagnostics)

	report := checkReport{Rules: []passes.Check{}, Diagnostics: diagnostics}
	err = inOrder(count, workers, rules.Check, func(check passes.Check) bool {
		if report.Rules = append(report.Rules, check); !asJSON {
			printCheck(cmd.OutOrStdout(), path, check)
		}
		return !check.Failed
	})
	if asJSON {
		if err := printJSON(cmd, report); err != nil {
			return err
		}
	}
	if err == nil && !allRead {
		return errFailed
	}
	return err
}

func printCheck(out io.Writer, path string, check passes.Check) {
	fmt.Fprintf(out, "%s:%d: %s\n    %s\n", path, check.Rule.Line, check.Rule.Text, check.Summary)
	for _, line := range check.Counterexample {
		fmt.Fprintf(out, "        %s\n", line)
	}
}
