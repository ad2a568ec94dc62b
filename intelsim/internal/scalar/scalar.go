// Package scalar is a model of Mesa's scalar back end for Intel GPUs, in which each
// channel of an instruction is one invocation. It makes an EU program for each SIMD width.
package scalar

import (
	"fmt"

	"nirlab/intelsim/internal/asm"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
	"nirlab/internal/backend"
	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/internal/pipeline"
	"nirlab/internal/switches"
)

// Backend compiles for one target.
type Backend struct{ Target *platform.Target }

// Switches lists the passes and their options, in the order in which they run.
func (Backend) Switches() []switches.Switch { return table.Switches() }

// CheckPipeline returns a diag.Diagnostic if a pipeline's order of the passes cannot work.
func (Backend) CheckPipeline(text *pipeline.Text) error {
	_, err := table.Plan(text)
	return err
}

// Opcodes explains the mnemonics.
func (Backend) Opcodes() map[string]string {
	helps := map[string]string{}
	for op := range eu.OpCount {
		if help := asm.Help[op]; help != "" {
			helps[op.String()] = help
		}
	}
	return helps
}

// Widths lists the SIMD widths.
func (Backend) Widths() []int { return []int{simd8, simd16, simd32} }

// ErrVec4 is the error for a stage that Mesa gives to its other back end.
const ErrVec4 = backend.NotModelled(
	"no figure: on this platform Mesa compiles the stages before the rasterizer with its vec4 back end, " +
		"which is not modelled")

// Compile is Variants, as every back end has it.
func (b Backend) Compile(shader *ir.Shader, config backend.Config) ([]backend.Program, error) {
	variants, err := b.Variants(shader, config)
	var programs []backend.Program
	for _, v := range variants {
		programs = append(programs, v)
	}
	return programs, err
}

// Variants returns the widths of a shader that Mesa would keep, narrowest first.
func (b Backend) Variants(shader *ir.Shader, config backend.Config) ([]*Variant, error) {
	if shader.Stage <= ir.Geometry && b.Target.Release.Lowering.VectorVertex {
		return nil, ErrVec4
	}
	if shader.Stage != ir.TessControl {
		return b.variants(shader, config, nil)
	}
	again := &recipe{backend: b, shader: shader.Clone(), config: config}
	again.config.Observe = nil
	return b.variants(guessPatches(shader).apply(shader), config, again)
}

func (b Backend) variants(shader *ir.Shader, config backend.Config, again *recipe) (variants []*Variant, err error) {
	plan, err := table.Plan(config.Pipeline)
	if err != nil {
		return nil, err
	}
	isExact := config.Settings["exact"] == switches.On || shader.PreservesSpecialValues()
	j := &job{Config: config, shader: shader, target: b.Target, plan: plan, exact: isExact, recipe: again}
	j.workspace = workspaces.Get().(*workspace)
	j.selection.Load(shader, b.Target, j.exact)
	if exceeded := limits.Within(func() { variants, err = j.variants() }); exceeded != nil {
		return nil, fmt.Errorf("the back end takes the %s shader past %w", shader.Stage, exceeded)
	}
	workspaces.Put(j.workspace) // not deferred: a phase that was stopped leaves its buffers unfit for reuse
	return variants, err
}
