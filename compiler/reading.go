package compiler

import (
	"cmp"
	"slices"

	"nirlab/compiler/internal/glsl"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/preprocess"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/internal/diag"
	"nirlab/internal/entry"
	"nirlab/internal/include"
	"nirlab/internal/ir"
)

// A file from a repository is seldom what a driver sees. The program that it was written for, its
// host, adds a #version, macros or a main, or cuts it into stages. The file does not say which
// host that is, so its name and its words give a few readings, and the first that compiles counts.

var defaultVersion = lang.Version{Number: 110}

// glslFile is GLSL outside a .shader_test.
type glslFile struct {
	name   string
	bundle string
	words  *survey
	source glsl.Source // as it stands, and of no stage yet
}

func newGLSLFile(name, bundle string, defines preprocess.Defines) *glslFile {
	f := &glslFile{name: name, bundle: bundle, words: surveyOf(bundle)}
	f.source.Text, f.source.Files = include.Split(bundle)
	f.source.Start = token.Pos{Line: 1}
	f.source.Version = defaultVersion
	f.source.Vulkan = f.words.isVulkan()
	f.source.Defines = defines
	return f
}

// readings are the programs that a file may stand for, the likeliest first.
type readings struct {
	programs []glsl.Program
	// tolerant says that the host's shaders are known to lean on what only some drivers accept.
	tolerant bool
}

func (r *readings) add(more readings) {
	r.programs = append(r.programs, more.programs...)
	r.tolerant = r.tolerant || more.tolerant
}

func (f *glslFile) readings() readings {
	start := entry.Find(f.bundle)
	if start == "" && f.words.has(entry.Image) { // a macro may spell its definition
		start = entry.Image
	}
	if start != "" && start != entry.Main {
		return f.asShadertoy(start)
	}
	if program, found := f.asStageFiles(); found {
		return readings{programs: []glsl.Program{program}}
	}
	stage := cmp.Or(stageOfFile(f.name), stageOfWord(f.words.stated), f.chosenByGuard())
	var all readings
	if stage == nil && fileExtension(f.name) != ".slang" {
		all = f.asGuardedStages()
	}
	if f.words.sections != nil {
		all.add(f.asSections())
	}
	// A file of several stages is never read as one, which would hide the errors of the others.
	if all.programs != nil {
		return all
	}
	all = f.asLoneStage(cmp.Or(stage, f.words.stage()))
	if f.words.has(entry.Image) { // its main may be for another host: under #if, or renamed by a macro
		all.programs = append(all.programs, f.asShadertoy(entry.Image).programs...)
	}
	return all
}

// asStageFiles links the shader with those files of its bundle that are named for a stage, and that nothing includes.
func (f *glslFile) asStageFiles() (program glsl.Program, found bool) {
	for _, file := range include.Unincluded(f.bundle) {
		if stage := stageOfFile(file.Path); stage != nil {
			source := f.source
			source.Text = file.Text
			source.Start = token.Pos{Offset: int32(file.Offset), Line: int32(file.Line)}
			stage.add(&program, source)
			found = true
		}
	}
	if found {
		cmp.Or(stageOfFile(f.name), surveyOf(f.source.Text).stage()).add(&program, f.source)
	}
	return program, found
}

func (f *glslFile) asLoneStage(stage *stageNames) (r readings) {
	if f.isMinecraft() {
		return readings{programs: []glsl.Program{alone(stage, f.inMinecraft())}, tolerant: true}
	}
	sources := []glsl.Source{f.source}
	if f.mayBeWebGL() {
		sources = f.inWebGLAndDesktop()
	}
	for _, source := range sources {
		if f.guardedStages() != nil { // and its name or the user picks one
			source = supply(source, preprocess.StandardDefines(f.openGuards(stage)...))
			source = supply(source, retroArchMacros())
			r.tolerant = true
		}
		r.programs = append(r.programs, alone(stage, source))
	}
	return r
}

func alone(stage *stageNames, source glsl.Source) (program glsl.Program) {
	stage.add(&program, source)
	return program
}

// supply returns a source with more of its host's macros.
func supply(source glsl.Source, macros preprocess.Defines) glsl.Source {
	source.Standard = append(slices.Clip(source.Standard), macros)
	return source
}

// compile returns the first reading that compiles. If none does, it returns the errors of the likeliest.
func (r readings) compile(text string, translation ir.Translation) (*ir.Program, []diag.Diagnostic) {
	program, refusal := compileFirst(text, r.programs, translation)
	if program != nil || !r.tolerant {
		return program, refusal
	}
	for _, p := range r.programs {
		for i := range p.Sources {
			p.Sources[i].Lenient = true
		}
	}
	program, diagnostics := compileFirst(text, r.programs, translation)
	if program != nil {
		diagnostics = append(diagnostics, leniencyWarning(refusal))
	}
	return program, diagnostics
}

func compileFirst(
	text string, programs []glsl.Program, translation ir.Translation,
) (_ *ir.Program, firstRefusal []diag.Diagnostic) {
	for i, p := range programs {
		log := &token.Log{Text: text}
		if program := glsl.Compile(log, p, translation); program != nil {
			return program, log.Diagnostics
		}
		if i == 0 {
			firstRefusal = log.Diagnostics
		}
	}
	return nil, firstRefusal
}

// leniencyWarning tells of the first error that was let pass.
func leniencyWarning(refusal []diag.Diagnostic) diag.Diagnostic {
	d := refusal[slices.IndexFunc(refusal, func(d diag.Diagnostic) bool { return d.Severity == diag.Error })]
	d.Severity = diag.Warning
	d.Unsupported = false
	d.Text += "; nirlab lets this pass as some drivers do, but Mesa may refuse the shader"
	return d
}
