// Package preprocess runs GLSL's preprocessor over one source.
package preprocess

import (
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/internal/limits"
)

// Source is one shader source within a file.
type Source struct {
	Text    string
	Start   token.Pos
	Version lang.Version // what it is written in if it has no #version
}

// Result is a source with its directives obeyed and its macros expanded.
type Result struct {
	// Tokens ends with EOF. A token from a macro's body has the place of the
	// macro's use.
	Tokens       []token.Token
	Dialect      lang.Dialect
	InvariantAll token.Pos // of #pragma STDGL invariant(all); zero without one
	// Missing holds the names of the extensions that it enables and nirlab lacks.
	Missing []token.Token
}

type preprocessor struct {
	Result
	log     *token.Log
	scanner *token.Scanner
	ahead   token.Token // the scanner's next token

	directiveLine []token.Token // reused, so a macro must copy its body

	macros     map[string]*macro
	expansions []expansion // innermost last
	conditions []condition // the open #if groups, innermost last

	started       bool  // something has been read, so #version is too late
	compatibility bool  // #version names that profile
	lineShift     int32 // from lines of the file to values of __LINE__
	file          int64 // the value of __FILE__
}

// Run preprocesses a source, appending its tokens to buffer. It must be called
// under token.Run.
func Run(log *token.Log, source Source, buffer []token.Token) Result {
	p := &preprocessor{
		Result:    Result{Tokens: buffer, Dialect: lang.NewDialect(source.Version)},
		log:       log,
		scanner:   token.NewScanner(log, source.Text, source.Start),
		macros:    map[string]*macro{},
		lineShift: 1 - source.Start.Line,
	}
	p.ahead = p.scanner.Next()
	for {
		t := p.nextExpanded()
		p.Tokens = append(p.Tokens, t)
		if t.Kind == token.EOF {
			break
		}
		if log.Spent.Tokens++; log.Spent.Tokens > limits.Tokens {
			tooManyTokens(t.Pos)
		}
	}
	for _, open := range p.conditions {
		log.Errorf(open.at, "this conditional has no #endif")
	}
	return p.Result
}

func tooManyTokens(at token.Pos) {
	token.Fatalf(at, "the file passes the limit of %d tokens after macro expansion", limits.Tokens)
}

// nextFromSource returns the next token that is neither part of a directive
// nor in a skipped group.
func (p *preprocessor) nextFromSource() token.Token {
	for {
		t := p.ahead
		p.ahead = p.scanner.Next()
		if t.Kind == token.Hash && t.StartsLine {
			p.directive(p.restOfLine())
			p.started = true
		} else if t.Kind == token.EOF || !p.skipping() {
			p.started = true
			return t
		}
	}
}

func (p *preprocessor) restOfLine() []token.Token {
	line := p.directiveLine[:0]
	for !p.ahead.StartsLine {
		if line = append(line, p.ahead); len(line) > limits.Tokens {
			tooManyTokens(p.ahead.Pos)
		}
		p.ahead = p.scanner.Next()
	}
	p.directiveLine = line
	return line
}
