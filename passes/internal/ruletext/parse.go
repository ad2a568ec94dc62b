package ruletext

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"nirlab/internal/diag"
	"nirlab/internal/limits"
)

// Parse returns the rules of a text in their order, and a diagnostic for each
// piece that it skipped. Of a diff it returns the rules that change.
func Parse(text string) ([]*Rule, []diag.Diagnostic) {
	if len(text) > limits.SourceBytes {
		return nil, []diag.Diagnostic{diag.Errorf(0, 0, "the rules exceed the limit of %d MiB", limits.SourceBytes>>20)}
	}
	lines, warnings := splitLines(text)
	p := parser{lines: lines, dropped: map[*Rule]bool{}}
	p.parseSide(false, tokenize(lines, removed))
	newRules := slices.DeleteFunc(p.rules, func(rule *Rule) bool { return p.dropped[rule] })
	p.rules = nil
	if hasRole(lines, removed) || hasRole(lines, context) {
		p.parseSide(true, tokenize(lines, added))
	}
	rules := slices.Concat(p.rules, newRules)
	slices.SortStableFunc(rules, func(a, b *Rule) int { return cmp.Compare(a.At.Line, b.At.Line) })

	// Both sides of a diff may skip one piece.
	byPlace := func(a, b diag.Diagnostic) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) }
	faults := slices.Concat(p.errors, warnings)
	slices.SortStableFunc(faults, byPlace)
	faults = slices.CompactFunc(faults, func(a, b diag.Diagnostic) bool { return byPlace(a, b) == 0 })
	if len(rules) == 0 && !diag.HasErrors(faults) && strings.TrimSpace(text) != "" {
		faults = append(faults, diag.Errorf(0, 0, "there is no rule: %s", p.whyNoRule()))
	}
	return rules, faults
}

func hasRole(lines []line, r role) bool {
	return slices.ContainsFunc(lines, func(l line) bool { return l.role == r })
}

// whyNoRule explains a text without a rule and without an error.
func (p *parser) whyNoRule() string {
	switch {
	case hasRole(p.lines, header):
		return "the diff's hunks add and remove none; their unchanged lines do nothing"
	case hasRole(p.lines, ignored):
		return "the commit or diff has no hunk of a file of rules"
	}
	return "the text has only comments, or empty lists"
}

type parser struct {
	lines   []line
	oldSide bool
	tokens  []token
	next    int
	rules   []*Rule
	errors  []diag.Diagnostic

	inList bool
	list   string // the name of the list that takes the next rule, if Python would put it there
	stage  Stage
	// assigned holds, for each list that the text has assigned, the rules that Python would have in it.
	assigned map[string][]*Rule
	dropped  map[*Rule]bool // by a later assignment
}

// peek returns the token that lies a number of tokens ahead.
func (p *parser) peek(ahead int) token {
	return p.tokens[min(p.next+ahead, len(p.tokens)-1)]
}

func (p *parser) accept(symbol string) bool {
	found := p.peek(0).is(symbol)
	if found {
		p.next++
	}
	return found
}

// atRule reports whether a rule starts here. Nothing inside a rule looks like
// this, since every inner tuple starts with an opcode.
func (p *parser) atRule() bool { return p.startsRule(p.next) }

func (p *parser) startsRule(i int) bool {
	return i+2 < len(p.tokens) && p.tokens[i].is("(") && p.tokens[i+1].is("(") && p.tokens[i+2].kind == stringToken
}

func (p *parser) parseSide(old bool, tokens []token) {
	p.oldSide = old
	p.tokens = tokens
	p.next = 0
	p.assigned = map[string][]*Rule{}
	for p.next < len(p.tokens) {
		switch t := p.peek(0); {
		case t.kind == endToken || t.is("]"):
			p.endList()
		case t.is(",") || t.is(")") || t.is(";"):
			p.next++
		case t.kind == longStringToken && p.peek(1).startsLine && !holdsRule(t.text):
			p.next++ // it serves as a comment
		case !p.listStatement():
			p.entry()
		}
	}
}

// entry reads one rule, or skips what stands in its place.
func (p *parser) entry() {
	start := p.next
	rule, err := p.rule()
	if err == nil && p.continues(p.next) {
		err = p.peek(0).at.Errorf("%s is Python beyond literals, so this rule is skipped", p.peek(0).describe())
	}
	if err != nil {
		p.skip(start, err)
	} else if p.counts(start, p.next) {
		p.add(rule)
	}
}

