package compiler

import (
	"nirlab/compiler/internal/glsl"
	"nirlab/compiler/internal/glsl/lang"
)

// Without #version a source is GLSL 1.10 to OpenGL, and GLSL ES 1.00 to WebGL. Many are written for both.

var (
	webGLVersion = lang.Version{Number: 100, ES: true}

	precisionWords  = []string{"lowp", "mediump", "highp"}
	webGLExtensions = []string{
		"GL_OES_standard_derivatives", "GL_EXT_shader_texture_lod", "GL_EXT_frag_depth", "GL_EXT_draw_buffers",
		"GL_OES_EGL_image_external", "GL_EXT_shader_framebuffer_fetch", "GL_EXT_blend_func_extended",
	}
)

func (f *glslFile) mayBeWebGL() bool {
	return f.words.version == "" && (f.words.has(precisionWords...) || f.words.has(webGLExtensions...))
}

// inWebGLAndDesktop has first the language that the source is likelier to be in.
func (f *glslFile) inWebGLAndDesktop() []glsl.Source {
	web := f.source
	web.Version = webGLVersion
	web.Host.WebGL = true
	providesForDesktop := f.words.tested["GL_ES"] || f.words.defined["mediump"] || f.words.defined["highp"]
	if providesForDesktop && !f.words.has(webGLExtensions...) {
		return []glsl.Source{f.source, web}
	}
	return []glsl.Source{web, f.source}
}
