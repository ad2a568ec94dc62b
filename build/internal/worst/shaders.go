package worst

import (
	"fmt"
	"strings"

	"nirlab/internal/spirv/spirvtest"
	"nirlab/lab/experiment"
)

// Use is what is done with a shader, in the command and in the page.
type Use int

// The uses.
const (
	Compile Use = iota // statistics
	Inspect            // statistics of two sides, listings and their differences
	Execute            // a verification and a drawing
	Test               // its [test] section, which only the command runs
)

// Shader is a source, with rules if they are what makes it large.
type Shader struct {
	experiment.Source
	Rules string
	Use   Use
}

// Experiment returns the shader on two sides, of which one has a switch off.
func (s Shader) Experiment(off string) experiment.Experiment {
	return experiment.Experiment{
		Sources:  []experiment.Source{s.Source},
		Platform: "tgl",
		Before:   experiment.Config{Rules: s.Rules},
		After:    experiment.Config{Rules: s.Rules, Set: map[string]string{off: "off"}},
	}
}

const (
	fragmentStart = "#version 450\nuniform vec4 u; uniform int at; uniform sampler2D s; in vec4 v; out vec4 c;\n"
	computeStart  = "#version 450\nlayout(local_size_x = 1024) in; buffer Data { vec4 data[]; };\n"
	plainMain     = "void main() { c = v * u + v; }\n"
	mainOfAll     = "void main() { c = all(v); }\n"
	multiplyAdd   = "return x * x.yzwx + u;"
)

func text(name string, use Use, content string) Shader {
	return Shader{Source: experiment.Source{Name: name, Text: content}, Use: use}
}

func fragment(name string, use Use, code string) Shader {
	return text(name+".frag", use, fragmentStart+code)
}

func compute(name string, use Use, code string) Shader {
	return text(name+".comp", use, computeStart+code)
}

func listing(name, declarations, code string) Shader {
	return text(name+".txt", Compile, spirvtest.Fragment(declarations, code+"OpReturn"))
}

// numberedStage is IR text whose one value has a number near the limit, by which every pass sizes its tables.
func numberedStage(stage string) string {
	return "nirlab-ir 1\nshader " + stage + "\nimpl main {\n32 %1900000 = undefined\n}\n"
}

func withRules(name, rules string) Shader {
	shader := fragment(name, Compile, plainMain)
	shader.Rules = rules
	return shader
}

func script(name, commands string) Shader {
	const start = "[require]\nGLSL >= 4.50\nSIZE 2048 2048\n[fragment shader]\n"
	return text(name+".shader_test", Test, start+fragmentStart+plainMain+"[test]\n"+commands)
}

// doubled declares vec4 all(vec4), which inlines into 2^depth copies of a function's body.
func doubled(depth int, body string) string {
	code := "vec4 f0(vec4 x) { " + body + " }\n"
	for i := range depth {
		code += fmt.Sprintf("vec4 f%d(vec4 x) { return f%d(f%[2]d(x)); }\n", i+1, i)
	}
	return code + fmt.Sprintf("vec4 all(vec4 x) { return f%d(x); }\n", depth)
}

