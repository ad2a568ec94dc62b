#version 450
in int id;
in bool flag;
out mat2 m;
const float c;
flat smooth in float twice;
sampler2D loose;
uniform float gl_Mine = float(id);
uniform image2D picture;
layout(rgba8i) uniform image2D mixed;
uniform atomic_uint counter;
layout(binding = 1, colour) uniform float plain;
layout(std140) uniform U { vec4 a; layout(offset = 8) float b; sampler2D s; };
readonly buffer B { float r; writeonly float w; };
float sized[];
void main() {
	r = w;
	sized[id] = 1.0;
	float negative[1 - 2];
	atomicAdd(id, 1);
}
-- want --
2:8: error: 'id' holds integers, so it must be flat
3:9: error: the fragment input 'flag' cannot be boolean
4:10: error: the fragment output 'm' cannot be a matrix
5:13: error: the constant 'c' needs a value
6:6: error: 'smooth' cannot be added to 'flat'
7:11: error: a variable of type sampler2D must be a uniform or a parameter
8:15: error: 'gl_Mine' is reserved, as every name that starts with gl_ is
8:25: error: the initializer of 'gl_Mine' must be a constant expression
9:17: error: the image 'picture' needs a format, such as layout(rgba8)
10:8: error: the format rgba8i does not fit image2D
11:21: error: the atomic counter 'counter' needs layout(binding = N)
12:8: error: layout(binding) does not apply to the uniform 'plain'
12:21: error: there is no layout qualifier 'colour'
13:43: error: 'b' overlaps the members before it, which end at offset 16
13:74: error: a block cannot hold sampler2D
17:2: error: this is readonly, so it cannot be assigned to
17:6: error: this is writeonly, so it cannot be read
18:8: error: an array needs a declared size to take an index that is not constant
19:19: error: the size of an array must be at least 1, not -1
20:12: error: an atomic function works only on buffer and shared variables
