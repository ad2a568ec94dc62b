package rules

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"nirlab/internal/diag"
	"nirlab/passes/internal/ruletext"
)

// BaseTopic is the Topic of a whole file's rules, but for those that the user adds to it.
const BaseTopic = "base"

// Entry is a rule of a text, and what became of it. It has either a Rule or a Refusal.
type Entry struct {
	Source *ruletext.Rule
	// Rule may have been compiled from an equal source.
	Rule    *Rule
	Refusal diag.Diagnostic
	IsAdded bool // by the user
}

// compiler prepares the rules of one text.
type compiler func(*ruletext.Rule) (*Rule, error)

// compilerFor lets the functions of a text serve as conditions.
func compilerFor(names ruletext.Names, lang Language) compiler {
	lang.Defined = map[string]*Condition{}
	return func(source *ruletext.Rule) (*Rule, error) {
		lang.defineFrom(names, source.Search)
		return lang.Compile(source)
	}
}

func (compile compiler) entry(source *ruletext.Rule, topic string) Entry {
	entry := Entry{Source: source, IsAdded: topic == ""}
	err := source.Fault
	if err == nil {
		entry.Rule, err = compile(source)
	}
	if fault, failed := errors.AsType[diag.Diagnostic](err); failed {
		entry.Refusal = fault
	} else {
		entry.Rule.Topic = topic
	}
	return entry
}

// Base is a whole nir_opt_algebraic.py, whose rules take the place of the built-in ones.
type Base struct {
	text string
	file *ruletext.File
	set  *Set // with no change
	// latestEdit spares each platform, and each change of a switch, from running a patched file again.
	latestEdit atomic.Pointer[parsedEdit]
}

type parsedEdit struct {
	text   string
	set    *Set
	faults []diag.Diagnostic
}

// latestBase spares the second side, and each edit to the rules, from running the file again.
var latestBase atomic.Pointer[Base]

// LoadBase runs a base. The error is a diag.Diagnostic.
func LoadBase(text string) (*Base, error) {
	if base := latestBase.Load(); base != nil && base.text == text {
		return base, nil
	}
	file, err := ruletext.ReadBase(text)
	if err != nil {
		return nil, err
	}
	base := &Base{text: text, file: file, set: &Set{}}
	base.set.takeFile(file, compilerFor(file.Names, Language{Base: true, Modern: file.Modern}))
	latestBase.Store(base)
	return base, nil
}

func (set *Set) takeFile(file *ruletext.File, compile compiler) {
	entries := make([]Entry, len(file.Rules))
	for i, source := range file.Rules {
		entries[i] = compile.entry(source, BaseTopic)
	}
	set.takeEntries(entries)
}

func (set *Set) takeEntries(entries []Entry) {
	set.file = entries
	set.Base = make([]*Rule, 0, len(entries))
	for _, entry := range entries {
		if entry.Rule == nil {
			continue
		}
		set.Base = append(set.Base, entry.Rule)
		if entry.IsAdded {
			set.User = append(set.User, entry.Rule)
			set.inPlace++
		}
	}
}

// takeEdited takes a file that is made from a base. A rule counts as added unless the
// base hands an equal one to the same pass, wherever in the list.
func (set *Set) takeEdited(base *Base, file *ruletext.File, names ruletext.Names) {
	old := base.set.file
	unpaired := map[string][]int{}
	for i, entry := range old {
		key := entry.Source.Key()
		unpaired[key] = append(unpaired[key], i)
	}
	compile := compilerFor(names, Language{Base: true, Modern: file.Modern})
	entries := make([]Entry, len(file.Rules))
	isKept := make([]bool, len(old))
	previous := -1
	for i, source := range file.Rules {
		key := source.Key()
		twins := unpaired[key]
		if len(twins) == 0 {
			entries[i] = compile.entry(source, "")
			continue
		}
		unpaired[key] = twins[1:]
		twin := old[twins[0]]
		meansTheSame := file.Modern == base.file.Modern && !names.Serve(source) && !base.file.Serve(source)
		if meansTheSame && twin.Rule != nil {
			entries[i] = Entry{Source: source, Rule: twin.Rule}
			isKept[twins[0]] = true
		} else {
			entries[i] = compile.entry(source, BaseTopic)
		}
		if entries[i].Rule != nil && (!isKept[twins[0]] || twins[0] < previous) {
			set.altered = append(set.altered, entries[i].Rule)
		}
		previous = max(previous, twins[0])
	}
	for i, entry := range old {
		if !isKept[i] && entry.Rule != nil {
			set.altered = append(set.altered, entry.Rule)
		}
	}
	set.takeEntries(entries)
}

// refusals has an error for each added rule that is refused, and a few warnings for all the others.
func refusals(entries []Entry) (faults []diag.Diagnostic) {
	const mostCauses = 10
	var causes []diag.Diagnostic
	rules := map[string]int{} // by cause
	unnamed := 0
	for _, entry := range entries {
		switch cause := entry.Refusal; {
		case entry.Rule != nil && entry.IsAdded && entry.Rule.Never != "": // which may be for a slip in an op's name
			faults = append(faults, entry.Source.At.Warningf("this rule never applies: %s", entry.Rule.Never))
		case entry.Rule != nil:
		case entry.IsAdded:
			faults = append(faults, cause)
		case rules[cause.Text] > 0:
			rules[cause.Text]++
		case len(causes) < mostCauses:
			rules[cause.Text] = 1
			causes = append(causes, cause)
		default:
			unnamed++
		}
	}
	for i := range causes {
		cause := &causes[i]
		cause.Severity = diag.Warning
		cause.Text = fmt.Sprintf("%s left out: %s", count(rules[cause.Text], "rule"), cause.Text)
	}
	if unnamed > 0 {
		text := count(unnamed, "more rule") + " left out for other reasons, which `nirlab rules` lists"
		causes = append(causes, diag.Diagnostic{File: causes[0].File, Severity: diag.Warning, Text: text})
	}
	return append(slices.Compact(faults), causes...)
}
