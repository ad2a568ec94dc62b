float f(float x);
void main() { gl_Position = vec4(f(1.0)); }
-- want --
2:34: error: f(float) is declared but never defined
