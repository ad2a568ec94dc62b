package experiment

import "slices"

// The texts of a side that make rules. A diagnostic about the base has InBase for its File.
const (
	InBase  = "base"
	InRules = "rules"
)

// ListedRule is one expanded rule of one list.
type ListedRule struct {
	// Text is the rule as Python shows it, and Pass is Mesa's name for the pass that gets it.
	Text string `json:"text"`
	Pass string `json:"pass"`
	// Normal is the rule as a RuleReport has it.
	Normal Rule `json:"-"`
	// File has the line that made the rule. It is InBase, InRules, or a file of built-in rules.
	File string `json:"file"`
	Line int    `json:"line"`
	// Added says that the side's Rules bring the rule.
	Added bool `json:"added,omitempty"`
	// Idle says why the rule can never apply to the target, and Refused why nirlab cannot take it.
	Idle    string `json:"idle,omitempty"`
	Refused string `json:"refused,omitempty"`
}

// PlaceRules returns a side's diagnostics about its base and its rules, with the names of those files.
func PlaceRules(diagnostics []Diagnostic, base, rules string) []Diagnostic {
	placed := slices.Clone(diagnostics)
	for i, d := range diagnostics {
		placed[i].File = rules
		if d.File == InBase {
			placed[i].File = base
		}
	}
	return placed
}
