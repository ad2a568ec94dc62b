#version 400
layout(vertices = 3) out;
layout(quads) in;
in vec4 tooShort[3];
out vec4 tooLong[4];
out vec4 own[];
out Block { vec4 member; };
patch in float notOut;
patch out float level;
void wait() { barrier(); }
void main() {
	own[0] = vec4(0);
	own[gl_InvocationID] = own[0];
	gl_out[gl_InvocationID + 1].gl_Position = gl_Position;
	gl_TessLevelInner[2] = gl_TessCoord.x;
	if (level > 0.0) barrier();
	if (level > 1.0) return;
	barrier();
}
-- want --
3:8: error: layout(quads) does not apply to the inputs of a tessellation control shader as a whole
4:9: error: 'tooShort' has 3 elements, but gl_MaxPatchVertices asks for 32
5:10: error: 'tooLong' has 4 elements, but layout(vertices = 3) asks for 3
7:5: error: the output 'Block' must be an array, with an element for each vertex, in a tessellation control shader
8:1: error: 'patch' does not apply to the input 'notOut'
10:15: error: a tessellation control shader can call barrier() only in main
12:5: error: a tessellation control shader can write only its own vertex: the index must be gl_InvocationID
14:8: error: a tessellation control shader can write only its own vertex: the index must be gl_InvocationID
14:44: error: 'gl_Position' cannot be used in a tessellation control shader
15:20: error: the index 2 is outside float[2]
15:25: error: 'gl_TessCoord' cannot be used in a tessellation control shader
16:19: error: a tessellation control shader cannot call barrier() in an if, a loop or a switch
18:2: error: a tessellation control shader cannot call barrier() after a return
