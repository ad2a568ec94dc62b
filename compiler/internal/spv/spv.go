// Package spv translates SPIR-V into IR. It computes with the GLSL front end's
// values and expands that one's built-in functions, so that a shader gives the
// same instructions in either form.
//
// A module is not assumed to be valid. Each operand is checked as it is read,
// and a fault ends the translation with its word offset.
package spv

import (
	"fmt"
	"slices"

	"nirlab/internal/diag"
	"nirlab/internal/ir"
	"nirlab/internal/spirv"
)

var modelStages = map[spirv.Model]ir.Stage{
	spirv.Vertex: ir.Vertex, spirv.Fragment: ir.Fragment, spirv.Compute: ir.Compute,
}

// Compile translates the stages of a pipeline. One that uses something
// unsupported is left out with a warning, as long as another remains.
func Compile(stages []spirv.Stage) (*ir.Program, []diag.Diagnostic) {
	program := &ir.Program{}
	var skipped []diag.Diagnostic
	for _, stage := range stages {
		entries := chosenEntries(stage)
		if len(entries) == 0 {
			return nil, []diag.Diagnostic{missingEntry(stage.Entry)}
		}
		for _, entry := range entries {
			shader, fault := translate(stage, entry, program, len(stages) == 1)
			switch {
			case fault == nil:
				program.Shaders = append(program.Shaders, shader)
			case !fault.Unsupported:
				return nil, []diag.Diagnostic{*fault}
			case len(skipped) < mostWarnings:
				skipped = append(skipped, *fault)
			}
		}
	}
	if len(program.Shaders) == 0 {
		return nil, skipped
	}
	slices.SortFunc(program.Shaders, func(a, b *ir.Shader) int { return int(a.Stage) - int(b.Stage) })
	// The entry points of one module need not be meant for each other.
	isPair := program.Stage(ir.Vertex) != nil && program.Stage(ir.Fragment) != nil
	linked := isPair && len(stages) == 2 && skipped == nil
	for _, shader := range program.Shaders {
		shader.Separate = !linked
	}
	for i := range skipped {
		skipped[i].Severity = diag.Warning
	}
	return program, skipped
}

const mostWarnings = 8

// chosenEntries returns the OpEntryPoint instructions that a stage asks for, the first of each model.
func chosenEntries(stage spirv.Stage) (list []*spirv.Instruction) {
	counts := map[spirv.Model]int{}
	for i := range stage.Module.Instructions {
		in := &stage.Module.Instructions[i]
		entry, ok := in.EntryPoint()
		isAskedFor := stage.Entry == entry || stage.Entry == spirv.EntryPoint{}
		if !ok || !isAskedFor {
			continue
		}
		counts[entry.Model]++
		if counts[entry.Model] <= 2 { // a second one is there to be reported
			list = append(list, in)
		}
	}
	return list
}

func missingEntry(entry spirv.EntryPoint) diag.Diagnostic {
	if entry == (spirv.EntryPoint{}) {
		return diag.Errorf(0, 0, "the SPIR-V module has no entry point")
	}
	return diag.Errorf(0, 0, "the SPIR-V module has no %s entry point %q", entry.Model, entry.Name)
}

// translate makes a shader of an entry point. If alone, the listing starts with the source that OpLine refers to.
func translate(
	stage spirv.Stage, in *spirv.Instruction, program *ir.Program, alone bool,
) (shader *ir.Shader, fault *diag.Diagnostic) {
	entry, _ := in.EntryPoint()
	defer func() {
		if cause := recover(); cause != nil {
			d, ours := cause.(diag.Diagnostic)
			if !ours {
				panic(cause)
			}
			if d.Unsupported {
				d.Text += fmt.Sprintf(", so the %s entry point %q is not compiled", entry.Model, entry.Name)
			}
			shader, fault = nil, &d
		}
	}()
	irStage, compiles := modelStages[entry.Model]
	t := newTranslator(stage, irStage)
	t.in = in
	if !compiles {
		t.unsupported("%s shaders", entry.Model)
	}
	if program.Stage(irStage) != nil {
		t.unsupported("two shaders for one stage of a program")
	}
	if alone {
		t.sourceFile, _ = stage.Module.SourceFile()
	}
	t.translate(in)
	return t.s, nil
}
