package scalar_test

import (
	"fmt"
	"strings"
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
