package scalar_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"nirlab/compiler"
	"nirlab/intelsim/internal/platform"
	"nirlab/intelsim/internal/scalar"
	"nirlab/internal/backend"
	"nirlab/internal/pipeline"
	"nirlab/passes"
)

// compileFor26 links a fragment shader to a plain vertex shader, and returns its variants.
func compileFor26(t *testing.T, chip, text string) []*scalar.Variant {
	t.Helper()
	isWanted := func(t *platform.Target) bool { return t.Hardware.Name == chip && t.Release.Name == "26.1" }
	target := platform.Targets[slices.IndexFunc(platform.Targets, isWanted)]
	const vertexShader = "#version 330\nin vec4 p; out vec4 v; void main() { gl_Position = p; v = p; }"
	text = "[require]\nGLSL >= 3.30\n[vertex shader]\n" + vertexShader + "\n[fragment shader]\n" + text
	program, diagnostics := compiler.Compile("a.shader_test", text)
	if program == nil {
		t.Fatal(diagnostics)
	}
	order := pipeline.MustParse(pipeline.Builtin("mesa-26.1/gl", "mesa-26.1/scalar"))
	settings := target.Release.Defaults
	err := passes.Optimize(program, passes.Config{Options: target.Options(), Pipeline: order, Settings: settings})
	if err != nil {
		t.Fatal(err)
	}
	config := backend.Config{Validate: true, Pipeline: order, Settings: settings}
	variants, err := scalar.Backend{Target: target}.Variants(program.Shaders[1], config)
	if err != nil {
		t.Fatal(err)
	}
	return variants
}

func TestTheFiguresAreThoseOf26_1(t *testing.T) {
	const discards = "x = texture(image, vec2(x, y)).x; if (x < y) discard; y = texture(image, vec2(y, x)).x;"
	// As Mesa 26.1.6 prints them: width, instructions, cycles, spills, fills and mode.
	for _, c := range []struct{ chip, body, want string }{
		{"skl", discards, "8 13 1568 0 0 top-down; 16 13 1588 0 0 top-down; 32 23 2546 0 0 top-down"},
		{"tgl", discards, "8 15 1581 0 0 top-down; 16 19 1617 0 0 top-down; 32 35 2586 0 0 top-down"},
		{"ptl", discards, "16 16 1601 0 0 latency-sensitive; 32 21 1665 0 0 latency-sensitive"},
		{"dg2", crowded(50), "8 212 12968 0 0 top-down; 16 216 15730 0 0 top-down"},
		{"tgl", crowded(130), "8 907 68274 30 45 top-down"},
		{"lnl", crowded(130), "16 892 76650 30 45 top-down"},
		{"ptl", crowded(130), "16 533 40594 0 0 latency-sensitive"},
	} {
		var figures []string
		for _, v := range compileFor26(t, c.chip, fragmentShader(c.body)) {
			figures = append(figures, fmt.Sprint(v.Width, v.Instructions, v.Cycles, v.Spills, v.Fills, " ", v.Mode))
		}
		if got := strings.Join(figures, "; "); got != c.want {
			t.Errorf("%s: got %s, want %s", c.chip, got, c.want)
		}
	}
}
