package rules

import (
	"cmp"
	"slices"
	"sync"

	"nirlab/internal/diag"
	"nirlab/internal/ir"
	"nirlab/passes/internal/ruletext"
)

// Set is a user's rules on top of the built-in ones, or of a whole file's. Compiles may share one.
type Set struct {
	// User has the rules that the user adds. They go ahead of all others, but for the last inPlace, which are in Base.
	User    []*Rule
	inPlace int
	// Base, unless it is nil, takes the place of all built-in rules but the lowerings.
	Base []*Rule
	off  []removal
	// altered has the rules of a base that the user's file lacks, has moved, or gives another meaning.
	altered []*Rule
	// ahead and file have what is in User and in Base, with the rules that are refused.
	ahead, file []Entry

	indexes sync.Map // Selection to *index
}

// Selection is everything that decides which rules of a set apply.
type Selection struct {
	Stage ruletext.Stage
	// LoweringsOnly leaves out all rules but the lowerings.
	LoweringsOnly bool
	Options       ir.Options
	Shader        ir.Stage
	Controls      ir.FloatControls
	Invert        string
	ShiftPairs    bool
	Families      FamilySet
	Queue         bool // the built-in rules run in Mesa's order
	Exact         bool // every instruction counts as exact
}

// Parse is ParseOver without a base.
func Parse(text string) (*Set, []diag.Diagnostic) { return ParseOver(nil, text) }

// ParseOver reads what a user's text does to a base, or to the built-in rules if that is nil.
// An error is about a piece that it skipped. A warning is about a removed rule, or a refused one of the base's.
func ParseOver(base *Base, text string) (*Set, []diag.Diagnostic) {
	if base == nil || text == "" {
		return parseOver(base, text)
	}
	edit := base.latestEdit.Load()
	if edit == nil || edit.text != text {
		edit = &parsedEdit{text: text}
		edit.set, edit.faults = parseOver(base, text)
		base.latestEdit.Store(edit)
	}
	return edit.set, slices.Clone(edit.faults)
}

func parseOver(base *Base, text string) (*Set, []diag.Diagnostic) {
	var file *ruletext.File
	if base != nil {
		if text == "" {
			return base.set, refusals(base.set.file)
		}
		file = base.file
	}
	changes := ruletext.Parse(file, text)
	file = cmp.Or(changes.File, file)
	compile := compilerFor(changes.Names, Language{Modern: file != nil && file.Modern})
	set := &Set{}
	if base != nil {
		set.takeEdited(base, file, changes.Names)
	} else if file != nil {
		set.takeFile(file, compilerFor(changes.Names, Language{Base: true, Modern: file.Modern}))
		set.altered = slices.Concat(set.Base, builtinRules())
	}
	faults := slices.Concat(changes.Faults, set.takeLoose(changes.Rules, compile), refusals(set.file))
	slices.SortStableFunc(faults, func(a, b diag.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	if len(changes.Rules) > 0 && len(set.Stages()) == 0 && !diag.HasErrors(faults) {
		const problem = "there is no rule: the diff adds none, and none that it removes can be switched off"
		faults = append(faults, diag.Errorf(0, 0, problem))
	}
	return set, slices.Compact(faults)
}

// takeLoose takes the rules that stand in no whole file.
func (set *Set) takeLoose(sources []*ruletext.Rule, compile compiler) (faults []diag.Diagnostic) {
	var ahead []*Rule
	for _, source := range sources {
		entry := compile.entry(source, "")
		if !source.Remove {
			set.ahead = append(set.ahead, entry)
		}
		if entry.Rule == nil {
			faults = append(faults, entry.Refusal)
		} else if !source.Remove {
			ahead = append(ahead, entry.Rule)
		} else if remark := set.switchOff(entry.Rule); remark != "" {
			faults = append(faults, source.At.Warningf("%s", remark))
		}
	}
	set.User = append(ahead, set.User...)
	return faults
}

// Given returns the rules that the user's are added to: those of the base with the lowerings, or the built-in ones.
func (set *Set) Given() []*Rule {
	if set == nil || set.Base == nil {
		return builtinRules()
	}
	isLeftOut := func(rule *Rule) bool { return rule.Topic != BaseTopic && !rule.IsLowering() }
	return slices.DeleteFunc(slices.Concat(set.Base, builtinRules()), isLeftOut)
}

// Entries lists the user's rules, and then those of the whole file or else the built-in ones that a selection has.
// It leaves out what a removed line switches off there.
func (set *Set) Entries(sel Selection) []Entry {
	entries := slices.Concat(set.ahead, set.file)
	for _, topic := range Builtin() {
		if set.Base == nil && (topic.selected == nil || topic.selected(sel)) {
			for _, rule := range topic.Rules {
				entries = append(entries, Entry{Source: rule.Source, Rule: rule})
			}
		}
	}
	return slices.DeleteFunc(entries, func(e Entry) bool { return isRemoved(e.Rule, sel, set.off) })
}

// obstacle says what keeps a rule of the right stage from applying, if anything.
func (sel Selection) obstacle(rule *Rule) string {
	switch {
	case rule.Never != "":
		return rule.Never
	case rule.Inexact && sel.Exact:
		return "the rule is marked `~`, and `exact` is on"
	case !sel.target().allows(rule.Source.Guard):
		return "`" + rule.Source.Guard.String() + "` is false here"
	}
	return ""
}

// MayMatter reports whether the set can make a difference to a program that,
// under the base or the built-in rules alone, only ever has some ops.
func (set *Set) MayMatter(ops *ir.OpSet) bool {
	occurs := func(op ir.Op) bool { return ops[op] }
	isAbsent := func(n Node) bool { return n.Kind == ruletext.Operation && !slices.ContainsFunc(n.Ops, occurs) }
	mayMatch := func(rule *Rule) bool { return !slices.ContainsFunc(rule.Pattern(), isAbsent) }
	mayHaveMatched := func(r removal) bool { return mayMatch(r.rule) }
	return slices.ContainsFunc(set.User, mayMatch) || slices.ContainsFunc(set.altered, mayMatch) ||
		slices.ContainsFunc(set.off, mayHaveMatched)
}

// Stages returns the stages in which the set adds or removes a rule.
func (set *Set) Stages() []ruletext.Stage {
	var stages []ruletext.Stage
	for _, rule := range slices.Concat(set.User, set.altered) {
		stages = append(stages, rule.Source.Stage)
	}
	for _, removed := range set.off {
		stages = append(stages, removed.rule.Source.Stage)
	}
	slices.Sort(stages)
	return slices.Compact(stages)
}
