package syntax

import "nirlab/compiler/internal/glsl/token"

func (p *parser) here() Node { return Node{p.peek(0).Pos} }

// skipKeyword moves past the word that starts a statement, and returns its place.
func (p *parser) skipKeyword() Node { return Node{p.take().Pos} }

func (p *parser) compound() *Compound {
	p.enter(&p.blocks, "blocks")
	block := &Compound{Node: p.here()}
	p.expect(token.LeftBrace)
	for !p.accept(token.RightBrace) {
		if p.at(token.EOF) {
			token.Fatalf(block.Pos, "this '{' has no closing '}'")
		}
		block.List = p.appendStatement(block.List, p.statement)
	}
	p.blocks--
	return block
}

// body reads the statement that an if or a loop controls.
func (p *parser) body() Stmt {
	if p.at(token.LeftBrace) {
		return p.compound()
	}
	p.enter(&p.blocks, "blocks")
	s := p.statement()
	p.blocks--
	return s
}

func (p *parser) statement() Stmt {
	// Attributes such as [[unroll]] are hints, which OpenGL drivers ignore.
	if p.at(token.LeftBracket) && p.peek(1).Kind == token.LeftBracket {
		p.next += p.pastBrackets(0)
	}
	t := p.peek(0)
	if t.Kind == token.LeftBrace {
		return p.compound()
	}
	if t.Kind == token.Keyword {
		switch t.Text {
		case "if":
			return p.ifChain()
		case "for":
			return p.forLoop()
		case "while":
			return p.whileLoop()
		case "do":
			return p.doLoop()
		case "switch":
			return p.switchStatement()
		case "case", "default":
			return p.label()
		case "break", "continue", "return", "discard", "demote", "terminateInvocation":
			return p.jump()
		}
	}
	return p.simpleStatement()
}

func (p *parser) simpleStatement() Stmt {
	if p.atDeclaration() {
		return p.declaration()
	}
	s := &Expression{Node: p.here()}
	if !p.at(token.Semicolon) {
		s.X = p.expression()
	}
	p.expect(token.Semicolon)
	return s
}

// atDeclaration needs no table of types: only in a declaration does a name
// follow a name, and only in a constructor does '(' follow a type.
func (p *parser) atDeclaration() bool {
	switch t := p.peek(0); t.Kind {
	case token.Qualifier:
		return true
	case token.Keyword:
		return t.Text == "struct" || t.Text == "precision"
	case token.TypeName:
		return p.peek(p.pastBrackets(1)).Kind != token.LeftParen
	case token.Ident:
		return p.peek(p.pastBrackets(1)).Kind == token.Ident
	}
	return false
}

func (p *parser) parenthesized() *Expr {
	p.expect(token.LeftParen)
	e := p.expression()
	p.expect(token.RightParen)
	return e
}

func (p *parser) ifChain() Stmt {
	s := &If{Node: p.here()}
	for p.acceptKeyword("if") {
		condition := p.parenthesized()
		body := p.body()
		s.Arms = append(s.Arms, Arm{Condition: condition, Body: body})
		if !p.acceptKeyword("else") {
			return s
		}
	}
	s.Else = p.body()
	return s
}

func (p *parser) switchStatement() Stmt {
	s := &Switch{Node: p.skipKeyword()}
	s.Selector = p.parenthesized()
	s.Body = p.compound()
	return s
}

func (p *parser) forLoop() Stmt {
	s := &Loop{Node: p.skipKeyword()}
	p.expect(token.LeftParen)
	s.Init = p.simpleStatement()
	if !p.at(token.Semicolon) {
		s.Condition = p.condition()
	}
	p.expect(token.Semicolon)
	if !p.at(token.RightParen) {
		s.Step = p.expression()
	}
	p.expect(token.RightParen)
	s.Body = p.body()
	return s
}

func (p *parser) whileLoop() Stmt {
	s := &Loop{Node: p.skipKeyword()}
	p.expect(token.LeftParen)
	s.Condition = p.condition()
	p.expect(token.RightParen)
	s.Body = p.body()
	return s
}

func (p *parser) doLoop() Stmt {
	s := &Loop{Node: p.skipKeyword(), TestsLast: true}
	s.Body = p.body()
	if !p.acceptKeyword("while") {
		p.expected("'while'")
	}
	test := &Expression{Node: p.here()}
	test.X = p.parenthesized()
	s.Condition = test
	p.expect(token.Semicolon)
	return s
}

// condition reads the test of a loop, which may declare a variable.
func (p *parser) condition() Stmt {
	if !p.atDeclaration() {
		test := &Expression{Node: p.here()}
		test.X = p.expression()
		return test
	}
	d := p.qualifiedType()
	name := p.name()
	p.expect(token.Assign)
	d.Names = []Declarator{{Pos: name.Pos, Name: name.Text, Init: p.initializer()}}
	return d
}

func (p *parser) label() Stmt {
	word := p.take()
	s := &Label{Node: Node{word.Pos}}
	if word.Text == "case" {
		s.Value = p.expression()
	}
	p.expect(token.Colon)
	return s
}

func (p *parser) jump() Stmt {
	word := p.take()
	s := &Jump{Node: Node{word.Pos}, Word: word.Text}
	if s.Word == "return" && !p.at(token.Semicolon) {
		s.Value = p.expression()
	}
	p.expect(token.Semicolon)
	return s
}
