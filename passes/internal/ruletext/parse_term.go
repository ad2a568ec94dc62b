package ruletext

import (
	"slices"
	"strconv"
	"strings"

	"nirlab/internal/limits"
)

// term reads an operation, a variable or a literal.
func (p *parser) term(depth int) (*Term, error) {
	t := p.peek(0)
	if depth > limits.Nesting {
		return nil, t.at.Errorf("the rule exceeds the limit of %d levels of nesting", limits.Nesting)
	}
	switch {
	case t.is("(") && p.peek(1).kind == stringToken:
		return p.operation(depth)
	case t.is("(") && p.peek(2).is(")"): // not a tuple, for want of a comma
		p.next++
		term, err := p.term(depth + 1)
		if err == nil && !p.accept(")") {
			err = p.unexpected(t)
		}
		return term, err
	case t.is("("):
		return nil, p.badOpcode()
	case t.kind == stringToken:
		p.next++
		return parseName(Variable, t)
	case t.kind == nameToken:
		return p.bareName()
	case t.kind == numberToken:
		p.next++
		return parseNumber(t)
	case t.is("-") || t.is("+") || t.is("~"):
		return p.signed(depth)
	case t.kind == openStringToken:
		return nil, p.unexpected(t)
	}
	return nil, t.at.Errorf("expected an operation, a variable or a number, not %s", t.describe())
}

func (p *parser) badOpcode() error {
	open := p.peek(0)
	p.next++
	switch t := p.peek(0); t.kind {
	case openStringToken:
		return p.unexpected(open)
	case nameToken, numberToken:
		return t.at.Errorf("%s is Python beyond literals, so this rule is skipped; an opcode goes in quotes",
			t.describe())
	default:
		return t.at.Errorf("expected an opcode in straight quotes, not %s", t.describe())
	}
}

func (p *parser) operation(depth int) (*Term, error) {
	open, name := p.peek(0), p.peek(1)
	p.next += 2
	if t := p.peek(0); !t.is(",") && !t.is(")") {
		return nil, p.unexpected(open)
	}
	term, err := parseName(Operation, name)
	if err != nil {
		return nil, err
	}
	for p.accept(",") && !p.peek(0).is(")") && !p.atRule() && p.peek(0).kind != endToken {
		arg, err := p.term(depth + 1)
		if err != nil {
			return nil, err
		}
		term.Args = append(term.Args, arg)
	}
	if !p.accept(")") {
		return nil, p.unexpected(open)
	}
	return term, nil
}

func (p *parser) bareName() (*Term, error) {
	t := p.peek(0)
	p.next++
	switch {
	case t.text == "True":
		return &Term{Kind: Bool, At: t.at, Int: 1}, nil
	case t.text == "False":
		return &Term{Kind: Bool, At: t.at}, nil
	case isBareVariable(t.text):
		return &Term{Kind: Variable, At: t.at, Name: t.text}, nil
	}
	return nil,
		t.at.Errorf("%s is Python beyond literals, so this rule is skipped; variables other than a to e go in quotes",
			t.describe())
}

// signed reads a number under a unary operator.
func (p *parser) signed(depth int) (*Term, error) {
	sign := p.peek(0)
	p.next++
	term, err := p.term(depth + 1)
	if err != nil {
		return nil, err
	}
	switch {
	case term.Kind != Int && (term.Kind != Float || sign.is("~")):
		return nil, sign.at.Errorf("%s cannot stand before %s", sign.describe(), term)
	case sign.is("~"):
		term.Int = ^term.Int
	case sign.is("-") && term.Kind == Int:
		term.Int = -term.Int
	case sign.is("-"):
		term.Float = -term.Float
	}
	return term, nil
}

func parseNumber(t token) (*Term, error) {
	if !isHex(t.text) && strings.ContainsAny(t.text, ".eE") {
		f, err := strconv.ParseFloat(t.text, 64)
		if err != nil {
			return nil, t.at.Errorf("%s is not a number that fits a float", t.describe())
		}
		return &Term{Kind: Float, At: t.at, Float: f}, nil
	}
	n, err := strconv.ParseUint(t.text, 0, 64)
	if err != nil {
		return nil, t.at.Errorf("%s is not a number that fits 64 bits", t.describe())
	}
	return &Term{Kind: Int, At: t.at, Int: int64(n)}, nil
}

// parseName reads the string that names an operation, ~!name@bits(conditions),
// or a variable, #name@typebits(conditions).swizzle.
func parseName(kind Kind, t token) (*Term, error) {
	term := &Term{Kind: kind, At: t.at}
	rest := t.text
	if kind == Operation {
		rest, term.Inexact = strings.CutPrefix(rest, "~")
		rest, term.Exact = strings.CutPrefix(rest, "!")
	} else {
		rest, term.Constant = strings.CutPrefix(rest, "#")
	}
	term.Name = leadingWord(rest)
	rest = term.cutConditions(term.cutSize(rest[len(term.Name):]))
	swizzle, found := strings.CutPrefix(rest, ".")
	if found && kind == Variable && swizzle != "" && leadingWord(swizzle) == swizzle {
		term.Swizzle = swizzle
		rest = ""
	}
	switch {
	case rest == "" && term.Name != "" && !isDigit(term.Name[0]):
		return term, nil
	case kind == Operation:
		return nil, t.at.Errorf("%s is not of the form `~opcode@bits(condition)`", t.describe())
	default:
		return nil, t.at.Errorf("%s is not of the form `#name@type(condition).swizzle`", t.describe())
	}
}

var sizeSuffixes = map[string]int{"": 0, "1": 1, "8": 8, "16": 16, "32": 32, "64": 64}

// cutSize takes a valid @typebits off the front of the text.
func (t *Term) cutSize(text string) string {
	rest, found := strings.CutPrefix(text, "@")
	word := leadingWord(rest)
	name := strings.TrimRight(word, "0123456789")
	bits, validBits := sizeSuffixes[word[len(name):]]
	validName := name == "" || t.Kind == Variable && slices.Contains([]string{"bool", "int", "uint", "float"}, name)
	if !found || word == "" || !validBits || !validName {
		return text
	}
	t.Type, t.Bits = name, bits
	return rest[len(word):]
}

// cutConditions takes a list in parentheses off the front of the text.
func (t *Term) cutConditions(text string) string {
	list, rest, closed := strings.Cut(text, ")")
	list, opened := strings.CutPrefix(list, "(")
	if !opened || !closed || strings.ContainsAny(list, `'"`) {
		return text
	}
	for name := range strings.SplitSeq(list, ",") {
		// This one only lifts a limit of Mesa's matcher.
		name = strings.TrimSpace(name)
		if name != "many-comm-expr" {
			t.Conditions = append(t.Conditions, name)
		}
	}
	return rest
}
