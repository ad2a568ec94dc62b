package compiler

import (
	"strings"

	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/preprocess"
)

// shadertoyUniforms are the inputs that Shadertoy declares for a shader.
var shadertoyUniforms = []struct{ typ, name, size string }{
	{"vec3", "iResolution", ""}, {"float", "iTime", ""}, {"float", "iTimeDelta", ""}, {"float", "iFrameRate", ""}, {"int", "iFrame", ""},
	{"vec4", "iMouse", ""}, {"vec4", "iDate", ""}, {"float", "iSampleRate", ""},
	{"float", "iChannelTime", "[4]"}, {"vec3", "iChannelResolution", "[4]"},
	{"sampler2D", "iChannel0", ""}, {"sampler2D", "iChannel1", ""}, {"sampler2D", "iChannel2", ""}, {"sampler2D", "iChannel3", ""},
}

// shadertoyMain ignores the alpha that mainImage gives, as Shadertoy's canvas does.
const shadertoyMain = `out vec4 shadertoy_color;
void main() {
	vec4 shadertoy_pixel = vec4(0.0, 0.0, 0.0, 1.0);
	mainImage(shadertoy_pixel, gl_FragCoord.xy);
	shadertoy_color = vec4(shadertoy_pixel.xyz, 1.0);
}`

func (s *survey) isShadertoy() bool { return s.has("mainImage") && !s.declared["main"] }

// wrapShadertoy supplies what Shadertoy puts around a mainImage, less the uniforms that the source has itself.
func wrapShadertoy(source *preprocess.Source, words *survey) {
	var prologue strings.Builder
	prologue.WriteString("precision highp float; precision highp int;")
	for _, u := range shadertoyUniforms {
		if !words.declared[u.name] {
			prologue.WriteString("uniform " + u.typ + " " + u.name + u.size + ";")
		}
	}
	source.Version, source.Vulkan = lang.Version{Number: 300, ES: true}, words.usesVulkan()
	source.Prologue, source.Epilogue = prologue.String(), shadertoyMain
}
