#version 450
layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Data { uint total; uint values[]; };
shared uint part[64];
void main() {
    part[gl_LocalInvocationIndex] = values[gl_GlobalInvocationID.x];
    barrier();
    values[gl_GlobalInvocationID.x] = part[63u - gl_LocalInvocationIndex] * 3u;
    atomicAdd(total, 2u);
}
