#version 300 es
in vec2 uv;
uniform sampler3D volume;
varying float old;
void main() { }
-- want --
4:1: error: 'varying' is not in GLSL ES 3.00
