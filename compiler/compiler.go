// Package compiler turns a shader's source into IR.
package compiler

import (
	"cmp"
	"slices"

	"nirlab/compiler/internal/glsl"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/internal/diag"
	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/internal/shadertest"
)

// Compile reads a .shader_test file, one GLSL stage, or IR text. The contents
// say which; the name labels the diagnostics, and its extension gives a lone
// stage. The program is nil exactly when a diagnostic is an error.
func Compile(name, text string) (*ir.Program, []diag.Diagnostic) {
	program, diagnostics := compile(name, text)
	for i := range diagnostics {
		diagnostics[i].File = name
	}
	slices.SortStableFunc(diagnostics, func(a, b diag.Diagnostic) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	return program, diagnostics
}

func compile(name, text string) (*ir.Program, []diag.Diagnostic) {
	if len(text) > limits.SourceBytes {
		return nil, []diag.Diagnostic{diag.Errorf(0, 0, "the file is larger than the limit of %d MiB", limits.SourceBytes>>20)}
	}
	text = shadertest.EndLines(text)
	if ir.IsText(text) {
		return ir.Parse(text)
	}
	log := &token.Log{Text: text}
	var program *ir.Program
	if sections := shadertest.Split(text); len(sections) > 0 {
		program = glsl.Compile(log, readShaderTest(log, sections))
	} else {
		program = glsl.Compile(log, readStage(name, text))
	}
	return program, log.Diagnostics
}
