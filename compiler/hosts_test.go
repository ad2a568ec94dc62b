package compiler

import (
	"strings"
	"testing"
)

// stagesOf compiles a file that must give no message, and names its stages.
func stagesOf(t *testing.T, name, text, defines string) string {
	t.Helper()
	program, diagnostics := CompileWith(name, text, Config{Defines: defines})
	if program == nil || diagnostics != nil {
		t.Errorf("%s: %v in\n%s", name, diagnostics, text)
		return ""
	}
	var stages []string
	for _, s := range program.Shaders {
		stages = append(stages, s.Stage.String())
	}
	return strings.Join(stages, " ")
}

// sameCode checks that a file gives no message, and the IR of another that spells out what it means.
func sameCode(t *testing.T, name, text, spelledName, spelled string) {
	t.Helper()
	messages, code := describe(t, name, text)
	_, want := describe(t, spelledName, spelled)
	if messages != "" || code != want {
		t.Errorf("%s\ngives %s%s\nwant %s", text, messages, code, want)
	}
}

const (
	vertexMain   = "void main() { gl_Position = vec4(1.0); }\n"
	fragmentMain = "void main() { gl_FragColor = vec4(1.0); }\n"
	guarded      = "#if defined(VERTEX)\n" + vertexMain + "#elif defined(FRAGMENT)\n" + fragmentMain + "#endif\n"
)

func TestGuardedStages(t *testing.T) {
	const both = "vertex fragment"
	const glslangs = "#ifdef GL_FRAGMENT_SHADER\n" + fragmentMain + "#endif\n" +
		"#if GL_VERTEX_SHADER\n" + vertexMain + "#endif"
	for _, test := range []struct{ name, text, defines, want string }{
		{"a.glsl", guarded, "", both},
		{"", "#version 120\n" + guarded, "", both},
		{"a.glsl", "#ifdef VERTEX_SHADER\n" + vertexMain + "#else\n" + fragmentMain + "#endif", "", both},
		{"a.glsl", glslangs, "", both},
		{"a.glsl", "precision mediump float;\n" + guarded, "", both},
		{"a.glsl", guarded, "VERTEX", "vertex"},
		{"a.glsl", "#define FRAGMENT\n" + guarded, "", "fragment"},
		{"a.vert", guarded, "", "vertex"},
		{"a.frag", guarded, "", "fragment"},
		{"a.glsl", "#ifdef VERTEX\n#error only an option\n#endif\n" + fragmentMain, "", "fragment"},
		{"a.glsl", "#define VERT\n#ifdef VERT\n#endif\nvoid main() {}", "", "fragment"},
		{"a.glsl", "#ifdef GEOMETRY\n#endif\n#define COMPUTE\n#ifdef COMPUTE\n#endif\n" + guarded, "", both},
		{"a.glsl", "#pragma stage vertex\n" + guarded, "", both},
		{"a.frag", "#ifdef FRAG\n#error only an option\n#endif\nvoid main() {}", "", "fragment"},
		{"a.vp", "void main() {}", "", "vertex"},
		{"a.glsl", "#pragma shader_stage(vertex)\nvoid main() {}", "", "vertex"},
	} {
		if got := stagesOf(t, test.name, test.text, test.defines); got != test.want {
			t.Errorf("%v has the stages %q", test, got)
		}
	}
}

func TestNoGuardedStageIsLostToAnError(t *testing.T) {
	const rest = "\n#else\n" + fragmentMain + "#endif"
	messages, code := describe(t, "a.glsl", "#ifdef VERTEX\nvoid main() { typo; }"+rest)
	if code != "" || !strings.HasPrefix(messages, "2:15: error") {
		t.Errorf("a mistake in one stage gives %s%s", messages, code)
	}
	program, diagnostics := Compile("a.glsl", "#ifdef VERTEX\nvoid main() { gl_Position = vec4(1f); }"+rest)
	if program == nil || len(program.Shaders) != 2 {
		t.Errorf("a stage that needs leniency gives %v %v", program, diagnostics)
	}
}

func TestRetroArchParametersAreUniforms(t *testing.T) {
	messages, code := describe(t, "a.glsl", `#pragma parameter GAIN "Gain — /* in // dB" 1.0 0.0 2.0 0.1
		#if defined(VERTEX)
		varying vec2 uv;
		void main() { gl_Position = gl_Vertex; uv = gl_Vertex.xy; }
		#elif defined(FRAGMENT)
		#ifdef PARAMETER_UNIFORM
		uniform float GAIN;
		#else
		#define GAIN 1.0
		#endif
		varying vec2 uv;
		void main() { gl_FragColor = uv.xyxy * GAIN; }
		#endif`)
	if messages != "" || !strings.Contains(code, "GAIN") || strings.Contains(code, "separate") {
		t.Errorf("got %s%s", messages, code)
	}
}