// skip passes over the piece that starts at a token, and reports why.
func (p *parser) skip(start int, cause error) {
	p.next = p.endOfPiece(start)
	if fault, ok := errors.AsType[diag.Diagnostic](cause); ok && p.counts(start, p.next) {
		fault.Text += p.extent(start, p.next, p.startsRule(start))
		p.errors = append(p.errors, fault)
	}
}

// counts reports whether some tokens are the user's on this side of the diff, and not mere context.
func (p *parser) counts(start, end int) bool {
	span := p.lines[p.tokens[start].at.Line-1 : p.tokens[end-1].lastLine()]
	if p.oldSide {
		return hasRole(span, removed) || hasRole(span, added) && hasRole(span, context)
	}
	return hasRole(span, added) || hasRole(span, removed) || hasRole(span, plain)
}

// notARule explains what stands where a rule should start.
func (p *parser) notARule() error {
	switch first := p.peek(0); {
	case first.kind == longStringToken:
		return first.at.Errorf("this string is skipped")
	case first.kind == openStringToken:
		return p.unexpected(first)
	case first.kind != nameToken:
		return first.at.Errorf("expected a rule, such as (('iadd', a, 0), a)")
	case p.lines[first.at.Line-1].role == header:
		return first.at.Errorf("by its heading, this hunk lies in Python beyond literals, " +
			"or in a list that no pass applies, which is skipped")
	case !p.isListName(p.next) && p.assignsList():
		return first.at.Errorf("%s is skipped, since the passes apply only %s", first.describe(), listNames)
	default:
		return first.at.Errorf("%s starts Python beyond literals, which is skipped", first.describe())
	}
}

func (p *parser) rule() (*Rule, error) {
	first := p.peek(0)
	if !first.is("(") || !p.peek(1).is("(") {
		return nil, p.notARule()
	}
	p.next++
	rule := &Rule{At: first.at, Stage: p.stage, Remove: p.oldSide}
	var err error
	rule.Search, err = p.term(1)
	if err != nil {
		return nil, err
	}
	rule.At = rule.Search.At
	if rule.Search.Kind != Operation {
		return nil, rule.At.Errorf("a pattern must be an operation, such as ('iadd', a, 0)")
	}
	if p.peek(0).is(")") || p.peek(0).is(",") && p.peek(1).is(")") {
		return nil, rule.At.Errorf("the rule has a pattern but no replacement")
	}
	if !p.accept(",") || p.atRule() {
		return nil, p.unexpected(first)
	}
	rule.Replace, err = p.term(1)
	if err != nil {
		return nil, err
	}
	if p.accept(",") && p.peek(0).kind == stringToken {
		text := p.joinStrings()
		rule.Guard, err = parseGuard(text.text, text.at)
		if err != nil {
			return nil, err
		}
		p.accept(",")
	}
	if !p.accept(")") {
		return nil, p.unexpected(first)
	}
	return rule, nil
}

// joinStrings reads adjacent strings as one, as Python does.
func (p *parser) joinStrings() token {
	joined := p.peek(0)
	text := []byte(joined.text)
	for p.next++; p.peek(0).kind == stringToken; p.next++ {
		text = append(text, p.peek(0).text...)
	}
	joined.text = string(text)
	return joined
}

// unexpected explains why the next token cannot continue the tuple that open
// starts.
func (p *parser) unexpected(open token) error {
	switch t := p.peek(0); {
	case t.kind == endToken || t.is("]") || p.atRule():
		return open.at.Errorf("this `(` is never closed")
	case t.kind == openStringToken:
		return t.at.Errorf("this quote is never closed")
	case t.kind == nameToken && !isBareVariable(t.text), t.kind == symbolToken && isPythonOperator(t.text):
		return t.at.Errorf("%s is Python beyond literals, so this rule is skipped", t.describe())
	default:
		return t.at.Errorf("unexpected %s: a tuple is items with commas between them, then `)`", t.describe())
	}
}

func isPythonOperator(symbol string) bool {
	return slices.Contains([]string{"+", "-", "*", "/", "%", "<", ">", "&", "|", "^", ".", "["}, symbol)
}
