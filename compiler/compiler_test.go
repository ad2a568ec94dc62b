package compiler

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nirlab/internal/diag"
	"nirlab/internal/golden"
	"nirlab/internal/ir"
	"nirlab/internal/switches"
	"nirlab/internal/testenv"
)

// describe compiles a file, and returns its diagnostics and its IR, which must be valid.
func describe(tb testing.TB, name, text string) (messages, code string) {
	tb.Helper()
	program, diagnostics := Compile(name, text)
	if (program == nil) != diag.HasErrors(diagnostics) {
		tb.Fatalf("the program is %v, with the diagnostics %v", program, diagnostics)
	}
	for _, d := range diagnostics {
		d.File = ""
		messages += d.Error() + "\n"
	}
	if program == nil {
		return messages, ""
	}
	for _, s := range program.Shaders {
		if err := s.Validate(); err != nil {
			tb.Fatalf("%s: %v", name, err)
		}
	}
	return messages, program.String()
}

// messagesOf compiles a file, and returns its diagnostics.
func messagesOf(tb testing.TB, name, text string) string {
	tb.Helper()
	messages, _ := describe(tb, name, text)
	return messages
}

// expectMessage checks that a file gives a message with some text or, for "", none at all.
func expectMessage(t *testing.T, name, text, want string) {
	t.Helper()
	messages := messagesOf(t, name, text)
	if !strings.Contains(messages, want) || want == "" && messages != "" {
		t.Errorf("%.300q gives %q, want %q", text, messages, want)
	}
}

// expectCode checks that the IR of a file has some text.
func expectCode(t *testing.T, name, text, want string) {
	t.Helper()
	if messages, code := describe(t, name, text); !strings.Contains(code, want) {
		t.Errorf("%s\ngives no %s:\n%s%s", text, want, messages, code)
	}
}

func TestErrors(t *testing.T) {
	golden.Run(t, "testdata/errors/*", func(t *testing.T, input string, _ switches.Settings) string {
		return messagesOf(t, t.Name(), input)
	})
}

func TestLowering(t *testing.T) {
	golden.Run(t, "testdata/lower/*", func(t *testing.T, input string, _ switches.Settings) string {
		messages, code := describe(t, t.Name(), input)
		if _, again := describe(t, "printed", code); again != code {
			t.Errorf("the printed IR reads back as:\n%s", again)
		}
		return messages + code
	})
}

// samples returns the inputs of the golden tests.
func samples(tb testing.TB) (files []testenv.File) {
	tb.Helper()
	paths, err := filepath.Glob("testdata/*/*")
	if err != nil || len(paths) == 0 {
		tb.Fatal("there are no samples", err)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		input, _, _ := strings.Cut(string(data), "-- want --\n")
		files = append(files, testenv.File{Name: path, Text: input})
	}
	return files
}

func TestUntidyTextGivesTheSameResult(t *testing.T) {
	for _, file := range samples(t) {
		wantMessages, wantCode := describe(t, file.Name, file.Text)
		for form, text := range map[string]string{
			"CRLF":             strings.ReplaceAll(file.Text, "\n", "\r\n"),
			"CR":               strings.ReplaceAll(file.Text, "\n", "\r"),
			"trailing spaces":  strings.ReplaceAll(file.Text, "\n", " \t\n"),
			"no final newline": strings.TrimSuffix(file.Text, "\n"),
		} {
			messages, code := describe(t, strings.ToUpper(file.Name), text)
			if messages != wantMessages || code != wantCode {
				t.Errorf("%s with %s gives:\n%s%s", file.Name, form, messages, code)
			}
		}
	}
}

