#version 300 es
in vec2 uv;
uniform sampler3D volume;
float sin(float x) { return x; }
void main() {
	float f = 1;
	gl_FragColor = texture2D(volume, uv);
}
-- want --
2:9: error: vec2 has no default precision here: give one, or write 'precision mediump float;'
3:19: error: sampler3D has no default precision here: give one, or write 'precision mediump sampler3D;'
4:7: error: the built-in function 'sin' cannot be redefined in GLSL ES 3.00
6:12: error: the initializer must be float, not int
7:2: error: 'gl_FragColor' is not in GLSL ES 3.00
7:17: error: there is no function texture2D(sampler3D, vec2), only texture2D(sampler2D, vec2), texture2D(sampler2D, vec2, float), texture2D(samplerExternalOES, vec2)
