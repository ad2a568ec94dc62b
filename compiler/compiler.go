// Package compiler turns a shader's source into IR.
package compiler

import (
	"cmp"
	"errors"
	"slices"

	"nirlab/compiler/internal/glsl"
	"nirlab/compiler/internal/glsl/preprocess"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/nir"
	"nirlab/compiler/internal/spv"
	"nirlab/internal/diag"
	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/internal/nirdump"
	"nirlab/internal/shadertest"
	"nirlab/internal/spirv"
	"nirlab/internal/spirv/assemble"
)

// Compile reads a .shader_test file, one GLSL stage, IR text, NIR as Mesa prints it, or SPIR-V as a
// module's bytes, a listing or assembly. The contents say which; the name labels the
// diagnostics, and its extension gives a lone stage. The program is nil exactly
// when a diagnostic is an error.
func Compile(name, text string) (*ir.Program, []diag.Diagnostic) {
	return CompileWith(name, text, Config{})
}

// Config is for GLSL. It means nothing to IR and SPIR-V.
type Config struct {
	// Defines has a line for each macro that is defined before each source: NAME or NAME=VALUE. A name alone is 1.
	Defines     string
	Translation ir.Translation
}

// CompileWith is Compile under a configuration.
func CompileWith(name, text string, config Config) (*ir.Program, []diag.Diagnostic) {
	program, diagnostics := compile(name, text, config)
	for i := range diagnostics {
		diagnostics[i].File = name
	}
	byPlace := func(a, b diag.Diagnostic) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) }
	slices.SortStableFunc(diagnostics, byPlace)
	return program, diagnostics
}

// PrintNIR returns a stage as today's Mesa prints NIR, which Compile reads back. Call it under limits.Within.
func PrintNIR(shader *ir.Shader) []ir.Line { return nir.Print(shader) }

// CheckDefines returns the error that CompileWith would report about its defines, or nil.
func CheckDefines(defines string) error {
	_, err := preprocess.ParseDefines(defines)
	return err
}

func compile(name, text string, config Config) (*ir.Program, []diag.Diagnostic) {
	if spirv.IsBinary(text) {
		module, err := spirv.Decode([]byte(text))
		if err != nil {
			return failure("%v", err)
		}
		return compileListing(spirv.Listing(spirv.Stage{Module: module}))
	}
	text = shadertest.EndLines(text)
	if len(text) <= spirv.ListingBytes && spirv.IsListing(text) {
		return compileListing(text)
	}
	if len(text) > limits.SourceBytes {
		return failure("the file is larger than the limit of %d MiB", limits.SourceBytes>>20)
	}
	if ir.IsText(text) {
		return ir.Parse(text)
	}
	if nirdump.Is(text) {
		return nir.Read(text)
	}
	if spirv.IsAssembly(text) {
		return compileAssembly(text)
	}
	defines, err := preprocess.ParseDefines(config.Defines)
	if err != nil {
		return failure("%v", err)
	}
	return compileGLSL(name, text, defines, config.Translation)
}

func compileGLSL(
	name, text string, defines preprocess.Defines, translation ir.Translation,
) (*ir.Program, []diag.Diagnostic) {
	if sections := shadertest.Split(text); len(sections) > 0 {
		log := &token.Log{Text: text}
		program := glsl.Compile(log, readShaderTest(log, sections, defines), translation)
		return program, log.Diagnostics
	}
	file := newGLSLFile(name, text, defines)
	program, diagnostics := file.readings().compile(text, translation)
	if advice, foreign := file.words.otherLanguage(); foreign && program == nil {
		return nil, []diag.Diagnostic{advice}
	}
	return program, diagnostics
}

func compileListing(text string) (*ir.Program, []diag.Diagnostic) {
	stages, err := spirv.ParseListing(text)
	if d, failed := errors.AsType[diag.Diagnostic](err); failed {
		return nil, []diag.Diagnostic{d}
	}
	return spv.Compile(stages)
}

func compileAssembly(text string) (*ir.Program, []diag.Diagnostic) {
	module, err := assemble.Module(text)
	if d, failed := errors.AsType[diag.Diagnostic](err); failed {
		return nil, []diag.Diagnostic{d}
	}
	return spv.Compile([]spirv.Stage{{Module: module}})
}

func failure(format string, args ...any) (*ir.Program, []diag.Diagnostic) {
	return nil, []diag.Diagnostic{diag.Errorf(0, 0, format, args...)}
}
