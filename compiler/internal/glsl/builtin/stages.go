package builtin

import (
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// This file has what only the geometry, tessellation, task and mesh stages have.

// The limits of those stages.
const (
	MaxGeometryVertices = 256
	MaxPayloadBytes     = 64<<10 - 32
	maxTessLevel        = 64
)

// The features that bring only a variable or two.
var (
	geometryPointSize = lang.Desktop.Or("EXT_geometry_point_size", "OES_geometry_point_size")
	patchPointSize    = lang.Desktop.Or("EXT_tessellation_point_size", "OES_tessellation_point_size")
	geometryViewport  = lang.Since(410, lang.Never, "ARB_viewport_array", "OES_viewport_array")
)

// ArrayedBlocks names the built-in arrays of blocks.
var ArrayedBlocks = []string{"gl_in", "gl_out", "gl_MeshVerticesEXT", "gl_MeshPrimitivesEXT"}

// block adds an array of blocks with an element for each vertex or primitive,
// and returns a declarer of its members.
func (d declarer) block(class Class, name, instance string) declarer {
	d.add(Variable{Name: instance, Class: class, Block: name})
	all := d.table[instance]
	d.owner = all[len(all)-1]
	return d
}

// ofPatch adds an array that belongs to the whole patch.
func (d declarer) ofPatch(class Class, name string, length, slot int) {
	d.add(Variable{Name: name, Type: types.ArrayOf(floatType, length), Class: class, Slot: slot, Patch: true})
}

func declareGeometry(d declarer) {
	declarePerVertex(d.block(Input, "gl_PerVertex", "gl_in"), Input, geometryPointSize)
	declarePerVertex(d, Output, geometryPointSize)
	d.system(intType, "gl_PrimitiveIDIn", ir.OpLoadPrimitiveID)
	d.with(lang.GeometryInvocations).system(intType, "gl_InvocationID", ir.OpLoadInvocationID)
	d.slot(Output, intType, "gl_PrimitiveID", ir.SlotPrimitive)
	d.slot(Output, intType, "gl_Layer", ir.SlotLayer)
	d.with(geometryViewport).slot(Output, intType, "gl_ViewportIndex", ir.SlotViewport)
}

func declareTessellation(d declarer) {
	declarePerVertex(d.block(Input, "gl_PerVertex", "gl_in"), Input, patchPointSize)
	d.system(intType, "gl_PatchVerticesIn", ir.OpLoadPatchVerticesIn)
	d.system(intType, "gl_PrimitiveID", ir.OpLoadPrimitiveID)

	d.stages = tessControl
	declarePerVertex(d.block(Output, "gl_PerVertex", "gl_out"), Output, patchPointSize)
	d.system(intType, "gl_InvocationID", ir.OpLoadInvocationID)
	d.ofPatch(Output, "gl_TessLevelOuter", 4, ir.SlotTessLevelOuter)
	d.ofPatch(Output, "gl_TessLevelInner", 2, ir.SlotTessLevelInner)
	box := types.ArrayOf(vec4Type, 2)
	d.with(lang.Since(lang.Never, 320)).slot(Hint, box, "gl_BoundingBox", 0)
	d.with(lang.Only("EXT_primitive_bounding_box")).slot(Hint, box, "gl_BoundingBoxEXT", 0)
	d.with(lang.Only("OES_primitive_bounding_box")).slot(Hint, box, "gl_BoundingBoxOES", 0)

	d.stages = tessEval
	declarePerVertex(d, Output, patchPointSize)
	d.system(vec3Type, "gl_TessCoord", ir.OpLoadTessCoord)
	d.ofPatch(Input, "gl_TessLevelOuter", 4, ir.SlotTessLevelOuter)
	d.ofPatch(Input, "gl_TessLevelInner", 2, ir.SlotTessLevelInner)
	layered := d.with(lang.Only("ARB_shader_viewport_layer_array"))
	layered.slot(Output, intType, "gl_Layer", ir.SlotLayer)
	layered.slot(Output, intType, "gl_ViewportIndex", ir.SlotViewport)
}

func declareMesh(d declarer) {
	vertices := d.block(Output, "gl_MeshPerVertexEXT", "gl_MeshVerticesEXT")
	vertices.slot(Output, vec4Type, "gl_Position", ir.SlotPosition)
	vertices.slot(Output, floatType, "gl_PointSize", ir.SlotPointSize)
	declareDistances(vertices, Output)

	d.perPrimitive = true
	primitives := d.block(Output, "gl_MeshPerPrimitiveEXT", "gl_MeshPrimitivesEXT")
	primitives.slot(Output, intType, "gl_PrimitiveID", ir.SlotPrimitive)
	primitives.slot(Output, intType, "gl_Layer", ir.SlotLayer)
	primitives.slot(Output, intType, "gl_ViewportIndex", ir.SlotViewport)
	primitives.with(shadingRates).slot(Output, intType, "gl_PrimitiveShadingRateEXT", ir.SlotShadingRate)
	primitives.slot(Output, types.BoolType, "gl_CullPrimitiveEXT", ir.SlotCullPrimitive)
	for i, shape := range []string{"Point", "Line", "Triangle"} {
		name := "gl_Primitive" + shape + "IndicesEXT"
		d.slots(Output, types.Vector(types.Uint, i+1), name, ir.SlotPrimitiveIndices, ir.MaxVerticesOut)
	}
}

func declareTessellationLimits(d declarer) {
	d = d.with(lang.Tessellation)
	d.limits(ir.MaxPatchVertices, "PatchVertices")
	d.limits(maxTessLevel, "TessGenLevel")
	d.limits(120, "TessPatchComponents")
	d.limits(4096, "TessControlTotalOutputComponents")
	for _, stage := range []string{"TessControl", "TessEvaluation"} {
		d.limits(varyingComponents, stage+"InputComponents", stage+"OutputComponents")
		d.limits(MaxSamplers, stage+"TextureImageUnits")
		d.limits(uniformComponents, stage+"UniformComponents")
	}
}

func addStageFunctions(g group) {
	g.in(geometry).add("EmitVertex", onStream(ir.OpEmitVertex), "void()")
	g.in(geometry).add("EndPrimitive", onStream(ir.OpEndPrimitive), "void()")
	streams := g.in(geometry).with(lang.Streams)
	streams.add("EmitStreamVertex", onStream(ir.OpEmitVertex), "void(stream int)")
	streams.add("EndStreamPrimitive", onStream(ir.OpEndPrimitive), "void(stream int)")

	g.in(tessControl).add("barrier", patchBarrier, "void()")

	g = g.with(lang.Mesh)
	g.in(mesh).add("SetMeshOutputsEXT", func(c *Call) emit.Value {
		c.B.Intrinsic(ir.OpSetVertexAndPrimitiveCount, 0, 0, c.Def(c.arg(0)), c.Def(c.arg(1)))
		return nil
	}, "void(uint, uint)")
	g.in(task).add("EmitMeshTasksEXT", func(c *Call) emit.Value {
		c.B.Intrinsic(ir.OpLaunchMeshWorkgroups, 0, 0, c.Def(emit.Generate(len(c.Args), c.arg)))
		return nil
	}, "void(uint, uint, uint)")
}

// onStream expands to an op on the stream that the call names, or else on the first.
func onStream(op ir.Op) Expansion {
	return func(c *Call) emit.Value {
		v := c.B.Intrinsic(op, 0, 0)
		if len(c.Args) > 0 {
			c.B.S.At(v).Set(ir.Stream, int32(c.arg(0).Bits(0)))
		}
		return nil
	}
}

func patchBarrier(c *Call) emit.Value {
	if c.Vulkan { // there, a control barrier also orders the outputs with a fence
		memoryBarrier(ir.MemoryOutput)(c)
	}
	c.B.Intrinsic(ir.OpControlBarrier, 0, 0)
	return nil
}
