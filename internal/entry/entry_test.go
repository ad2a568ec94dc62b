package entry

import "testing"

func TestFind(t *testing.T) {
	for text, want := range map[string]string{
		"void main() {}": Main,
		"void /* it starts here */\tmain\r\n(void) {}":      Main,
		"// a comment\rvoid main() {}":                      Main,
		"// void main() {}\n/* void main() {} */ float f;":  "",
		"void domain() {} void main2() {} /* open":          "",
		"void f() { mainImage(c, at); }":                    "",
		"void mainImage(out vec4 c, vec2 p) { vec3 main; }": Image,
		"#define mainImage(c, p) c = p.xyxy":                Image,
		"void mainVR() {} void mainImage() {}":              Image,
		"void mainImage() {} void main() {}":                Main,
		"vec2 mainSound(int n, float t) {}":                 Sound,
		"void mainCubemap() {}":                             Cubemap,
	} {
		if got := Find(text); got != want {
			t.Errorf("%q starts in %q, want %q", text, got, want)
		}
	}
}