func TestStageOfALoneSource(t *testing.T) {
	const meshHead = "#version 450\n#extension GL_EXT_mesh_shader : require\nlayout(local_size_x = 1) in;\n"
	for _, test := range []struct {
		name, text string
		want       ir.Stage
	}{
		{"a.vert", "void main() {}", ir.Vertex},
		{"dir.frag/a.VERT.glsl", "void main() {}", ir.Vertex},
		{"", "void main() {} // gl_Position", ir.Fragment},
		{"", "void main() { gl_Position = vec4(0); }", ir.Vertex},
		{"a.glsl", "attribute float a; void main() {}", ir.Vertex},
		{"-", "#version 430\nlayout(local_size_x = 1) in; void main() {}", ir.Compute},
		{"", "#version 400\nlayout(vertices = 3) out; void main() {}", ir.TessControl},
		{"", "#version 400\nlayout(triangles) in; void main() { gl_Position = gl_in[0].gl_Position; }", ir.TessEval},
		{"", "#version 150\nlayout(triangles) in; layout(points, max_vertices = 1) out; void main() {}", ir.Geometry},
		{"", meshHead + "void main() { EmitMeshTasksEXT(1, 1, 1); }", ir.Task},
		{"", meshHead + "layout(lines, max_vertices = 2, max_primitives = 1) out; void main() {}", ir.Mesh},
		{"a.task", meshHead + "void main() {}", ir.Task},
	} {
		program, diagnostics := Compile(test.name, test.text)
		if program == nil || program.Shaders[0].Stage != test.want || !program.Shaders[0].Separate {
			t.Errorf("%q, %q: got %v %v, want a separate %s shader",
				test.name, test.text, program, diagnostics, test.want)
		}
	}
}

func TestOtherStagesCompileBesideAnUnsupportedOne(t *testing.T) {
	const vertex = "[vertex shader]\n#version 400\nout float x; void main() { x = 1.0; }\n"
	for rest, want := range map[string]string{
		"[fragment program]\nanything\n": "the section [fragment program]",
		"[fragment shader]\n#version 400\n#extension GL_EXT_bfloat16 : require\nbfloat16_t x;\n": "bfloat16",
	} {
		program, diagnostics := Compile("a", vertex+rest)
		if len(diagnostics) != 1 || !diagnostics[0].Unsupported || !strings.Contains(diagnostics[0].Text, want) {
			t.Errorf("%q: got %v, want one message about %s", rest, diagnostics, want)
		}
		if program == nil || len(program.Shaders) != 1 || !program.Shaders[0].Separate {
			t.Errorf("%q: got %v, want the vertex shader alone", rest, program)
		}
	}
}

func TestCorpus(t *testing.T) {
	for _, folder := range []string{"shader-db", "piglit", "piglit-wide"} {
		for _, file := range testenv.ShaderTests(t, folder) {
			program, diagnostics := Compile(file.Name, file.Text)
			if program == nil {
				t.Errorf("%v", diagnostics)
				continue
			}
			for _, s := range program.Shaders {
				if err := s.Validate(); err != nil {
					t.Errorf("%s: %v", file.Name, err)
				}
			}
		}
	}
}

func BenchmarkCorpus(b *testing.B) {
	files := testenv.ShaderTests(b, "shader-db")
	b.ReportAllocs()
	for b.Loop() {
		for _, file := range files {
			Compile(file.Name, file.Text)
		}
	}
}

// FuzzCompile reaches the scanner, the preprocessor, the parser, the checker and the linker.
func FuzzCompile(f *testing.F) {
	for _, file := range samples(f) {
		f.Add(filepath.Ext(file.Name), file.Text)
	}
	f.Add(".glsl", guarded)
	f.Add(".fsh", `#version 120
		uniform int n;
		float f(float x) { return x; }
		void main() { gl_FragColor = vec4(n % 2, f(1f), 0, 1); }`)
	f.Add(".slang", "#version 450\n#pragma stage vertex\nvoid main() {}\n#pragma stage fragment\nvoid main() {}")
	f.Add("", imageOf("vec3 a[2]; c = texture(iChannel0, a[iFrame]);"))
	f.Fuzz(func(t *testing.T, name, text string) { describe(t, name, text) })
}
