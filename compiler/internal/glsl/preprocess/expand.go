package preprocess

import (
	"strconv"

	"nirlab/compiler/internal/glsl/token"
	"nirlab/internal/limits"
)

// A macro's use pushes its body on a stack of token lists, and reading goes on from the top of that
// stack, so the body is itself expanded. While its body is on the stack, a macro's name stays as it is:
//
//	#define A B + A
//	#define B 1          A   =>   B + A   =>   1 + A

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
	p.log.Spent.MacroWork += tokens
	if p.log.Spent.MacroWork > maxWork {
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
				t.Kind = token.Number
				t.Text = strconv.FormatInt(value, 10)
			}
			return t
		}
		if m.expanding {
			t.Final = true
			return t
		}
		if replaced := p.expand(t, m); !replaced {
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
			p.log.Errorf(name.Pos, "the number of arguments to the macro '%s' must be %d, not %d",
				name.Text, len(m.params), len(args))
			return true
		}
	}
	body := p.substitute(m, args, name.Pos)
	p.push(expansion{tokens: body, macro: m}, name.Pos)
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
		afterPaste := m.isPaste(i - 1)
		t.Pos = at
		tokens := []token.Token{t}
		switch n, isParam := m.params[t.Text]; {
		case !isParam:
		case afterPaste || m.isPaste(i+1):
			tokens = args[n]
		case expanded[n] == nil:
			expanded[n] = p.expandAll(args[n], at, p.nextExpanded)
			fallthrough
		default:
			tokens = expanded[n]
		}
		p.spend(1+len(tokens), at)
		if !afterPaste {
			operandStart = len(result)
		} else if len(result) > operandStart && len(tokens) > 0 {
			tokens = p.paste(&result[len(result)-1], tokens)
		}
		result = append(result, tokens...)
	}
	return result
}

// paste joins the first of some tokens to left, and returns the rest.
// A lenient dialect leaves two that cannot join side by side.
func (p *preprocessor) paste(left *token.Token, tokens []token.Token) []token.Token {
	right := tokens[0]
	text := left.Text + right.Text
	if len(text) > maxPastedLength {
		token.Fatalf(left.Pos, "'##' makes a token longer than the limit of %d characters", maxPastedLength)
	}
	p.spend(len(text)/bytesPerWork, left.Pos)
	kind, length := token.Match(text)
	switch {
	case length == len(text):
		left.Kind, left.Text = kind, text
		left.Final = false
	case p.Dialect.Lenient:
		return tokens
	default:
		p.log.Errorf(left.Pos, "'##' cannot join %s and %s into one token", left.Describe(), right.Describe())
	}
	return tokens[1:]
}

// expandAll passes tokens through next, apart from what follows them in the source.
func (p *preprocessor) expandAll(tokens []token.Token, at token.Pos, next func() token.Token) []token.Token {
	p.push(expansion{tokens: tokens, sealed: true}, at)
	result := make([]token.Token, 0, len(tokens))
	for t := next(); t.Kind != token.EOF; t = next() {
		result = append(result, t)
		if len(result) > limits.Tokens {
			tooManyTokens(at)
		}
	}
	p.expansions = p.expansions[:len(p.expansions)-1]
	return result
}
