#version 450
#extension GL_EXT_shared_memory_block : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 8) in;
shared Words { uint words[8]; };
shared Bytes { uint8_t bytes[32]; };
shared Pairs { layout(offset = 8) u16vec2 pairs[4]; } late;
layout(set = 0, binding = 0) buffer Data { uint given[8]; uint results[]; };
void main() {
    uint n = gl_LocalInvocationIndex;
    words[n] = given[n] * 0x01020305u;
    barrier();
    results[gl_GlobalInvocationID.x] = uint(bytes[31 - n * 3]) + uint(late.pairs[n & 3].y);
}
