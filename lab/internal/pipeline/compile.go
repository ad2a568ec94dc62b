package pipeline

import (
	"errors"
	"fmt"

	"nirlab/compiler"
	"nirlab/intelsim"
	"nirlab/internal/diag"
	"nirlab/internal/ir"
	"nirlab/lab/experiment"
	"nirlab/lab/internal/agx"
	"nirlab/passes"
)

// Hooks watch a compile.
type Hooks struct {
	// Parse stands in for the front end, and Skip can keep an optimized stage from the back end.
	Parse func(experiment.Source) (*ir.Program, []diag.Diagnostic)
	Skip  func(*ir.Shader) bool

	Parsed  func(*ir.Program) // the front end's output, before the passes change it
	Passes  passes.Config
	BackEnd func(*ir.Shader) intelsim.Config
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

// Stage is an optimized shader, with its variants, its estimate, or a note on why it has neither.
type Stage struct {
	Shader   *ir.Shader
	Variants []*intelsim.Variant
	Estimate *agx.Estimate
	Note     string
}

// Parse runs the front end. The program is nil if that failed.
func Parse(source experiment.Source) (*ir.Program, []diag.Diagnostic) {
	return compiler.CompileWith(source.Name, source.Text, source.Defines)
}

// Compile takes a source through every part. A panic in one becomes a diagnostic.
func (t *Target) Compile(source experiment.Source, hooks Hooks) (result Result) {
	fail := func(err error) { result.Diagnostics = append(result.Diagnostics, Diagnose(source.Name, err)) }
	defer t.Recover(source, fail)
	if hooks.Parse == nil {
		hooks.Parse = Parse
	}
	var program *ir.Program
	if program, result.Diagnostics = hooks.Parse(source); program == nil {
		return result
	}
	for _, warning := range passes.Warnings(program, t.configure(hooks.Passes)) {
		result.Diagnostics = append(result.Diagnostics, Diagnose(source.Name, warning))
	}
	if hooks.Parsed != nil {
		hooks.Parsed(program)
	}
	if err := t.Optimize(program, hooks.Passes); err != nil {
		fail(err)
		return result
	}
	result.Program = program
	for _, shader := range program.Shaders {
		stage, err := t.finish(shader, hooks)
		if err != nil {
			stage.Note = err.Error()
		}
		if err != nil && !errors.Is(err, intelsim.ErrVec4) {
			fail(err)
		}
		result.Stages = append(result.Stages, stage)
	}
	return result
}

func (t *Target) finish(shader *ir.Shader, hooks Hooks) (stage Stage, err error) {
	stage.Shader = shader
	if hooks.Skip != nil && hooks.Skip(shader) {
		return stage, nil
	}
	if !t.HasBackEnd {
		stage.Estimate = new(agx.Measure(shader))
		return stage, nil
	}
	config := intelsim.Config{Validate: hooks.Passes.Validate}
	if hooks.BackEnd != nil {
		config = hooks.BackEnd(shader)
	}
	stage.Variants, err = t.Generate(shader, config)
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

// VariantName names the variant of a SIMD width.
func VariantName(width int) string { return fmt.Sprint("SIMD", width) }

// Figures gives a stage's figures, in the order of a shader-db log.
func (s Stage) Figures() []experiment.Variant {
	var list []experiment.Variant
	for _, v := range s.Variants {
		list = append(list, experiment.Variant{Name: VariantName(v.Width), Measures: []experiment.Measure{
			{Name: "instructions", Value: v.Instructions}, {Name: "loops", Value: v.Loops}, {Name: "cycles", Value: v.Cycles},
			{Name: "spills", Value: v.Spills}, {Name: "fills", Value: v.Fills}, {Name: "sends", Value: v.Sends},
			{Name: "promoted", Value: v.Promoted}, {Name: "bytes", Value: v.CompactedBytes},
		}})
	}
	if e := s.Estimate; e != nil {
		list = append(list, experiment.Variant{Measures: []experiment.Measure{
			{Name: "instructions", Value: e.Instructions}, {Name: "bytes", Value: e.Bytes},
			{Name: "halfregs", Value: e.HalfRegs}, {Name: "threads", Value: e.Threads}, {Name: "loops", Value: e.Loops},
		}})
	}
	return list
}

// Records gives a stage's lines of a shader-db log, less the file's name.
func (s Stage) Records() []string {
	var list []string
	for _, v := range s.Variants {
		list = append(list, v.String())
	}
	if s.Estimate != nil {
		list = append(list, s.Estimate.Record(s.Shader.Stage))
	}
	return list
}
