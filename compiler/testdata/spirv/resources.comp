#version 450
layout(local_size_x = 4, local_size_y_id = 1) in;
struct Item { vec3 place; int lit; mat2 turn; };
layout(set = 1, binding = 0, row_major) uniform Scene { mat3x4 view; Item items[3]; } scene;
layout(set = 0, binding = 0) buffer Results { uint count; vec4 values[]; };
layout(push_constant) uniform Push { layout(offset = 8) vec2 scale; int pick; } push;
layout(set = 0, binding = 1) uniform texture2D picture;
layout(set = 0, binding = 2) uniform sampler filtering;
layout(set = 0, binding = 3, r32ui) uniform uimage2D marks;
shared float partial[4];

vec4 fetch(texture2D t, Item item) { return textureLod(sampler2D(t, filtering), item.turn * item.place.xy, 0.0); }

void main() {
    const float weights[3] = float[](0.25, 0.5, 2.0);
    uint i = gl_LocalInvocationIndex;
    Item item = scene.items[i % 3u];
    partial[i] = item.lit > 0 ? weights[i % 3u] : length(push.scale);
    barrier();
    precise vec4 value = scene.view * item.place + partial[3u - i];
    float whole;
    value[push.pick & 3] = modf(value.x, whole) + whole * float(push.pick % 3);
    values[gl_GlobalInvocationID.x + 16u * (gl_WorkGroupID.y + 4u * gl_WorkGroupID.z)] = value + fetch(picture, item);
    atomicAdd(count, uint(values.length() + findMSB(i)));
    imageAtomicMax(marks, ivec2(i, 0), bitfieldReverse(i));
}
