// Package shadertest splits a .shader_test file, as shader-db and piglit
// write it, into its sections.
package shadertest

import "strings"

// The names of the sections that nirlab reads.
const (
	Require           = "require"
	Vertex            = "vertex shader"
	VertexPassthrough = "vertex shader passthrough"
	TessControl       = "tessellation control shader"
	TessEvaluation    = "tessellation evaluation shader"
	Geometry          = "geometry shader"
	Fragment          = "fragment shader"
	Compute           = "compute shader"
	VertexData        = "vertex data"
	Test              = "test"
)

// Section is a header and the lines up to the next one.
type Section struct {
	Name   string // the header without its brackets
	Line   int    // the file's line on which Text starts; the header is one above
	Offset int    // of Text in the file, in bytes
	Text   string // as in the file, so lines may end in CRLF
}

// File is the sections of a file, in order. A name may repeat.
type File []Section

// EndLines turns each lone CR, which ends a line in GLSL, into LF. Offsets stay as they are.
func EndLines(text string) string {
	if strings.Count(text, "\r") == strings.Count(text, "\r\n") {
		return text
	}
	return strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text)
}

// Split finds the sections of text. What precedes the first header is a
// comment, so a text without headers has no sections.
func Split(text string) File {
	text = EndLines(text)
	var file File
	offset, number := 0, 0
	for line := range strings.Lines(text) {
		number++
		offset += len(line)
		if name, ok := header(line); ok {
			file = append(file, Section{Name: name, Line: number + 1, Offset: offset})
		} else if len(file) > 0 {
			last := &file[len(file)-1]
			last.Text = text[last.Offset:offset]
		}
	}
	return file
}

// header tells a section header from GLSL that starts with a bracket, such as
// [[unroll]] or an index on a line of its own.
func header(line string) (string, bool) {
	rest, opens := strings.CutPrefix(line, "[")
	if !opens {
		return "", false
	}
	name, _, closes := strings.Cut(rest, "]")
	isWords := strings.Trim(name, "abcdefghijklmnopqrstuvwxyz ") == ""
	return name, closes && isWords && (name == Require || name == Test || len(strings.Fields(name)) > 1)
}

// Find returns the first section of that name.
func (f File) Find(name string) (Section, bool) {
	for _, section := range f {
		if section.Name == name {
			return section, true
		}
	}
	return Section{}, false
}
