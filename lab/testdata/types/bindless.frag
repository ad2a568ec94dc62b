#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(set = 0, binding = 0) uniform sampler2D textures[300];
layout(set = 0, binding = 1, rgb10_a2) uniform readonly image2D images[300];
layout(set = 0, binding = 2) readonly buffer Storage { vec4 v; } buffers[300];
layout(set = 0, binding = 3) uniform Block { vec4 v; } blocks[300];
layout(push_constant) uniform Pushed { int same; };
layout(location = 0) flat in int own;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 colors[5];
void main() {
    int unit = 299 - (own & 255);
    colors[0] = textureLod(textures[nonuniformEXT(unit)], uv, 0);
    colors[1] = imageLoad(images[nonuniformEXT(unit)], ivec2(uv));
    colors[2] = buffers[nonuniformEXT(unit)].v + buffers[299].v;
    colors[3] = blocks[299 - (same & 63)].v + blocks[290].v;
    colors[4] = texture(textures[280], uv) + vec4(imageSize(images[280]), textureSize(textures[same & 255], 0));
}
