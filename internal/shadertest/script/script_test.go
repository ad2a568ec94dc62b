package script

import (
	"testing"

	"nirlab/internal/shadertest"
)

func FuzzParse(f *testing.F) {
	f.Add(`[require]
SIZE 8 8
[vertex data]
position/float/2 index/int/1
0.5 -1 0x3
[test]
uniform vec4 color 0 1 0 1
clear color 0 0 0 0
ortho 0 1 0 1
tolerance 0.1 0.1 0.1 0.1
texture rgbw 0 (8, 8)
ssbo 0 subdata int 4 7
atomic counters 2
draw rect -1 -1 2 2
draw arrays GL_TRIANGLES 0 3
compute 1 1 1
relative probe rgb (0.5, 0.5) (0, 1, 0)
probe ssbo uint 0 4 == 7
`)
	f.Fuzz(func(t *testing.T, text string) {
		if script, err := Parse(shadertest.Split(text)); script == nil && err == nil {
			t.Error("neither a script nor an error")
		}
	})
}
