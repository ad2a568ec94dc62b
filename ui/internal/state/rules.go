package state

import (
	"slices"
	"strings"

	"nirlab/lab/experiment"
)

// RuleStage is a point in the pipeline at which rules are tried, with the name of its list in Mesa.
type RuleStage struct{ Name, list string }

// RuleStages lists the stages in the order in which they run.
var RuleStages = []RuleStage{
	{"early", "optimizations"},
	{"before_ffma", "before_ffma_optimizations"},
	{"late", "late_optimizations"},
	{"distribute_src_mods", "distribute_src_mods"},
}

// HasList reports whether a stage is one of RuleStages.
func HasList(stage string) bool {
	return slices.ContainsFunc(RuleStages, func(s RuleStage) bool { return s.Name == stage })
}

// CanMoveRules reports whether a rule of the editor may be rewritten for another list. In a whole file, or in a
// patch to one, that would break the Python around it.
func (s *State) CanMoveRules() bool {
	return !IsWholeFile(s.Open.Rules) && (!s.HasBase() || !isPatch(s.Open.Rules))
}

// appendCall opens the Python that puts one rule in a stage's list.
func appendCall(stage string) string {
	found, _ := find(RuleStages, func(s RuleStage) bool { return s.Name == stage })
	return found.list + ".append("
}

// Removal returns the line of a diff that switches off a built-in rule, or one of the base.
func Removal(rule experiment.Rule) string { return "-" + appendCall(rule.Stage) + rule.Text + ")" }

// HasRuleLine reports whether the user's rules have a line.
func (s *State) HasRuleLine(line string) bool {
	return strings.Contains("\n"+s.Open.Rules+"\n", "\n"+line+"\n")
}

func (s *State) setRuleLine(line string, present bool) {
	text := strings.ReplaceAll("\n"+endLine(s.Open.Rules), "\n"+line+"\n", "\n")[1:]
	switch {
	case present && isPatch(text):
		text = line + "\n" + text // at the end it would join the last hunk
	case present:
		text += line + "\n"
	}
	s.Open.Rules = text
}

// setRuleStage rewrites the rule that starts on a line as a call that appends it to
// a stage's list. The choice so lives in the text, which the command line reads too.
func (s *State) setRuleStage(line int, stage string) {
	text := s.Open.Rules
	start, end := ruleExtent(text, line)
	if start == end {
		return
	}
	head, closing := text[:start], ")"
	if call, isCall := strings.CutSuffix(head, ".append("); isCall {
		head, closing = strings.TrimRight(call, "abcdefghijklmnopqrstuvwxyz_"), ""
	}
	s.Open.Rules = head + appendCall(stage) + text[start:end] + closing + text[end:]
}

// ruleExtent finds the first rule from a line on: a tuple that starts with a tuple that starts with a string.
func ruleExtent(text string, line int) (start, end int) {
	for range line - 1 {
		start += strings.IndexByte(text[start:], '\n') + 1
	}
	for ; start < len(text); start++ {
		if inner, ok := opens(text[start:]); ok {
			if first, ok := opens(inner); ok && strings.IndexAny(first, `'"`) == 0 {
				break
			}
		}
	}
	depth := 0
	for end = start; end < len(text); end++ {
		switch c := text[end]; c {
		case '#':
			end += strings.IndexByte(text[end:]+"\n", '\n')
		case '\'', '"':
			end += strings.IndexByte(text[end+1:], c) + 1
		case '(':
			depth++
		case ')':
			depth--
			if depth == 0 {
				return start, end + 1
			}
		}
	}
	return 0, 0
}

// opens returns what follows an opening bracket and any space after it.
func opens(text string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(text, "(")
	return strings.TrimSpace(rest), ok
}

// endLine ends the last line of a text, if it has one.
func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
