#version 330
uniform vec3 v;
uniform sampler2D s[2];
struct S { int i; };
float f(int a, float b) { return b; }
float f(float a, int b) { return a; }
void main() {
	int i = 1.5;
	vec2 p = v.xw + v.xg;
	p.xx = missing + missing;
	v = vec3(p);
	p = v * mat2(1);
	i = S(1).j + S(1, 2).i + v[3];
	f(1, 1);
	f(p);
	i += 0.5;
	texture(s[i], p);
	textureOffset(s[0], p, ivec2(i));
	bitCount(i);
	gl_Position = vec4(1, 2, 3, 4, 5);
	i = true ? 1 : p;
	i = 09 + 1f + 5000000000;
}
-- want --
8:10: error: the initializer must be int, not float
9:13: error: vec3 has no component 'w'
9:20: error: 'xg' is not a swizzle, which is up to four letters from one of xyzw, rgba and stpq
10:4: error: a swizzle that repeats a component cannot be assigned to
10:9: error: the variable 'missing' is not declared
11:2: error: the uniform 'v' cannot be assigned to
11:6: error: the constructor of vec3 needs 3 components, and is given 2
12:8: error: the operator '*' does not apply to vec3 and mat2
13:11: error: S has no member 'j'
13:15: error: the number of values in S must be 1, not 2
13:29: error: the index 3 is outside vec3
14:2: error: the call f(int, int) is ambiguous: it could mean f(int, float) or f(float, int)
15:2: error: there is no function f(vec2), only f(int, float), f(float, int)
16:4: error: '+=' gives float here, which cannot be assigned to int
17:12: error: an index that is not constant, into an array of sampler2D, needs GLSL 4.00 or #extension GL_ARB_gpu_shader5 (this is GLSL 3.30)
18:25: error: this argument must be a constant expression
19:2: error: bitCount(int) needs GLSL 4.00 or #extension GL_ARB_gpu_shader5 (this is GLSL 3.30)
20:2: error: 'gl_Position' cannot be used in a fragment shader
20:16: error: the constructor of vec4 has an argument too many
21:13: error: the two results of '?:' must have one type, not int and vec2
22:6: error: '09' is not a number
22:11: error: '1f' is not a number: a float needs a point, as in 1.0
22:16: error: 5000000000 does not fit in 32 bits
