package lab

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nirlab/internal/diag"
	"nirlab/internal/machine"
	"nirlab/internal/sources"
	"nirlab/lab/experiment"
)

func expectVerified(t *testing.T, compiler *Compiler, source experiment.Source) {
	t.Helper()
	v := compiler.Verify(source, VerifyOptions{Inputs: 3, MiscompilesOnly: true})
	expectNoMiscompile(t, v)
	if v.Conclusive == 0 {
		t.Errorf("%s has no conclusive input: %+v", v.Name, v.Inconclusive)
	}
}

func TestTypesAndResourcesVerify(t *testing.T) {
	t.Parallel()
	names, _ := filepath.Glob("testdata/types/*")
	if len(names) == 0 {
		t.Fatal("there are no shaders")
	}
	for _, platform := range []string{"skl", "dg2"} {
		compiler := validatingCompiler(t, platform, nil)
		for _, name := range names {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			expectVerified(t, compiler, experiment.Source{Name: name, Text: string(text)})
		}
	}
}

func TestEveryImageFormatVerifies(t *testing.T) {
	t.Parallel()
	const shader = `#version 450
layout(local_size_x = 4) in;
layout(%s, binding = 0) uniform %simage2D picture;
layout(std430, binding = 0) buffer Data { %[2]svec4 given[4]; %[2]svec4 old[]; };
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    old[at.x] = imageLoad(picture, at);
    imageStore(picture, at, given[gl_LocalInvocationIndex] * %s);
}`
	for _, platform := range []string{"ivb", "hsw", "skl"} {
		compiler := validatingCompiler(t, platform, nil)
		for name, format := range machine.Formats {
			if format.Channels() == 3 && !strings.HasPrefix(name, "r11f") {
				continue
			}
			prefix := map[machine.Encoding]string{machine.Uint: "u", machine.Sint: "i"}[format.Encoding]
			scale := prefix + "vec4(1, 100, -10000, -1)"
			text := fmt.Sprintf(shader, name, prefix, scale)
			expectVerified(t, compiler, experiment.Source{Name: name + ".comp", Text: text})
		}
	}
}

func TestMediumpIsLoweredOnlyOnRequest(t *testing.T) {
	t.Parallel()
	source := experiment.Source{Name: "a.frag", Text: `#version 300 es
precision mediump float;
uniform sampler2D picture;
uniform highp float scale;
in vec2 uv;
out vec4 color;
void main() { color = mix(texture(picture, uv), uv.xyxy, smoothstep(0.1, 0.9, length(uv))) * scale; }`}
	rounds := func(set map[string]string) bool {
		v := validatingCompiler(t, "tgl", set).Verify(source, VerifyOptions{Inputs: 8})
		expectNoMiscompile(t, v)
		return strings.Contains(fmt.Sprint(v.Differences), "lower_mediump")
	}
	if rounds(nil) || !rounds(map[string]string{"options.lower_mediump": "on"}) {
		t.Error("lower_mediump must change results just when its option is on")
	}
}

func TestEveryKernelCompiles(t *testing.T) {
	t.Parallel()
	compiler := validatingCompiler(t, "dg2", nil)
	compiler.Validate = false
	eachProgram(t, "kernels", func(_ sources.File, source experiment.Source) {
		if list := compiler.Measure(source).Diagnostics; diag.HasErrors(list) {
			t.Error(list)
		}
	})
}

func TestAFloatSwapComparesFloats(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile("testdata/float-swap.shader_test")
	if err != nil {
		t.Fatal(err)
	}
	for _, on := range forms {
		source := experiment.Source{Name: "a.shader_test", Text: string(text)}
		result := validatingCompiler(t, "tgl", nil).Test(source, on)
		if result.Status != experiment.Passed {
			t.Errorf("%s on %s: %v", result.Status, on, result.Diagnostics)
		}
	}
}
