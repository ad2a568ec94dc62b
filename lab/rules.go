package lab

import (
	"nirlab/lab/experiment"
	"nirlab/passes"
)

// Rules lists the side's rules, expanded. Those of one pass are in the order in which they are tried.
func (c *Compiler) Rules() []experiment.ListedRule {
	list := []experiment.ListedRule{}
	for _, rule := range passes.ListRules(c.side.Passes(passes.Config{})) {
		listed := experiment.ListedRule{
			Text: rule.Python, Pass: rule.Pass, File: experiment.InRules, Line: rule.Line,
			Normal: experiment.Rule{Text: rule.Text, Stage: rule.Stage},
			Added:  rule.Added, Idle: rule.Idle, Refused: rule.Refused,
		}
		if rule.InBase {
			listed.File = experiment.InBase
		} else if rule.Topic != "" {
			listed.File = "builtin/" + rule.Topic + ".rules"
		}
		list = append(list, listed)
	}
	return list
}

// Unpatched returns a base as it was before a patch, if it has all of the patch's changes already.
func Unpatched(base, patch string) (string, bool) { return passes.Unpatched(base, patch) }
