package lang

// Much public GLSL was only ever run on a driver that ignores #version, or through a loader that
// raises it. A lenient dialect reads such a source: it has all of the newest desktop GLSL and of
// a few extensions, while __VERSION__ and the macros stay those of the version that is declared.

const newestDesktop = 460

// takenForGranted are the extensions that sources use without enabling them.
var takenForGranted = Only("ARB_shader_texture_lod", "ARB_texture_query_lod", "EXT_frag_depth", "EXT_gpu_shader4",
	"EXT_shader_image_load_formatted", "EXT_shader_texture_lod", "EXT_texture_array")

func (f *availability) tolerated() bool {
	return f.desktop <= newestDesktop || f.extensions.intersects(&takenForGranted.extensions)
}
