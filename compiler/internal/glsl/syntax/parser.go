package syntax

import (
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/slab"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/internal/limits"
)

// parser is a recursive descent. Its methods peek and at only look, take moves on, accept moves on
// if the token is the one asked for, and expect reports an error if it is not.
type parser struct {
	log     *token.Log
	dialect *lang.Dialect
	tokens  []token.Token
	next    int // index of the current token
	start   int // index of the first token of the innermost statement

	blocks, brackets, operators int // how deeply each is nested

	arena *Arena
}

// Arena holds the commonest nodes of a tree.
type Arena struct {
	exprs        slab.Slab[Expr]
	args         slab.Slab[*Expr]
	types        slab.Slab[Type]
	declarations slab.Slab[Declaration]
	declarators  slab.Slab[Declarator]
}

// Reset ends the life of the trees in the arena.
func (a *Arena) Reset() {
	a.exprs.Reset()
	a.args.Reset()
	a.types.Reset()
	a.declarations.Reset()
	a.declarators.Reset()
}

// Parse returns the declarations of a source, whose tokens it overwrites. After
// a syntax error it goes on at the next statement. It must be called under token.Run.
func Parse(log *token.Log, tokens []token.Token, dialect *lang.Dialect, arena *Arena) []Stmt {
	p := &parser{log: log, dialect: dialect, tokens: classify(log, tokens, dialect), arena: arena}
	var list []Stmt
	for !p.at(token.EOF) {
		if p.at(token.RightBrace) {
			brace := p.take()
			log.Errorf(brace.Pos, "this '}' closes nothing")
		} else if !p.accept(token.Semicolon) {
			list = p.appendStatement(list, p.declaration)
		}
	}
	return list
}

// syntaxError unwinds the parser to the enclosing list of statements.
type syntaxError struct{}

func (p *parser) appendStatement(list []Stmt, parse func() Stmt) (result []Stmt) {
	start := p.next
	blocks := p.blocks
	p.start = start
	defer func() {
		if r := recover(); r == (syntaxError{}) {
			p.blocks = blocks
			p.brackets, p.operators = 0, 0
			p.skipStatement(start)
			result = list
		} else if r != nil {
			panic(r)
		}
	}()
	return append(list, parse())
}

// skipStatement moves past the end of the statement that starts at a token and
// has an error at the current one.
func (p *parser) skipStatement(start int) {
	failed := p.next
	braces, parens := 0, 0
	isFor := p.tokens[start].Text == "for"
	p.next = start
	for !p.at(token.EOF) && (braces > 0 || !p.at(token.RightBrace)) {
		kind := p.take().Kind
		switch kind {
		case token.LeftBrace:
			braces++
		case token.RightBrace:
			braces--
		case token.LeftParen:
			parens++
		case token.RightParen:
			parens--
		}
		ends := kind == token.RightBrace || kind == token.Semicolon && (!isFor || parens <= 0)
		if ends && braces == 0 && p.next > failed && !p.atKeyword("else") {
			return
		}
	}
}

// expected reports that the current token is not what the grammar wants. The
// likelier cause, when there is one, is a keyword from a later version.
func (p *parser) expected(what string) {
	for _, t := range p.tokens[max(p.start, p.next-maxHintDistance) : p.next+1] {
		if hint := Hint(t.Text, p.dialect); hint != "" && t.Kind == token.Ident {
			p.log.Errorf(t.Pos, "%s", hint)
			panic(syntaxError{})
		}
	}
	t := p.peek(0)
	if what == "';'" && p.next > 0 && p.tokens[p.next-1].Pos.Line < t.Pos.Line {
		last := p.tokens[p.next-1]
		p.log.Errorf(last.Pos, "expected ';' after %s", last.Describe())
	} else {
		p.log.Errorf(t.Pos, "expected %s, found %s", what, t.Describe())
	}
	panic(syntaxError{})
}

// maxHintDistance is how many tokens before an error may be its cause.
const maxHintDistance = 16

func (p *parser) peek(ahead int) *token.Token {
	return &p.tokens[min(p.next+ahead, len(p.tokens)-1)]
}

func (p *parser) at(kind token.Kind) bool { return p.tokens[p.next].Kind == kind }

func (p *parser) atKeyword(word string) bool {
	return p.at(token.Keyword) && p.tokens[p.next].Text == word
}

// take returns the current token and moves on, though never past EOF.
func (p *parser) take() *token.Token {
	t := &p.tokens[p.next]
	if t.Kind != token.EOF {
		p.next++
	}
	return t
}

func (p *parser) accept(kind token.Kind) bool {
	if !p.at(kind) {
		return false
	}
	p.next++
	return true
}

func (p *parser) acceptKeyword(word string) bool { return p.atKeyword(word) && p.accept(token.Keyword) }

func (p *parser) expect(kind token.Kind) {
	if !p.accept(kind) {
		p.expected("'" + kind.String() + "'")
	}
}

func (p *parser) name() *token.Token {
	if !p.at(token.Ident) {
		p.expected("a name")
	}
	return p.take()
}

// enter counts one more level of some kind of nesting.
func (p *parser) enter(depth *int, what string) {
	*depth++
	if *depth > limits.Nesting {
		token.Fatalf(p.peek(0).Pos, "%s nest deeper than the limit of %d", what, limits.Nesting)
	}
}

// pastBrackets returns how far ahead the first token is that follows any run
// of [...] from the given distance on.
func (p *parser) pastBrackets(ahead int) int {
	for depth := 0; ; ahead++ {
		switch kind := p.peek(ahead).Kind; {
		case kind == token.LeftBracket:
			depth++
		case depth == 0 || kind == token.EOF || kind == token.Semicolon:
			return ahead
		case kind == token.RightBracket:
			depth--
		}
	}
}
