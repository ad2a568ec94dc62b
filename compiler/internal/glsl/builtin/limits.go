package builtin

import (
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/limits"
)

// The implementation's limits, which are those of Mesa's iris driver.
const (
	MaxAttributes         = 16
	MaxVaryings           = 32 // locations
	MaxDrawBuffers        = 8
	MaxDistances          = 8  // clip and cull distances together
	MaxSamplers           = 32 // in one stage
	MaxTextureUnits       = 192
	MaxImageUnits         = 192
	MaxBufferBindings     = 96
	MaxUniformLocations   = 98304
	MaxInvocations        = limits.Invocations // in a workgroup, and along each of its axes
	MaxSharedBytes        = 64 << 10
	MaxCounterBytes       = 16384
	MaxSubroutines        = 256
	MaxFeedbackBuffers    = 4
	MaxFeedbackComponents = 64 // of one vertex in one buffer

	maxTextureCoords  = 8
	maxLights         = 8
	uniformComponents = 16384
	varyingComponents = 4 * MaxVaryings
)

var cullDistances = lang.Since(450, lang.Never, "ARB_cull_distance", "EXT_clip_cull_distance")

//go:noinline
func (d declarer) constant(name string, value vec) {
	d.add(Variable{Name: name, Type: types.Vector(types.Int, value.Size()), Class: Limit, Value: emit.Value{value}})
}

// limits adds constants, named without their "gl_Max".
//
//go:noinline
func (d declarer) limits(value int, names ...string) {
	for _, name := range names {
		d.constant("gl_Max"+name, emit.Int(value))
	}
}

func declareLimits(d declarer) {
	d.limits(MaxAttributes, "VertexAttribs")
	d.limits(MaxSamplers, "VertexTextureImageUnits", "TextureImageUnits")
	d.limits(MaxTextureUnits, "CombinedTextureImageUnits")
	d.limits(MaxDrawBuffers, "DrawBuffers")
	d.with(lang.Only("EXT_blend_func_extended")).limits(1, "DualSourceDrawBuffersEXT")

	old := d.with(lang.Desktop)
	old.limits(uniformComponents, "VertexUniformComponents", "FragmentUniformComponents")
	old.limits(varyingComponents, "VaryingFloats")
	old.limits(maxLights, "Lights")
	old.limits(MaxDistances, "ClipPlanes")
	old.limits(maxTextureCoords, "TextureUnits", "TextureCoords")

	d.with(lang.Since(410, 100)).limits(uniformComponents/4, "VertexUniformVectors", "FragmentUniformVectors")
	d.with(lang.Since(410, 100).UntilES(300)).limits(MaxVaryings, "VaryingVectors")
	d.with(lang.Since(lang.Never, 300)).limits(MaxVaryings, "VertexOutputVectors", "FragmentInputVectors")
	d.with(lang.Since(130, lang.Never)).limits(varyingComponents, "VaryingComponents")
	d.with(clipDistances).limits(MaxDistances, "ClipDistances")
	d.with(cullDistances).limits(MaxDistances, "CullDistances", "CombinedClipAndCullDistances")
	d.with(lang.Since(450, 320, "OES_sample_variables", "ARB_ES3_1_compatibility")).limits(16, "Samples")
	d.with(lang.Since(410, lang.Never, "ARB_viewport_array", "OES_viewport_array")).limits(16, "Viewports")
	d.with(lang.Integers).limits(7, "ProgramTexelOffset")
	d.with(lang.Integers).constant("gl_MinProgramTexelOffset", emit.Int(-8))

	feedback := d.with(lang.Since(440, lang.Never, "ARB_enhanced_layouts"))
	feedback.limits(MaxFeedbackBuffers, "TransformFeedbackBuffers")
	feedback.limits(MaxFeedbackComponents, "TransformFeedbackInterleavedComponents")

	geometry := d.with(lang.Geometry)
	geometry.limits(varyingComponents, "VertexOutputComponents", "GeometryInputComponents", "GeometryOutputComponents",
		"FragmentInputComponents", "GeometryVaryingComponents")
	geometry.limits(MaxSamplers, "GeometryTextureImageUnits")
	geometry.limits(MaxGeometryVertices, "GeometryOutputVertices")
	geometry.limits(1024, "GeometryTotalOutputComponents")
	geometry.limits(uniformComponents, "GeometryUniformComponents")

	declareTessellationLimits(d)
	declareResourceLimits(d)
}

func declareResourceLimits(d declarer) {
	counters, images := d.with(lang.AtomicCounters), d.with(lang.Images)
	stages := []string{"Vertex", "TessControl", "TessEvaluation", "Geometry", "Fragment", "Compute", "Combined"}
	for _, stage := range stages {
		counters.limits(4096, stage+"AtomicCounters")
		counters.limits(16, stage+"AtomicCounterBuffers")
		images.limits(32, stage+"ImageUniforms")
	}
	counters.limits(MaxBufferBindings, "AtomicCounterBindings")
	counters.limits(MaxCounterBytes, "AtomicCounterBufferSize")
	images.limits(MaxImageUnits, "ImageUnits", "CombinedImageUnitsAndFragmentOutputs", "CombinedShaderOutputResources")
	images.limits(16, "ImageSamples")

	d = d.with(lang.Compute)
	d.limits(MaxSamplers, "ComputeTextureImageUnits")
	d.limits(1024, "ComputeUniformComponents")
	d.constant("gl_MaxComputeWorkGroupCount", emit.Int(65535).Resize(3))
	d.constant("gl_MaxComputeWorkGroupSize", emit.Int(MaxInvocations).Resize(3))
}
