package lab

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"nirlab/internal/limits"
	"nirlab/lab/experiment"
)

const (
	fragmentStart = "#version 450\nuniform int at; in vec4 v; out vec4 color;\n"
	computeStart  = "#version 450\nlayout(local_size_x = 1024) in; buffer Data { vec4 data[]; };\n"
)

// each repeats a text with its number, from 1, in place of each @.
func each(count int, text string) string {
	var all strings.Builder
	for i := 1; i <= count; i++ {
		all.WriteString(strings.ReplaceAll(text, "@", fmt.Sprint(i)))
	}
	return all.String()
}

// doubled declares vec4 all(vec4), which inlines into 2^depth copies of a function's body.
func doubled(depth int, body string) string {
	text := "vec4 f0(vec4 x) { " + body + " }\n"
	for i := range depth {
		text += fmt.Sprintf("vec4 f%d(vec4 x) { return f%d(f%[2]d(x)); }\n", i+1, i)
	}
	return text + fmt.Sprintf("vec4 all(vec4 x) { return f%d(x); }\n", depth)
}

func expectLimit(t *testing.T, got any, limit int, unit string) {
	t.Helper()
	text := fmt.Sprint(got)
	want := fmt.Sprint("limit of ", limit, unit)
	if !strings.Contains(text, want) || strings.Contains(text, "bug") {
		t.Errorf("no %q in %.300s", want, text)
	}
}

func TestASmallShaderThatGrowsHugeMeetsALimit(t *testing.T) {
	thousandTimes := func(text string) string { return text + strings.Repeat(", "+text, 999) }
	for _, test := range []struct {
		name, text string
		limit      int
		unit       string
	}{
		{
			"an array that is passed twice",
			"uniform vec4 big[16000]; vec4 pick(vec4 items[16000]) { return items[at]; } " +
				"void main() { color = pick(big) + pick(big); }",
			limits.MachineInstructions, " machine instructions",
		},
		{
			"many variables that leave a loop in many places",
			"void main() {" + each(2500, "float a@ = v.x;") + "while (true) {" +
				each(2500, "if ((a@ += v.y) > v.z) break;") + "}" +
				each(2500, "color.x += a@;") + "}",
			limits.OperandsMade, "",
		},
		{
			"uniforms that start from one constant",
			"const float row[] = {" + thousandTimes("1.0") + "}; " +
				"const float grid[1000][1000] = {" + thousandTimes("row") + "};" +
				each(3, "uniform float a@[1000][1000] = grid;") +
				"void main() {" + each(3, "color.x += a@[at][at];") + "}",
			limits.Elements, "",
		},
		{
			"arrays in scratch memory",
			"void main() {" + each(600, "float a@[1000000]; a@[at] = v.x; color.x += a@[at + 1];") + "}",
			limits.PrivateBytes, " bytes",
		},
		{
			"tables of constants",
			"void main() {" + each(10, "float a@[1000000]; a@[0] = @.0; color.x += a@[at];") + "}",
			limits.PrivateBytes, " bytes",
		},
		{
			"uniforms whose offsets would overflow",
			each(600, "uniform float a@[1000000];") + "void main() {" + each(600, "color.x += a@[at];") + "}",
			limits.BlockBytes, " bytes of uniforms",
		},
		{
			"long names that ## makes",
			"#define A " + strings.Repeat(strings.Repeat("a", 1000)+" ## b; ", 400) +
				"\nvoid main() {" + each(400, "A ") + "}",
			limits.Tokens, " tokens",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			compiler := validatingCompiler(t, "tgl", nil)
			compiler.Validate = false
			measure := func(text string) Statistics {
				return compiler.Measure(experiment.Source{Name: "a.frag", Text: fragmentStart + text})
			}
			const ordinary = "void main() { color = v; for (int i = 0; i < at; i++) color *= v; }"
			before := fmt.Sprint(measure(ordinary))
			expectLimit(t, measure(test.text).Diagnostics, test.limit, test.unit)
			if after := fmt.Sprint(measure(ordinary)); after != before {
				t.Errorf("the next shader gives %s, not %s", after, before)
			}
		})
	}
}

