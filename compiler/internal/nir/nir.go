// Package nir reads NIR as Mesa prints it, and prints today's form. The forms of 22.3 and 26.1 were
// observed in Mesa's output. A text may mix their spellings, as the releases between them do.
//
// A dump is less than the shader was. It has no layout of a structure and no table of constants, and its
// buffers are only numbers. So the declarations are worked out from the code: see resources.go.
package nir

import (
	"fmt"
	"slices"
	"strings"

	"nirlab/internal/diag"
	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/internal/nirdump"
)

// Read translates the first program in a text that nirdump.Is.
func Read(text string) (*ir.Program, []diag.Diagnostic) {
	programs := nirdump.Programs(text)
	program := &ir.Program{}
	var diagnostics []diag.Diagnostic
	for _, dump := range programs[0].Dumps {
		shader, found := readDump(dump)
		program.Shaders = append(program.Shaders, shader)
		diagnostics = append(diagnostics, withOrigin(dump, found)...)
	}
	if len(programs) > 1 {
		diagnostics = append(diagnostics, warning(programs[1].Dumps[0].Line,
			"only the first of the %d programs in this text is compiled; a file of them is compiled whole by "+
				"\"nirlab run\", and in the corpus view", len(programs)))
	}
	if diag.HasErrors(diagnostics) {
		return nil, diagnostics
	}
	// Nothing here reads the last stage's outputs, and they count all the same.
	if last := program.Shaders[len(program.Shaders)-1]; last.Progress.Phase != ir.BackEndPhase {
		last.Separate = last.Separate || last.Stage < ir.Fragment
	}
	return program, diagnostics
}

func warning(line int, format string, args ...any) diag.Diagnostic {
	d := diag.Errorf(line, 0, format, args...)
	d.Severity = diag.Warning
	return d
}

// withOrigin adds their lines in the file that a dump was cut from.
func withOrigin(dump *nirdump.Dump, diagnostics []diag.Diagnostic) []diag.Diagnostic {
	for i := range diagnostics {
		if d := &diagnostics[i]; dump.Origin.Line > 0 {
			d.Text += fmt.Sprintf(" (line %d of %s)", dump.Origin.Line+d.Line-dump.Line, dump.Origin.File)
		}
	}
	return diagnostics
}

// refusal is the panic that ends the reading of a dump at its first error.
type refusal diag.Diagnostic

func readDump(dump *nirdump.Dump) (shader *ir.Shader, diagnostics []diag.Diagnostic) {
	r := newReader(dump)
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case refusal:
			diagnostics = append(slices.Clip(r.warnings), diag.Diagnostic(cause))
		default:
			panic(cause)
		}
	}()
	if exceeded := limits.Within(r.read); exceeded != nil {
		r.failf("the shader is past %v", exceeded)
	}
	if violations := r.violations(); violations != nil {
		return nil, append(r.warnings, violations...)
	}
	r.expandComposites()
	return r.s, r.warnings
}

// failf refuses the present statement.
func (r *reader) failf(format string, args ...any) { r.failAt("", format, args...) }

// failAt refuses a word of the present statement.
func (r *reader) failAt(word, format string, args ...any) {
	panic(refusal(r.at.errorAt(word, format, args...)))
}

// unsupported refuses NIR that may well be valid.
func (r *reader) unsupported(word, format string, args ...any) {
	d := r.at.errorAt(word, format, args...)
	d.Unsupported = true
	panic(refusal(d))
}

// violations validates the shader, and calls values as the dump does.
func (r *reader) violations() []diag.Diagnostic {
	found := r.s.Diagnose(r.dump.Line)
	if found == nil {
		return nil
	}
	names := map[string]string{}
	for name, v := range r.values {
		if number := fmt.Sprintf("%%%d", v); names[number] == "" || name < names[number] {
			names[number] = name
		}
	}
	for i := range found {
		words := strings.Split(found[i].Text, " ")
		for j, word := range words {
			if name, known := names[word]; known {
				words[j] = name
			} else if strings.HasPrefix(word, "%") {
				words[j] = "a source"
			}
		}
		found[i].Text = strings.Join(words, " ")
	}
	return found
}
