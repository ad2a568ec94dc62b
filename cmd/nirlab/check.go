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
		files   sideFlags
	)
	cmd := &cobra.Command{
		Use:   "check [--base FILE] [RULES]",
		Short: "Look for counterexamples to rewrite rules",
		Long: `Look for counterexamples to rewrite rules: edge values first, then every value
at small bit sizes, then values worked out from the rule's constants, then random
values. Finding none is no proof, and each verdict says what it left out.
The exit status is 1 if a rule is wrong, lacks a ~, or cannot be read, or if no
rule could be checked.
With a base, it checks the rules that RULES adds, or without RULES those of the base.`,
		Example: `  echo "(('fadd', a, 0.0), a)" | nirlab check -`,
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) == 1:
				files.rulesPath = args[0]
			case files.basePath == "":
				return errors.New("name a file of rules, or a base")
			default:
				files = sideFlags{rulesPath: files.basePath}
			}
			return checkRules(cmd, files, workers, asJSON)
		},
	}
	files.addBaseFlag(cmd)
	addJSONFlag(cmd, &asJSON)
	addWorkersFlag(cmd, &workers)
	return cmd
}

// emptyBase has no rule, so that each one of a whole file counts as added to it.
const emptyBase = "import nir_algebraic\nnir_algebraic.AlgebraicPass('nir_opt_algebraic', [])\n"

// rulesToCheck returns a compiler whose user's rules are those to check.
func rulesToCheck(cmd *cobra.Command, files sideFlags) (*lab.Compiler, error) {
	var config experiment.Config
	for _, file := range []struct {
		text *string
		path string
	}{{&config.Base, files.basePath}, {&config.Rules, files.rulesPath}} {
		if file.path == "" {
			continue
		}
		text, err := singleFile(cmd, file.path).Text()
		if err != nil {
			cmd.PrintErrln(fileError(file.path, err))
			return nil, errFailed
		}
		*file.text = text
	}
	unpatch(cmd, &config)
	compiler, err := lab.NewCompiler(experiment.DefaultPlatform, config)
	isOfWholeFile := func(rule experiment.ListedRule) bool { return rule.File == experiment.InRules && !rule.Added }
	if err == nil && config.Base == "" && slices.ContainsFunc(compiler.Rules(), isOfWholeFile) {
		config.Base = emptyBase
		compiler, err = lab.NewCompiler(experiment.DefaultPlatform, config)
	}
	return compiler, files.placeFault(cmd, err)
}

func checkRules(cmd *cobra.Command, files sideFlags, workers int, asJSON bool) error {
	compiler, err := rulesToCheck(cmd, files)
	if err != nil {
		return err
	}
	path := files.rulesPath
	diagnostics := files.placeRules(compiler.RuleDiagnostics())
	if compiler.RuleCount() == 0 && !diag.HasErrors(diagnostics) {
		noRule := errors.New("there is no rule to check: the file is empty, or only removes rules")
		diagnostics = append(diagnostics, fileError(path, noRule))
	}
	allRead := printDiagnostics(cmd, diagnostics)

	out, report := newPrinter(cmd, asJSON), checkReport{Rules: []experiment.RuleCheck{}, Diagnostics: diagnostics}
	err = inOrder(compiler.RuleCount(), workers, compiler.CheckRule, func(check experiment.RuleCheck) bool {
		report.Rules = append(report.Rules, check)
		file := path
		if check.InBase {
			file = files.basePath
		}
		out.printf("%s:%d: %s\n    %s\n", file, check.Line, check.Rule, check.Summary)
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
