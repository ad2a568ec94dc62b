package ruletext

import (
	"cmp"
	"errors"
	"slices"

	"nirlab/internal/diag"
	"nirlab/internal/limits"
)

// listStages maps the lists of Mesa's file to the stages that apply them.
var listStages = map[string]Stage{
	"optimizations":             Early,
	"before_ffma_optimizations": BeforeFfma,
	"late_optimizations":        Late,
	"distribute_src_mods":       SourceModifiers,
}

// Parse returns the rules of a text in their order, and an error for each
// piece that it skipped. Of a diff it returns the rules that change.
func Parse(text string) ([]*Rule, []diag.Diagnostic) {
	if len(text) > limits.SourceBytes {
		return nil, []diag.Diagnostic{diag.Errorf(0, 0, "the rules exceed the limit of %d MiB", limits.SourceBytes>>20)}
	}
	lines := splitLines(text)
	p := parser{lines: lines}
	if slices.ContainsFunc(lines, func(l line) bool { return l.role == removed }) {
		p.parseSide(true, tokenize(lines, added))
	}
	p.parseSide(false, tokenize(lines, removed))

	slices.SortStableFunc(p.rules, func(a, b *Rule) int { return cmp.Compare(a.At.Line, b.At.Line) })
	slices.SortStableFunc(p.errors, func(a, b diag.Diagnostic) int { return cmp.Compare(a.Line, b.Line) })
	return p.rules, slices.Compact(p.errors)
}

type parser struct {
	lines   []line
	oldSide bool
	tokens  []token
	next    int
	stage   Stage
	rules   []*Rule
	errors  []diag.Diagnostic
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
// this, since every inner tuple starts with an opcode, so it is where parsing
// resumes after a mistake.
func (p *parser) atRule() bool {
	return p.peek(0).is("(") && p.peek(1).is("(") && p.peek(2).kind == stringToken
}

func (p *parser) parseSide(old bool, tokens []token) {
	p.oldSide, p.tokens, p.next, p.stage = old, tokens, 0, Early
	for p.next < len(p.tokens) {
		switch t := p.peek(0); {
		case t.kind == endToken || t.is("]"):
			p.stage = Early
			p.next++
		case t.is(",") || t.is(")") || t.is("["):
			p.next++
		case !p.listHeader():
			p.entry()
		}
	}
}

// listHeader consumes `list = [`, `list += [`, `list.extend([` or, with its
// one rule, `list.append(`.
func (p *parser) listHeader() bool {
	stage, known := listStages[p.peek(0).text]
	if !known || p.peek(0).kind != nameToken {
		return false
	}
	spells := func(texts ...string) bool {
		for i, text := range texts {
			if p.peek(i+1).text != text {
				return false
			}
		}
		p.next += len(texts) + 1
		return true
	}
	switch {
	case spells("=", "["), spells("+", "=", "["), spells(".", "extend", "(", "["):
		p.stage = stage
	case spells(".", "append", "("):
		outer := p.stage
		p.stage = stage
		p.entry()
		p.stage = outer
	default:
		return false
	}
	return true
}

// entry reads one rule, or skips what stands in its place.
func (p *parser) entry() {
	start := p.next
	if p.peek(0).kind == endToken {
		return
	}
	rule, err := p.rule()
	if err != nil {
		p.next = start
		p.skipEntry()
	}
	if !p.counts(p.tokens[start].at.Line, p.tokens[p.next-1].at.Line) {
		return
	}
	if d, failed := errors.AsType[diag.Diagnostic](err); failed {
		p.errors = append(p.errors, d)
		return
	}
	p.rules = append(p.rules, rule)
}

// counts reports whether the text between two lines is the user's on this
// side of the diff, and not mere context.
func (p *parser) counts(first, last int) bool {
	span := p.lines[first-1 : last]
	has := func(r role) bool {
		return slices.ContainsFunc(span, func(l line) bool { return l.role == r })
	}
	if p.oldSide {
		return has(removed) || has(added) && has(context)
	}
	return has(added) || has(removed) || has(plain)
}

// skipEntry passes over a bad rule or a Python statement: to the end of the
// line on which its brackets close, or to the next rule.
func (p *parser) skipEntry() {
	for depth := 0; ; {
		t := p.peek(0)
		switch {
		case t.is("(") || t.is("["):
			depth++
		case t.is(")") || t.is("]"):
			depth--
		}
		p.next++
		following := p.peek(0)
		closed := depth <= 0 && (following.at.Line > t.at.Line || following.is("]"))
		if closed || following.kind == endToken || p.atRule() || p.atListName() {
			return
		}
	}
}

func (p *parser) atListName() bool {
	_, known := listStages[p.peek(0).text]
	return known && p.peek(0).kind == nameToken
}

func (p *parser) rule() (*Rule, error) {
	first := p.peek(0)
	if first.kind == nameToken {
		return nil, first.at.Errorf("%s starts Python beyond literals, which is skipped", first.describe())
	}
	if !p.accept("(") || !p.peek(0).is("(") {
		return nil, first.at.Errorf("expected a rule, such as (('iadd', a, 0), a)")
	}
	rule := &Rule{At: first.at, Stage: p.stage, Remove: p.oldSide}
	var err error
	if rule.Search, err = p.term(1); err != nil {
		return nil, err
	}
	if rule.At = rule.Search.At; rule.Search.Kind != Operation {
		return nil, rule.At.Errorf("a pattern must be an operation, such as ('iadd', a, 0)")
	}
	if p.peek(0).is(")") || p.peek(0).is(",") && p.peek(1).is(")") {
		return nil, rule.At.Errorf("the rule has a pattern but no replacement")
	}
	if !p.accept(",") || p.atRule() {
		return nil, p.unexpected(first)
	}
	if rule.Replace, err = p.term(1); err != nil {
		return nil, err
	}
	if p.accept(",") && p.peek(0).kind == stringToken {
		text := p.joinStrings()
		if rule.Guard, err = parseGuard(text.text, text.at); err != nil {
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