func TestSections(t *testing.T) {
	files := map[string]string{
		"vertex.inc": "#define SIDE 1.0\nvoid main() { gl_Position = vec4(SIDE * SHARED); }\n#include \"rest.inc\"",
		"rest.inc": "#pragma stage fragment\n#define SIDE 2.0\nlayout(location = 0) out vec4 c;\n" +
			"#pragma include_optional \"absent.inc\"\nvoid main() { c = vec4(SIDE * SHARED); }",
	}
	const head = "#version 450\n#pragma name Pass\n#pragma format R8G8B8A8_UNORM\n#define SHARED 3.0\n"
	for _, text := range []string{
		head + "#pragma stage vertex\n#include \"vertex.inc\"",
		head + "#include \"rest.inc\"\n#if 0\n#endif\n#pragma stage vertex\n" + vertexMain,
	} {
		program, diagnostics := Compile("a.slang", bundle(text, files))
		isLinkedVulkan := diagnostics == nil && len(program.Shaders) == 2 &&
			program.Shaders[1].Vulkan && !program.Shaders[1].Separate
		if !isLinkedVulkan {
			t.Errorf("%s\ngives %v %v", text, program, diagnostics)
		}
	}
	withGeometry := head + "#pragma stage vertex\n" + vertexMain +
		"#pragma stage geometry\nlayout(points) in; layout(points, max_vertices = 1) out; void main() {}"
	expectCode(t, "a.slang", withGeometry, "shader geometry")
}

func TestMinecraftPacks(t *testing.T) {
	files := map[string]string{"head.glsl": "#version 120\n", "/lib/a.glsl": `
		#if MC_VERSION < 11700 || !defined IS_IRIS || !defined MC_GL_ARB_shader_texture_lod
		#error an old game
		#endif
		#define MC_HAND_DEPTH 0.25
		const float constants = MC_RENDER_QUALITY * MC_HAND_DEPTH * MC_RENDER_STAGE_STARS;`}
	for name, want := range map[string]string{"a.vsh": "vertex", "a.fsh": "fragment", "": "fragment"} {
		text := bundle("#include \"head.glsl\"\n#include \"/lib/a.glsl\"\nvoid main() {}", files)
		if got := stagesOf(t, name, text, ""); got != want {
			t.Errorf("%q has the stages %q", name, got)
		}
	}
	stagesOf(t, "a.csh", "#version 430 compatibility\nlayout(local_size_x = MC_MIPMAP_LEVEL) in; void main() {}", "")
	stagesOf(t, "a.fsh", "#version 120\n#if MC_VERSION != 11202\n#error\n#endif\nvoid main() {}", "MC_VERSION=11202")
	stagesOf(t, "world0/dh_terrain.vsh", "#version 130\n#ifdef DISTANT_HORIZONS\n"+
		"void main() { gl_Position = vec4(dhMaterialId == DH_BLOCK_LAVA); }\n#endif", "")
}

func TestWebGLWithoutVersion(t *testing.T) {
	for _, text := range []string{
		"precision mediump float; varying vec2 uv; void main() { gl_FragColor = uv.xyxy; }",
		"varying highp vec2 uv; void main() { gl_FragColor = uv.xyxy; }",
		"#extension GL_OES_standard_derivatives : enable\n#ifdef GL_ES\nprecision highp float;\n#endif\n" +
			"void main() { gl_FragColor = dFdx(gl_FragCoord); }",
		"#extension GL_EXT_frag_depth : require\nvoid main() { gl_FragDepthEXT = 0.5; }",
		`precision highp float; uniform float time; float speed = 2.0 * time;
			void main() { gl_FragColor = vec4(speed); }`,
	} {
		stagesOf(t, "a.frag", text, "")
	}
	const forBoth = "#ifdef GL_ES\nprecision mediump float;\n#endif\nvoid main() { gl_FragColor = vec4(__VERSION__); }"
	sameCode(t, "a.frag", forBoth, "a.frag", strings.Replace(forBoth, "__VERSION__", "110", 1))
	messages := messagesOf(t, "a.frag", "precision mediump float;\nvoid main() { typo; }")
	if !strings.HasPrefix(messages, "2:15: error") {
		t.Errorf("a mistake gives %s", messages)
	}
}

