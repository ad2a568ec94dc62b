package compile

import (
	"errors"

	"nirlab/compiler"
	"nirlab/internal/backend"
	"nirlab/internal/diag"
	"nirlab/internal/ir"
	"nirlab/lab/experiment"
	"nirlab/passes"
)

// Hooks watch a compile.
type Hooks struct {
	// Parse stands in for the front end, and Skip can keep an optimized stage from the back end.
	Parse func(experiment.Source) (*ir.Program, []diag.Diagnostic)
	Skip  func(*ir.Shader) bool

	Parsed  func(*ir.Program) // the front end's output, before the passes change it
	Passes  passes.Config
	BackEnd func(*ir.Shader) backend.Config
}

// Result is what became of one source.
type Result struct {
	Diagnostics []diag.Diagnostic
	// Program is the optimized IR, or nil if it was not reached.
	Program *ir.Program
	Stages  []Stage
}

// Release hands the IR's storage to later compiles. Nothing may read its shaders again.
func (r Result) Release() {
	if r.Program != nil {
		r.Program.Release()
	}
}

// Stage is an optimized shader, with its variants or a note on why it has none.
type Stage struct {
	Shader   *ir.Shader
	Variants []backend.Program
	Note     string
}

// Parse runs the front end. The program is nil if that failed.
func (s *Side) Parse(source experiment.Source) (*ir.Program, []diag.Diagnostic) {
	config := compiler.Config{Defines: source.Defines, Translation: s.Options.GLSL}
	return compiler.CompileWith(source.Name, source.Text, config)
}

// Compile takes a source through every part. A panic in one becomes a diagnostic.
func (s *Side) Compile(source experiment.Source, hooks Hooks) (result Result) {
	fail := func(err error) { result.Diagnostics = append(result.Diagnostics, Diagnose(source.Name, err)) }
	defer s.Recover(source, fail)
	if hooks.Parse == nil {
		hooks.Parse = s.Parse
	}
	var program *ir.Program
	program, result.Diagnostics = hooks.Parse(source)
	if program == nil {
		return result
	}
	for _, warning := range passes.Warnings(program, s.Passes(hooks.Passes), s.Defaults) {
		result.Diagnostics = append(result.Diagnostics, Diagnose(source.Name, warning))
	}
	if hooks.Parsed != nil {
		hooks.Parsed(program)
	}
	if err := s.Optimize(program, hooks.Passes); err != nil {
		fail(err)
		return result
	}
	result.Program = program
	for _, shader := range program.Shaders {
		stage, err := s.finish(shader, hooks)
		if err != nil {
			stage.Note = err.Error()
		}
		if err != nil && !IsNotModelled(err) {
			fail(err)
		}
		result.Stages = append(result.Stages, stage)
	}
	return result
}

func (s *Side) finish(shader *ir.Shader, hooks Hooks) (stage Stage, err error) {
	stage.Shader = shader
	if hooks.Skip != nil && hooks.Skip(shader) {
		return stage, nil
	}
	config := backend.Config{Validate: hooks.Passes.Validate}
	if hooks.BackEnd != nil {
		config = hooks.BackEnd(shader)
	}
	stage.Variants, err = s.Generate(shader, config)
	return stage, err
}

// Diagnose puts an error in a file, at its own place if it has one.
func Diagnose(file string, err error) diag.Diagnostic {
	d, ok := errors.AsType[diag.Diagnostic](err)
	if !ok {
		d = diag.Errorf(0, 0, "%v", err)
	}
	d.File = file
	return d
}

// IsNotModelled reports whether an error only says that nirlab has no back end for a stage.
func IsNotModelled(err error) bool {
	_, is := errors.AsType[backend.NotModelled](err)
	return is
}

// Figures gives a stage's figures, in the order of a shader-db log.
func (s *Side) Figures(stage Stage) []experiment.Variant {
	var list []experiment.Variant
	measures := s.Backend.Measures()
	for _, program := range stage.Variants {
		variant := experiment.Variant{Name: program.Variant(), Lanes: program.Lanes()}
		for i, value := range program.Statistics() {
			measure := experiment.Measure{
				Name:           measures[i].Name,
				Value:          value,
				HigherIsBetter: measures[i].HigherIsBetter,
			}
			variant.Measures = append(variant.Measures, measure)
		}
		list = append(list, variant)
	}
	return list
}
