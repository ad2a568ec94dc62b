package rules

import (
	"embed"
	"fmt"
	"slices"
	"sync"

	"nirlab/internal/ir"
	"nirlab/passes/internal/ruletext"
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
		{Name: "choices"},
		{Name: "logic"},
		{Name: "shifts"},
		{Name: "fields"},
		{Name: "bits"},
		{Name: "halves"},
		{Name: "conversions"},
		{Name: "float"},
		{Name: "products"},
		{Name: "rounding"},
		{Name: "fractions"},
		{Name: "powers"},
		{Name: "lerp"},
		{Name: "clamp"},
		{Name: "bounds"},
		{Name: "ranges"},
		{Name: "compare"},
		{Name: "signs"},
		{Name: "compare-pairs"},
		{Name: "select"},
		{Name: "fusion"},
		{Name: loweringTopic},
		{Name: "late"},
		{Name: "modifiers"},
	}
	for _, topic := range topics {
		topic.load()
		if family := slices.IndexFunc(Families, func(f Family) bool { return f.Name == topic.Name }); family >= 0 {
			topic.selected = func(s Selection) bool { return s.Families.has(family) }
		}
	}
	return topics
})

func (t *Topic) load() {
	data, err := builtinFiles.ReadFile("builtin/" + t.Name + ".rules")
	if err != nil {
		panic(err)
	}
	text := ruletext.Parse(nil, string(data))
	compile := compilerFor(text.Names, Language{})
	for _, source := range text.Rules {
		entry := compile.entry(source, t.Name)
		if entry.Rule == nil {
			text.Faults = append(text.Faults, entry.Refusal)
			continue
		}
		entry.Rule.markZeros()
		t.Rules = append(t.Rules, entry.Rule)
	}
	if len(text.Faults) > 0 {
		panic(fmt.Sprint("built-in rules on ", t.Name, ": ", text.Faults))
	}
}

var builtinRules = sync.OnceValue(func() (rules []*Rule) {
	for _, topic := range Builtin() {
		rules = append(rules, topic.Rules...)
	}
	return rules
})

// IsLowering reports whether the rule removes an op that the back end lacks.
// Such a rule applies to exact instructions too, and cannot be switched off.
func (r *Rule) IsLowering() bool { return r.Topic == loweringTopic }

// DecidesRounding reports whether the rule is a built-in lowering, or a base's own for an op that those have to round.
func (r *Rule) DecidesRounding() bool {
	if r.Topic != BaseTopic || r.Never != "" {
		return r.IsLowering()
	}
	isSpecial := func(n Node) bool { return !n.takesAnything || n.Tests != nil }
	root := &r.Nodes[0]
	return awaitsLowering(root.Ops[0], root.Size, &ir.Options{LowerFPow: true}) &&
		!slices.ContainsFunc(r.Pattern()[1:], isSpecial)
}

// Origin says where the rule is written.
func (r *Rule) Origin() string {
	switch r.Topic {
	case "":
		return fmt.Sprint("your rule at ", r.Source.At)
	case BaseTopic:
		return fmt.Sprint("the rule at ", r.Source.At)
	}
	return fmt.Sprintf("built-in %s.rules, line %d", r.Topic, r.Source.At.Line)
}
