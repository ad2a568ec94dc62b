package lab

import (
	"math"
	"slices"

	"nirlab/internal/interp"
	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/internal/machine"
	"nirlab/internal/shadertest"
	"nirlab/internal/shadertest/script"
	"nirlab/lab/experiment"
	"nirlab/lab/internal/compile"
)

// drawingSize is the pixels along a drawing's side: few enough to simulate between two keystrokes.
const drawingSize = 64

// Draw runs the traced program over a window: on the EU where a stage has a
// machine program, and otherwise as its final IR. The values of uniforms are numbers
// apart by spaces or commas. Without a fragment stage, the drawing is nil.
func (t *Trace) Draw(uniforms map[string]string) (drawing *experiment.Drawing, err error) {
	if exceeded := limits.Within(func() { drawing, err = t.draw(uniforms) }); exceeded != nil {
		return nil, compile.TooLargeToRun(exceeded)
	}
	return drawing, err
}

// Uniforms lists those that Draw would, without the drawing, which a uniform's value may keep from ending.
func (t *Trace) Uniforms(values map[string]string) (uniforms []experiment.Uniform) {
	source, _ := t.compiler.side.Parse(t.source)
	if source == nil || source.Stage(ir.Fragment) == nil {
		return nil
	}
	// Whatever keeps them from being listed, Draw reports.
	_ = limits.Within(func() {
		list, _ := script.PreviewUniforms(shadertest.Split(t.source.Text), source, values)
		uniforms = uniformsOf(list)
	})
	return uniforms
}

func uniformsOf(list []script.Uniform) (uniforms []experiment.Uniform) {
	for _, uniform := range list {
		uniforms = append(uniforms, experiment.Uniform(uniform))
	}
	return uniforms
}

func (t *Trace) draw(uniforms map[string]string) (*experiment.Drawing, error) {
	result := t.result()
	optimized := result.Program
	if optimized == nil || optimized.Stage(ir.Fragment) == nil {
		return nil, nil
	}
	program := interp.Program(optimized, nil)
	for _, stage := range result.Stages {
		if len(stage.Variants) > 0 && !t.compiler.side.Estimated {
			program[stage.Shader.Stage].Executor = stage.Variants[0].Executor()
		}
	}
	source, _ := t.compiler.side.Parse(t.source) // it has parsed once
	window, list, err := script.Preview(shadertest.Split(t.source.Text), source, program, drawingSize, uniforms)
	if err != nil {
		return nil, err
	}
	drawing := &experiment.Drawing{Size: drawingSize, Uniforms: uniformsOf(list)}
	for _, row := range slices.Backward(slices.Collect(slices.Chunk(window.Texels, drawingSize))) {
		for _, texel := range row {
			for _, channel := range machine.Floats(texel) { // the window has rounded them to 8 bits
				drawing.Pixels = append(drawing.Pixels, byte(math.Round(float64(channel)*math.MaxUint8)))
			}
		}
	}
	return drawing, nil
}
