package compiler

import (
	"fmt"
	"strings"
	"sync"

	"nirlab/compiler/internal/glsl/check"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/preprocess"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/entry"
)

const shadertoyChannels = 4

// shadertoyUniforms are the inputs that Shadertoy declares for a shader.
var shadertoyUniforms = sync.OnceValue(func() (list []check.Supplied) {
	add := func(names string, choices ...*types.Type) {
		for _, name := range strings.Fields(names) {
			list = append(list, check.Supplied{Name: name, Storage: tree.Uniform, Types: choices})
		}
	}
	vec3 := types.Named("vec3")
	add("iResolution", vec3)
	add("iTime iTimeDelta iFrameRate", types.FloatType)
	add("iFrame", types.IntType)
	add("iMouse iDate", types.Named("vec4"))
	add("iSampleRate", types.FloatType)
	add("iChannelTime", types.ArrayOf(types.FloatType, shadertoyChannels))
	add("iChannelResolution", types.ArrayOf(vec3, shadertoyChannels))
	for i := range shadertoyChannels {
		// What a channel holds is chosen beside the text, and is not copied with it.
		add(fmt.Sprint("iChannel", i), types.Named("sampler2D"), types.Named("samplerCube"), types.Named("sampler3D"))
	}
	add("iCh0 iCh1 iCh2 iCh3", types.StructOf("Channel", []types.Field{
		{Name: "sampler", Type: types.Named("sampler2D"), Offset: tree.Unset},
		{Name: "size", Type: vec3, Offset: tree.Unset},
		{Name: "time", Type: types.FloatType, Offset: tree.Unset},
		{Name: "loaded", Type: types.IntType, Offset: tree.Unset},
	}))
	add("iGlobalTime iGlobalDelta", types.FloatType) // the names until 2017
	add("iGlobalFrame", types.IntType)
	add("iSampleOffset", types.IntType) // where a block of sound starts
	add("iTimeOffset", types.FloatType)
	return list
})

// imageMain ignores the alpha that mainImage gives, as Shadertoy's canvas does.
const imageMain = `out vec4 shadertoy_color;
void main() {
	vec4 shadertoy_pixel = vec4(0.0, 0.0, 0.0, 1.0);
	mainImage(shadertoy_pixel, gl_FragCoord.xy);
	shadertoy_color = vec4(shadertoy_pixel.xyz, 1.0);
}`

// rayMain calls a function with the ray through the pixel. The view is that of one face of a cube.
const rayMain = `out vec4 shadertoy_color;
uniform vec3 shadertoy_origin;
uniform mat3 shadertoy_view;
void main() {
	vec3 shadertoy_ray = shadertoy_view * vec3(2.0 * gl_FragCoord.xy / iResolution.xy - 1.0, 1.0);
	%s(shadertoy_color, gl_FragCoord.xy, shadertoy_origin, normalize(shadertoy_ray));
}`

// soundMain computes a sample for each pixel, in rows of 512, and writes both sides as a low and a high byte.
const soundMain = `out vec4 shadertoy_color;
void main() {
	int shadertoy_sample = int(gl_FragCoord.x) + 512 * int(gl_FragCoord.y);
	float shadertoy_time = iTimeOffset + float(shadertoy_sample) / iSampleRate;
	uvec2 shadertoy_level = uvec2(32767.5 + 32767.5 * clamp(mainSound(%s), -1.0, 1.0));
	shadertoy_color = vec4(shadertoy_level.xxyy >> uvec4(0, 8, 0, 8) & 255u) / 255.0;
}`

// shadertoyMains returns the forms that main may have, for the function that the source starts in.
func shadertoyMains(start string) []string {
	switch {
	case start == entry.Sound:
		return []string{
			fmt.Sprintf(soundMain, "iSampleOffset + shadertoy_sample, shadertoy_time"),
			fmt.Sprintf(soundMain, "shadertoy_time"), // the form until 2020
		}
	case start != entry.Image:
		return []string{fmt.Sprintf(rayMain, start)}
	}
	return []string{imageMain}
}

// asShadertoy supplies what Shadertoy puts around a tab.
func (f *glslFile) asShadertoy(start string) readings {
	source := supply(f.source, preprocess.StandardDefines("HW_PERFORMANCE")) // 1, as on a desktop
	source.Version = lang.Version{Number: 300, ES: true}
	source.Vulkan = f.words.usesVulkan()
	source.Common = true
	// Macros do not reach Shadertoy's main. A common tab that wraps mainImage relies on that, to rename the later one.
	if !f.words.imageFunction {
		source.EpilogueMacro = start
	}
	source.Host = check.Host{Variables: shadertoyUniforms(), HighPrecision: true, WebGL: true}
	r := readings{tolerant: true}
	for _, main := range shadertoyMains(start) {
		source.Epilogue = main
		r.programs = append(r.programs, alone(fragmentStage, source))
	}
	return r
}
