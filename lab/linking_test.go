package lab

import (
	"reflect"
	"testing"

	"nirlab/lab/experiment"
)

func TestLinkingAndTranslationKeepWhatAProgramMeans(t *testing.T) {
	for name, stages := range map[string][2]string{
		"code that moves with a uniform block": {
			"out vec4 v; flat out ivec2 n; void main() { gl_Position = a; v = a; n = ivec2(a.xy * 4.0); }",
			`in vec4 v; flat in ivec2 n; uniform B { vec4 t[4]; float s; };
			void main() { o = vec4(v.x * s + v.y, v.z * t[n.x & 3].y, v.w * v.w, n.y > 1 && s > 0.5); }`,
		},
		"colours, fog and a convergent varying": {
			`uniform vec2 u; out vec2 c; void main() { gl_Position = a; c = u * 3.0; gl_FogFragCoord = a.z;
				gl_FrontColor = a * 2.0; gl_BackColor = a; gl_FrontSecondaryColor = vec4(u, 0.5, 2.0); }`,
			"in vec2 c; void main() { o = gl_SecondaryColor * gl_Color.a + vec4(c, gl_FogFragCoord, 0); }",
		},
		"small tables": {
			"flat out int n; void main() { gl_Position = a; n = int(abs(a.x) * 64.0); }",
			`flat in int n;
			const vec2 t[5] = vec2[](vec2(-0.5, 7), vec2(1, 0.1), vec2(0.25, 7), vec2(2, 0.1), vec2(3, 7));
			const int k[8] = int[](3, -100, 7, 9, 100, 0, 1, 2);
			void main() { o = vec4(t[(n & 7) % 5], k[n & 7], 0); }`,
		},
		"a continue, matrices and arctangents": {
			"uniform mat4 p, q, r; out vec4 v; void main() { v = p * q * r * a; gl_Position = a; }",
			`in vec4 v; uniform uint n; void main() { o = vec4(atan(v.x), atan(v.y, v.z), 0, 0);
				for (uint i = 0u; i < n % 5u; i++) { if (i == 1u) continue; o.z += v.w; } }`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			text := "[vertex shader]\n#version 150 compatibility\nin vec4 a;\n" + stages[0] +
				"\n[fragment shader]\n#version 150 compatibility\nout vec4 o;\n" + stages[1]
			compiler := validatingCompiler(t, "tgl", map[string]string{"mesa": "26.1"})
			source := experiment.Source{Name: "a.shader_test", Text: text}
			expectNoMiscompile(t, compiler.Verify(source, VerifyOptions{Inputs: 4}))
		})
	}
}

func TestTheCacheKeepsTheReleasesTranslationsApart(t *testing.T) {
	source := experiment.Source{Name: "a.frag", Text: "varying float x; void main() { gl_FragColor = vec4(atan(x)); }"}
	shared := NewCache(1 << 24)
	for _, release := range []string{"22.3", "26.1"} {
		alone := validatingCompiler(t, "tgl", map[string]string{"mesa": release})
		cached := validatingCompiler(t, "tgl", map[string]string{"mesa": release})
		cached.Cache = shared
		if got, want := cached.Measure(source).Stages, alone.Measure(source).Stages; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, want %v", release, got, want)
		}
	}
}
