package lang

import (
	"slices"
	"strings"
)

// extension is one that nirlab implements, from the given versions on.
type extension struct {
	name        string
	desktop, es int
}

func (e extension) offeredIn(v Version) bool { return v.AtLeast(e.desktop, e.es) }

func offered(desktop, es int, names ...string) []extension {
	list := make([]extension, len(names))
	for i, name := range names {
		list[i] = extension{name, desktop, es}
	}
	return list
}

const (
	vulkanExtension = "KHR_vulkan_glsl"
	androidPack     = "ANDROID_extension_pack_es31a"
)

// androidPackParts are the extensions that androidPack stands for.
var androidPackParts = []string{
	"EXT_geometry_shader", "EXT_gpu_shader5", "EXT_shader_io_blocks", "EXT_tessellation_shader", "EXT_texture_buffer",
	"EXT_texture_cube_map_array", "KHR_blend_equation_advanced", "OES_sample_variables", "OES_shader_image_atomic",
	"OES_shader_multisample_interpolation", "OES_texture_storage_multisample_2d_array", "EXT_primitive_bounding_box",
}

var extensions = slices.Concat(
	offered(110, Never,
		"AMD_conservative_depth", "AMD_shader_stencil_export", "AMD_shader_trinary_minmax",
		"AMD_vertex_shader_layer", "AMD_vertex_shader_viewport_index", "ARB_ES3_1_compatibility",
		"ARB_arrays_of_arrays", "ARB_compatibility", "ARB_compute_shader", "ARB_conservative_depth",
		"ARB_cull_distance", "ARB_derivative_control", "ARB_draw_buffers", "ARB_draw_instanced",
		"ARB_enhanced_layouts", "ARB_explicit_attrib_location", "ARB_explicit_uniform_location",
		"ARB_fragment_coord_conventions", "ARB_fragment_layer_viewport", "ARB_gpu_shader5",
		"ARB_sample_shading", "ARB_separate_shader_objects", "ARB_shader_atomic_counter_ops",
		"ARB_shader_atomic_counters", "ARB_shader_bit_encoding", "ARB_shader_draw_parameters",
		"ARB_shader_group_vote", "ARB_shader_image_load_store", "ARB_shader_image_size", "ARB_shader_subroutine",
		"ARB_shader_precision", "ARB_shader_stencil_export", "ARB_shader_storage_buffer_object",
		"ARB_shader_texture_image_samples", "ARB_shader_texture_lod", "ARB_shader_viewport_layer_array",
		"ARB_shading_language_420pack", "ARB_shading_language_packing", "ARB_tessellation_shader",
		"ARB_texture_cube_map_array", "ARB_texture_gather", "ARB_texture_multisample",
		"ARB_texture_query_levels", "ARB_texture_query_lod", "ARB_texture_rectangle",
		"ARB_uniform_buffer_object", "ARB_viewport_array", "EXT_draw_instanced", "EXT_gpu_shader4",
		"EXT_texture_array",
	),
	offered(Never, 100,
		"EXT_blend_func_extended", "EXT_draw_buffers", "EXT_frag_depth", "EXT_separate_shader_objects",
		"EXT_shader_texture_lod", "EXT_shadow_samplers", "OES_EGL_image_external",
		"OES_standard_derivatives", "OES_texture_3D",
	),
	offered(Never, 300,
		"EXT_clip_cull_distance", "NV_shader_noperspective_interpolation", "OES_EGL_image_external_essl3",
		"OES_sample_variables", "OES_shader_multisample_interpolation", "EXT_shader_group_vote",
		"EXT_texture_query_lod",
	),
	offered(Never, 310,
		"EXT_geometry_shader", "EXT_gpu_shader5", "EXT_shader_implicit_conversions",
		"EXT_shader_io_blocks", "EXT_tessellation_shader", "EXT_texture_buffer",
		"EXT_texture_cube_map_array", "NV_image_formats", "OES_geometry_shader", "OES_gpu_shader5",
		"OES_shader_image_atomic", "OES_shader_io_blocks", "OES_tessellation_shader", "OES_texture_buffer",
		"OES_texture_cube_map_array", "OES_texture_storage_multisample_2d_array", "OES_viewport_array", androidPack,
		"EXT_geometry_point_size", "EXT_primitive_bounding_box", "EXT_tessellation_point_size",
		"OES_geometry_point_size", "OES_primitive_bounding_box", "OES_tessellation_point_size",
	),
	offered(130, 310, "EXT_shader_image_load_formatted"),
	offered(450, 320, "EXT_mesh_shader"),
	offered(110, 100,
		"ARB_shading_language_include", "EXT_control_flow_attributes", "EXT_shader_framebuffer_fetch",
		"EXT_shader_framebuffer_fetch_non_coherent", "GOOGLE_cpp_style_line_directive", "GOOGLE_include_directive",
		"KHR_blend_equation_advanced",
	),
	offered(140, 310,
		vulkanExtension, "EXT_debug_printf", "EXT_device_group", "EXT_multiview", "EXT_nonuniform_qualifier",
		"EXT_samplerless_texture_functions", "KHR_shader_subgroup_basic", "KHR_shader_subgroup_vote",
		"KHR_shader_subgroup_ballot", "KHR_shader_subgroup_arithmetic", "KHR_shader_subgroup_shuffle",
		"KHR_shader_subgroup_shuffle_relative", "KHR_shader_subgroup_clustered", "KHR_shader_subgroup_quad",
		"EXT_scalar_block_layout", "EXT_terminate_invocation", "EXT_fragment_shading_rate", "EXT_shared_memory_block",
		"EXT_fragment_shader_barycentric",
	),
	numberExtensions,
	offered(130, 300,
		"EXT_demote_to_helper_invocation", "EXT_shader_integer_mix", "EXT_texture_shadow_lod",
		"MESA_shader_integer_functions",
	),
)

