package rules

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"nirlab/internal/diag"
	"nirlab/internal/ir"
	"nirlab/passes/internal/ruletext"
)

// Set is a user's rules on top of the built-in ones. Compiles may share one.
type Set struct {
	User []*Rule
	// Off lists the built-in rules that a diff has switched off.
	Off []*Rule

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

// Parse reads a user's rules. Each diagnostic is about a rule that it skipped.
func Parse(text string) (*Set, []diag.Diagnostic) {
	rules, faults := compileText(text)
	set := &Set{}
	for _, rule := range rules {
		if !rule.Source.Remove {
			set.User = append(set.User, rule)
		} else if problem := set.switchOff(rule); problem != "" {
			fault := rule.Source.At.Errorf("%s", problem)
			fault.Severity = diag.Warning
			faults = append(faults, fault)
		}
	}
	slices.SortStableFunc(faults, func(a, b diag.Diagnostic) int { return cmp.Compare(a.Line, b.Line) })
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

var builtinByPattern = sync.OnceValue(func() map[string][]*Rule {
	byPattern := map[string][]*Rule{}
	for _, topic := range Builtin() {
		for _, rule := range topic.Rules {
			pattern := rule.Source.Pattern()
			byPattern[pattern] = append(byPattern[pattern], rule)
		}
	}
	return byPattern
})

// switchOff takes out the built-in rule that equals a removed one, or says why not.
func (set *Set) switchOff(removed *Rule) (problem string) {
	problem = "there is no equal built-in rule to switch off"
	for _, rule := range builtinByPattern()[removed.Source.Pattern()] {
		switch {
		case rule.Source.Identity() != removed.Source.Identity() || rule.Source.Stage != removed.Source.Stage:
			problem = fmt.Sprintf("there is no equal built-in rule to switch off; the nearest is the %s rule %s", rule.Source.Stage, rule.Text())
		case rule.IsLowering():
			return "this built-in rule is a lowering that the back end needs, so it stays on"
		default:
			set.Off = append(set.Off, rule)
			return ""
		}
	}
	return problem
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
	return slices.ContainsFunc(set.User, mayMatch) || slices.ContainsFunc(set.Off, mayMatch)
}
