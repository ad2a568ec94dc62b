package ir

import "slices"

func intrinsicOps() []OpInfo {
	const (
		load   = HasResult | Removable
		atomic = HasResult
	)
	var (
		slot     = []Index{Base, Component}
		aligned  = []Index{AlignMul, AlignOffset}
		buffer   = []Index{Access, AlignMul, AlignOffset, UniformBlock}
		image    = []Index{Dim, Arrayed, DataKind, Access}
		imageOp  = []Index{Dim, Arrayed, Atomic, Access}
		interp   = []Index{InterpMode}
		atomicOp = []Index{Atomic}
		swap     = []Index{FloatSwap}
	)
	return []OpInfo{
		intrinsic(OpLoadParam, "load_param", pure, 0, nil, []Index{Param, DerefType},
			"An argument of this function: a value, or a deref of the given type."),
		intrinsic(OpLoadDeref, "load_deref", load, 0, comps(1), nil,
			"Reads the scalar or vector that a deref refers to."),
		intrinsic(OpStoreDeref, "store_deref", 0, 0, comps(1, 0), []Index{WriteMask},
			"(deref, value): writes the masked components."),
		intrinsic(OpDerefAtomic, "deref_atomic", atomic, 1, comps(1, 1), atomicOp,
			"(deref, data): updates a scalar, and returns its old value."),
		intrinsic(OpDerefAtomicSwap, "deref_atomic_swap", atomic, 1, comps(1, 1, 1), swap,
			"(deref, expected, data): compares and swaps a scalar."),
		intrinsic(OpDerefBufferArrayLength, "deref_buffer_array_length", pure, 1, comps(1), nil,
			"The length of a storage buffer's unsized array."),
		intrinsic(OpDerefAddress, "deref_address", pure, 1, comps(1), nil,
			"The device address of a deref that comes from a deref_cast."),
		intrinsic(OpInterpDerefAtCentroid, "interp_deref_at_centroid", pure, 0, comps(1), nil,
			"An input, interpolated at the centroid."),
		intrinsic(OpInterpDerefAtSample, "interp_deref_at_sample", pure, 0, comps(1, 1), nil,
			"(deref, sample): an input, interpolated at a sample."),
		intrinsic(OpInterpDerefAtOffset, "interp_deref_at_offset", pure, 0, comps(1, 2), nil,
			"(deref, offset): an input, interpolated near the pixel's centre."),

		intrinsic(OpLoadInput, "load_input", pure|SlotOffset, 0, nil, []Index{Base, Component, Range},
			"Reads a vertex attribute, a flat varying, or an input of a patch."),
		intrinsic(OpLoadInterpolatedInput, "load_interpolated_input", pure, 0, comps(2), slot,
			"Interpolates a varying at barycentric coordinates."),
		intrinsic(OpLoadFsInputInterpDeltas, "load_fs_input_interp_deltas", pure, 3, nil, slot,
			"A varying's plane: it is x + y * barycentric.y + z * barycentric.x."),
		intrinsic(OpLoadBarycentricPixel, "load_barycentric_pixel", pure, 2, nil, interp,
			"The barycentric coordinates of the pixel's centre."),
		intrinsic(OpLoadBarycentricCentroid, "load_barycentric_centroid", pure, 2, nil, interp,
			"The barycentric coordinates of the centroid."),
		intrinsic(OpLoadBarycentricSample, "load_barycentric_sample", pure, 2, nil, interp,
			"The barycentric coordinates of the current sample."),
		intrinsic(OpLoadBarycentricAtSample, "load_barycentric_at_sample", pure, 2, comps(1), interp,
			"The barycentric coordinates of a given sample."),
		intrinsic(OpLoadBarycentricAtOffset, "load_barycentric_at_offset", pure, 2, comps(2), interp,
			"The barycentric coordinates at an offset from the pixel's centre."),
		intrinsic(OpLoadOutput, "load_output", load|SlotOffset, 0, nil, []Index{Base, Component, Range},
			"Reads the colour that the framebuffer holds, or an output of a patch."),
		intrinsic(OpStoreOutput, "store_output", SlotOffset, 0, comps(0), []Index{Base, Component, WriteMask, Range},
			"Writes the masked components to an output slot, from the given component on."),

		intrinsic(OpLoadUbo, "load_ubo", pure, 0, comps(1, 1), []Index{AlignMul, AlignOffset, UniformBlock, Base},
			"(unit, offset): reads a uniform buffer. Unit 0 is the default block."),
		intrinsic(OpLoadPushDataIntel, "load_push_data_intel", pure, 0, nil, []Index{Base, Range},
			"Reads uniforms that a thread starts with. The shader's push ranges say which those are."),
		intrinsic(OpLoadSsbo, "load_ssbo", load, 0, comps(1, 1), append(slices.Clip(buffer), Base),
			"(unit, offset): reads a storage buffer."),
		intrinsic(OpStoreSsbo, "store_ssbo", 0, 0, comps(0, 1, 1),
			[]Index{WriteMask, Access, AlignMul, AlignOffset, Base},
			"(value, unit, offset): writes a storage buffer."),
		intrinsic(OpSsboAtomic, "ssbo_atomic", atomic, 1, comps(1, 1, 1), atomicOp,
			"(unit, offset, data): updates a scalar, and returns its old value."),
		intrinsic(OpSsboAtomicSwap, "ssbo_atomic_swap", atomic, 1, comps(1, 1, 1, 1), swap,
			"(unit, offset, expected, data): compares and swaps a scalar."),
		intrinsic(OpGetSsboSize, "get_ssbo_size", pure, 1, comps(1), nil, "(unit): a storage buffer's size in bytes."),
		intrinsic(OpLoadSsboAddress, "load_ssbo_address", pure, 1, comps(1), nil,
			"(unit): a storage buffer's device address."),
		intrinsic(OpLoadGlobal, "load_global", load, 0, comps(1), buffer, "(address): reads at a device address."),
		intrinsic(OpStoreGlobal, "store_global", 0, 0, comps(0, 1), []Index{WriteMask, Access, AlignMul, AlignOffset},
			"(value, address): writes at a device address."),
		intrinsic(OpGlobalAtomic, "global_atomic", atomic, 1, comps(1, 1), atomicOp,
			"(address, data): updates a scalar, and returns its old value."),
		intrinsic(OpGlobalAtomicSwap, "global_atomic_swap", atomic, 1, comps(1, 1, 1), swap,
			"(address, expected, data): compares and swaps a scalar."),
		intrinsic(OpLoadShared, "load_shared", load, 0, comps(1), []Index{Base, AlignMul, AlignOffset, UniformBlock},
			"(offset): reads shared memory at base + offset."),
		intrinsic(OpStoreShared, "store_shared", 0, 0, comps(0, 1), []Index{Base, WriteMask, AlignMul, AlignOffset},
			"(value, offset): writes shared memory at base + offset."),
		intrinsic(OpSharedAtomic, "shared_atomic", atomic, 1, comps(1, 1), []Index{Base, Atomic},
			"(offset, data): updates a shared scalar, and returns its old value."),
		intrinsic(OpSharedAtomicSwap, "shared_atomic_swap", atomic, 1, comps(1, 1, 1), []Index{Base, FloatSwap},
			"(offset, expected, data): compares and swaps a shared scalar."),
		intrinsic(OpLoadScratch, "load_scratch", load, 0, comps(1), aligned,
			"(offset): reads this invocation's private memory."),
		intrinsic(OpStoreScratch, "store_scratch", 0, 0, comps(0, 1), []Index{WriteMask, AlignMul, AlignOffset},
			"(value, offset): writes this invocation's private memory."),
		intrinsic(OpLoadConstant, "load_constant", pure, 0, comps(1),
			[]Index{Base, Range, AlignMul, AlignOffset, UniformBlock},
			"(offset): reads the shader's constant data at base + offset."),

		intrinsic(OpImageLoad, "image_load", load, 0, comps(1, 0, 1), image,
			"(image, coordinate, sample): reads a texel. The image is a deref or a unit."),
		intrinsic(OpImageStore, "image_store", 0, 0, comps(1, 0, 1, 0), image,
			"(image, coordinate, sample, value): writes a texel."),
		intrinsic(OpImageAtomic, "image_atomic", atomic, 1, comps(1, 0, 1, 1), imageOp,
			"(image, coordinate, sample, data): updates a texel, and returns its old value."),
		intrinsic(OpImageAtomicSwap, "image_atomic_swap", atomic, 1, comps(1, 0, 1, 1, 1), image,
			"(image, coordinate, sample, expected, data): compares and swaps a texel."),
		intrinsic(OpImageSize, "image_size", pure, 0, comps(1), image, "The size of an image."),
		intrinsic(OpImageSamples, "image_samples", pure, 1, comps(1), image, "The number of samples in an image."),

		intrinsic(OpControlBarrier, "control_barrier", 0, 0, nil, nil, "Waits for the whole workgroup or patch."),
		intrinsic(OpMemoryBarrier, "memory_barrier", 0, 0, nil, []Index{Memory},
			"Orders accesses to the given kinds of memory."),

		systemValue(OpLoadVertexID, "vertex_id", 1, "The vertex's index."),
		systemValue(OpLoadVertexIDZeroBase, "vertex_id_zero_base", 1,
			"The vertex's index, counted from the draw's first."),
		systemValue(OpLoadInstanceID, "instance_id", 1, "The instance's index."),
		systemValue(OpLoadFirstVertex, "first_vertex", 1, "The index of the draw's first vertex."),
		systemValue(OpLoadBaseVertex, "base_vertex", 1, "The base vertex of an indexed draw."),
		systemValue(OpLoadBaseInstance, "base_instance", 1, "The draw's first instance."),
		systemValue(OpLoadDrawID, "draw_id", 1, "The draw's index in a multi-draw."),
		systemValue(OpLoadFragCoord, "frag_coord", 4, "The pixel's window position, depth and 1/w."),
		systemValue(OpLoadPixelCoord, "pixel_coord", 2, "The pixel's column and row, as 16-bit integers."),
		systemValue(OpLoadFragCoordZ, "frag_coord_z", 1, "The pixel's depth."),
		systemValue(OpLoadFragCoordW, "frag_coord_w", 1, "The pixel's 1/w."),
		systemValue(OpLoadFrontFace, "front_face", 1, "Whether the primitive faces the viewer."),
		systemValue(OpLoadLayerID, "layer_id", 1, "The layer of the render targets that the primitive goes to."),
		systemValue(OpLoadFragShadingRate, "frag_shading_rate", 1,
			"The pixels that this fragment stands for: 4 * log2(width) + log2(height)."),
		systemValue(OpLoadSampleID, "sample_id", 1, "The current sample's index."),
		systemValue(OpLoadSamplePos, "sample_pos", 2, "The current sample's place in its pixel."),
		systemValue(OpLoadSampleMaskIn, "sample_mask_in", 1, "The samples that the primitive covers."),
		systemValue(OpLoadHelperInvocation, "helper_invocation", 1,
			"Whether this pixel was started only for its quad's derivatives."),
		systemValue(OpLoadLocalInvocationID, "local_invocation_id", 3, "The invocation's place in its workgroup."),
		systemValue(OpLoadLocalInvocationIndex, "local_invocation_index", 1,
			"The invocation's place in its workgroup, as one number."),
		systemValue(OpLoadGlobalInvocationID, "global_invocation_id", 3, "The invocation's place in the dispatch."),
		systemValue(OpLoadWorkgroupID, "workgroup_id", 3, "The workgroup's place in the dispatch."),
		systemValue(OpLoadNumWorkgroups, "num_workgroups", 3, "The size of the dispatch, in workgroups."),
		systemValue(OpLoadSubgroupID, "subgroup_id", 1, "The hardware thread's index in its workgroup."),
		systemValue(OpLoadSubgroupInvocation, "subgroup_invocation", 1,
			"The invocation's lane in its hardware thread."),
		systemValue(OpLoadSimdWidthIntel, "simd_width_intel", 1, "The number of lanes in a hardware thread."),
	}
}

