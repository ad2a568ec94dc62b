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
	spirv.Vertex:      ir.Vertex,
	spirv.TessControl: ir.TessControl,
	spirv.TessEval:    ir.TessEval,
	spirv.Geometry:    ir.Geometry,
	spirv.Task:        ir.Task,
	spirv.Mesh:        ir.Mesh,
	spirv.Fragment:    ir.Fragment,
	spirv.Compute:     ir.Compute,
}

// entryPoint is a shader to translate.
type entryPoint struct {
	spirv.EntryPoint
	stage spirv.Stage
	in    *spirv.Instruction // its OpEntryPoint
}

// pipeline is a program as it is being translated.
type pipeline struct {
	entries  []*entryPoint
	compiled []spirv.Model
	// alone says that there is one module. Its listing starts with the source that OpLine refers to.
	alone bool
}

// Compile translates the stages of a pipeline. One that uses something
// unsupported is left out with a warning, as long as another remains.
func Compile(stages []spirv.Stage) (*ir.Program, []diag.Diagnostic) {
	p := pipeline{alone: len(stages) == 1}
	for _, stage := range stages {
		entries := chosenEntries(stage)
		if len(entries) == 0 {
			return nil, []diag.Diagnostic{missingEntry(stage.Entry)}
		}
		p.entries = append(p.entries, entries...)
	}
	program := &ir.Program{}
	var skipped []diag.Diagnostic
	for _, entry := range p.entries {
		shader, fault := p.translate(entry)
		switch {
		case fault == nil:
			program.Shaders = append(program.Shaders, shader)
		case !fault.Unsupported:
			return nil, []diag.Diagnostic{*fault}
		case len(skipped) < mostWarnings:
			skipped = append(skipped, *fault)
		}
	}
	if len(program.Shaders) == 0 {
		return nil, skipped
	}
	slices.SortFunc(program.Shaders, func(a, b *ir.Shader) int { return int(a.Stage) - int(b.Stage) })
	// The entry points of one module need not be meant for each other.
	link(program, len(stages) == len(p.entries) && skipped == nil)
	for i := range skipped {
		skipped[i].Severity = diag.Warning
	}
	return program, skipped
}

const mostWarnings = 8

// chosenEntries returns the entry points that a stage asks for, the first of each model.
func chosenEntries(stage spirv.Stage) (list []*entryPoint) {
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
			list = append(list, &entryPoint{entry, stage, in})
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

// find returns the first entry point of a model, or nil.
func (p *pipeline) find(model spirv.Model) *entryPoint {
	for _, entry := range p.entries {
		if entry.Model == model {
			return entry
		}
	}
	return nil
}

// translate makes a shader of an entry point.
func (p *pipeline) translate(entry *entryPoint) (shader *ir.Shader, fault *diag.Diagnostic) {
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
	t := newTranslator(entry)
	_, compiles := modelStages[entry.Model]
	switch rival := slices.IndexFunc(p.compiled, entry.Model.Excludes); {
	case !compiles:
		t.unsupported("%s shaders", entry.Model)
	case slices.Contains(p.compiled, entry.Model):
		t.unsupported("two shaders for one stage of a program")
	case rival >= 0:
		t.unsupported("%s and %s shaders in one program", p.compiled[rival], entry.Model)
	case entry.Model == spirv.TessControl:
		t.partner = p.find(spirv.TessEval)
	case entry.Model == spirv.TessEval:
		t.partner = p.find(spirv.TessControl)
	}
	if p.alone {
		t.sourceFile, _ = entry.stage.Module.SourceFile()
	}
	t.translate()
	p.compiled = append(p.compiled, entry.Model)
	return t.s, nil
}
