package main

import (
	"cmp"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"nirlab/internal/diag"
	"nirlab/lab/experiment"
)

// ruleList is what "rules --json" prints.
type ruleList struct {
	Rules       []experiment.ListedRule `json:"rules"`
	Idle        int                     `json:"idle"`
	Refused     int                     `json:"refused"`
	Diagnostics []diag.Diagnostic       `json:"diagnostics,omitempty"`
}

type ruleLister struct {
	target            targetFlags
	asJSON, onlyAdded bool
}

func rulesCommand() *cobra.Command {
	var l ruleLister
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "List the rewrite rules in force, expanded",
		Long: `List the rewrite rules in force, expanded. A line has, with tabs between them, the
place that made the rule, its pass, the rule, and whether it is added, idle or refused.
An idle rule can never apply to the target. A refused one makes the exit status 1.`,
		Example: `  git diff | nirlab rules --base nir_opt_algebraic.py --rules - --added`,
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return l.run(cmd) },
	}
	l.target.addTarget(cmd)
	l.target.addRuleFlags(cmd)
	cmd.Flags().BoolVar(&l.onlyAdded, "added", false, "list only the rules that --rules adds")
	addJSONFlag(cmd, &l.asJSON)
	return cmd
}

func (l *ruleLister) run(cmd *cobra.Command) error {
	compiler, err := l.target.compiler(cmd)
	if err != nil {
		return err
	}
	err = l.target.reportRules(cmd, compiler)
	isLeftOut := func(rule experiment.ListedRule) bool { return l.onlyAdded && !rule.Added }
	list := ruleList{
		Rules:       slices.DeleteFunc(compiler.Rules(), isLeftOut),
		Diagnostics: l.target.placeRules(compiler.RuleDiagnostics()),
	}
	paths := map[string]string{experiment.InBase: l.target.basePath, experiment.InRules: l.target.rulesPath}
	out := newPrinter(cmd, l.asJSON)
	for i := range list.Rules {
		rule := &list.Rules[i]
		rule.File = cmp.Or(paths[rule.File], rule.File)
		out.printf("%s:%d\t%s\t%s", rule.File, rule.Line, rule.Pass, rule.Text)
		if rule.Added {
			out.printf("\tadded")
		}
		if rule.Idle != "" {
			list.Idle++
			out.printf("\tidle: %s", rule.Idle)
		}
		if rule.Refused != "" {
			list.Refused++
			out.printf("\trefused: %s", rule.Refused)
			err = errFailed
		}
		out.printf("\n")
	}
	out.printf("%d rules, %d idle, %d refused\n", len(list.Rules), list.Idle, list.Refused)
	return errors.Join(out.finish(list), err)
}