func TestStageMacros(t *testing.T) {
	const text = `#version 450
		#if GL_COMPUTE_SHADER && !defined GL_FRAGMENT_SHADER
		layout(local_size_x = 8) in;
		#endif
		void main() {}`
	if program, diagnostics := Compile("a.comp", text); program == nil || program.Shaders[0].WorkgroupSize[0] != 8 {
		t.Errorf("got %v %v", program, diagnostics)
	}
	// Mesa has none, and a .shader_test is what Mesa is given.
	stagesOf(t, "a.shader_test", "[fragment shader]\n#ifndef GL_FRAGMENT_SHADER\nvoid main() {}\n#endif", "")
}

func TestWhatSomeDriversAccept(t *testing.T) {
	for _, text := range []string{
		"uniform int n; void main() { gl_FragColor = vec4(n % 3, n & 1, uint(n), 1f); }",
		`uniform sampler2D texture;
			void main() { gl_FragColor = texture(texture, vec2(0)) + texture2DLod(texture, vec2(0), 1); }`,
		`flat varying int n;
			void main() { float input = 1.0, sample = n, half = .5; gl_FragColor = vec4(input, sample, half, 1); }`,
		`uniform float x; const float y = 2.0 * x; const float a[2] = {1, 2};
			void main() { gl_FragColor = vec4(y.xx, a[1], 0); }`,
		"#define A 1\n#define A 2.5\n#if A > 1.0\nvoid main() {}\n#endif A",
		"float max(float a, float b, float c) { return max(a, max(b, c)); } float f() {} float g() { return 1; }" +
			"void main() { max(g(), 1.0, 2.0); f(); }",
		`#warning old
			#define X(v) v##.x
			void f(float); void f(const float x) { lowp bool b; } void main() { f(X(gl_FragCoord)); }`,
		`float g() { return absent; } float f() { return g(); }
			float one() { return 1.0; } float x = one(); void main() {}`,
		"void f(float x) { float x = 1.0; for (int i = 0; i < 2; i++) { int i = 3; } } void main() { f(1.0); }",
	} {
		text = "#version 120\n" + text
		messages, code := describe(t, "a.fsh", text)
		if code == "" || strings.Count(messages, "\n") != 1 || !strings.Contains(messages, "Mesa may refuse") {
			t.Errorf("in a pack, %s\ngives %s", text, messages)
		}
		if _, code := describe(t, "a.frag", text); code != "" {
			t.Errorf("with no host, %s\ncompiles", text)
		}
	}
	messages := messagesOf(t, "a.fsh", "#version 120\nuniform int n;\nint m = n % 2;\nvoid main() { typo; }")
	if messages != "4:15: error: the variable 'typo' is not declared\n" {
		t.Errorf("a mistake gives %s", messages)
	}
}

func TestFunctionsThatRunKeepTheirBodies(t *testing.T) {
	const used = `#version 120
		struct S { float a; }; uniform S s;
		float inner() { return s.a; } float outer() { return inner(); } float first() { return 2.0; }
		float global = first();
		void main() { gl_FragColor = vec4(outer(), global, 0.0, 1.0); }`
	_, want := describe(t, "a.fsh", used)
	if _, code := describe(t, "a.fsh", used+" void unused() { absent(); }"); code != want {
		t.Errorf("got %s\nwant %s", code, want)
	}
}

func TestMissingExtensions(t *testing.T) {
	const head = `#version 450 core
		#extension GL_EXT_shader_16bit_storage : require
		#extension GL_EXT_shader_8bit_storage : require` + "\n"
	const rays = "#extension GL_EXT_ray_query : require\n"
	const sizedTypes = "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
	for _, test := range []struct{ body, want string }{
		{rays + "void main() {}", ""},
		{
			rays + "void main() { rayQueryEXT q; }",
			"4:12: error: nirlab does not support GL_EXT_ray_query in GLSL 4.50, which line 5 seems to use",
		},
		{"void main() { uint8_t x; x + x; }", "4:28: error: arithmetic on uint8_t needs #extension"},
		{"void main() { typo; }", "4:15: error: the variable 'typo' is not declared"},
		{sizedTypes + "f32vec2 v = f32mat2(1) * u32vec2(int32_t(1)); void main() {}", ""},
	} {
		messages, code := describe(t, "a.frag", head+test.body)
		if !strings.Contains(messages, test.want) || (code != "") != (test.want == "") {
			t.Errorf("%s\ngives %s", test.body, messages)
		}
	}
}
