package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nirlab/internal/diag"
	"nirlab/lab"
	"nirlab/lab/experiment"
)

// checkReport is what "check --json" prints.
type checkReport struct {
	Rules       []experiment.RuleCheck `json:"rules"`
	Diagnostics []diag.Diagnostic      `json:"diagnostics,omitempty"`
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
at small bit sizes, then values worked out from the rule's constants, then random
values. Finding none is no proof, and each verdict says what it left out.
The exit status is 1 if a rule is wrong, lacks a ~, or cannot be read, or if no
rule could be checked.`,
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
	compiler, err := lab.NewCompiler(experiment.DefaultPlatform, experiment.Config{Rules: text})
	if err != nil {
		return err
	}
	diagnostics := slices.Clone(compiler.RuleDiagnostics())
	if compiler.RuleCount() == 0 && !diag.HasErrors(diagnostics) {
		noRule := errors.New("there is no rule to check: the file is empty, or only removes rules")
		diagnostics = append(diagnostics, fileError(path, noRule))
	}
	for i := range diagnostics {
		diagnostics[i].File = path
	}
	allRead := printDiagnostics(cmd, diagnostics)

	out, report := newPrinter(cmd, asJSON), checkReport{Rules: []experiment.RuleCheck{}, Diagnostics: diagnostics}
	err = inOrder(compiler.RuleCount(), workers, compiler.CheckRule, func(check experiment.RuleCheck) bool {
		report.Rules = append(report.Rules, check)
		out.printf("%s:%d: %s\n    %s\n", path, check.Line, check.Rule, check.Summary)
		for _, line := range check.Counterexample {
			out.printf("        %s\n", line)
		}
		if check.LeftOut != nil {
			out.printf("        left out: %s\n", strings.Join(check.LeftOut, "; "))
		}
		return !check.Wrong
	})
	totals := report.totals()
	if len(report.Rules) > 0 {
		out.printf("%s\n", totals)
	}
	if err == nil && (!allRead || totals.passed == 0) {
		err = errFailed
	}
	return errors.Join(out.finish(report), err)
}

// checkTotals counts the rules by their verdicts, and the pieces of the file that were skipped.
type checkTotals struct{ passed, refuted, unchecked, skipped int }

func (r checkReport) totals() (totals checkTotals) {
	for _, check := range r.Rules {
		switch {
		case check.Wrong:
			totals.refuted++
		case check.Tried == 0:
			totals.unchecked++
		default:
			totals.passed++
		}
	}
	for _, d := range r.Diagnostics {
		if d.Severity == diag.Error {
			totals.skipped++
		}
	}
	return totals
}

func (t checkTotals) String() string {
	return fmt.Sprintf("%d without a counterexample, %d refuted, %d unchecked, %d skipped.",
		t.passed, t.refuted, t.unchecked, t.skipped)
}
