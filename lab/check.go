package lab

import "nirlab/lab/experiment"

// CheckRules hunts for a counterexample to each of the user's rules.
func (c *Compiler) CheckRules() []experiment.RuleCheck {
	if c.target.Rules == nil {
		return nil
	}
	var checks []experiment.RuleCheck
	for i := range c.target.Rules.List() {
		check := c.target.Rules.Check(i)
		checks = append(checks, experiment.RuleCheck{Line: check.Rule.Line, Wrong: check.Failed, Summary: check.Summary, Counterexample: check.Counterexample})
	}
	return checks
}
