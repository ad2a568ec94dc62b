package shadertest

import (
	"reflect"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	text := "a comment\n[require]\r\nGLSL >= 1.20\r\n[fragment shader]\n[[unroll]]\n[i]\n" +
		"[vertex shader passthrough]\n[test] \ndraw"
	want := File{
		{Require, 3, 21, "GLSL >= 1.20\r\n", ""},
		{Fragment, 5, 53, "[[unroll]]\n[i]\n", ""},
		{VertexPassthrough, 8, 96, "", ""},
		{Test, 9, 104, "draw", ""},
	}
	if got := Split(text); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestRequirements(t *testing.T) {
	tests := map[string]Requirements{
		"": {Width: 250, Height: 250},
		"GL ES >= 3.0\nGLSL ES >= 3.10 # why\nSIZE 20 10\n": {GLSL: 310, ES: true, Width: 20, Height: 10},
		"GLSL >= 4.10\r\nGL_ARB_gpu_shader5\r\nSSO ENABLED\r\n  GL_MAX_CLIP_PLANES >= 8": {
			GLSL: 410, Separate: true, Width: 250, Height: 250,
			Extensions: []string{"GL_ARB_gpu_shader5"}, Other: []string{"GL_MAX_CLIP_PLANES >= 8"},
		},
	}
	for text, want := range tests {
		if got := Split("[require]\n" + text).Requirements(); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("[require]\nGLSL >= 1.10\nSIZE 1 2\n[vertex shader]\nvoid main() {}\n[test]\n")
	f.Fuzz(func(t *testing.T, text string) {
		file := Split(text)
		file.Requirements()
		lines := strings.SplitAfter(EndLines(text), "\n")
		for _, section := range file {
			if section.Text != "" && !strings.HasPrefix(section.Text, lines[section.Line-1]) {
				t.Errorf("[%s] does not start on line %d", section.Name, section.Line)
			}
		}
	})
}

func TestFlawedHeaders(t *testing.T) {
	for text, wantLine := range map[string]int{
		"[require]\nGLSL >= 1.30\n[vertex shader\nvoid main() {}": 3,
		"[require]\n[vert\n":                             2,
		"[require]\n[vertex_shader]\n":                   2,
		"[require\nGLSL >= 1.30\n[fragment shader]\n":    1,
		"[require]\nvertex shader]\n":                    2,
		"[vertex shader]\n  [Fragment Shader]\r\n":       2,
		"[vertex shader]\n[fragment sh":                  2,
		"[vertex data]\n[test\n":                         2,
		"[vertex shader]\nx = a\n[v\n];\nx = a\n [test]": 0,
		"/*\n [vertex shader]\n*/ void main() {}":        0,
	} {
		line := 0
		for _, section := range Split(text) {
			if section.Flaw != "" {
				line = section.Line - 1
			}
		}
		if line != wantLine {
			t.Errorf("%q has a flawed header on line %d, want %d", text, line, wantLine)
		}
	}
}
