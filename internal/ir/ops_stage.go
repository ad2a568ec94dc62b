package ir

// stageOps are those of the geometry, tessellation, task and mesh stages.
func stageOps() []OpInfo {
	const load = HasResult | Removable
	var (
		read    = []Index{Base, Component, Range}
		write   = []Index{Base, Component, WriteMask, Range}
		stream  = []Index{Stream}
		aligned = []Index{Base, AlignMul, AlignOffset}
	)
	return []OpInfo{
		intrinsic(OpLoadPerVertexInput, "load_per_vertex_input", pure|SlotOffset, 0, comps(1), read,
			"(vertex): reads an input of one of the primitive's vertices."),
		intrinsic(OpLoadPerVertexOutput, "load_per_vertex_output", load|SlotOffset, 0, comps(1), read,
			"(vertex): reads back an output of one of the patch's or the mesh's vertices."),
		intrinsic(OpStorePerVertexOutput, "store_per_vertex_output", SlotOffset, 0, comps(0, 1), write,
			"(value, vertex): writes an output of one of the patch's or the mesh's vertices."),
		intrinsic(OpLoadPerPrimitiveOutput, "load_per_primitive_output", load|SlotOffset, 0, comps(1), read,
			"(primitive): reads back an output of one of the mesh's primitives."),
		intrinsic(OpStorePerPrimitiveOutput, "store_per_primitive_output", SlotOffset, 0, comps(0, 1), write,
			"(value, primitive): writes an output of one of the mesh's primitives."),

		intrinsic(OpLoadTaskPayload, "load_task_payload", load, 0, comps(1), aligned,
			"(offset): reads the task payload at base + offset."),
		intrinsic(OpStoreTaskPayload, "store_task_payload", 0, 0, comps(0, 1),
			[]Index{Base, WriteMask, AlignMul, AlignOffset},
			"(value, offset): writes the task payload at base + offset."),
		intrinsic(OpLaunchMeshWorkgroups, "launch_mesh_workgroups", 0, 0, comps(3), nil,
			"(size): starts that many mesh workgroups, once the task's own has ended."),

		intrinsic(OpEmitVertex, "emit_vertex", 0, 0, nil, stream,
			"Adds a vertex with the present outputs, unless the shader has made its most."),
		intrinsic(OpEndPrimitive, "end_primitive", 0, 0, nil, stream, "Ends a strip."),
		intrinsic(OpEmitVertexWithCounter, "emit_vertex_with_counter", 0, 0, comps(1), stream,
			"(count): an emit_vertex after so many others."),
		intrinsic(OpEndPrimitiveWithCounter, "end_primitive_with_counter", 0, 0, comps(1), stream,
			"(count): ends a strip after so many vertices in all."),
		intrinsic(OpSetVertexAndPrimitiveCount, "set_vertex_and_primitive_count", 0, 0, comps(1, 1), nil,
			"(vertices, primitives): says how many a mesh has. A geometry shader gives only the first."),

		systemValue(OpLoadInvocationID, "invocation_id", 1,
			"A control shader's output vertex, or which of a primitive's geometry invocations this is."),
		systemValue(OpLoadPrimitiveID, "primitive_id", 1, "The index of the patch or the primitive in its draw."),
		systemValue(OpLoadTessCoord, "tess_coord", 3, "The vertex's place in its patch."),
		systemValue(OpLoadWorkgroupIndex, "workgroup_index", 1, "The workgroup's place in its dispatch, by rows."),
		systemValue(OpLoadPatchVerticesIn, "patch_vertices_in", 1, "The number of vertices in the input patch."),
	}
}

// stagesOf returns a bit for each stage that may have an op.
func stagesOf(op Op) uint {
	switch op {
	case OpLoadPerVertexInput, OpLoadPrimitiveID:
		return 1<<TessControl | 1<<TessEval | 1<<Geometry
	case OpLoadPerVertexOutput, OpStorePerVertexOutput:
		return 1<<TessControl | 1<<Mesh
	case OpLoadPerPrimitiveOutput, OpStorePerPrimitiveOutput:
		return 1 << Mesh
	case OpLoadTaskPayload, OpLoadWorkgroupIndex:
		return 1<<Task | 1<<Mesh
	case OpStoreTaskPayload, OpLaunchMeshWorkgroups:
		return 1 << Task
	case OpEmitVertex, OpEndPrimitive, OpEmitVertexWithCounter, OpEndPrimitiveWithCounter:
		return 1 << Geometry
	case OpSetVertexAndPrimitiveCount:
		return 1<<Geometry | 1<<Mesh
	case OpLoadInvocationID:
		return 1<<TessControl | 1<<Geometry
	case OpLoadTessCoord:
		return 1 << TessEval
	case OpLoadPatchVerticesIn:
		return 1<<TessControl | 1<<TessEval
	case OpLoadInput:
		return 1<<Vertex | 1<<TessEval | 1<<Fragment
	case OpLoadOutput:
		return 1<<TessControl | 1<<Fragment
	case OpStoreOutput:
		return ^uint(1 << Mesh)
	case OpLoadInterpolatedInput, OpLoadFsInputInterpDeltas, OpLoadBarycentricPixel, OpLoadBarycentricCentroid,
		OpLoadBarycentricSample, OpLoadBarycentricAtSample, OpLoadBarycentricAtOffset:
		return 1 << Fragment
	}
	return ^uint(0)
}

// IsEmit reports whether the op adds a vertex to a geometry shader's strip.
func (op Op) IsEmit() bool { return op == OpEmitVertex || op == OpEmitVertexWithCounter }

// takesSources reports whether an instruction of the op may have so many sources.
func (op Op) takesSources(n int) bool {
	want := len(op.Info().InComps)
	return n == want || op.Is(Variadic) || op.Is(SlotOffset) && n == want+1
}
