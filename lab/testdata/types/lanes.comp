#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_rotate : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 32) in;
struct Result { int64_t sums[3]; i8vec2 bytes[4]; f16vec2 halves[3]; uint votes; };
layout(set = 0, binding = 0) buffer Data { uint given[32]; Result results[]; };
void main() {
    uint own = gl_GlobalInvocationID.x, lane = gl_SubgroupInvocationID;
    uint x = given[gl_LocalInvocationIndex] * 0x9e3779b9u;
    i8vec2 bytes = unpack8(int(x)).yw;
    f16vec2 halves = f16vec2(bytes);
    int64_t wide = int64_t(int(x)) << 20;
    results[own].sums = int64_t[](subgroupInclusiveAdd(wide), subgroupClusteredMin(wide, 4), subgroupShuffleXor(wide, 3));
    results[own].bytes = i8vec2[](subgroupExclusiveMin(bytes), subgroupMul(bytes | int8_t(1)),
        subgroupQuadSwapDiagonal(bytes), subgroupClusteredRotate(bytes, 3, 4));
    results[own].halves = f16vec2[](subgroupMax(halves), subgroupQuadBroadcast(halves, 2), subgroupRotate(halves, 5));
    bvec2 signs = lessThan(bytes, i8vec2(0));
    uint votes = uint(subgroupElect()) + 2 * uint(subgroupAllEqual(bytes)) + 4 * uint(subgroupExclusiveXor(signs).y);
    votes += 8 * uint(subgroupAny(signs.x)) + 16 * uint(subgroupAll(signs.y)) + 32 * uint(subgroupBroadcast(signs, 2).x);
    uint below = subgroupShuffleUp(x, 1);
    results[own].votes = lane > 0 ? votes + below : votes;
}
