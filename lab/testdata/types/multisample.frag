#version 450
layout(binding = 0, rgba8) uniform image2DMSArray layers;
flat in int sampleNumber;
out vec4 color;
void main() {
    color = imageLoad(layers, ivec3(gl_FragCoord.xy, 1), sampleNumber) * imageSamples(layers) + imageSize(layers).z;
}
