package lab

import (
	"testing"

	"nirlab/lab/experiment"
)

func TestShadertoyDrawsWithZeroedVariables(t *testing.T) {
	const pasted = `void add(out float total, float x) { total += x; }
		void mainImage(out vec4 c, in vec2 p) {
			for (int i; i < 4; i++) {
				float step;
				step += 0.05;
				c.r += step;
			}
			c.g = 1.0;
			add(c.g, 0.4);
			c.b = float(texture(iChannel0, vec3(p, 1.0)).r >= 0.0);
		}`
	drawing, err := validatingCompiler(t, "tgl", nil).Trace(experiment.Source{Text: pasted}).Draw(nil)
	if err != nil || drawing == nil {
		t.Fatal(drawing, err)
	}
	if pixel := [4]byte(drawing.Pixels); pixel != [4]byte{51, 102, 255, 255} {
		t.Errorf("the pixel is %v", pixel)
	}
}
