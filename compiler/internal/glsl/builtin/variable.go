package builtin

import (
	"fmt"
	"sync"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// Class says where a built-in variable's value comes from or goes to.
type Class uint8

// The classes.
const (
	Input Class = iota
	Output
	Uniform
	SystemValue
	Limit   // a constant
	Fetched // what the framebuffer holds
	Hint    // an output that a driver may ignore
)

// Variable is a built-in variable in some stages and dialects.
type Variable struct {
	Name    string
	Type    *types.Type
	Class   Class
	Feature lang.Feature
	Stages  Stages

	Slot   int                          // of an input or an output
	Load   func(*emit.Emitter) emit.Vec // of a system value
	Value  emit.Value                   // of a limit
	MaxLen int                          // of an array that the shader sizes

	Patch, PerPrimitive bool

	// Block names the block that it is an array of, such as gl_PerVertex for gl_in. It then has Members, and no Type.
	Block   string
	Members []*Variable
}

// Member returns a member of a block, or nil.
func (v *Variable) Member(name string) *Variable {
	for _, m := range v.Members {
		if m.Name == name {
			return m
		}
	}
	return nil
}

// Variables returns the variables of a name, in whatever dialect and stage.
func Variables(name string) []*Variable { return variables()[name] }

// declarer adds variables that exist under the same conditions.
type declarer struct {
	table   map[string][]*Variable
	stages  Stages
	feature lang.Feature

	owner        *Variable // the block that they are members of, or nil
	perPrimitive bool
}

func (d declarer) with(feature lang.Feature) declarer {
	d.feature = feature
	return d
}

//go:noinline
func (d declarer) add(v Variable) {
	v.Feature, v.Stages = d.feature, d.stages
	v.PerPrimitive = d.perPrimitive
	if d.owner != nil {
		d.owner.Members = append(d.owner.Members, &v)
	} else {
		d.table[v.Name] = append(d.table[v.Name], &v)
	}
}

//go:noinline
func (d declarer) slot(class Class, t *types.Type, name string, slot int) {
	d.add(Variable{Name: name, Type: t, Class: class, Slot: slot})
}

// slots adds an array whose length the shader settles.
func (d declarer) slots(class Class, elem *types.Type, name string, slot, maxLen int) {
	d.add(Variable{Name: name, Type: types.ArrayOf(elem, types.Unsized), Class: class, Slot: slot, MaxLen: maxLen})
}

func (d declarer) system(t *types.Type, name string, op ir.Op) {
	inner := t.Innermost()
	d.derived(t, name, func(e *emit.Emitter) vec {
		return e.Result(e.B.Intrinsic(op, ScalarOf(inner.Kind).Bits, inner.Rows))
	})
}

// derived adds a system value that is computed from others.
//
//go:noinline
func (d declarer) derived(t *types.Type, name string, load func(*emit.Emitter) vec) {
	d.add(Variable{Name: name, Type: t, Class: SystemValue, Load: load})
}

var (
	floatType, intType = types.FloatType, types.IntType
	vec2Type           = types.Vector(types.Float, 2)
	vec3Type           = types.Vector(types.Float, 3)
	vec4Type           = types.Vector(types.Float, 4)
)

// The features that bring only a variable or two.
var (
	clipDistances = lang.Since(130, lang.Never, "EXT_clip_cull_distance")

	vertexLayer    = lang.Only("ARB_shader_viewport_layer_array", "AMD_vertex_shader_layer")
	vertexViewport = lang.Only("ARB_shader_viewport_layer_array", "AMD_vertex_shader_viewport_index")
	instancing     = lang.Since(140, 300, "ARB_draw_instanced", "EXT_gpu_shader4")

	helperInvocations = lang.Since(450, 310, "ARB_ES3_1_compatibility")
	primitiveIDs      = lang.Since(150, 320, "EXT_gpu_shader4", "EXT_geometry_shader", "OES_geometry_shader")
	fragmentLayer     = lang.Since(430, 320, "ARB_fragment_layer_viewport", "EXT_geometry_shader",
		"OES_geometry_shader")
	fragmentViewport = lang.Since(430, lang.Never, "ARB_fragment_layer_viewport", "OES_viewport_array")
	sampleShading    = lang.Since(400, 320, "ARB_sample_shading", "OES_sample_variables")
	inputSampleMask  = lang.Since(400, 320, "ARB_gpu_shader5", "OES_sample_variables")
)

var variables = sync.OnceValue(func() map[string][]*Variable {
	table := map[string][]*Variable{}
	declareAttributes(declarer{table: table, stages: vertex})
	declareVaryings(declarer{table: table, stages: fragment}, Input)
	declareVertex(declarer{table: table, stages: vertex})
	declareFragment(declarer{table: table, stages: fragment})
	declareGeometry(declarer{table: table, stages: geometry})
	declareTessellation(declarer{table: table, stages: tessControl | tessEval})
	declareMesh(declarer{table: table, stages: mesh, feature: lang.Mesh})
	declareCompute(declarer{table: table, stages: workgroups, feature: lang.Compute})
	declareVulkan(declarer{table: table, stages: allStages})
	declareSubgroups(declarer{table: table, stages: allStages})
	declareState(declarer{table: table, stages: allStages})
	declareLimits(declarer{table: table, stages: allStages})
	return table
})

func declareAttributes(d declarer) {
	d = d.with(lang.Desktop)
	d.slot(Input, vec4Type, "gl_Vertex", ir.AttribPosition)
	d.slot(Input, vec3Type, "gl_Normal", ir.AttribNormal)
	d.slot(Input, vec4Type, "gl_Color", ir.AttribColor0)
	d.slot(Input, vec4Type, "gl_SecondaryColor", ir.AttribColor1)
	d.slot(Input, floatType, "gl_FogCoord", ir.AttribFog)
	for i := range maxTextureCoords {
		d.slot(Input, vec4Type, fmt.Sprint("gl_MultiTexCoord", i), ir.AttribTexCoord0+i)
	}
}

// declareVaryings adds what has the same name on both sides of the rasterizer.
func declareVaryings(d declarer, class Class) {
	d.with(lang.Desktop).slots(class, vec4Type, "gl_TexCoord", ir.SlotTexCoord0, maxTextureCoords)
	d.with(lang.Desktop).slot(class, floatType, "gl_FogFragCoord", ir.SlotFog)
	declareDistances(d, class)
}

func declareDistances(d declarer, class Class) {
	d.with(clipDistances).slots(class, floatType, "gl_ClipDistance", ir.SlotClipDist0, MaxDistances)
	d.with(cullDistances).slots(class, floatType, "gl_CullDistance", ir.SlotCullDist0, MaxDistances)
}

// declarePerVertex adds the members of gl_PerVertex.
func declarePerVertex(d declarer, class Class, pointSize lang.Feature) {
	d.slot(class, vec4Type, "gl_Position", ir.SlotPosition)
	d.with(pointSize).slot(class, floatType, "gl_PointSize", ir.SlotPointSize)
	declareVaryings(d, class)
	old := d.with(lang.Desktop)
	old.slot(class, vec4Type, "gl_ClipVertex", ir.SlotClipVertex)
	old.slot(class, vec4Type, "gl_FrontColor", ir.SlotColor0)
	old.slot(class, vec4Type, "gl_FrontSecondaryColor", ir.SlotColor1)
	old.slot(class, vec4Type, "gl_BackColor", ir.SlotBackColor0)
	old.slot(class, vec4Type, "gl_BackSecondaryColor", ir.SlotBackColor1)
}

func declareVertex(d declarer) {
	declarePerVertex(d, Output, lang.Always)
	d.with(vertexLayer).slot(Output, intType, "gl_Layer", ir.SlotLayer)
	d.with(vertexViewport).slot(Output, intType, "gl_ViewportIndex", ir.SlotViewport)

	d.with(lang.Integers).system(intType, "gl_VertexID", ir.OpLoadVertexID)
	d.with(instancing).system(intType, "gl_InstanceID", ir.OpLoadInstanceID)
	d.with(lang.Only("ARB_draw_instanced")).system(intType, "gl_InstanceIDARB", ir.OpLoadInstanceID)
	d.with(lang.Only("EXT_draw_instanced")).system(intType, "gl_InstanceIDEXT", ir.OpLoadInstanceID)
	drawParameter := func(name string, op ir.Op) {
		d.with(lang.Since(460, lang.Never)).system(intType, name, op)
		d.with(lang.Only("ARB_shader_draw_parameters")).system(intType, name+"ARB", op)
	}
	drawParameter("gl_BaseVertex", ir.OpLoadBaseVertex)
	drawParameter("gl_BaseInstance", ir.OpLoadBaseInstance)
	d.stages |= task | mesh
	drawParameter("gl_DrawID", ir.OpLoadDrawID)
}

func declareFragment(d declarer) {
	d.system(vec4Type, "gl_FragCoord", ir.OpLoadFragCoord)
	d.system(types.BoolType, "gl_FrontFacing", ir.OpLoadFrontFace)
	d.with(helperInvocations).system(types.BoolType, "gl_HelperInvocation", ir.OpLoadHelperInvocation)
	weights := d.with(lang.Only("EXT_fragment_shader_barycentric"))
	weights.derived(vec3Type, "gl_BaryCoordEXT", vertexWeights(ir.InterpSmooth))
	weights.derived(vec3Type, "gl_BaryCoordNoPerspEXT", vertexWeights(ir.InterpNoPerspective))
	d.slot(Input, vec2Type, "gl_PointCoord", ir.SlotPointCoord)
	d.with(lang.Desktop).slot(Input, vec4Type, "gl_Color", ir.SlotColor0)
	d.with(lang.Desktop).slot(Input, vec4Type, "gl_SecondaryColor", ir.SlotColor1)
	d.with(primitiveIDs).slot(Input, intType, "gl_PrimitiveID", ir.SlotPrimitive)
	d.with(fragmentLayer).slot(Input, intType, "gl_Layer", ir.SlotLayer)
	d.with(fragmentViewport).slot(Input, intType, "gl_ViewportIndex", ir.SlotViewport)

	colors := types.ArrayOf(vec4Type, MaxDrawBuffers)
	d.with(lang.Legacy).slot(Output, vec4Type, "gl_FragColor", ir.ResultColor)
	d.with(lang.Legacy).slot(Output, colors, "gl_FragData", ir.ResultData0)
	d.with(lang.FramebufferFetch.UntilES(300)).slot(Fetched, colors, "gl_LastFragData", ir.ResultData0)
	dual := d.with(lang.Only("EXT_blend_func_extended").UntilES(300))
	dual.slot(Output, vec4Type, "gl_SecondaryFragColorEXT", ir.ResultDualSource)
	dual.slot(Output, types.ArrayOf(vec4Type, 1), "gl_SecondaryFragDataEXT", ir.ResultDualSource)
	d.with(lang.Since(110, 300)).slot(Output, floatType, "gl_FragDepth", ir.ResultDepth)
	d.with(lang.Only("EXT_frag_depth")).slot(Output, floatType, "gl_FragDepthEXT", ir.ResultDepth)
	d.with(lang.Only("ARB_shader_stencil_export")).slot(Output, intType, "gl_FragStencilRefARB", ir.ResultStencil)
	d.with(lang.Only("AMD_shader_stencil_export")).slot(Output, intType, "gl_FragStencilRefAMD", ir.ResultStencil)

	samples := d.with(sampleShading)
	mask := types.ArrayOf(intType, 1)
	samples.system(intType, "gl_SampleID", ir.OpLoadSampleID)
	samples.system(vec2Type, "gl_SamplePosition", ir.OpLoadSamplePos)
	samples.slot(Output, mask, "gl_SampleMask", ir.ResultSampleMask)
	samples.uniforms(intType, "gl_NumSamples")
	d.with(inputSampleMask).system(mask, "gl_SampleMaskIn", ir.OpLoadSampleMaskIn)
}

func declareCompute(d declarer) {
	uvec3 := types.Vector(types.Uint, 3)
	d.system(uvec3, "gl_NumWorkGroups", ir.OpLoadNumWorkgroups)
	d.system(uvec3, "gl_WorkGroupID", ir.OpLoadWorkgroupID)
	d.system(uvec3, "gl_LocalInvocationID", ir.OpLoadLocalInvocationID)
	d.system(uvec3, "gl_GlobalInvocationID", ir.OpLoadGlobalInvocationID)
	d.system(types.UintType, "gl_LocalInvocationIndex", ir.OpLoadLocalInvocationIndex)
}

// StagesOf returns the stages that have a built-in variable, or a member of a built-in block, of some name.
func StagesOf(name string) (stages Stages) {
	for _, v := range Variables(name) {
		stages |= v.Stages
	}
	for _, instance := range ArrayedBlocks {
		for _, block := range Variables(instance) {
			if block.Member(name) != nil {
				stages |= block.Stages
			}
		}
	}
	return stages
}