// textureOps take tagged sources: see TexSrc.
func textureOps() []OpInfo {
	texture := func(op Op, name string, traits Traits, help string) OpInfo {
		return OpInfo{Op: op, Name: name, Help: help, Class: ClassTex, Traits: traits | pure | Variadic,
			Indices: []Index{Dim, Arrayed, Shadow, DataKind, Component}}
	}
	return []OpInfo{
		texture(OpTex, "tex", Derivative, "Samples a texture, at a level chosen from the coordinate's derivatives."),
		texture(OpTxb, "txb", Derivative, "Samples a texture, with a bias on the level."),
		texture(OpTxl, "txl", 0, "Samples a texture at a given level."),
		texture(OpTxd, "txd", 0, "Samples a texture with given derivatives."),
		texture(OpTxf, "txf", 0, "Fetches a texel by integer coordinates."),
		texture(OpTxfMs, "txf_ms", 0, "Fetches one sample of a multisampled texel."),
		texture(OpTxs, "txs", 0, "The size of a texture's level."),
		texture(OpLod, "lod", Derivative, "The level that sampling would use."),
		texture(OpTg4, "tg4", 0, "Gathers one component from four neighbouring texels."),
		texture(OpQueryLevels, "query_levels", 0, "The number of levels in a texture."),
		texture(OpTextureSamples, "texture_samples", 0, "The number of samples in a texture."),
	}
}

func comps(counts ...uint8) []uint8 { return counts }

func intrinsic(op Op, name string, traits Traits, out uint8, in []uint8, indices []Index, help string) OpInfo {
	return OpInfo{Op: op, Name: name, Help: help, Class: ClassIntrinsic, Traits: traits, InComps: in, OutComps: out,
		Indices: indices}
}

func systemValue(op Op, name string, out uint8, help string) OpInfo {
	return intrinsic(op, "load_"+name, pure|SystemValue, out, nil, nil, help)
}
