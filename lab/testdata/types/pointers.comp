#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 8) in;
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Node {
    uint64_t total;
    uint8_t bytes[8];
    f16vec3 halves[8];
    u16vec2 pairs[8];
};
layout(push_constant) uniform Pushed { Node node; };
void main() {
    uint n = gl_LocalInvocationIndex;
    if (gl_WorkGroupID != uvec3(0))
        return;
    atomicAdd(node.total, uint64_t(node.bytes[n]) << 30);
    node.halves[n].xz = node.halves[n].zy;
    node.pairs[n].x = node.pairs[n].y / uint16_t(node.bytes[3] | uint8_t(1));
}
