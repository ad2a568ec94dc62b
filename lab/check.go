package lab

import (
	"sync"

	"nirlab/lab/experiment"
	"nirlab/passes"
)

// RuleCount returns how many rules the user adds, less those that are skipped.
func (c *Compiler) RuleCount() int { return len(c.ruleChecks) }

// CheckRule hunts for a counterexample to one of the user's rules, counted from 0.
func (c *Compiler) CheckRule(i int) experiment.RuleCheck { return c.ruleChecks[i]() }

// ruleChecksOf prepares a hunt for each rule, which runs at most once. rules may be nil.
func ruleChecksOf(rules *passes.Rules) (checks []func() experiment.RuleCheck) {
	if rules == nil {
		return nil
	}
	for i := range rules.List() {
		checks = append(checks, sync.OnceValue(func() experiment.RuleCheck { return ruleCheckOf(rules.Check(i)) }))
	}
	return checks
}

func ruleCheckOf(check passes.Check) experiment.RuleCheck {
	return experiment.RuleCheck{
		Rule: check.Rule.Text, Line: check.Rule.Line, InBase: check.Rule.InBase,
		Verdict: check.Verdict, Wrong: check.Failed,
		Tried: check.Tried, Summary: check.Summary, Counterexample: check.Counterexample, LeftOut: check.LeftOut,
	}
}
