package python

import (
	"nirlab/internal/excerpt"
	"nirlab/internal/limits"
)

type parser struct {
	tokens []token
	next   int
	state
	lineEnd token // what peek returns in place of the next line's first token

	isFragment bool
	skipped    []*Error
}

// state is what the parser knows of its surroundings.
type state struct {
	start    int // the first token of the statement
	brackets int // that are open
	depth    int
	inLoop   bool
	function *definition // the innermost
	// hasItems says that a fragment's statement may hold a list whose items fail one by one.
	hasItems bool
}

func quoted(text string) string {
	const longest = 60
	return "`" + excerpt.Of(text, longest) + "`"
}

// peek returns the next token of the statement. Outside brackets, that ends with its line.
func (p *parser) peek() *token {
	t := &p.tokens[p.next]
	if t.startsLine && p.brackets == 0 && p.next != p.start {
		last := &p.tokens[p.next-1]
		p.lineEnd.at = last.at.after(last.text)
		p.lineEnd.at.Length = 0
		return &p.lineEnd
	}
	return t
}

// ahead returns a later token, whatever its line.
func (p *parser) ahead(count int) *token { return &p.tokens[min(p.next+count, len(p.tokens)-1)] }

func (p *parser) take() *token {
	t := p.peek()
	if t.kind != endToken {
		p.next++
	}
	return t
}

func (p *parser) accept(text string) bool {
	found := p.peek().is(text)
	if found {
		p.next++
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected(quoted(text))
	}
}

func (p *parser) expected(what string) {
	t := p.peek()
	switch {
	case t.kind == openStringToken:
		failAt(t.at, "this quote is never closed")
	case t.isOneOf("‘", "’", "“", "”"):
		failAt(t.at, "expected straight quotes, not %s", t.describe())
	}
	failAt(t.at, "expected %s, not %s", what, t.describe())
}

func (p *parser) name() *nameExpr {
	if p.peek().kind != nameToken {
		p.expected("a name")
	}
	t := p.take()
	return &nameExpr{node{t.at}, t.text}
}

// descend counts a level of nesting, which ascend ends.
func (p *parser) descend() {
	p.depth++
	if p.depth > limits.Nesting {
		failAt(p.peek().at, "this exceeds the limit of %d levels of nesting", limits.Nesting)
	}
}

func (p *parser) ascend() { p.depth-- }

// open consumes an opening bracket. Only a fragment's lists and calls may lack the closing one.
func (p *parser) open(mayStayOpen bool) *token {
	bracket := p.take()
	if bracket.partner == 0 && (!mayStayOpen || !p.hasItems) {
		p.failUnclosed(bracket)
	}
	p.brackets++
	return bracket
}

// failUnclosed blames an open quote if there is one, since that hides the brackets behind it.
func (p *parser) failUnclosed(bracket *token) {
	for i, end := p.next, p.endOfUnclosed(p.next-1); i < end; i++ {
		if p.tokens[i].kind == openStringToken {
			failAt(p.tokens[i].at, "this quote is never closed")
		}
	}
	failAt(bracket.at, "this %s is never closed", bracket.describe())
}

// atClose reports whether the contents of a bracket have ended.
func (p *parser) atClose(bracket *token) bool {
	if bracket.partner == 0 {
		return p.startsStatement(p.next) || p.peek().is("]")
	}
	return p.next >= int(bracket.partner)
}

var closers = map[string]string{"(": ")", "[": "]", "{": "}"}

func (p *parser) close(bracket *token) {
	closer := closers[bracket.text]
	if !p.atClose(bracket) {
		p.expected("`,` or " + quoted(closer))
	}
	if bracket.partner != 0 {
		p.expect(closer)
	}
	p.brackets--
}

// file parses the whole text as Python does.
func (p *parser) file() []statement {
	statements := p.statementsAt(0)
	if t := p.ahead(0); t.kind != endToken {
		failAt(t.at, "this line is indented, but no block starts above it")
	}
	return statements
}
