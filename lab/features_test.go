package lab

import (
	"slices"
	"testing"

	"nirlab/lab/examples"
	"nirlab/lab/experiment"
)

func TestExamplesOfStagesAndTypesDrawWhatTheyShould(t *testing.T) {
	t.Parallel()
	for _, example := range examples.Features() {
		sides, err := NewComparison(example.Experiment, nil)
		if err != nil {
			t.Fatal(err)
		}
		source := example.Experiment.Sources[0]
		for _, compiler := range []*Compiler{sides.Before, sides.After} {
			compiler.Validate = true
			if result := compiler.Test(source, experiment.OnEU); result.Status != experiment.Passed {
				t.Errorf("%s: %+v", source.Name, result)
			}
		}
	}
}

func TestADrawingTakesUniformsOfEverySize(t *testing.T) {
	source := experiment.Source{Name: "a.frag", Text: `#version 450 core
		#extension GL_EXT_shader_explicit_arithmetic_types : require
		uniform dmat2 m; uniform double d; uniform f16vec2 h; uniform int64_t n;
		out vec4 colour;
		void main() { colour = vec4(m[1].y * d, h.y, n >> 40 == -1, 1); }`}
	trace := validatingCompiler(t, "skl", nil).Trace(source)
	drawing, err := trace.Draw(map[string]string{"d": "0.2", "h": "0 0.6", "n": "-5000000000"})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := drawing.Pixels[:3], []byte{51, 153, 255}; !slices.Equal(got, want) {
		t.Errorf("the first pixel is %v, want %v", got, want)
	}
	var listed []string
	for _, u := range drawing.Uniforms {
		listed = append(listed, u.Type+" "+u.Default)
	}
	if want := []string{"dmat2x2 1 0 0 1", "double 0", "f16vec2 0 0", "int64_t 0"}; !slices.Equal(listed, want) {
		t.Errorf("the uniforms are %q, want %q", listed, want)
	}
}
