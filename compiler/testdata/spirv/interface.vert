#version 450
layout(location = 0) in vec4 place;
layout(location = 1) in mat2 turn;
layout(location = 0) out Block { vec2 uv; flat int index; mat2 frame; } result;
layout(location = 5, component = 1) out float depth;
out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[2]; };

void main() {
    gl_Position = place;
    gl_ClipDistance[1] = place.y;
    result.uv = turn * place.xy;
    result.index = gl_VertexIndex * 8 + gl_InstanceIndex;
    result.frame = transpose(turn) * 2.0;
    depth = smoothstep(0.0, 4.0, place.z);
}
