#version 440 core
layout(location = 0) attribute vec4 old;
out Many { layout(location = 2) float placed; } many[2];
uniform Unsized { float u; } unsized[];
out gl_PerVertex { vec4 gl_Position; };
out float gl_ClipDistance[2];
void main() {}
-- want --
2:37: error: an 'attribute' cannot have a location: declare it with 'in'
3:19: error: a member of an array of blocks cannot have a location
4:30: error: the array 'unsized' needs a size
6:11: error: 'gl_ClipDistance' cannot be redeclared after gl_PerVertex is
