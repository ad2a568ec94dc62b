#version 440 core
in vec4 early[2];
in float notAnArray;
in vec4 unsized[];
vec4 before(int i) { return unsized[i] + unsized[3]; }
layout(triangles) in;
layout(lines) in;
layout(invocations = 33) in;
layout(triangles) out;
layout(max_vertices = 257) out;
layout(stream = 4) out vec4 noStream;
layout(stream = 1) out Block { layout(stream = 2) vec4 strays; };
layout(xfb_offset = 0) out float first;
layout(stream = 1, xfb_offset = 4) out float second;
patch in vec4 ofPatch[];
in gl_PerVertex { vec4 gl_Position; float gl_Size; } gl_in[];
uniform int n;
void main() {
	gl_Position = gl_in[3].gl_Position;
	gl_PointSize = gl_in[0].gl_PointSize;
	gl_in[0].gl_Position = vec4(0);
	EmitStreamVertex(n);
	EndStreamPrimitive(4);
	barrier();
}
-- want --
2:9: error: 'early' has 2 elements, but layout(triangles) asks for 3
3:10: error: the input 'notAnArray' must be an array, with an element for each vertex, in a geometry shader
4:9: error: 'unsized' is indexed with 3, but layout(triangles) gives it 3 elements
5:37: error: an index that is not constant needs the input primitive before it, as in layout(triangles) in;
7:8: error: layout(lines) contradicts layout(triangles) on line 6
8:8: error: invocations must be from 1 to 32, not 33
9:8: error: layout(triangles) does not apply to the outputs of a geometry shader as a whole
10:8: error: max_vertices must be from 0 to 256, not 257
11:8: error: there are only 4 streams
12:56: error: 'strays' must be in the stream of its block, which is 1
14:46: error: 'second' shares a feedback buffer with 'first', which is in another stream
15:1: error: 'patch' does not apply to the input 'ofPatch'
16:43: error: gl_PerVertex has no member 'gl_Size'
19:22: error: the index 3 is outside gl_PerVertex[3]
20:26: error: 'gl_PointSize' is left out of the redeclared gl_PerVertex
21:7: error: the input 'gl_Position' cannot be assigned to
22:19: error: this argument must be a constant expression
23:21: error: the stream must be from 0 to 3, not 4
24:2: error: barrier() cannot be used in a geometry shader