var extensionIndex = func() map[string]int {
	index := make(map[string]int, len(extensions))
	for i, e := range extensions {
		index[e.name] = i
	}
	return index
}()

// extensionSet has a bit for each entry of extensions.
type extensionSet [4]uint64

func (s *extensionSet) set(i int, on bool) {
	s[i/64] &^= 1 << (i % 64)
	if on {
		s[i/64] |= 1 << (i % 64)
	}
}

func (s *extensionSet) has(i int) bool { return s[i/64]>>(i%64)&1 != 0 }

func (s *extensionSet) intersects(t *extensionSet) bool {
	return s[0]&t[0]|s[1]&t[1]|s[2]&t[2]|s[3]&t[3] != 0
}

func (v Version) findExtension(name string) (int, bool) {
	short, prefixed := strings.CutPrefix(name, "GL_")
	if !prefixed {
		return 0, false
	}
	i, known := extensionIndex[short]
	return i, known && extensions[i].offeredIn(v)
}

// Offers reports whether an extension, named with its GL_, can be enabled.
func (v Version) Offers(name string) bool {
	_, ok := v.findExtension(name)
	return ok
}

// Extensions lists those that can be enabled, named with their GL_.
func (v Version) Extensions() []string {
	var names []string
	for _, e := range extensions {
		if e.offeredIn(v) {
			names = append(names, "GL_"+e.name)
		}
	}
	return names
}

// NewDialect returns the language of a source before any #extension directive.
func NewDialect(v Version, vulkan bool) Dialect {
	d := Dialect{Version: v}
	d.Enable("GL_"+vulkanExtension, vulkan)
	d.Enable("GL_ARB_texture_rectangle", true) // its specification has it on from the start
	return d
}

// Enable switches an extension on or off, or every one for the name "all". It
// reports whether the extension is on offer.
func (d *Dialect) Enable(name string, on bool) bool {
	if name == "all" {
		for i, e := range extensions {
			if e.name != vulkanExtension {
				d.enabled.set(i, on && e.offeredIn(d.Version))
			}
		}
		return true
	}
	i, ok := d.findExtension(name)
	if !ok {
		return false
	}
	d.enabled.set(i, on)
	if extensions[i].name == androidPack {
		for _, part := range androidPackParts {
			d.enabled.set(extensionIndex[part], on)
		}
	}
	return true
}
