package passes

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/algebra"
	"nirlab/passes/internal/rules"
)

// ListedRule is one expanded rule of one list.
type ListedRule struct {
	// Python is the rule as Python shows it, and Pass is Mesa's name for the pass that gets it.
	Python, Pass string
	// Text and Stage are as in Rule.
	Text, Stage string
	// Topic is the file of a built-in rule. Line is there, in the base or in the user's text.
	Topic  string
	Line   int
	InBase bool
	// Added says that the rule is the user's, and not one of the base or a built-in one.
	Added bool
	// Idle says why the rule can never apply to the target, and Refused why nirlab cannot take it.
	Idle, Refused string
}

// ListRules returns the rules of a configuration. Those of one pass are in the order in which they are tried.
func ListRules(config Config) []ListedRule {
	set := &rules.Set{}
	if config.Rules != nil {
		set = config.Rules.set
	}
	selection := config.selection()
	selection.Shader = ir.Fragment
	var list []ListedRule
	for _, entry := range set.Entries(selection) {
		listed := ListedRule{
			Python:  entry.Source.Python(),
			Pass:    entry.Source.Pass,
			Stage:   entry.Source.Stage.String(),
			Line:    entry.Source.At.Line,
			InBase:  entry.Source.At.InBase,
			Added:   entry.IsAdded,
			Refused: entry.Refusal.Text,
		}
		listed.Text = listed.Python
		if entry.Rule != nil {
			listed.Text = entry.Rule.Text()
			listed.Idle = entry.Rule.Idle(selection)
			if entry.Rule.Topic != rules.BaseTopic {
				listed.Topic = entry.Rule.Topic
			}
		}
		list = append(list, listed)
	}
	return list
}

// selection returns what a configuration says about which rules apply.
func (config Config) selection() rules.Selection {
	selection := algebra.SelectionUnder(config.Settings)
	selection.Options = config.Options
	return selection
}
