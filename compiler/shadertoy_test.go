package compiler

import (
	"strings"
	"testing"
)

func imageOf(body string) string { return "void mainImage(out vec4 c, in vec2 p) { " + body + " }" }

func TestShadertoyTabs(t *testing.T) {
	for _, text := range []string{
		imageOf("vec3 main = iResolution; c = main.xyzz;"),
		"#if HW_PERFORMANCE == 1\n" +
			imageOf("c = vec4(iGlobalTime, iFrameRate, iChannelTime[3], iFrame);") + "\n#endif",
		"float aspect(vec3 iResolution) { return iResolution.x; }" + imageOf("c = vec4(aspect(iResolution));"),
		"#define iTime (2.0 * iTime)\n" + imageOf("c = vec4(iTime);"),
		"uniform vec2 iResolution;" + imageOf("c.xy = iResolution;"),
		"#define main() mainImage(out vec4 c, vec2 p)\n#define xyz 1 2 3\nvoid main() { c = p.xyxy; }",
		imageOf("c = texture(iCh1.sampler, p / iCh1.size.xy) * float(iCh0.loaded);"),
		"#define mainImage(c, p) c = p.xyxy",
		"#ifdef STANDALONE\nvoid main() {}\n#endif\n" + imageOf("c = iMouse;"),
		"vec2 mainSound(int n, float time) { return vec2(sin(time), n); }",
		"vec2 mainSound(float time) { return vec2(sin(time)); }",
		"void mainCubemap(out vec4 c, in vec2 p, in vec3 origin, in vec3 ray) { c = texture(iChannel0, ray); }",
		"void mainVR(out vec4 c, in vec2 p, in vec3 origin, in vec3 ray) { c.xyz = origin + ray; }",
	} {
		if got := stagesOf(t, "a.glsl", text, ""); got != "fragment" {
			t.Errorf("%s\nhas the stages %q", text, got)
		}
	}
}

func TestShadertoyChannelsTakeTheirShapeFromUse(t *testing.T) {
	text := "vec4 both(samplerCube a, sampler2D b) { return texture(a, vec3(1)) + texture(b, vec2(1)); }" +
		imageOf("c = both(iChannel0, iChannel1) + texelFetch(iChannel2, ivec3(p, 0), 0) + texture(iChannel3, p.xyy);")
	const declared = "uniform samplerCube iChannel0; uniform sampler2D iChannel1; " +
		"uniform sampler3D iChannel2; uniform samplerCube iChannel3;"
	sameCode(t, "", text, "", declared+text)
}

func TestWebGLStartsVariablesAtZero(t *testing.T) {
	const parts = "struct S { bool b; mat2 m; };"
	implicit := "float g;" + imageOf("for (int i; i < 2; i++) { S s[1]; c.xy += s[0].m[i] + g; }")
	explicit := "float g = 0.0;" +
		imageOf("for (int i = 0; i < 2; i++) { S s[1] = S[](S(false, mat2(0))); c.xy += s[0].m[i] + g; }")
	sameCode(t, "", parts+implicit, "", parts+explicit)
	const webGL1 = "precision mediump float; void main() { float sum; gl_FragColor = vec4(sum); }"
	sameCode(t, "", webGL1, "", strings.Replace(webGL1, "sum;", "sum = 0.0;", 1))
}

func TestShadertoyCommonTab(t *testing.T) {
	const heading = "\n#pragma nirlab file \"common.glsl\" common\n"
	const definitions = "#define SIZE 2.0\nfloat twice(float x) { return x + x; }"
	stagesOf(t, "", imageOf("c = vec4(twice(SIZE));")+heading+definitions, "")

	wrapper := "void inner(out vec4 c, in vec2 p);" + imageOf("inner(c, p); c *= iTime;")
	wrapped := imageOf("c = vec4(1);") + heading + wrapper + "\n#define mainImage inner\n"
	if messages, code := describe(t, "", wrapped); messages != "" || strings.Count(code, "call") != 2 {
		t.Errorf("the common tab's mainImage is not the one that runs: %s%s", messages, code)
	}
	expectMessage(t, "", imageOf("")+heading+"\nfloat x = typo;", "in common.glsl:2: ")
}
