package scalar_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"nirlab/intelsim/internal/scalar"
	"nirlab/internal/backend"
	"nirlab/internal/switches"
)

func compile(t *testing.T, text string, config backend.Config) []*scalar.Variant {
	t.Helper()
	return compileOn(t, "tgl", "a.frag", text, config)
}

func compileOn(t *testing.T, platform, name, text string, config backend.Config) []*scalar.Variant {
	t.Helper()
	config.Validate = true
	variants, err := on(platform).Variants(optimized(t, platform, name, text)[0], config)
	if err != nil {
		t.Fatal(err)
	}
	return variants
}

// summary names each variant by its width, with a star if it spills.
func summary(variants []*scalar.Variant) string {
	var names []string
	for _, v := range variants {
		names = append(names, fmt.Sprint(v.Width)+strings.Repeat("*", min(v.Spills, 1)))
	}
	return strings.Join(names, " ")
}

func computeShader(invocations int, body string) string {
	return fmt.Sprintf(`#version 430
		layout(local_size_x = %d) in; buffer Data { vec4 v; }; uniform int rounds;
		void main() { float x = v.x, y = v.y; %s v.xy = vec2(x, y); }`, invocations, body)
}

func TestWidths(t *testing.T) {
	const dependentSamples = "x = texture(image, vec2(x, y)).x; y = texture(image, vec2(y, x)).x;"
	const twoSources = `#version 330
		in vec4 v; layout(location = 0) out vec4 first; layout(location = 0, index = 1) out vec4 second;
		void main() { first = v; second = v * v; }`
	for _, c := range []struct {
		why, file, text string
		platform        string
		width           int
		want            string
	}{
		{"writing pixels bounds a short shader", "a.frag", fragmentShader(""), "tgl", 0, "8 16"},
		{"SIMD32 hides the sampler's latency", "a.frag", fragmentShader(dependentSamples), "tgl", 0, "8 16 32"},
		{"only SIMD8 fits", "a.frag", fragmentShader(crowded(90)), "tgl", 0, "8"},
		{"nothing fits", "a.frag", fragmentShader(crowded(140)), "tgl", 0, "8*"},
		{"a forced width spills", "a.frag", fragmentShader(crowded(40)), "tgl", 32, "32*"},
		{"Sandy Bridge cannot branch in SIMD32", "a.frag", fragmentShader(crowded(4)), "snb", 32, "16"},
		{"a workgroup within one thread", "a.comp", computeShader(8, ""), "tgl", 0, "8"},
		{"a larger workgroup", "a.comp", computeShader(64, ""), "tgl", 0, "16"},
		{"a crowded one", "a.comp", computeShader(64, crowded(90)), "tgl", 0, "8"},
		{"too many threads for SIMD8", "a.comp", computeShader(1024, crowded(90)), "tgl", 0, "16*"},
		{"or for SIMD16", "a.comp", computeShader(1024, ""), "skl", 0, "32"},
		{"DG2 has 112 threads", "a.comp", computeShader(896, crowded(90)), "dg2", 0, "8"},
		{"and no more", "a.comp", computeShader(904, crowded(90)), "dg2", 0, "16*"},
		{"Broadwell blends two sources in SIMD8", "a.frag", twoSources, "bdw", 0, "8"},
		{"Skylake in SIMD16 too", "a.frag", twoSources, "skl", 0, "8 16"},
	} {
		if got := summary(compileOn(t, c.platform, c.file, c.text, backend.Config{Width: c.width})); got != c.want {
			t.Errorf("%s: got %s, want %s", c.why, got, c.want)
		}
	}
}

