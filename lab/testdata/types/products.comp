#version 450
#extension GL_EXT_integer_dot_product : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 8) in;
layout(set = 0, binding = 0) buffer Data { uvec4 given[8]; uvec4 results[]; };
void main() {
    uvec4 x = given[gl_LocalInvocationIndex] * 0x9e3779b9u;
    ivec4 i = ivec4(x);
    results[gl_GlobalInvocationID.x] = uvec4(dotPacked4x8EXT(i.x, i.y) + i.z, dotPacked4x8AccSatEXT(i.x, x.y, i.z),
        dotAccSatEXT(unpack16(i.x), unpack16(i.y), i.w), dotEXT(unpack8(x.x), unpack8(x.w)));
}
