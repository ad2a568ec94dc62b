package lab

import (
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"nirlab/internal/testenv"
	"nirlab/lab/experiment"
)

var forms = []experiment.Form{experiment.OnSource, experiment.OnIR, experiment.OnEU}

func validatingCompiler(t *testing.T, platform string, set map[string]string) *Compiler {
	t.Helper()
	compiler, err := NewCompiler(platform, experiment.Config{Set: set})
	if err != nil {
		t.Fatal(err)
	}
	compiler.Validate = true
	return compiler
}

func TestPiglitPassesInEveryForm(t *testing.T) {
	files := testenv.Sample(testenv.ShaderTests(t, "piglit"), 6)
	for _, on := range forms {
		t.Run(string(on), func(t *testing.T) {
			t.Parallel()
			compiler := validatingCompiler(t, "tgl", nil)
			for _, file := range files {
				result := compiler.Test(experiment.Source{Name: file.Name, Text: file.Text}, on)
				if result.Status != experiment.Passed {
					t.Errorf("%s: %v", result.Status, result.Diagnostics)
				}
			}
		})
	}
}

// variations returns a function that takes turns through the generations and,
// at another pace, through every value of every switch.
func variations(t *testing.T) func(turn int) (platform string, set map[string]string) {
	t.Helper()
	tgl, err := Platform("tgl")
	if err != nil {
		t.Fatal(err)
	}
	var sets []map[string]string
	for _, sw := range slices.Concat(tgl.IRSwitches, tgl.BackEndSwitches) {
		values := sw.Values
		if values == nil {
			values = []string{"0", strconv.Itoa(min(sw.Max, 3))}
		}
		for _, value := range values {
			// Inverting every comparison is wrong for NaN, which is what its case study shows.
			if value != sw.Default && (sw.Name != "algebraic.invert" || value == "used_once") {
				sets = append(sets, map[string]string{sw.Name: value})
			}
		}
	}
	platforms := slices.DeleteFunc(slices.Clone(Platforms()), func(p experiment.Platform) bool { return p.Estimated })
	return func(turn int) (string, map[string]string) {
		target := platforms[(turn+turn/len(sets))%len(platforms)]
		set := target.Settings()
		maps.Copy(set, sets[turn%len(sets)])
		return target.Name, set
	}
}

func TestPiglitPassesOnEveryGenerationAndWithEverySwitch(t *testing.T) {
	t.Parallel()
	vary := variations(t)
	for i, file := range testenv.ShaderTests(t, "piglit") {
		platform, set := vary(i)
		source := experiment.Source{Name: file.Name, Text: file.Text}
		result := validatingCompiler(t, platform, set).Test(source, experiment.OnEU)
		if result.Status == experiment.Failed || result.Status == experiment.Skipped && platform != "snb" {
			t.Errorf("%s on %s with %v: %v", result.Status, platform, set, result.Diagnostics)
		}
	}
}

func TestTextureFramebufferAndSubroutineCommands(t *testing.T) {
	text, err := os.ReadFile("testdata/commands.shader_test")
	if err != nil {
		t.Fatal(err)
	}
	for _, on := range forms {
		result := validatingCompiler(t, "tgl", nil).Test(experiment.Source{Text: string(text)}, on)
		if result.Status != experiment.Passed {
			t.Errorf("on %s: %v", on, result.Diagnostics)
		}
	}
}

func TestScriptsSayWhyTheyDoNotPass(t *testing.T) {
	const shaders = `[require]
GLSL >= 1.30
SIZE 8 8
[vertex shader passthrough]
[fragment shader]
uniform vec4 color;
uniform bool forever;
void main() {
	gl_FragColor = gl_FragCoord.x > 5 ? vec4(0) : color;
	while (forever) gl_FragColor += color;
}
[test]
uniform vec4 color 0 1 0 1
draw rect -1 -1 2 2
`
	compiler := validatingCompiler(t, "tgl", nil)
	for _, test := range []struct {
		commands string
		status   experiment.TestStatus
		message  string
	}{
		{"relative probe rect rgb (0, 0, 0.5, 1) (0, 1, 0);", experiment.Passed, ""},
		{"tolerance 1 1 1 1\r\nprobe all rgba 0 1 0 1 # anything", experiment.Passed, ""},
		{"probe\u00a0rgb 0 0\t0 1.0f 0", experiment.Passed, ""},
		{"draw arrays GL_POINTS 0 1000000", experiment.Failed, "is not between 0 and 65536"},
		{
			"probe all rgba 0 1 0 1",
			experiment.Failed,
			"a.shader_test:15: error: probe at (5, 0): expected 0 1 0 1, observed 0 0 0 0",
		},
		{"probe rgb 8 0 0 1 0", experiment.Failed, "reaches outside the 8 by 8 window"},
		{"probe rgb 0 0 0 1", experiment.Failed, "too few arguments"},
		{"uniform float colour 1", experiment.Failed, "the shaders have no uniform `colour`"},
		{"uniform vec4 color 1 one 1 1", experiment.Failed, "`one` is not a number"},
		{"ssbo 0 8\nssbo 0 subdata int 4 -3\nprobe ssbo int 0 4 > 0", experiment.Failed, "expected > 0, observed -3"},
		{"uniform int forever 1\ndraw rect ortho 0 0 1 1", experiment.Failed, "the loop at line 10 does not end"},
		{"subuniform GL_FRAGMENT_SHADER source red", experiment.Failed, "no subroutine uniform `source`"},
		{"texture rgbw 0 (4, 4)\nfb tex slice 2D 0 0 1", experiment.Failed, "layer 1 is not between 0 and 0"},
		{"fb ms GL_RGBA8 8 8 4", experiment.Skipped, "unsupported framebuffer `ms`"},
		{"link error", experiment.Failed, "the test expects an error"},
		{
			"probe all rgb 1 1 1\nxfb buffer object 0 4",
			experiment.Skipped,
			"a.shader_test:16: error: unknown command `xfb buffer object`",
		},
		{"uniform f16vec2 color 0 0", experiment.Skipped, "unsupported type `f16vec2`"},
	} {
		for _, on := range forms {
			result := compiler.Test(experiment.Source{Name: "a.shader_test", Text: shaders + test.commands}, on)
			says := func(text string) bool { return strings.Contains(result.Diagnostics[0].Error(), text) }
			if result.Status != test.status || test.message != "" && !says(test.message) {
				t.Errorf("%q on %s: got %s %v; want %s with %q",
					test.commands, on, result.Status, result.Diagnostics, test.status, test.message)
			}
		}
	}
}
