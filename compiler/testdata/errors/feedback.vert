#version 440 core
layout(xfb_buffer = 1, xfb_stride = 16) out;
layout(xfb_offset = 0) out vec2 first;
layout(xfb_offset = 4) out float overlapping;
layout(xfb_offset = 8) out vec3 beyond;
layout(xfb_stride = 32) out float otherStride;
layout(xfb_buffer = 4) out float noBuffer;
layout(xfb_buffer = 0, xfb_offset = 2) out float unaligned;
layout(xfb_buffer = 3, xfb_offset = 0) out float unsized[];
layout(xfb_buffer = 2, xfb_offset = 0, xfb_stride = 20) out Block {
	vec4 fits;
	float fitsToo;
	float follows;
	layout(xfb_buffer = 0, xfb_offset = 64) float strays;
};
void main() {}
-- want --
4:34: error: 'overlapping' overlaps 'first' in its feedback buffer
5:33: error: 'beyond' ends beyond the 16 bytes that its feedback buffer has for a vertex
6:8: error: feedback buffer 1 already has the stride 16
7:8: error: there are only 4 transform feedback buffers
8:24: error: xfb_offset must be a multiple of 4
9:50: error: the array 'unsized' needs a size to be captured
13:8: error: 'follows' ends beyond the 20 bytes that its feedback buffer has for a vertex
14:48: error: 'strays' must be in the feedback buffer of its block, which is 2
