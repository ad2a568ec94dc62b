package ruletext

import (
	"strconv"
	"strings"

	"nirlab/internal/limits"
)

// Guard is a rule's third element: a C expression over the compiler's options
// and the shader's stage.
type Guard struct {
	At Place
	// A leaf is a number or a name such as options->lower_fpow. Anything else
	// applies an operator to right, and to left unless it is unary.
	name        string
	arguments   []*Guard // of a call to name
	number      int64
	operator    *operator
	left, right *Guard
}

type operator struct {
	text       string
	precedence int
	apply      func(a, b int64) int64
}

// Longer spellings come before their prefixes.
var binaryOperators = []operator{
	{"||", 1, func(a, b int64) int64 { return truth(a != 0 || b != 0) }},
	{"&&", 2, func(a, b int64) int64 { return truth(a != 0 && b != 0) }},
	{"|", 3, func(a, b int64) int64 { return a | b }},
	{"^", 4, func(a, b int64) int64 { return a ^ b }},
	{"&", 5, func(a, b int64) int64 { return a & b }},
	{"==", 6, func(a, b int64) int64 { return truth(a == b) }},
	{"!=", 6, func(a, b int64) int64 { return truth(a != b) }},
	{"<<", 8, func(a, b int64) int64 { return a << uint64(b) }},
	{">>", 8, func(a, b int64) int64 { return a >> uint64(b) }},
	{"<=", 7, func(a, b int64) int64 { return truth(a <= b) }},
	{">=", 7, func(a, b int64) int64 { return truth(a >= b) }},
	{"<", 7, func(a, b int64) int64 { return truth(a < b) }},
	{">", 7, func(a, b int64) int64 { return truth(a > b) }},
}

const unaryPrecedence = 9

var unaryOperators = []operator{
	{"!", unaryPrecedence, func(_, b int64) int64 { return truth(b == 0) }},
	{"~", unaryPrecedence, func(_, b int64) int64 { return ^b }},
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// Eval returns the guard's value, asking lookup for that of every name and call in it.
func (g *Guard) Eval(lookup func(name string, arguments []int64) int64) int64 {
	switch {
	case g == nil:
		return 0
	case g.operator != nil:
		return g.operator.apply(g.left.Eval(lookup), g.right.Eval(lookup))
	case g.name != "":
		var values []int64
		for _, argument := range g.arguments {
			values = append(values, argument.Eval(lookup))
		}
		return lookup(g.name, values)
	}
	return g.number
}

// String returns the guard with uniform spacing and no spare parentheses.
func (g *Guard) String() string { return g.format(0) }

func (g *Guard) format(outer int) string {
	switch {
	case g.arguments != nil:
		texts := make([]string, len(g.arguments))
		for i, argument := range g.arguments {
			texts[i] = argument.String()
		}
		return g.name + "(" + strings.Join(texts, ", ") + ")"
	case g.name != "":
		return g.name
	case g.operator == nil:
		return strconv.FormatInt(g.number, 10)
	case g.left == nil:
		return g.operator.text + g.right.format(unaryPrecedence)
	}
	precedence := g.operator.precedence
	text := g.left.format(precedence) + " " + g.operator.text + " " + g.right.format(precedence+1)
	if precedence < outer {
		return "(" + text + ")"
	}
	return text
}

type guardParser struct {
	rest     string
	at       Place
	operands int
}

func parseGuard(text string, at Place) (*Guard, error) {
	p := guardParser{rest: strings.TrimSpace(text), at: at}
	guard, err := p.binary(0)
	if err != nil {
		return nil, err
	}
	if p.rest != "" {
		return nil, p.unexpected()
	}
	guard.At = at
	return guard, nil
}

func (p *guardParser) accept(text string) bool {
	rest, found := strings.CutPrefix(p.rest, text)
	p.rest = strings.TrimSpace(rest)
	return found
}

// acceptOperator consumes the next operator if it binds tighter than outer.
func (p *guardParser) acceptOperator(operators []operator, outer int) *operator {
	for i, op := range operators {
		if strings.HasPrefix(p.rest, op.text) {
			if op.precedence > outer && p.accept(op.text) {
				return &operators[i]
			}
			break
		}
	}
	return nil
}

func (p *guardParser) binary(outer int) (*Guard, error) {
	left, err := p.operand()
	for err == nil {
		op := p.acceptOperator(binaryOperators, outer)
		if op == nil {
			return left, nil
		}
		left = &Guard{operator: op, left: left}
		left.right, err = p.binary(op.precedence)
	}
	return nil, err
}

func (p *guardParser) operand() (*Guard, error) {
	p.operands++
	if p.operands > limits.Nesting {
		return nil, p.at.Errorf("the condition exceeds the limit of %d operands", limits.Nesting)
	}
	if op := p.acceptOperator(unaryOperators, 0); op != nil {
		right, err := p.operand()
		return &Guard{operator: op, right: right}, err
	}
	if p.accept("(") {
		inner, err := p.binary(0)
		if err == nil && !p.accept(")") {
			err = p.unexpected()
		}
		return inner, err
	}
	return p.leaf()
}

func (p *guardParser) leaf() (*Guard, error) {
	name := p.word()
	if name == "" {
		return nil, p.unexpected()
	}
	if isDigit(name[0]) {
		number, err := strconv.ParseInt(strings.TrimRight(name, "uUlL"), 0, 64)
		if err != nil {
			return nil, p.at.Errorf("`%s` in the condition is not a number", name)
		}
		return &Guard{number: number}, nil
	}
	for {
		switch {
		case p.accept("->"):
			name += "->" + p.word()
		case p.accept("."):
			name += "." + p.word()
		case p.accept("("):
			return p.call(name)
		default:
			return &Guard{name: name}, nil
		}
	}
}

// call reads the arguments of a function, from behind its parenthesis.
func (p *guardParser) call(name string) (*Guard, error) {
	call := &Guard{name: name}
	for {
		argument, err := p.binary(0)
		if err != nil {
			return nil, err
		}
		call.arguments = append(call.arguments, argument)
		if p.accept(")") {
			return call, nil
		}
		if !p.accept(",") {
			return nil, p.unexpected()
		}
	}
}

func (p *guardParser) word() string {
	word := leadingWord(p.rest)
	p.accept(word)
	return word
}

func (p *guardParser) unexpected() error {
	if p.rest == "" {
		return p.at.Errorf("the condition ends too soon")
	}
	return p.at.Errorf("cannot read the condition from `%s` on", p.rest)
}
