package lab

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"nirlab/internal/testenv"
	"nirlab/lab/experiment"
)

func stagesSource(t *testing.T, name string) experiment.Source {
	t.Helper()
	name += ".shader_test"
	text, err := os.ReadFile("testdata/stages/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return experiment.Source{Name: name, Text: string(text)}
}

func TestPrimitivesGoThroughEveryStage(t *testing.T) {
	compiler := validatingCompiler(t, "tgl", nil)
	for _, name := range []string{"adjacency", "layers", "viewports", "patches", "isolines"} {
		for _, on := range forms {
			if result := compiler.Test(stagesSource(t, name), on); result.Status != experiment.Passed {
				t.Errorf("%s on %s: %v", name, on, result.Diagnostics)
			}
		}
	}
}

// The platforms take turns. Doubles in software take seconds to compile, so Skylake has most that use them.
func TestPiglitsTypesAndStagesPassInEveryForm(t *testing.T) {
	t.Parallel()
	const softEvery = 10
	platforms := []string{"skl", "tgl", "dg2"}
	for _, folder := range []string{"geometry", "tessellation", "double", "int64"} {
		for i, file := range testenv.Sample(testenv.ShaderTests(t, "piglit-wide/"+folder), 2) {
			platform := platforms[i%len(platforms)]
			if doubleType.MatchString(file.Text) && i%softEvery != 0 {
				platform = platforms[0]
			}
			compiler := validatingCompiler(t, platform, nil)
			for _, on := range forms {
				result := compiler.Test(experiment.Source{Name: file.Name, Text: file.Text}, on)
				if result.Status != experiment.Passed {
					t.Errorf("%s on %s, %s: %v", result.Status, platform, on, result.Diagnostics)
				}
			}
		}
	}
}

var doubleType = regexp.MustCompile(`double|dvec|dmat`)

func TestDrawsThatOpenGLRefusesFail(t *testing.T) {
	compiler := validatingCompiler(t, "tgl", nil)
	for _, test := range []struct{ name, command, want string }{
		{"layers", "draw rect 0 0 1 1", "the geometry shader takes points, and the draw gives it triangles"},
		{"layers", "draw rect patch 0 0 1 1", "patches need a tessellation evaluation shader"},
		{"isolines", "draw arrays GL_LINES 0 2", "draws only patches"},
		{"isolines", "patch parameter vertices 0", "at least one vertex"},
	} {
		source := stagesSource(t, test.name)
		source.Text += test.command
		result := compiler.Test(source, experiment.OnSource)
		if result.Status != experiment.Failed || !strings.Contains(result.Diagnostics[0].Text, test.want) {
			t.Errorf("%s: got %s %v, want %q", test.command, result.Status, result.Diagnostics, test.want)
		}
	}
}

func TestEveryStageIsVerified(t *testing.T) {
	for _, name := range []string{"layers", "patches", "isolines", "mesh"} {
		result := validatingCompiler(t, "dg2", nil).Verify(stagesSource(t, name), VerifyOptions{Inputs: 8})
		if result.Miscompiled() || result.Conclusive == 0 {
			t.Errorf("%s: %+v", name, result)
		}
	}
}

func TestAWrongRuleIsCaughtInEveryStage(t *testing.T) {
	for _, test := range []struct{ name, rule, stage, output string }{
		{"layers", "(('ilt', a, 8), ('ilt', a, 7))", "geometry", "the number of vertices of geometry invocation"},
		{"patches", "(('i2f', ('iadd', a, 1)), ('i2f', a))", "tess_control", "color."},
		{"isolines", "(('fsub', a, 0.875), a)", "tess_eval", "gl_Position.y of evaluated vertex"},
		{"mesh", "(('umod', a, 2), 0)", "task", "the number of primitives of mesh"},
		{"mesh", "(('iadd', a, 7), a)", "mesh", "color.z"},
	} {
		compiler, err := NewCompiler("dg2", experiment.Config{Rules: test.rule})
		if err != nil {
			t.Fatal(err)
		}
		result := compiler.Verify(stagesSource(t, test.name), VerifyOptions{MiscompilesOnly: true})
		if !result.Miscompiled() {
			t.Errorf("%s: nothing found: %+v", test.rule, result)
		} else if d := result.Differences[0]; d.Stage != test.stage || !strings.HasPrefix(d.Output, test.output) {
			t.Errorf("%s: got %+v, want %s in %s", test.rule, d, test.output, test.stage)
		}
	}
}
