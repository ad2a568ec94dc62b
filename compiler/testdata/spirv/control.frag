#version 450
layout(location = 0) in vec4 v;
layout(location = 1) flat in ivec2 k;
layout(location = 0) out vec4 color;
layout(constant_id = 3) const int steps = 4;

float search(float x, inout int tries) {
    for (int i = 0; i < steps; i++) {
        for (int j = 0; j < 3; j++) {
            tries++;
            if (x * float(i + j) > 1.0) return float(i);
            if (j == (k.y & 1)) continue;
            x += 0.125;
        }
    }
    return -1.0;
}

void main() {
    int tries = 0, n = 0;
    color = vec4(0.0);
    do {
        switch ((k.x + n) & 7) {
        case 0: tries += 2;
        default: color.y += float(++tries);
        case 3:
        case 4: color.z += v.x * float(tries); break;
        case 5: if (v.y > 0.5) continue; color.w += 1.0; break;
        case 6: break;
        }
        if (v.z > 0.75 && n == 1) continue;
        color.x *= 0.5;
    } while (++n < 4 && search(v.w, tries) < 2.0);
    if (v.x > 0.9) discard;
    color.w += float(tries % 3) + (v.x < v.y ? search(v.y, tries) : 3.0);
}
