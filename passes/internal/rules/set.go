package rules

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"nirlab/internal/diag"
	"nirlab/internal/ir"
	"nirlab/passes/internal/ruletext"
)

// Set is a user's rules on top of the built-in ones. Compiles may share one.
type Set struct {
	User []*Rule
	off  []removal

	indexes sync.Map // Selection to *index
}

// Selection is everything that decides which rules of a set apply.
type Selection struct {
	Stage ruletext.Stage
	// LoweringsOnly leaves out all rules but the lowerings.
	LoweringsOnly bool
	Options       ir.Options
	Shader        ir.Stage
	Invert        string
	ShiftPairs    bool
	Exact         bool // every instruction counts as exact
}

// Parse reads a user's rules. An error is about a rule that it skipped, and a warning about a removed one.
func Parse(text string) (*Set, []diag.Diagnostic) {
	rules, faults := compileText(text)
	set := &Set{}
	for _, rule := range rules {
		if !rule.Source.Remove {
			set.User = append(set.User, rule)
		} else if remark := set.switchOff(rule); remark != "" {
			fault := rule.Source.At.Errorf("%s", remark)
			fault.Severity = diag.Warning
			faults = append(faults, fault)
		}
	}
	slices.SortStableFunc(faults, func(a, b diag.Diagnostic) int { return cmp.Compare(a.Line, b.Line) })
	if len(rules) > 0 && len(set.Stages()) == 0 {
		const problem = "there is no rule: the diff adds none, and none that it removes can be switched off"
		faults = append(faults, diag.Errorf(0, 0, problem))
	}
	return set, faults
}

func compileText(text string) (rules []*Rule, faults []diag.Diagnostic) {
	sources, faults := ruletext.Parse(text)
	for _, source := range sources {
		rule, err := Compile(source)
		if fault, failed := errors.AsType[diag.Diagnostic](err); failed {
			faults = append(faults, fault)
		} else {
			rules = append(rules, rule)
		}
	}
	return rules, faults
}

// obstacle says what keeps a rule of the right stage from applying, if anything.
func (sel Selection) obstacle(rule *Rule) string {
	switch {
	case rule.Inexact && sel.Exact:
		return "the rule is marked `~`, and `exact` is on"
	case !(target{sel.Options, sel.Shader}).allows(rule.Source.Guard):
		return "`" + rule.Source.Guard.String() + "` is false here"
	}
	return ""
}

// MayMatter reports whether the set can make a difference to a program that,
// under the built-in rules alone, only ever has some ops.
func (set *Set) MayMatter(ops *ir.OpSet) bool {
	occurs := func(op ir.Op) bool { return ops[op] }
	isAbsent := func(n Node) bool { return n.Kind == ruletext.Operation && !slices.ContainsFunc(n.Ops, occurs) }
	mayMatch := func(rule *Rule) bool { return !slices.ContainsFunc(rule.Pattern(), isAbsent) }
	mayHaveMatched := func(r removal) bool { return mayMatch(r.rule) }
	return slices.ContainsFunc(set.User, mayMatch) || slices.ContainsFunc(set.off, mayHaveMatched)
}

// Stages returns the stages in which the set adds or removes a rule.
func (set *Set) Stages() []ruletext.Stage {
	var stages []ruletext.Stage
	for _, rule := range set.User {
		stages = append(stages, rule.Source.Stage)
	}
	for _, removed := range set.off {
		stages = append(stages, removed.rule.Source.Stage)
	}
	slices.Sort(stages)
	return slices.Compact(stages)
}
