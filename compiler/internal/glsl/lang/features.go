package lang

// The features that more than one part of the front end asks about.
var (
	Desktop = Since(110, Never)
	// Legacy is what ES 3.00 dropped. Desktop GLSL keeps it in every version,
	// as the compatibility profile does.
	Legacy = Since(110, 100).UntilES(300)
	// Vulkan is on in a source that is taken to be for Vulkan, or that asks for it.
	Vulkan  = Only(vulkanExtension)
	Shader4 = Only("EXT_gpu_shader4")
	// After110 is all but desktop GLSL 1.10.
	After110 = Since(120, 100)
	GLSL120  = Since(120, 300)
	GLSL130  = Since(130, 300)

	Integers           = GLSL130.Or("EXT_gpu_shader4")
	GPUShader5         = Since(400, 320, "ARB_gpu_shader5", "EXT_gpu_shader5", "OES_gpu_shader5")
	Pack420            = Since(420, Never, "ARB_shading_language_420pack")
	ArraysOfArrays     = Since(430, 310, "ARB_arrays_of_arrays")
	UniformBlocks      = Since(140, 300, "ARB_uniform_buffer_object")
	StorageBlocks      = Since(430, 310, "ARB_shader_storage_buffer_object")
	Compute            = Since(430, 310, "ARB_compute_shader")
	Images             = Since(420, 310, "ARB_shader_image_load_store")
	AtomicCounters     = Since(420, 310, "ARB_shader_atomic_counters")
	SampleInterpolated = Since(400, 320, "ARB_gpu_shader5", "OES_shader_multisample_interpolation")

	Geometry = Since(150, 320, "EXT_geometry_shader", "OES_geometry_shader",
		"EXT_geometry_point_size", "OES_geometry_point_size")
	Tessellation = Since(400, 320, "ARB_tessellation_shader", "EXT_tessellation_shader", "OES_tessellation_shader",
		"EXT_tessellation_point_size", "OES_tessellation_point_size")
	GeometryInvocations = Since(400, 320, "ARB_gpu_shader5", "EXT_geometry_shader", "OES_geometry_shader")
	Streams             = Since(400, Never, "ARB_gpu_shader5")
	Mesh                = Only("EXT_mesh_shader")

	NonUniform       = Only("EXT_nonuniform_qualifier")
	Demote           = Only("EXT_demote_to_helper_invocation")
	ScalarLayout     = Only("EXT_scalar_block_layout")
	FramebufferFetch = Only("EXT_shader_framebuffer_fetch", "EXT_shader_framebuffer_fetch_non_coherent")

	TextureArrays    = GLSL130.Or("EXT_texture_array", "EXT_gpu_shader4")
	TextureRectangle = Since(140, Never, "ARB_texture_rectangle")
	CubeArrays       = Since(400, 320,
		"ARB_texture_cube_map_array", "EXT_texture_cube_map_array", "OES_texture_cube_map_array")
)
