package lang

import "slices"

// The extensions that add numbers of other sizes, and what can be done with them.

const (
	sizedTypes = "EXT_shader_explicit_arithmetic_types"

	// Storage8 and Storage16 add types that can be stored and converted, without their arithmetic.
	Storage8  = "EXT_shader_8bit_storage"
	Storage16 = "EXT_shader_16bit_storage"
)

var numberExtensions = slices.Concat(
	offered(150, Never, "ARB_gpu_shader_fp64", "ARB_vertex_attrib_64bit"),
	offered(140, Never, "ARB_gpu_shader_int64", "AMD_gpu_shader_int64", "ARB_shader_ballot"),
	offered(110, Never,
		"NV_shader_atomic_int64", "NV_shader_atomic_float", "NV_shader_atomic_float64",
		"INTEL_shader_atomic_float_minmax",
	),
	offered(140, 310,
		sizedTypes+"_int8", sizedTypes+"_int16", sizedTypes+"_int32", sizedTypes+"_int64",
		sizedTypes+"_float16", sizedTypes+"_float32", sizedTypes+"_float64", sizedTypes,
		Storage8, Storage16, "AMD_gpu_shader_half_float", "AMD_gpu_shader_int16",
		"EXT_buffer_reference", "EXT_buffer_reference2", "EXT_buffer_reference_uvec2",
		"EXT_shader_atomic_int64", "EXT_shader_atomic_float", "EXT_shader_atomic_float2", "EXT_integer_dot_product",
		"EXT_shader_subgroup_extended_types_int8", "EXT_shader_subgroup_extended_types_int16",
		"EXT_shader_subgroup_extended_types_int64", "EXT_shader_subgroup_extended_types_float16",
		"KHR_shader_subgroup_rotate", "EXT_expect_assume", "EXT_control_flow_attributes2",
		"KHR_memory_scope_semantics",
	),
)

func sizedPart(name string) Feature { return Only(sizedTypes+"_"+name, sizedTypes) }

// The dialects that compute with each kind of number.
var (
	Int8    = sizedPart("int8")
	Int16   = sizedPart("int16").Or("AMD_gpu_shader_int16")
	Int64   = sizedPart("int64").Or("ARB_gpu_shader_int64", "AMD_gpu_shader_int64")
	Halves  = sizedPart("float16").Or("AMD_gpu_shader_half_float")
	Doubles = Since(400, Never, "ARB_gpu_shader_fp64", "ARB_vertex_attrib_64bit", sizedTypes+"_float64", sizedTypes)

	// SizedTypes has the conversions that came with any of the explicit types.
	SizedTypes = Only(sizedTypes, sizedTypes+"_int8", sizedTypes+"_int16", sizedTypes+"_int32", sizedTypes+"_int64",
		sizedTypes+"_float16", sizedTypes+"_float32", sizedTypes+"_float64")
)

// The dialects that have other names for core types, such as float32_t.
var (
	Int32Names   = sizedPart("int32")
	Float32Names = sizedPart("float32")
	Float64Names = sizedPart("float64")
)

// References are pointers to buffer blocks.
var References = Only("EXT_buffer_reference", "EXT_buffer_reference2", "EXT_buffer_reference_uvec2")
