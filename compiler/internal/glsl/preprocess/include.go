package preprocess

import (
	"nirlab/compiler/internal/glsl/token"
	"nirlab/internal/include"
	"nirlab/internal/limits"
)

// input is a text that is being read: the source, an included file, or what nirlab supplies.
type input struct {
	scanner  *token.Scanner
	ahead    token.Token // the scanner's next token
	path     string      // from the source's folder
	supplied bool        // it is not in the file, so all its tokens have the place of the first
}

func (in *input) advance() token.Token {
	t := in.ahead
	in.ahead = in.scanner.Next()
	if in.supplied {
		in.ahead.Pos = t.Pos
	}
	return t
}

// enter reads a text before the rest of the current input.
func (p *preprocessor) enter(text string, start token.Pos, path string, supplied bool) {
	p.suspended = append(p.suspended, p.input)
	scanner := token.NewScanner(p.log, text, start)
	p.input = input{scanner: scanner, ahead: scanner.Next(), path: path, supplied: supplied}
}

// leave goes back to the input around the one that has ended.
func (p *preprocessor) leave() {
	last := len(p.suspended) - 1
	p.input = p.suspended[last]
	p.suspended = p.suspended[:last]
}

func (p *preprocessor) include(directive token.Token, args []token.Token) {
	name, ok := include.Target(spell(args))
	if !ok {
		token.Fatalf(directive.Pos, `#include needs a file's name in plain quotes, as in #include "common.glsl"`)
	}
	file, found := p.source.Files.Find(p.path, name)
	if !found {
		token.Fatalf(args[0].Pos,
			"%q is not among the files given: put it beside the shader, or give both together", name)
	}
	p.enterFile(file, directive.Pos)
}

// find returns the file that the rest of a directive names.
func (p *preprocessor) find(args []token.Token) (include.File, bool) {
	name, ok := include.Target(spell(args))
	if !ok {
		return include.File{}, false
	}
	return p.source.Files.Find(p.path, name)
}

// enterFile reads a file of the bundle, for a directive at a place.
func (p *preprocessor) enterFile(file include.File, at token.Pos) {
	if p.once[file.Path] {
		return
	}
	if len(p.suspended) >= limits.Nesting {
		token.Fatalf(at, "#include nests deeper than the limit of %d: does %q include itself?",
			limits.Nesting, file.Path)
	}
	const bytesPerToken, perFile = 4, 16
	p.spend(perFile+len(file.Text)/bytesPerToken, at)
	start := token.Pos{Offset: int32(file.Offset), Line: int32(file.Line)}
	p.log.Include(file.Path, start, len(file.Text), at)
	p.enter(file.Text, start, file.Path, false)
}
