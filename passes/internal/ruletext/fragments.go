package ruletext

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nirlab/internal/diag"
	"nirlab/passes/internal/python"
)

// Text that is no whole file runs as fragments: each hunk, and each stretch between them. If it has
// the marks of a diff, it runs as it was before and as it is after, and the rules that differ are its changes.
// A line has the same number on both sides, since the other side's lines are blanked and not cut out.

const needsBase = "the hunk does not stand alone, so give the whole file as the base"

// side is one run of the text.
type side struct {
	converter
	changes *Changes
	lines   []line
	hidden  role

	loose []*Rule
	// earlier has what each list held when the text first assigned it.
	earlier  [len(stageNames)][]python.Value
	assigned [len(stageNames)]bool
}

// runFragments reports whether the text defines a function that it does not call, which may be a condition.
func (c *Changes) runFragments(r *diffReader) (hasDefinitions bool) {
	for _, h := range r.hunks {
		c.Faults = append(c.Faults, placeHunk(r.lines[h.start:h.end], h.start)...)
	}
	outer := c.Names
	outer.module = python.NewModule(outer.module, standIns(&passLog{}))
	if err := outer.module.Run(prelude, python.Place{}); err != nil {
		panic(err)
	}
	after := c.newSide(outer, r.lines, removed)
	newRules := after.run()
	var oldRules []*Rule
	if hasRole(r.lines, removed) || hasRole(r.lines, context) {
		oldRules = c.newSide(outer, r.lines, added).run()
		oldRules, newRules = differences(oldRules, newRules, r.lines)
	}
	for _, rule := range mergeByLine(oldRules, newRules) {
		if rule.Fault == nil {
			c.Rules = append(c.Rules, rule)
			continue
		}
		c.fail(rule.Fault)
		if !rule.At.InBase && rule.At.Line > 0 && r.lines[rule.At.Line-1].hunk != 0 && rule.Search == nil {
			c.Faults[len(c.Faults)-1].Text += "; " + needsBase
		}
	}
	c.Names = after.Names
	return slices.ContainsFunc(after.module.Unread(), func(g python.Global) bool { return c.Function(g.Name) != nil })
}

func (c *Changes) newSide(outer Names, lines []line, hidden role) *side {
	s := &side{changes: c, lines: lines, hidden: hidden}
	s.Names = Names{python.NewModule(outer.module, standIns(&passLog{})), outer.patched}
	for _, names := range stageNames {
		s.module.Set(names.list, []python.Value{})
	}
	return s
}

func (s *side) run() []*Rule {
	for start, end := 0, 0; start < len(s.lines); start = end {
		var text strings.Builder
		for ; end < len(s.lines) && s.lines[end].hunk == s.lines[start].hunk; end++ {
			if l := s.lines[end]; l.role != s.hidden && l.role != header {
				text.WriteString(l.text)
			}
			text.WriteByte('\n')
		}
		fragment := python.Fragment{Loose: s.addLoose, Assigning: s.noteAssignment}
		errors := s.module.RunFragment(text.String(), python.Place{File: usersText, Line: int32(start + 1)}, fragment)
		for _, err := range errors {
			s.report(err)
		}
		if slices.ContainsFunc(errors, func(err *python.Error) bool { return err.Final }) {
			return nil // half of a script that never ends is of no use
		}
	}
	s.reportUnused()
	rules := s.rules()
	if s.isSpent() {
		s.changes.fail(diag.Errorf(0, 0, "the rules exceed the limit of %d terms in all", mostTermsInAll))
		return nil
	}
	return rules
}

// report passes over an error that lies wholly in a hunk's context.
func (s *side) report(err *python.Error) {
	fault := s.explain(err)
	if err.Final {
		s.changes.fail(fault)
		return
	}
	piece := s.lines[err.Piece.First-1 : min(int(err.Piece.Last), len(s.lines))]
	switch {
	case !hasRole(piece, added) && !hasRole(piece, removed) && !hasRole(piece, plain):
		return
	case piece[0].hunk != 0:
		fault.Text += "; " + needsBase
	case err.Undefined != "" && startsWithOneOf(s.lines[err.Piece.First-1].code(), "(*"):
		fault.Text += "; an opcode, or a variable other than a to e, goes in quotes"
	case len(piece) > 1:
		fault.Text += fmt.Sprintf("; what is left up to line %d is skipped", err.Piece.Last)
	}
	s.changes.fail(fault)
}

func (s *side) addLoose(value python.Value, at python.Place) {
	if value != python.None && !s.isSpent() {
		s.loose = append(s.loose, s.ruleOf(value, s.lines[at.Line-1].stage, s.locate(at)))
	}
}