// Shaders returns the shaders, by the part that each one strains.
func Shaders() []Shader {
	longSum := "float unused(float a) { return a" + strings.Repeat("+a", 990_000) + "; }\n"
	grid := "const float row[] = {" + list(1000, "1.0") + "}; const float grid[1000][1000] = {" + list(1000, "row") + "};\n"
	return []Shader{
		// The front end.
		fragment("most-tokens", Compile, longSum+plainMain),
		fragment("most-names", Compile, "void main() { float "+each(450_000, "a@,")+"z; }"),
		fragment("nested-macros", Compile, "#define I(x) x\nvoid main() {"+strings.Repeat("I(", 190)+strings.Repeat(";", 1_000_000)+strings.Repeat(")", 190)+"}"),
		fragment("pasted-names", Compile, "#define A "+strings.Repeat(strings.Repeat("a", 1000)+"##b;", 1000)+"\nvoid main() {"+each(900, "A ")+"}"),
		fragment("initial-values", Compile, grid+each(1000, "uniform float a@[1000][1000] = grid;")+"void main() {"+each(1000, "c.x += a@[at][at];")+"}"),

		listing("spirv-sums", "", "OpLoad 4 20 7\n"+numbered(100, 170_000, "OpFAdd 4 @ 20 20\n")+"OpStore 8 20\n"),
		listing("spirv-copies", "OpConstant 5 20 1000000\nOpTypeArray 21 4 20\nOpTypePointer 22 6 21\nOpVariable 22 23 6\nOpVariable 22 24 6\n",
			numbered(100, 1000, "OpLoad 21 @ 23\nOpStore 24 @\n")),
		text("highest-numbers.ir", Compile, numberedStage("vertex")+numberedStage("fragment")),

		// The passes.
		fragment("endless-inlining", Compile, doubled(40, multiplyAdd)+mainOfAll),
		fragment("many-phis", Compile, "void main() {"+each(1300, "float a@ = v.x;")+"while (true) {"+each(1300, "if ((a@ += u.x) > u.y) break;")+"}"+each(1300, "c.x += a@;")+"}"),
		fragment("many-arrays", Compile, "void main() {"+each(2000, "float a@[1000000]; a@[3] = @.0; c.x += a@[at];")+"}"),
		fragment("growing-products", Compile, doubled(9, "vec4 n = x * x; return n + n;")+mainOfAll),
		withRules("most-rules", each(80_000, "(('iadd', ('imul', a, @), b), ('isub', a, b)),\n")),
		withRules("most-tuples", "("+strings.Repeat("(),", 1_300_000)+")"),

		// The back end.
		fragment("array-argument", Compile, "uniform vec4 table[16000]; vec4 pick(vec4 items[16000]) { return items[at]; } void main() { c = pick(table) + pick(table); }"),
		fragment("divisions", Compile, doubled(13, "return vec4(ivec4(x) / ivec4(x.yzwx));")+mainOfAll),
		fragment("textures", Compile, doubled(13, "return textureGrad(s, x.xy, x.zw, x.yx);")+mainOfAll),
		fragment("spills", Inspect, "uniform vec4 table[2000]; vec4 pick(vec4 items[2000]) { return items[at]; } void main() { c = pick(table) + pick(table); }"),
		fragment("longest-code", Inspect, doubled(15, multiplyAdd)+mainOfAll),
		fragment("most-tokens-and-longest-code", Inspect, longSum+doubled(15, multiplyAdd)+mainOfAll),
		text("two-longest-stages.shader_test", Inspect, "[vertex shader]\n#version 450\nuniform vec4 u; in vec4 p; out vec4 v;\n"+
			doubled(15, multiplyAdd)+"void main() { gl_Position = v = all(p); }\n[fragment shader]\n"+fragmentStart+doubled(15, multiplyAdd)+mainOfAll),
		fragment("long-name", Inspect, "#define N "+strings.Repeat("n", 1_000_000)+"\nuniform vec4 N;"+doubled(12, "vec4 N = sin(x + N); return N + x;")+mainOfAll),

		// The executors.
		fragment("long-run", Execute, doubled(15, multiplyAdd)+mainOfAll),
		fragment("private-arrays", Execute, "void main() { float a[1000000], b[1000000]; a[at] = v.x; b[at] = a[at + 1]; c.x = b[at + 2]; }"),
		fragment("uniform-block", Execute, "uniform Block { vec4 table[200000]; }; void main() { c = table[at] * u + v; }"),
		fragment("storage-block", Execute, "buffer Block { vec4 table[500000]; }; void main() { table[at] = v * u + v; }"),
		compute("wide-workgroup", Execute, "uniform vec4 u;"+doubled(9, multiplyAdd)+"void main() { data[gl_LocalInvocationIndex] = all(data[gl_LocalInvocationIndex]); }"),
		compute("image-stores", Execute, "layout(rgba32f) uniform image2D image; void main() { for (int i = 0; i < 1000; i++) imageStore(image, ivec2(i, gl_LocalInvocationIndex), vec4(i)); }"),
		script("large-textures", each(4, "texture rgbw @ (2048, 2048)\n")+"fb tex 2d 1\nblit color linear\nfb winsys\ndraw arrays GL_POINTS 0 65536\n"),
		script("many-commands", strings.Repeat("a\n", 2_000_000)),
	}
}
