#version 330
// Six lights on a textured surface: about 300 instructions at SIMD8.
in vec3 position, normal;
in vec2 uv;
out vec4 colour;
uniform sampler2D albedo;
uniform vec3 eye;
uniform vec4 places[6], tints[6];

void main() {
    vec3 base = texture(albedo, uv).rgb, sum = base * 0.1EDIT;
    vec3 n = normalize(normal), view = normalize(eye - position);
    for (int i = 0; i < 6; i++) {
        vec3 light = places[i].xyz - position;
        float fade = 1.0 / (1.0 + places[i].w * dot(light, light));
        light = normalize(light);
        float shine = pow(max(dot(n, normalize(light + view)), 0.0), tints[i].w);
        sum += tints[i].rgb * fade * (base * max(dot(n, light), 0.0) + shine);
    }
    colour = vec4(sum, 1.0);
}
