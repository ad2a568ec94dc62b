package shadertest

import (
	"strconv"
	"strings"
)

// defaultSize is the width and height of piglit's window.
const defaultSize = 250

// Requirements is what a [require] section asks for.
type Requirements struct {
	GLSL          int      // the least language version, as in #version; 0 when not given
	ES            bool     // OpenGL ES rather than desktop OpenGL
	Separate      bool     // SSO ENABLED: each stage is linked alone
	Width, Height int      // of the window
	Extensions    []string // GL_ARB_gpu_shader5 and the like
	Other         []string // the remaining lines, such as bounds on GL_MAX_ values
}

// Requirements parses the [require] section. Without one it returns the defaults.
func (f File) Requirements() Requirements {
	r := Requirements{Width: defaultSize, Height: defaultSize}
	section, _ := f.Find(Require)
	for line := range strings.Lines(section.Text) {
		line, _, _ = strings.Cut(line, "#")
		if words := strings.Fields(line); len(words) > 0 && !r.read(words) {
			r.Other = append(r.Other, strings.Join(words, " "))
		}
	}
	return r
}

// read takes in one line, and reports whether it is of a known form.
func (r *Requirements) read(words []string) bool {
	switch first, last := words[0], words[len(words)-1]; {
	case first == "GL" || first == "GLSL":
		r.ES = r.ES || len(words) > 1 && words[1] == "ES"
		if first == "GLSL" && strings.Contains(words[max(len(words)-2, 0)], ">") {
			version, _ := strconv.ParseFloat(last, 64)
			r.GLSL = int(version*100 + 0.5)
		}
	case first == "SSO" && last == "ENABLED":
		r.Separate = true
	case first == "SIZE" && len(words) == 3:
		width, _ := strconv.Atoi(words[1])
		height, _ := strconv.Atoi(words[2])
		if width <= 0 || height <= 0 {
			return false
		}
		r.Width, r.Height = width, height
	case len(words) == 1 && strings.HasPrefix(first, "GL_"):
		r.Extensions = append(r.Extensions, first)
	default:
		return false
	}
	return true
}