func TestTheLineIsMesas(t *testing.T) {
	const shader = `#version 330
		in vec2 at; out vec4 colour; uniform sampler2D image;
		void main() { colour = texture(image, at); }`
	// As Mesa 22.3.6 prints them.
	want := []string{
		"FS SIMD8 shader: 7 inst, 0 loops, 786 cycles, 0:0 spills:fills, 2 sends, " +
			"scheduled with mode top-down, Promoted 0 constants, compacted 112 to 96 bytes.",
		"FS SIMD16 shader: 13 inst, 0 loops, 812 cycles, 0:0 spills:fills, 2 sends, " +
			"scheduled with mode top-down, Promoted 0 constants, compacted 208 to 160 bytes.",
	}
	var got []string
	for _, v := range compile(t, shader, backend.Config{}) {
		got = append(got, v.Record())
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestOldVertexShadersHaveNoFigures(t *testing.T) {
	shader := optimized(t, "hsw", "a.vert", "void main() { gl_Position = gl_Vertex; }")[0]
	if _, err := on("hsw").Variants(shader, backend.Config{}); !errors.Is(err, scalar.ErrVec4) {
		t.Errorf("got %v", err)
	}
}

func TestTheListingAgreesWithTheFigures(t *testing.T) {
	v := compile(t, fragmentShader("x = texture(image, v.zw).x;\n"+crowded(140)), backend.Config{})[0]
	var instructions, compacted, cycles, longestStall int
	for _, line := range v.Listing() {
		var block, blockCycles int
		if n, _ := fmt.Sscanf(line.Text, " START B%d (%d cycles)", &block, &blockCycles); n == 2 {
			cycles += blockCycles
		}
		instructions += strings.Count(line.Text, "};")
		compacted += strings.Count(line.Text, "compacted")
		longestStall = max(longestStall, line.Stall)
		if strings.Contains(line.Text, "sampler MsgDesc") && line.SourceLine != 3 {
			t.Errorf("the sample is on line %d, want 3", line.SourceLine)
		}
	}
	if instructions != v.Instructions || cycles != v.Cycles || v.Bytes-compacted/2*16 != v.CompactedBytes {
		t.Errorf("the listing has %d instructions, %d compacted, and %d cycles: %v", instructions, compacted, cycles, v)
	}
	if longestStall < 700 {
		t.Errorf("the longest stall is %d cycles, so nothing waits for the sampler", longestStall)
	}
	profile := v.Profile()
	peak, marks := slices.Max(profile.Live), len(profile.Scratch)
	if peak < profile.Registers-4 || peak > profile.Registers || marks != v.Spills+v.Fills {
		t.Errorf("the pressure peaks at %d, with %d marks: %v", peak, marks, v)
	}
	if units := profile.Units; !slices.Contains(units, backend.UnitLoad{Unit: "sampler", Cycles: 16}) {
		t.Errorf("got %v", units)
	}
}

func TestModesAreTriedInTurn(t *testing.T) {
	// Top-down starts every product at once, which is more than fit.
	shader := fragmentShader(repeated(150, "x = sin(x) + sqrt(v.z * %[1]d.5);"))
	for _, c := range []struct {
		settings switches.Settings
		want     string
		spills   bool
	}{
		{nil, "non-lifo", false},
		{switches.Settings{"schedule_instructions": "off"}, "none", false},
		{switches.Settings{"schedule_instructions.mode": "top-down"}, "top-down", true},
	} {
		v := compile(t, shader, backend.Config{Settings: c.settings})[0]
		if v.Mode != c.want || v.Spills > 0 != c.spills {
			t.Errorf("with %v: got %v", c.settings, v)
		}
	}
}

func TestEveryStepIsASwitchThatCanBeListedAndFinished(t *testing.T) {
	var passes []string
	compile(t, fragmentShader(crowded(3)), backend.Config{Width: 16, Observe: func(step backend.Step) {
		passes = append(passes, step.Pass)
		isItsSwitch := func(sw switches.Switch) bool { return sw.Name == step.Pass }
		if !slices.ContainsFunc(scalar.Backend{}.Switches(), isItsSwitch) {
			t.Errorf("%s has no switch", step.Pass)
		}
		if _, err := step.Executor(); err != nil || len(step.Listing()) == 0 {
			t.Errorf("after %s: %v", step.Pass, err)
		}
	}})
	want := []string{
		"schedule_instructions", "assign_regs", "bank_conflicts", "schedule_post", "lower_scoreboard", "generate_code",
	}
	if passes[0] != "select_instructions" || !slices.Equal(passes[len(passes)-len(want):], want) {
		t.Errorf("got %v", passes)
	}
}

// A width is not tried if what crosses between blocks cannot fit. No width that fits may be lost so.
func TestNoWidthThatFitsIsSkipped(t *testing.T) {
	kept := 0
	for values := 52; values <= 72; values += 2 {
		shader := fragmentShader(crowded(values))
		fits := summary(compile(t, shader, backend.Config{Width: 16})) == "16"
		if got := summary(compile(t, shader, backend.Config{})); strings.Contains(got, "16") != fits {
			t.Errorf("%d values get widths %s, and SIMD16 fits: %v", values, got, fits)
		}
		if fits {
			kept++
		}
	}
	if kept == 0 || kept > 10 {
		t.Errorf("%d shaders fit, so the limit is not among them", kept)
	}
}
