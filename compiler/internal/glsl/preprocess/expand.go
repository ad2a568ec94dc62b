package preprocess

import (
	"strconv"

	"nirlab/compiler/internal/glsl/token"
	"nirlab/internal/limits"
)

const (
	// maxWork bounds the tokens that macros handle, which can be far more than
	// they finally produce.
	maxWork = 4 * limits.Tokens
	// maxPastedLength is GLSL's bound on a name. It stops ## from doubling one without end.
	maxPastedLength = 1024
	// bytesPerWork counts the text that ## makes as work, since each such token keeps a copy.
	bytesPerWork = 16
)

// expansion is a list of tokens that is read before the rest of the source.
type expansion struct {
	tokens []token.Token
	macro  *macro // whose body this is, if any
	sealed bool   // reading stops at its end, with EOF
}

func (p *preprocessor) push(e expansion, at token.Pos) {
	if len(p.expansions) >= limits.Nesting {
		token.Fatalf(at, "macros nest deeper than the limit of %d", limits.Nesting)
	}
	p.expansions = append(p.expansions, e)
}

func (p *preprocessor) spend(tokens int, at token.Pos) {
	if p.log.Spent.MacroWork += tokens; p.log.Spent.MacroWork > maxWork {
		tooManyTokens(at)
	}
}

// next returns the next token without expanding it.
func (p *preprocessor) next() token.Token {
	for len(p.expansions) > 0 {
		top := &p.expansions[len(p.expansions)-1]
		if len(top.tokens) > 0 {
			t := top.tokens[0]
			top.tokens = top.tokens[1:]
			return t
		}
		if top.sealed {
			return token.Token{Kind: token.EOF}
		}
		if top.macro != nil {
			top.macro.expanding = false
		}
		p.expansions = p.expansions[:len(p.expansions)-1]
	}
	return p.nextFromSource()
}

// nextExpanded returns the next token that is not the use of a macro.
func (p *preprocessor) nextExpanded() token.Token {
	for {
		t := p.next()
		if t.Kind != token.Ident || t.Final {
			return t
		}
		m := p.macros[t.Text]
		if m == nil {
			if value, ok := p.predefined(t.Text, t.Pos); ok {
				t.Kind, t.Text = token.Number, strconv.FormatInt(value, 10)
			}
			return t
		}
		if t.Final = m.expanding; t.Final || !p.expand(t, m) {
			return t
		}
	}
}

// expand replaces a use of a macro by its body. It reports false for the name
// of a function-like macro that has no arguments after it.
func (p *preprocessor) expand(name token.Token, m *macro) bool {
	var args [][]token.Token
	if m.takesArgs {
		if t := p.next(); t.Kind != token.LeftParen {
			if t.Kind != token.EOF {
				p.push(expansion{tokens: []token.Token{t}}, t.Pos)
			}
			return false
		}
		args = p.arguments(name)
		if len(m.params) == 0 && len(args) == 1 && len(args[0]) == 0 {
			args = nil
		}
		if len(args) != len(m.params) {
			p.log.Errorf(name.Pos, "the number of arguments to the macro '%s' must be %d, not %d", name.Text, len(m.params), len(args))
			return true
		}
	}
	p.push(expansion{tokens: p.substitute(m, args, name.Pos), macro: m}, name.Pos)
	m.expanding = true
	return true
}

func (p *preprocessor) arguments(name token.Token) [][]token.Token {
	args := [][]token.Token{nil}
	for depth := 0; ; {
		t := p.next()
		p.spend(1, name.Pos)
		switch {
		case t.Kind == token.EOF:
			token.Fatalf(name.Pos, "the arguments of the macro '%s' have no closing ')'", name.Text)
		case t.Kind == token.RightParen && depth == 0:
			return args
		case t.Kind == token.Comma && depth == 0:
			args = append(args, nil)
			continue
		case t.Kind == token.LeftParen:
			depth++
		case t.Kind == token.RightParen:
			depth--
		}
		args[len(args)-1] = append(args[len(args)-1], t)
	}
}

// substitute returns the macro's body with arguments for its parameters. An
// argument is expanded first, unless it is an operand of ##.
func (p *preprocessor) substitute(m *macro, args [][]token.Token, at token.Pos) []token.Token {
	result := make([]token.Token, 0, len(m.body))
	expanded := make([][]token.Token, len(args))
	operandStart := 0 // in result, of the left operand of a coming ##
	for i, t := range m.body {
		if t.Kind == token.Paste {
			continue
		}
		afterPaste := i > 0 && m.body[i-1].Kind == token.Paste
		t.Pos = at
		tokens := []token.Token{t}
		if n, isParam := m.params[t.Text]; isParam {
			tokens = args[n]
			if beforePaste := i+1 < len(m.body) && m.body[i+1].Kind == token.Paste; !afterPaste && !beforePaste {
				if expanded[n] == nil {
					expanded[n] = p.expandAll(tokens, at, p.nextExpanded)
				}
				tokens = expanded[n]
			}
		}
		p.spend(1+len(tokens), at)
		if !afterPaste {
			operandStart = len(result)
		} else if len(result) > operandStart && len(tokens) > 0 {
			if p.paste(&result[len(result)-1], tokens[0]) {
				tokens = tokens[1:]
			}
		}
		result = append(result, tokens...)
	}
	return result
}

// paste reports whether the right token is used up. A lenient dialect leaves two that cannot join side by side.
func (p *preprocessor) paste(left *token.Token, right token.Token) bool {
	text := left.Text + right.Text
	if len(text) > maxPastedLength {
		token.Fatalf(left.Pos, "'##' makes a token longer than the limit of %d characters", maxPastedLength)
	}
	p.spend(len(text)/bytesPerWork, left.Pos)
	kind, length := token.Match(text)
	if length != len(text) && p.Dialect.Lenient {
		return false
	}
	if length != len(text) {
		p.log.Errorf(left.Pos, "'##' cannot join %s and %s into one token", left.Describe(), right.Describe())
		return true
	}
	left.Kind, left.Text, left.Final = kind, text, false
	return true
}

// expandAll passes tokens through next, apart from what follows them in the source.
func (p *preprocessor) expandAll(tokens []token.Token, at token.Pos, next func() token.Token) []token.Token {
	p.push(expansion{tokens: tokens, sealed: true}, at)
	result := make([]token.Token, 0, len(tokens))
	for t := next(); t.Kind != token.EOF; t = next() {
		if result = append(result, t); len(result) > limits.Tokens {
			tooManyTokens(at)
		}
	}
	p.expansions = p.expansions[:len(p.expansions)-1]
	return result
}
