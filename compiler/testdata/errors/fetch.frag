#version 130
#extension GL_EXT_shader_framebuffer_fetch_non_coherent : require
#extension GL_ARB_gpu_shader5 : require
inout vec4 coherent_;
in vec4 v;
void main() { gl_LastFragData[0].xy = interpolateAtCentroid(v.xy); }
-- want --
4:12: error: a fetch without layout(noncoherent) needs #extension GL_EXT_shader_framebuffer_fetch (this is GLSL 1.30)
6:34: error: the global variable 'gl_LastFragData' cannot be assigned to
6:63: error: interpolating a swizzle needs GLSL 4.40 (this is GLSL 1.30)
