package lab

import (
	"errors"
	"fmt"
	"slices"

	"nirlab/internal/backend"
	"nirlab/internal/diag"
	"nirlab/internal/interp"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/internal/shadertest"
	"nirlab/internal/shadertest/script"
	"nirlab/lab/experiment"
	"nirlab/lab/internal/compile"
	"nirlab/passes"
)

// CheckForm returns an error unless programs of that form can be run for the compiler's platform.
func (c *Compiler) CheckForm(on experiment.Form) error {
	switch {
	case on == experiment.OnEU && c.side.Estimated:
		return fmt.Errorf("%s has no back end, so it has no EU program to run", c.side.Platform)
	case on != experiment.OnSource && on != experiment.OnIR && on != experiment.OnEU:
		return fmt.Errorf("the form to run is source, ir or eu, not %q", on)
	}
	return nil
}

// Test runs the [test] section of a source on one form of its shaders.
func (c *Compiler) Test(source experiment.Source, on experiment.Form) (result experiment.TestResult) {
	result = experiment.TestResult{Name: source.Name, Target: c.platform.Target(), Status: experiment.Passed}
	fail := func(list ...diag.Diagnostic) {
		result.Status = experiment.Failed
		if hasUnsupported(list) {
			result.Status = experiment.Skipped
		}
		result.Diagnostics = list
	}
	failWith := func(err error) { fail(compile.Diagnose(source.Name, err)) }
	defer c.side.Recover(source, failWith)

	test, err := script.Parse(shadertest.Split(source.Text))
	err = errors.Join(c.CheckForm(on), err)
	if err != nil {
		failWith(err)
		return result
	}
	program, diagnostics := c.side.Parse(source)
	switch {
	case diag.HasErrors(diagnostics) || hasUnsupported(diagnostics):
		fail(diagnostics...)
		if test.LinkErrorLine > 0 && result.Status == experiment.Failed {
			result.Status, result.Diagnostics = experiment.Passed, nil
		}
	case test.LinkErrorLine > 0:
		failWith(diag.Errorf(test.LinkErrorLine, 0, "the shaders link, and the test expects an error"))
	default:
		if err := c.runScript(test, program, on, &result); err != nil {
			failWith(err)
		}
	}
	return result
}

func hasUnsupported(list []diag.Diagnostic) bool {
	return slices.ContainsFunc(list, func(d diag.Diagnostic) bool { return d.Unsupported })
}

// runScript runs a script once, or on the EU once for each width of the fragment stage.
func (c *Compiler) runScript(
	test *script.Script, source *ir.Program, on experiment.Form, result *experiment.TestResult,
) error {
	program := source
	if on != experiment.OnSource {
		program = source.Clone()
		if err := c.side.Optimize(program, passes.Config{Validate: c.Validate}); err != nil {
			return err
		}
	}
	stages := interp.Program(program, nil)
	var widths []backend.Program
	for i := 0; i < len(program.Shaders) && on == experiment.OnEU; i++ {
		shader := program.Shaders[i]
		variants, err := c.side.Generate(shader, backend.Config{Validate: c.Validate})
		switch {
		case compile.IsNotModelled(err): // the interpreter stands in
			result.Interpreted = append(result.Interpreted, shader.Stage.Abbrev())
		case err != nil:
			return err
		case shader.Stage == ir.Fragment:
			widths = variants
		default:
			stages[shader.Stage].Executor = variants[0].Executor()
		}
	}
	if widths == nil {
		_, err := test.Run(source, stages)
		return err
	}
	return runWidths(test, source, stages, widths)
}

func runWidths(test *script.Script, source *ir.Program, stages machine.Program, widths []backend.Program) error {
	for _, variant := range widths {
		stages[ir.Fragment].Executor = variant.Executor()
		if _, err := test.Run(source, stages); err != nil {
			d := compile.Diagnose("", err)
			if !d.Unsupported && variant.Variant() != "" {
				d.Text += " (at " + variant.Variant() + ")"
			}
			return d
		}
	}
	return nil
}
