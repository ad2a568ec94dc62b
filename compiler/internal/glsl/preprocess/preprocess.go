// Package preprocess runs GLSL's preprocessor over one source.
package preprocess

import (
	"unicode/utf8"

	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/internal/include"
	"nirlab/internal/limits"
)

// Source is one shader source within a file.
type Source struct {
	Text    string
	Start   token.Pos
	Version lang.Version // what it is written in if it has no #version
	Vulkan  bool
	Lenient bool          // see lang.Dialect
	Files   include.Files // what it may include
	// Defines are the user's. Standard are those of the program that it was written for, and give way to all others.
	Defines  Defines
	Standard []Defines
	// Section, if it is not empty, leaves out what follows a #pragma stage with another word.
	Section string
	// Common says that the common tab among Files is read first, and Epilogue comes after the source's end.
	Common   bool
	Epilogue string
	// EpilogueMacro is the only name in Epilogue that may be a macro.
	EpilogueMacro string
}

// Result is a source with its directives obeyed and its macros expanded.
type Result struct {
	// Tokens ends with EOF. A token from a macro's body has the place of the
	// macro's use.
	Tokens       []token.Token
	Dialect      lang.Dialect
	InvariantAll token.Pos // of #pragma STDGL invariant(all); zero without one
	Missing      []Missing
}

// Missing is an extension that a source enables and nirlab lacks.
type Missing struct {
	Name     token.Token
	Required bool
}

type preprocessor struct {
	Result
	log    *token.Log
	source Source
	input
	suspended []input         // innermost last
	once      map[string]bool // the files that have #pragma once

	directiveLine []token.Token // reused, so a macro must copy its body

	macros      map[string]*macro
	startsMacro [256]bool   // by the first byte of a name
	expansions  []expansion // innermost last
	conditions  []condition // the open #if groups, innermost last

	otherSection  bool  // the last #pragma stage was for another stage
	started       bool  // something has been read, so #version is too late
	compatibility bool  // #version names that profile
	lineShift     int32 // from lines of the file to values of __LINE__
	file          int64 // the value of __FILE__
}

// Run preprocesses a source, appending its tokens to buffer. It must be called
// under token.Run.
func Run(log *token.Log, source Source, buffer []token.Token) Result {
	p := &preprocessor{
		Result:    Result{Tokens: buffer},
		log:       log,
		source:    source,
		input:     input{scanner: token.NewScanner(log, source.Text, source.Start)},
		once:      map[string]bool{},
		macros:    map[string]*macro{},
		lineShift: 1 - source.Start.Line,
	}
	p.setVersion(source.Version)
	for _, standard := range source.Standard {
		p.defineAll(standard)
	}
	p.defineAll(source.Defines)
	p.scanner.Scan(&p.ahead)
	if common, found := source.Files.Common(); found && source.Common {
		p.enterFile(common, source.Start)
	}
	for _, initial := range predefinedInitials {
		p.startsMacro[initial] = true
	}
	for {
		p.copyPlain()
		t := p.nextExpanded()
		p.Tokens = append(p.Tokens, t)
		if t.Kind == token.EOF {
			break
		}
		log.Spent.Tokens++
		if log.Spent.Tokens > limits.Tokens {
			tooManyTokens(t.Pos)
		}
	}
	for _, open := range p.conditions {
		log.Errorf(open.at, "this conditional has no #endif")
	}
	return p.Result
}

// copyPlain passes on the coming tokens for as long as there is nothing to do to them, which is true of most.
func (p *preprocessor) copyPlain() {
	if !p.started || len(p.expansions) > 0 || p.skipping() || p.otherSection || p.supplied {
		return
	}
	for p.log.Spent.Tokens < limits.Tokens && p.isPlain(&p.ahead) {
		p.Tokens = append(p.Tokens, p.ahead)
		p.log.Spent.Tokens++
		p.scanner.Scan(&p.ahead)
	}
}

func (p *preprocessor) isPlain(t *token.Token) bool {
	switch t.Kind {
	case token.EOF, token.Invalid, token.Hash:
		return false
	case token.Ident:
		return !p.startsMacro[t.Text[0]]
	}
	return true
}

func isNonASCII(t *token.Token) bool { return t.Kind == token.Invalid && t.Text[0] >= utf8.RuneSelf }

func tooManyTokens(at token.Pos) {
	token.Fatalf(at, "the file passes the limit of %d tokens after macro expansion", limits.Tokens)
}

// nextFromSource returns the next token that is neither part of a directive
// nor in a skipped group.
func (p *preprocessor) nextFromSource() token.Token {
	for {
		switch next := &p.ahead; {
		case next.Kind == token.Hash && next.StartsLine:
			p.advance()
			p.directive(p.restOfLine())
		case next.Kind == token.EOF && len(p.suspended) > 0:
			p.leave()
		case next.Kind != token.EOF && (p.skipping() || p.otherSection):
			p.scanner.Scan(next)
		case next.Kind == token.EOF && p.source.Epilogue != "":
			p.enter(p.source.Epilogue, next.Pos, p.path, true)
			p.source.Epilogue = ""
		case next.StartsLine && isNonASCII(next): // it may hide a directive, so the rest would mislead
			token.Fatalf(next.Pos, "%s", token.ExplainInvalid(*next))
		default:
			p.started = true
			t := p.advance()
			t.Final = p.supplied && t.Text != p.source.EpilogueMacro
			return t
		}
	}
}

// needsASCII reports whether a directive that starts so is read as GLSL, rather than as free text.
func (p *preprocessor) needsASCII(line []token.Token) bool {
	isFreeText := len(line) > 0 && (line[0].Text == "error" || line[0].Text == "pragma")
	return !isFreeText && !p.skipping() && !p.otherSection
}

func (p *preprocessor) restOfLine() []token.Token {
	line := p.directiveLine[:0]
	for !p.ahead.StartsLine {
		if isNonASCII(&p.ahead) && p.needsASCII(line) {
			token.Fatalf(p.ahead.Pos, "%s", token.ExplainInvalid(p.ahead))
		}
		line = append(line, p.ahead)
		if len(line) > limits.Tokens {
			tooManyTokens(p.ahead.Pos)
		}
		p.scanner.Scan(&p.ahead)
	}
	p.directiveLine = line
	return line
}
