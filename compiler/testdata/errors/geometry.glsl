#version 150
layout(max_vertices = 3) out;
void main() { gl_Position = vec4(0); }
-- want --
1:1: error: nirlab does not support geometry shaders, so this one is not compiled
