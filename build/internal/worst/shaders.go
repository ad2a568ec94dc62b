package worst

import (
	"fmt"
	"slices"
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

// longSum is a function with nearly as many tokens as a source may have.
func longSum() string {
	return "float unused(float a) { return a" + strings.Repeat("+a", 990_000) + "; }\n"
}

// mainOf wraps statements in the function main.
func mainOf(statements ...string) string { return "void main() {" + strings.Join(statements, "") + "}" }

// tableArgument passes a uniform array of some length to a function, twice.
func tableArgument(length int) string {
	return fmt.Sprintf("uniform vec4 table[%d]; vec4 pick(vec4 items[%[1]d]) { return items[at]; } ", length) +
		"void main() { c = pick(table) + pick(table); }"
}

// Shaders returns the shaders, by the part that each one strains.
func Shaders() []Shader {
	return slices.Concat(forFrontEnd(), forPasses(), forBackEnd(), forExecutors())
}

func forFrontEnd() []Shader {
	nestedCalls := strings.Repeat("I(", 190) + strings.Repeat(";", 1_000_000) + strings.Repeat(")", 190)
	pastings := strings.Repeat(strings.Repeat("a", 1000)+"##b;", 1000)
	grid := "const float row[] = {" + list(1000, "1.0") + "}; " +
		"const float grid[1000][1000] = {" + list(1000, "row") + "};\n"
	uniformGrids := each(1000, "uniform float a@[1000][1000] = grid;")
	const largeArrays = "OpConstant 5 20 1000000\nOpTypeArray 21 4 20\nOpTypePointer 22 6 21\n" +
		"OpVariable 22 23 6\nOpVariable 22 24 6\n"
	return []Shader{
		fragment("most-tokens", Compile, longSum()+plainMain),
		fragment("most-names", Compile, "void main() { float "+each(450_000, "a@,")+"z; }"),
		fragment("nested-macros", Compile, "#define I(x) x\n"+mainOf(nestedCalls)),
		fragment("pasted-names", Compile, "#define A "+pastings+"\n"+mainOf(each(900, "A "))),
		fragment("initial-values", Compile, grid+uniformGrids+mainOf(each(1000, "c.x += a@[at][at];"))),

		listing("spirv-sums", "", "OpLoad 4 20 7\n"+numbered(100, 170_000, "OpFAdd 4 @ 20 20\n")+"OpStore 8 20\n"),
		listing("spirv-copies", largeArrays, numbered(100, 1000, "OpLoad 21 @ 23\nOpStore 24 @\n")),
		text("highest-numbers.ir", Compile, numberedStage("vertex")+numberedStage("fragment")),
	}
}

func forPasses() []Shader {
	return []Shader{
		fragment("endless-inlining", Compile, doubled(40, multiplyAdd)+mainOfAll),
		fragment("many-phis", Compile, mainOf(
			each(1300, "float a@ = v.x;"),
			"while (true) {", each(1300, "if ((a@ += u.x) > u.y) break;"), "}",
			each(1300, "c.x += a@;"),
		)),
		fragment("many-arrays", Compile, mainOf(each(2000, "float a@[1000000]; a@[3] = @.0; c.x += a@[at];"))),
		fragment("growing-products", Compile, doubled(9, "vec4 n = x * x; return n + n;")+mainOfAll),
		withRules("most-rules", each(36_000, "(('iadd', ('imul', a, @), b), ('isub', a, b)),\n")),
		withRules("most-python", "x = []\nwhile True: x.append((len(x), 0.5 * len(x)))"),
		withRules("most-tuples", "("+strings.Repeat("(),", 330_000)+")"),
	}
}

func forBackEnd() []Shader {
	longestCode := doubled(15, multiplyAdd)
	vertexStage := "[vertex shader]\n#version 450\nuniform vec4 u; in vec4 p; out vec4 v;\n" +
		longestCode + "void main() { gl_Position = v = all(p); }\n"
	fragmentStage := "[fragment shader]\n" + fragmentStart + longestCode + mainOfAll
	longName := "#define N " + strings.Repeat("n", 1_000_000) + "\nuniform vec4 N;"
	return []Shader{
		fragment("array-argument", Compile, tableArgument(16000)),
		fragment("divisions", Compile, doubled(13, "return vec4(ivec4(x) / ivec4(x.yzwx));")+mainOfAll),
		fragment("textures", Compile, doubled(13, "return textureGrad(s, x.xy, x.zw, x.yx);")+mainOfAll),
		fragment("spills", Inspect, tableArgument(2000)),
		fragment("longest-code", Inspect, longestCode+mainOfAll),
		fragment("most-tokens-and-longest-code", Inspect, longSum()+longestCode+mainOfAll),
		text("two-longest-stages.shader_test", Inspect, vertexStage+fragmentStage),
		fragment("long-name", Inspect, longName+doubled(12, "vec4 N = sin(x + N); return N + x;")+mainOfAll),
	}
}

func forExecutors() []Shader {
	return []Shader{
		fragment("long-run", Execute, doubled(15, multiplyAdd)+mainOfAll),
		fragment("private-arrays", Execute,
			"void main() { float a[1000000], b[1000000]; a[at] = v.x; b[at] = a[at + 1]; c.x = b[at + 2]; }"),
		fragment("uniform-block", Execute,
			"uniform Block { vec4 table[200000]; }; void main() { c = table[at] * u + v; }"),
		fragment("storage-block", Execute,
			"buffer Block { vec4 table[500000]; }; void main() { table[at] = v * u + v; }"),
		compute("wide-workgroup", Execute, "uniform vec4 u;"+doubled(9, multiplyAdd)+
			"void main() { data[gl_LocalInvocationIndex] = all(data[gl_LocalInvocationIndex]); }"),
		compute("image-stores", Execute, "layout(rgba32f) uniform image2D image; void main() { "+
			"for (int i = 0; i < 1000; i++) imageStore(image, ivec2(i, gl_LocalInvocationIndex), vec4(i)); }"),
		script("large-textures", each(4, "texture rgbw @ (2048, 2048)\n")+
			"fb tex 2d 1\nblit color linear\nfb winsys\ndraw arrays GL_POINTS 0 65536\n"),
		script("many-commands", strings.Repeat("a\n", 2_000_000)),
	}
}
