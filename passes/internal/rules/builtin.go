package rules

import (
	"embed"
	"fmt"
	"slices"
	"sync"
)

//go:embed builtin/*.rules
var builtinFiles embed.FS

// The values of Selection.Invert.
const (
	InvertNumbersOnly = "numbers_only"
	InvertUsedOnce    = "used_once"
	InvertAlways      = "always"
)

// Topic is a file of built-in rules.
type Topic struct {
	Name  string
	Rules []*Rule

	selected func(Selection) bool // nil for always
}

const loweringTopic = "lowering"

// Builtin returns the built-in rules, in the order in which they are tried.
var Builtin = sync.OnceValue(func() []*Topic {
	invert := func(modes ...string) func(Selection) bool {
		return func(s Selection) bool { return slices.Contains(modes, s.Invert) }
	}
	// The switchable topics come first, right behind a user's rules, so that
	// pasting one of them has the same effect as switching it on.
	topics := []*Topic{
		{Name: "invert-always", selected: invert(InvertAlways)},
		{Name: "invert-used-once", selected: invert(InvertUsedOnce, InvertNumbersOnly)},
		{Name: "invert-any-float", selected: invert(InvertUsedOnce)},
		{Name: "invert-numbers", selected: invert(InvertNumbersOnly)},
		{Name: "shift-pairs", selected: func(s Selection) bool { return s.ShiftPairs }},
		{Name: "indicators"},
		{Name: "integer"},
		{Name: "logic"},
		{Name: "shifts"},
		{Name: "fields"},
		{Name: "halves"},
		{Name: "conversions"},
		{Name: "float"},
		{Name: "rounding"},
		{Name: "powers"},
		{Name: "lerp"},
		{Name: "clamp"},
		{Name: "bounds"},
		{Name: "compare"},
		{Name: "compare-pairs"},
		{Name: "select"},
		{Name: "fusion"},
		{Name: loweringTopic},
		{Name: "late"},
		{Name: "modifiers"},
	}
	for _, topic := range topics {
		topic.load()
	}
	return topics
})

func (t *Topic) load() {
	data, err := builtinFiles.ReadFile("builtin/" + t.Name + ".rules")
	if err != nil {
		panic(err)
	}
	rules, faults := compileText(string(data))
	if len(faults) > 0 {
		panic(fmt.Sprint("built-in rules on ", t.Name, ": ", faults))
	}
	for _, rule := range rules {
		rule.Topic = t.Name
		rule.markZeros()
	}
	t.Rules = rules
}

// IsLowering reports whether the rule removes an op that the back end lacks.
// Such a rule applies to exact instructions too, and cannot be switched off.
func (r *Rule) IsLowering() bool { return r.Topic == loweringTopic }

// Origin says where the rule is written.
func (r *Rule) Origin() string {
	if r.Topic == "" {
		return fmt.Sprint("your rule at line ", r.Source.At.Line)
	}
	return fmt.Sprintf("built-in %s.rules, line %d", r.Topic, r.Source.At.Line)
}