func TestAProgramThatIsTooLargeToRunMeetsALimit(t *testing.T) {
	for _, test := range []struct {
		name, text string
		limit      int
	}{
		{
			"private.comp",
			computeStart + "void main() { float a[10000]; a[int(data[0].x)] = 1.0; data[0].x = a[int(data[1].x)]; }",
			limits.RunBytes,
		},
		{"values.comp", computeStart + "void main() {" + each(1500, "data[@] = data[0];") + "}", limits.RunBytes},
		{
			"uniforms.frag",
			fragmentStart + "uniform Block { float a[300000]; }; void main() { color.x = a[at]; }",
			limits.ResourceBytes,
		},
		{
			"names.frag",
			fragmentStart + "#define N " + strings.Repeat("n", 1000) +
				"\nuniform float N[30000]; void main() { color.x = N[at]; }",
			limits.ResourceBytes,
		},
		{
			"storage.frag",
			fragmentStart + "buffer Block { float a[3000000]; }; void main() { a[at] = v.x; }",
			limits.ResourceBytes,
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			compiler := validatingCompiler(t, "tgl", nil)
			source := experiment.Source{Name: test.name, Text: test.text}
			expectLimit(t, compiler.Verify(source, VerifyOptions{Inputs: 1}), test.limit, " bytes")
			if strings.HasSuffix(test.name, ".frag") {
				_, err := compiler.Trace(source).Draw(nil)
				expectLimit(t, err, test.limit, " bytes")
			}
		})
	}
}

func TestAScriptMeetsALimitOnAllThatItMakes(t *testing.T) {
	const image = "layout(rgba32f) uniform image2D image; void main() { imageStore(image, " +
		"ivec2(gl_GlobalInvocationID), vec4(1)); }"
	for _, test := range []struct {
		commands string
		limit    int
	}{
		{each(5, "ssbo @ 67108864\n"), limits.ScriptBytes},
		{each(4, "ssbo @ 67108864\n") + "texture rgbw 0 (8, 8)\n", limits.ScriptBytes},
		{"compute 1025 1 1\n", limits.SeededTexels},
	} {
		text := "[compute shader]\n" + computeStart + image + "\n[test]\n" + test.commands
		source := experiment.Source{Name: "a.shader_test", Text: text}
		expectLimit(t, validatingCompiler(t, "tgl", nil).Test(source, experiment.OnSource).Diagnostics, test.limit, "")
	}
}

func TestAListingThatRepeatsALongNameStaysWithinItsLimit(t *testing.T) {
	listing := func(declaration, body string) (experiment.Listing, error) {
		text := fragmentStart + "#define N " + strings.Repeat("n", 100_000) + "\n" +
			declaration + doubled(9, body) + "void main() { color = all(v); }"
		trace := validatingCompiler(t, "tgl", nil).Trace(experiment.Source{Name: "a.frag", Text: text})
		steps, _ := trace.Outcome.Steps("FS", "")
		inlining := slices.IndexFunc(steps, func(step experiment.Step) bool { return step.Pass == "inline_functions" })
		if inlining < 0 {
			t.Fatalf("%.300s", fmt.Sprint(trace.Outcome.Diagnostics))
		}
		listing, err := trace.Listing("FS", "", inlining)
		program := trace.Program(map[string]int{"FS": inlining})
		if len(program) != 1 || fmt.Sprint(program[0].Err) != fmt.Sprint(err) {
			t.Errorf("a program's text does not meet %v", err)
		}
		return listing, err
	}
	_, err := listing("uniform vec4 N;", "return sin(x + N);")
	expectLimit(t, err, limits.ListingBytes, " bytes")
	if got, err := listing("", "vec4 N = sin(x); return N + x;"); err != nil || len(got.Lines) == 0 {
		t.Errorf("a local variable's name: got %d lines, %v", len(got.Lines), err)
	}
}

func TestATraceThatKeepsNoResultAnswersAlike(t *testing.T) {
	answers := func() string {
		text := fragmentStart + doubled(2, "return sin(x) * x;") + "void main() { color = all(v); }"
		trace := validatingCompiler(t, "tgl", nil).Trace(experiment.Source{Name: "a.frag", Text: text})
		irSteps, backEndSteps := trace.Outcome.Steps("FS", "SIMD8")
		final, finalErr := trace.Listing("FS", "SIMD8", len(irSteps)-1)
		code, codeErr := trace.Listing("FS", "SIMD8", len(irSteps)+len(backEndSteps)-1)
		drawing, drawingErr := trace.Draw(nil)
		if err := errors.Join(finalErr, codeErr, drawingErr); err != nil {
			t.Fatal(err)
		}
		finalProgram := trace.Program(map[string]int{"FS": len(irSteps) - 1})
		return fmt.Sprint(final, code, *drawing, trace.Profile("FS", "SIMD8"), finalProgram)
	}
	want := answers()
	defer func(usual int) { mostKeptBytes = usual }(mostKeptBytes)
	mostKeptBytes = 0
	if got := answers(); got != want {
		t.Errorf("got %.500s, want %.500s", got, want)
	}
}
