package preprocess

import (
	"fmt"
	"strconv"
	"strings"

	"nirlab/compiler/internal/glsl/token"
	"nirlab/internal/limits"
)

// evaluate returns the values of the one to most integer expressions that
// follow a directive's name, or nothing after an error.
func (p *preprocessor) evaluate(name token.Token, args []token.Token, most int) []int64 {
	e := evaluator{
		tokens:    p.expandAll(args, name.Pos, p.nextInCondition),
		directive: name,
		strict:    p.Dialect.ES && !p.Dialect.Lenient,
		lenient:   p.Dialect.Lenient,
	}
	var values []int64
	for len(values) == 0 || len(values) < most && len(e.tokens) > 0 {
		values = append(values, e.binary(1, true))
	}
	if e.failure != "" {
		p.log.Errorf(e.failedAt, "%s", e.failure)
		return nil
	}
	p.expectEnd(name, e.tokens)
	return values
}

// nextInCondition is nextExpanded with the operator `defined`.
func (p *preprocessor) nextInCondition() token.Token {
	t := p.nextExpanded()
	if t.Text != "defined" {
		return t
	}
	operand := p.next()
	closed := true
	if operand.Kind == token.LeftParen {
		operand = p.next()
		closed = p.next().Kind == token.RightParen
	}
	if operand.Kind != token.Ident || !closed {
		p.log.Errorf(t.Pos, "expected defined NAME or defined(NAME)")
	}
	t.Kind = token.Number
	t.Text = fmt.Sprint(truth(p.isDefined(operand.Text)))
	return t
}

// evaluator computes with 64-bit integers that wrap around.
type evaluator struct {
	tokens    []token.Token
	directive token.Token
	strict    bool // a name that is not a macro is an error, not 0
	lenient   bool // a float stands for its whole part
	depth     int
	failure   string // the first error
	failedAt  token.Pos
}

func (e *evaluator) fail(at token.Pos, format string, args ...any) int64 {
	if e.failure == "" {
		e.failure = fmt.Sprintf(format, args...)
		e.failedAt = at
	}
	e.tokens = nil
	return 0
}

// binary reads operators of the given precedence or tighter. live is false
// where && or || has already decided the result.
func (e *evaluator) binary(precedence int, live bool) int64 {
	left := e.unary(live)
	for len(e.tokens) > 0 && e.tokens[0].Kind.Precedence() >= precedence {
		op := e.tokens[0]
		e.tokens = e.tokens[1:]
		decided := op.Kind == token.LogicalAnd && left == 0 || op.Kind == token.LogicalOr && left != 0
		right := e.binary(op.Kind.Precedence()+1, live && !decided)
		switch divides := op.Kind == token.Slash || op.Kind == token.Percent; {
		case op.Kind == token.LogicalXor:
			return e.fail(op.Pos, "the preprocessor has no operator '^^'")
		case !divides || right != 0:
			left = operators[op.Kind](left, right)
		case live:
			return e.fail(op.Pos, "division by zero in #%s", e.directive.Text)
		}
	}
	return left
}

func (e *evaluator) unary(live bool) int64 {
	if len(e.tokens) == 0 {
		return e.fail(e.directive.Pos, "the expression of #%s is incomplete", e.directive.Text)
	}
	t := e.tokens[0]
	e.tokens = e.tokens[1:]
	switch t.Kind {
	case token.Number:
		return e.number(t)
	case token.Ident:
		if e.strict && live {
			return e.fail(t.Pos, "%s is not a macro, which GLSL ES does not allow in #%s", t.Describe(),
				e.directive.Text)
		}
		return 0
	}
	e.depth++
	if e.depth > limits.Nesting {
		return e.fail(t.Pos, "the expression nests deeper than the limit of %d", limits.Nesting)
	}
	value := e.prefixed(t, live)
	e.depth--
	return value
}

func (e *evaluator) number(t token.Token) int64 {
	text := strings.TrimRight(t.Text, "uU")
	if whole, _, isFloat := strings.Cut(text, "."); isFloat && e.lenient {
		value, _ := strconv.ParseInt(whole, 10, 64) // 0 if it has none
		return value
	}
	digits, base := token.IntegerDigits(text)
	value, err := strconv.ParseUint(digits, base, 64)
	if err != nil {
		return e.fail(t.Pos, "%s is not an integer of at most 64 bits", t.Describe())
	}
	return int64(value)
}

func (e *evaluator) prefixed(t token.Token, live bool) int64 {
	switch t.Kind {
	case token.Plus:
		return e.unary(live)
	case token.Minus:
		return -e.unary(live)
	case token.Tilde:
		return ^e.unary(live)
	case token.Not:
		return truth(e.unary(live) == 0)
	case token.LeftParen:
		value := e.binary(1, live)
		if len(e.tokens) == 0 || e.tokens[0].Kind != token.RightParen {
			return e.fail(t.Pos, "this '(' has no closing ')'")
		}
		e.tokens = e.tokens[1:]
		return value
	}
	return e.fail(t.Pos, "unexpected %s in #%s", t.Describe(), e.directive.Text)
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

var operators = map[token.Kind]func(a, b int64) int64{
	token.Plus:         func(a, b int64) int64 { return a + b },
	token.Minus:        func(a, b int64) int64 { return a - b },
	token.Star:         func(a, b int64) int64 { return a * b },
	token.Slash:        func(a, b int64) int64 { return a / b },
	token.Percent:      func(a, b int64) int64 { return a % b },
	token.ShiftLeft:    func(a, b int64) int64 { return a << (b & 63) },
	token.ShiftRight:   func(a, b int64) int64 { return a >> (b & 63) },
	token.And:          func(a, b int64) int64 { return a & b },
	token.Or:           func(a, b int64) int64 { return a | b },
	token.Xor:          func(a, b int64) int64 { return a ^ b },
	token.Less:         func(a, b int64) int64 { return truth(a < b) },
	token.Greater:      func(a, b int64) int64 { return truth(a > b) },
	token.LessEqual:    func(a, b int64) int64 { return truth(a <= b) },
	token.GreaterEqual: func(a, b int64) int64 { return truth(a >= b) },
	token.Equal:        func(a, b int64) int64 { return truth(a == b) },
	token.NotEqual:     func(a, b int64) int64 { return truth(a != b) },
	token.LogicalAnd:   func(a, b int64) int64 { return truth(a != 0 && b != 0) },
	token.LogicalOr:    func(a, b int64) int64 { return truth(a != 0 || b != 0) },
}
