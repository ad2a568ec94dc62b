#extension GL_EXT_unheard_of : enable
uniform mat2x3 m;
void main() {
	int i = 1 << 2;
	float a[2][2];
	gl_FragColor = vec4(round(1.5), gl_SampleID, 1u, 0);
}
-- want --
1:12: warning: GL_EXT_unheard_of is not available in GLSL 1.10, and stays off
1:12: error: nirlab does not support GL_EXT_unheard_of in GLSL 1.10, which may cause the other errors
2:9: error: 'mat2x3' needs GLSL 1.20 (this is GLSL 1.10)
4:12: error: the operator '<<' needs GLSL 1.30 or #extension GL_EXT_gpu_shader4 (this is GLSL 1.10)
5:8: error: an array of arrays needs GLSL 4.30 or #extension GL_ARB_arrays_of_arrays (this is GLSL 1.10)
6:22: error: round(float) needs GLSL 1.30 or #extension GL_EXT_gpu_shader4 (this is GLSL 1.10)
6:34: error: 'gl_SampleID' needs GLSL 4.00 or #extension GL_ARB_sample_shading (this is GLSL 1.10)
6:47: error: an unsigned number needs GLSL 1.30 or #extension GL_EXT_gpu_shader4 (this is GLSL 1.10)
