package syntax

import (
	"nirlab/compiler/internal/glsl/token"
	"nirlab/internal/limits"
)

// maxOperators bounds the operators that await an operand at one time. It
// leaves room for a few at every level of brackets, and keeps the recursion
// over an expression within a browser's stack.
const maxOperators = 3 * limits.Nesting

func (p *parser) node(kind ExprKind, t *token.Token, args ...*Expr) *Expr {
	e := p.arena.exprs.New()
	e.Kind = kind
	e.Op = t.Kind
	e.Pos = t.Pos
	e.Text = t.Text
	e.Args = p.arena.args.Clone(args)
	return e
}

func (p *parser) enterOperator() {
	p.operators++
	if p.operators > maxOperators {
		token.Fatalf(p.peek(0).Pos, "operators nest deeper than the limit of %d", maxOperators)
	}
}

func (p *parser) expression() *Expr {
	left := p.assignment()
	for p.at(token.Comma) {
		comma := p.take()
		right := p.assignment()
		left = p.node(Binary, comma, left, right)
	}
	return left
}

func (p *parser) assignment() *Expr {
	left := p.binary(1)
	switch op := p.peek(0); {
	case op.Kind == token.Question:
		return p.conditional(left)
	case op.Kind.IsAssignment():
		return p.assignTo(left)
	}
	return left
}

func (p *parser) assignTo(target *Expr) *Expr {
	p.enterOperator()
	op := p.take()
	value := p.assignment()
	p.operators--
	return p.node(Assign, op, target, value)
}

// conditional reads a whole chain of ?: into one node.
func (p *parser) conditional(first *Expr) *Expr {
	p.enterOperator()
	e := p.node(Conditional, p.peek(0), first)
	for p.accept(token.Question) {
		value := p.expression()
		p.expect(token.Colon)
		next := p.binary(1)
		if p.peek(0).Kind.IsAssignment() {
			next = p.assignTo(next)
		}
		e.Args = append(e.Args, value, next)
	}
	p.operators--
	return e
}

// binary reads operators of a precedence or tighter. The right operand of each takes only those that are
// tighter still, so "a - b * c - d" becomes "(a - (b * c)) - d".
func (p *parser) binary(precedence int) *Expr {
	left := p.unary()
	for p.peek(0).Kind.Precedence() >= precedence {
		p.enterOperator()
		op := p.take()
		right := p.binary(op.Kind.Precedence() + 1)
		left = p.node(Binary, op, left, right)
		p.operators--
	}
	return left
}

func (p *parser) unary() *Expr {
	switch op := p.peek(0); op.Kind {
	case token.Plus, token.Minus, token.Not, token.Tilde, token.Increment, token.Decrement:
		p.enterOperator()
		p.take()
		operand := p.unary()
		p.operators--
		return p.node(Prefix, op, operand)
	}
	outer := p.operators
	e := p.primary()
	for next := p.postfix(e); next != nil; next = p.postfix(e) {
		p.enterOperator()
		e = next
	}
	p.operators = outer
	return e
}

// postfix applies the suffix that follows e, or returns nil if there is none.
func (p *parser) postfix(e *Expr) *Expr {
	switch op := p.peek(0); op.Kind {
	case token.Increment, token.Decrement:
		p.take()
		return p.node(Postfix, op, e)
	case token.LeftBracket:
		index := p.bracketed(token.RightBracket)
		return p.node(Index, op, e, index)
	case token.Dot:
		p.take()
		name := p.name()
		if p.at(token.LeftParen) {
			return p.arguments(p.node(Method, name, e))
		}
		return p.node(Field, name, e)
	}
	return nil
}

// bracketed reads an opening bracket, an expression and the closing bracket.
func (p *parser) bracketed(closer token.Kind) *Expr {
	p.enter(&p.brackets, "brackets")
	p.take()
	e := p.expression()
	p.expect(closer)
	p.brackets--
	return e
}

// leaf reads the current token as an expression without operands.
func (p *parser) leaf(kind ExprKind) *Expr { return p.node(kind, p.take()) }

func (p *parser) primary() *Expr {
	switch t := p.peek(0); {
	case t.Kind == token.Number:
		return p.leaf(Number)
	case t.Kind == token.LeftParen:
		return p.bracketed(token.RightParen)
	case t.Kind == token.Ident && p.peek(1).Kind == token.LeftParen:
		return p.arguments(p.leaf(Call))
	case t.Kind == token.Ident && p.peek(p.pastBrackets(1)).Kind != token.LeftParen:
		return p.leaf(Name)
	case t.Kind == token.Ident || t.Kind == token.TypeName || t.Text == "unsigned":
		e := p.node(Construct, t)
		e.Type = p.typeSpecifier()
		return p.arguments(e)
	case t.Text == "true" || t.Text == "false":
		return p.leaf(Boolean)
	}
	p.expected("an expression")
	return nil
}

// arguments appends a parenthesized list to the Args of call.
func (p *parser) arguments(call *Expr) *Expr {
	p.enter(&p.brackets, "brackets")
	p.expect(token.LeftParen)
	args := append(make([]*Expr, 0, 4), call.Args...)
	if !p.acceptEmptyList() {
		for more := true; more; more = p.accept(token.Comma) {
			args = append(args, p.assignment())
		}
		p.expect(token.RightParen)
	}
	p.brackets--
	call.Args = p.arena.args.Clone(args)
	return call
}

// acceptEmptyList reads the rest of () or (void).
func (p *parser) acceptEmptyList() bool {
	if p.peek(0).Text == "void" && p.peek(1).Kind == token.RightParen {
		p.take()
	}
	return p.accept(token.RightParen)
}

func (p *parser) initializer() *Expr {
	if !p.at(token.LeftBrace) {
		return p.assignment()
	}
	p.enter(&p.brackets, "brackets")
	list := p.leaf(List)
	for more := true; more; more = p.accept(token.Comma) && !p.at(token.RightBrace) {
		list.Args = append(list.Args, p.initializer())
	}
	p.expect(token.RightBrace)
	p.brackets--
	return list
}