func (s *side) ruleOf(value python.Value, stage Stage, at Place) *Rule {
	rule := s.rule(value, at)
	rule.Stage = stage
	rule.Pass = stageNames[stage].pass
	rule.Remove = s.hidden == added
	return rule
}

// noteAssignment keeps what was added to a list before its first assignment. In a
// diff, an assignment only says where the lines are.
func (s *side) noteAssignment(name string, at python.Place) {
	stage, isList := stageOfList(name)
	held, _ := python.Items(s.module.Get(name))
	switch {
	case !isList:
		return
	case !s.assigned[stage] || s.lines[at.Line-1].role != plain:
		s.earlier[stage] = append(s.earlier[stage], held[:min(len(held), mostTermsInAll-len(s.earlier[stage]))]...)
	case len(held) > 0:
		s.changes.fail(s.locate(at).Errorf(
			"`%s` is assigned again, so the rules that it had are not applied; `+=` keeps them", name))
	}
	s.assigned[stage] = true
}

// reportUnused names what the text has made in vain.
func (s *side) reportUnused() {
	for _, global := range s.module.Unread() {
		at := s.locate(global.At)
		if global.At.File != usersText {
			continue
		}
		l := s.lines[at.Line-1]
		_, isFunction := global.Value.(*python.Function)
		list, isList := global.Value.(*python.List)
		switch {
		case l.hunk != 0 && (l.role == removed || l.role == added && !isFunction):
			s.changes.fail(at.Errorf("`%s` is used only outside the diff; %s", global.Name, needsBase))
		case l.role == context && l.hunk != 0 && s.isChanged(at.Line):
			s.changes.fail(at.Errorf("`%s` is changed, and used only outside the diff; %s", global.Name, needsBase))
		case l.role != context && isList && len(list.Items) > 0 && holdsRule(python.Repr(list.Items[0])):
			s.changes.fail(at.Warningf("the rules in `%s` are not applied: add them to `optimizations`, or to "+
				"another of the passes' lists", global.Name))
		}
	}
}

// isChanged reports whether the statement that starts at a line of a hunk has a changed line of code.
func (s *side) isChanged(start int) bool {
	first := s.lines[start-1]
	for _, l := range s.lines[start:] {
		if l.hunk != first.hunk || l.isCode() && l.indent() <= first.indent() {
			break
		}
		if l.isChangedCode() {
			return true
		}
	}
	return false
}

// rules gathers the loose rules and those of the lists.
func (s *side) rules() []*Rule {
	lists := [][]*Rule{s.loose}
	for stage, names := range stageNames {
		values, isList := python.Items(s.module.Get(names.list))
		if !isList {
			s.changes.fail(diag.Errorf(0, 0, "`%s` must be a list", names.list))
		}
		var list []*Rule
		for _, value := range slices.Concat(s.earlier[stage], values) {
			// The page moves a rule to another stage with a call in its place, which leaves a None.
			if value != python.None && !s.isSpent() {
				list = append(list, s.ruleOf(value, Stage(stage), Place{}))
			}
		}
		lists = append(lists, list)
	}
	return mergeByLine(lists...)
}

// mergeByLine keeps the order of each list, and goes by the lines between them.
func mergeByLine(lists ...[]*Rule) []*Rule {
	reached := map[*Rule]int{}
	for _, list := range lists {
		line := 0
		for _, rule := range list {
			if !rule.At.InBase {
				line = max(line, rule.At.Line)
			}
			reached[rule] = line
		}
	}
	merged := slices.Concat(lists...)
	slices.SortStableFunc(merged, func(a, b *Rule) int { return cmp.Compare(reached[a], reached[b]) })
	return merged
}

// differences drops each rule that one line makes on both sides. If that line is outside any diff, it still adds it.
func differences(oldRules, newRules []*Rule, lines []line) (lost, gained []*Rule) {
	type made struct {
		line int
		key  string
	}
	unpaired := map[made][]*Rule{}
	for _, rule := range oldRules {
		m := made{rule.At.Line, rule.Key()}
		unpaired[m] = append(unpaired[m], rule)
	}
	isPaired := map[*Rule]bool{}
	for _, rule := range newRules {
		m := made{rule.At.Line, rule.Key()}
		if twins := unpaired[m]; len(twins) > 0 {
			isPaired[twins[0]] = true
			unpaired[m] = twins[1:]
			if m.line > 0 && !rule.At.InBase && lines[m.line-1].role == context {
				continue
			}
		}
		gained = append(gained, rule)
	}
	return slices.DeleteFunc(oldRules, func(rule *Rule) bool { return isPaired[rule] }), gained
}

// Key is the same for rules of one pass that differ only in their layout.
func (r *Rule) Key() string {
	if r.Fault != nil {
		return r.Pass + r.Python()
	}
	return r.Pass + r.String()
}
