package intelsim_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"nirlab/intelsim"
)

// repeated joins n copies of a line, each with its number for %[1]d.
func repeated(n int, line string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, line+"\n", i)
	}
	return text.String()
}

func fragmentShader(body string) string {
	return `#version 330
		in vec4 v; out vec4 colour; uniform int rounds; uniform sampler2D image;
		void main() { float x = v.x, y = v.y; ` + body + ` colour = vec4(x, y, 0, 1); }`
}

// crowded keeps n values alive across a loop.
func crowded(n int) string {
	return "{" + repeated(n, "float a%[1]d = x * %[1]d.25;") +
		"for (int i = 0; i < rounds; i++) {" + repeated(n, "a%[1]d = a%[1]d * y + x; x += a%[1]d;") + "}" +
		repeated(n, "y = y * x + a%[1]d;") + "}"
}

// Each shape's time and memory should grow about as its size does.
var shapes = []struct {
	name string
	body func(n int) string
}{
	{"straight", func(n int) string { return repeated(n, "x = sin(x * y + %[1]d.5); y = max(y, x) * v.z;") }},
	{"independent", func(n int) string { return repeated(n, "x += texture(image, v.xy * %[1]d.5).x * sqrt(v.z + %[1]d.0);") }},
	{"branches", func(n int) string {
		return repeated(n, "if (x > %[1]d.5) { x = texture(image, vec2(x, y)).x; } else { y = texture(image, vec2(y, x)).y; }")
	}},
	{"nested", func(n int) string {
		return repeated(n, "if (x > %[1]d.5) { y = texture(image, vec2(x, %[1]d)).x; } else") + "{}"
	}},
	{"loops", func(n int) string {
		return repeated(n, "for (int i = 0; i < rounds; i++) { x = sin(x) * y + %[1]d.5; }")
	}},
	{"one-crowd", crowded},
	{"many-crowds", func(n int) string { return strings.Repeat(crowded(150), n/100) }},
}

func BenchmarkScaling(b *testing.B) {
	for _, shape := range shapes {
		for _, n := range []int{200, 2000} {
			b.Run(fmt.Sprint(shape.name, "/", n), func(b *testing.B) {
				shader := optimized(b, "tgl", "scaling.frag", fragmentShader(shape.body(n)))[0]
				b.ReportAllocs()
				for b.Loop() {
					// Two collections empty the pools, so that all the memory is counted.
					b.StopTimer()
					runtime.GC()
					runtime.GC()
					b.StartTimer()
					if _, err := intelsim.Compile(shader, intelsim.Config{Platform: "tgl"}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
