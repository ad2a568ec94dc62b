package lab

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"nirlab/internal/ir"
	"nirlab/internal/shadertest"
	"nirlab/internal/testenv"
	"nirlab/lab/experiment"
	"nirlab/lab/internal/compile"
)

const (
	requireSection  = "[require]\nGLSL >= 1.50\n"
	vertexSection   = "[vertex shader]\n#version 150\nvoid main() { gl_Position = vec4(1); }\n"
	fragmentSection = "[fragment shader]\n#version 150\nout vec4 colour;\nvoid main() { colour = vec4(1); }\n"
)

func measureOn(t *testing.T, platform, text string) Statistics {
	t.Helper()
	return validatingCompiler(t, platform, nil).Measure(experiment.Source{Name: "a.shader_test", Text: text})
}

// outline gives the count, and the outcome of each stage that was left out.
func outline(coverage experiment.Coverage) string {
	text := fmt.Sprint(coverage.Compiled, " compiled")
	for _, cause := range coverage.Causes() {
		for _, shader := range cause.Shaders {
			text += fmt.Sprintf(", %s %s", shader.Stage, cause.Outcome)
		}
	}
	return text
}

func TestCoverageOfOneCompile(t *testing.T) {
	broken := strings.Replace(fragmentSection, "vec4(1)", "nothing", 1)
	for _, test := range []struct{ platform, text, want string }{
		{"tgl", requireSection + vertexSection + fragmentSection, "2 compiled"},
		{"hsw", requireSection + vertexSection + fragmentSection, "1 compiled, VS skipped"},
		{"tgl", requireSection + vertexSection + broken, "0 compiled, VS failed, FS failed"},
		{
			"snb",
			requireSection + "[compute shader]\n#version 430\nlayout(local_size_x = 1) in;\nvoid main() {}\n",
			"0 compiled, CS failed",
		},
	} {
		if got := outline(measureOn(t, test.platform, test.text).Coverage); got != test.want {
			t.Errorf("%s: got %q, want %q for\n%s", test.platform, got, test.want, test.text)
		}
	}
}

func TestCoverageOfTwoSides(t *testing.T) {
	const text = requireSection + vertexSection + fragmentSection
	whole, partial, broken := measureOn(t, "tgl", text), measureOn(t, "hsw", text), measureOn(t, "tgl", text+"}")
	for _, test := range []struct {
		before, after Statistics
		want          string
	}{
		{whole, whole, "2 compiled"},
		{partial, partial, "1 compiled, VS skipped"},
		{partial, whole, "1 compiled, VS skipped only before"},
		{whole, broken, "0 compiled, VS failed only after, FS failed only after"},
		{partial, broken, "0 compiled, FS failed only after, VS failed"},
	} {
		if got := outline(CoverageOf(test.before, test.after)); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestACauseHoldsNoLinkToTheShader(t *testing.T) {
	source := experiment.Source{Name: "a.shader_test", Text: requireSection + fragmentSection}
	compiler := validatingCompiler(t, "tgl", nil)
	result, _ := compiler.run(source, compile.Hooks{
		Skip: func(*ir.Shader) bool { panic(errors.New("out of order")) },
	})
	failed := compiler.statisticsOf(source, result, compiler.figuresOf).Coverage.Failed
	hasLink := strings.Contains(result.Diagnostics[0].Text, "#z=")
	if !hasLink || len(failed) != 1 || !strings.HasSuffix(failed[0].Cause, "out of order") {
		t.Errorf("got %+v from %v", failed, result.Diagnostics)
	}
}

func TestEveryStageOfTheCorpusIsCountedOnce(t *testing.T) {
	compiler := validatingCompiler(t, "hsw", nil)
	for _, file := range testenv.ShaderTests(t, "piglit-wide") {
		stages := map[string]bool{}
		for _, section := range shadertest.Split(file.Text) {
			if stage, _, isShader := strings.Cut(section.Name, " shader"); isShader {
				stages[stage] = true
			}
		}
		coverage := compiler.Measure(experiment.Source{Name: file.Name, Text: file.Text}).Coverage
		if coverage.Compiled+len(coverage.Failed)+len(coverage.Skipped) != len(stages) {
			t.Errorf("%s has %d stages: %+v", file.Name, len(stages), coverage)
		}
	}
}
