package compiler

import (
	"fmt"
	"strings"
	"testing"

	"nirlab/internal/include"
	"nirlab/internal/limits"
)

func TestWhatIsNotGLSLGetsOneMessageWithTheWayOut(t *testing.T) {
	for text, want := range map[string]string{
		"#version\u00a0330\nvoid main() {}":                                   "1:9: warning: the special space U+00A0",
		"\u00a0#version 330\nout vec4 c; void main() {}":                      "replace each with a plain space",
		"#include “a.glsl”\n":                                                 "the curly quote “",
		"float x = −1.0; void main() {}":                                      "is not a minus sign",
		"float4 main(float2 uv : TEXCOORD0) : SV_Target { return uv.xyxy; }":  "dxc -spirv",
		"@fragment\nfn main() -> @location(0) vec4<f32> { return vec4(1.0);}": "WGSL",
		"SPIR-V:\nOpCapability Shader\nOpEntryPoint Fragment %main \"main\"":  "assembly after other text",
	} {
		messages := messagesOf(t, "", text)
		if strings.Count(messages, "\n") != 1 || !strings.Contains(messages, want) {
			t.Errorf("%q: got %q, want %q", text, messages, want)
		}
	}
}

func TestSpecialSpacesAreSpaces(t *testing.T) {
	for _, text := range []string{
		guarded,
		"#define A 1.0\n  " + imageOf("c = vec4(A);"),
		"vec2 mainSound(float t) { return vec2(t); }",
	} {
		_, want := describe(t, "", text)
		messages, code := describe(t, "", strings.ReplaceAll(text, " ", "\u00a0"))
		if code != want || strings.Count(messages, "\n") != 1 {
			t.Errorf("%s\ngives %s%s", text, messages, code)
		}
	}
}

func TestWhichSourcesAreForVulkan(t *testing.T) {
	const placed = "layout(location = 0) out vec4 c; void main() {}"
	for text, want := range map[string]bool{
		"#version 450\n" + placed:                                              true,
		"#version 450 core\n" + placed:                                         false,
		"#version 440\n" + placed:                                              false,
		"#version 450\nuniform float x;" + placed:                              false,
		"#version 450\nout vec4 c; void main() {}":                             false,
		"#version 310 es\nlayout(set = 1) uniform sampler2D s; void main() {}": true,
	} {
		if program, diagnostics := Compile("a.frag", text); program == nil || program.Shaders[0].Vulkan != want {
			t.Errorf("%q: got %v %v", text, program, diagnostics)
		}
	}
}

func bundle(text string, files map[string]string) string {
	return include.Bundle(text, func(path string) (string, bool) {
		text, found := files[path]
		return text, found
	})
}

func TestInclude(t *testing.T) {
	files := map[string]string{
		"lib/a.h": "#pragma once\n#include \"b.h\"\nfloat a() { return B; }",
		"lib/b.h": "#define B 2.0",
		"bad.h":   "\n\nfloat f = g;",
		"loop.h":  "#include \"loop.h\"",
	}
	for text, want := range map[string]string{
		"#include \"lib/a.h\"\n#include <lib/a.h>\n#if 0\n#include \"none\"\n#endif\nvoid main() { a(); }": "",
		"\n#include \"bad.h\"\nvoid main() {}": "2:2: error: in bad.h:3: the variable 'g'",
		"#include \"none.h\"":                  `"none.h" is not among the files given`,
		"#include \"loop.h\"":                  "include itself",
	} {
		expectMessage(t, "a.frag", bundle(text, files), want)
	}
}

func TestIncludeLimits(t *testing.T) {
	chain := func(depth, copies int) string {
		files := map[string]string{"1": ""}
		for i := 2; i <= depth; i++ {
			files[fmt.Sprint(i)] = strings.Repeat(fmt.Sprintf("#include \"%d\"\n", i-1), copies)
		}
		return bundle(fmt.Sprintf("#include \"%d\"\nvoid main() {}", depth), files)
	}
	expectMessage(t, "a.frag", chain(limits.Nesting, 1), "")
	expectMessage(t, "a.frag", chain(limits.Nesting+1, 1), "the limit of")
	expectMessage(t, "a.frag", chain(60, 2), "the limit of")
}
