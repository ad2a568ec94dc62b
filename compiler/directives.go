package compiler

import (
	"slices"

	"nirlab/compiler/internal/glsl/token"
)

// directives is what a source's directives show before any is obeyed.
type directives struct {
	tested   map[string]bool // the names in the conditions of #if and its kin
	defined  map[string]bool // the names that #define gives
	sections []token.Token   // the words after #pragma stage, each once
	stated   string          // the word in glslc's #pragma shader_stage(...)

	current []token.Token // the start of the directive that is being read
}

// mostSections is more than a pipeline has stages.
const mostSections = 8

// follow takes in the next token of the source.
func (d *directives) follow(t, last token.Token) {
	if t.StartsLine {
		d.current = d.current[:0]
		return
	}
	if len(d.current) == 0 && (last.Kind != token.Hash || !last.StartsLine) {
		return
	}
	if t.Kind == token.Ident && len(d.current) > 0 {
		d.operand(t)
	}
	if len(d.current) < 2 {
		d.current = append(d.current, t)
	}
}

// operand takes in a name within a directive.
func (d *directives) operand(t token.Token) {
	isFirst := len(d.current) == 1
	switch d.current[0].Text {
	case "if", "ifdef", "ifndef", "elif":
		d.tested[t.Text] = true
	case "define":
		if isFirst {
			d.defined[t.Text] = true
		}
	case "pragma":
		if !isFirst {
			d.pragma(d.current[1].Text, t)
		}
	}
}

func (d *directives) pragma(name string, word token.Token) {
	isKnown := slices.ContainsFunc(d.sections, func(old token.Token) bool { return old.Text == word.Text })
	switch {
	case name == "shader_stage":
		d.stated = word.Text
	case name == "stage" && !isKnown && len(d.sections) < mostSections:
		d.sections = append(d.sections, word)
	}
}
