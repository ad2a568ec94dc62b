// Package shadertest splits a .shader_test file, as shader-db and piglit
// write it, into its sections.
package shadertest

import (
	"fmt"
	"slices"
	"strings"
)

// The names of the sections that nirlab reads.
const (
	Require           = "require"
	Vertex            = "vertex shader"
	VertexPassthrough = "vertex shader passthrough"
	TessControl       = "tessellation control shader"
	TessEvaluation    = "tessellation evaluation shader"
	Geometry          = "geometry shader"
	Task              = "task shader"
	Mesh              = "mesh shader"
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
	// Flaw says what is wrong with a line that was meant as a header. It is empty for a good one.
	Flaw string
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
		} else if name, flaw := file.flawedHeader(line); flaw != "" {
			file = append(file, Section{Name: name, Line: number + 1, Offset: offset, Flaw: flaw})
		} else if len(file) > 0 {
			last := &file[len(file)-1]
			last.Text = text[last.Offset:offset]
		}
	}
	if !slices.ContainsFunc(file, func(s Section) bool { return s.Flaw == "" }) {
		return nil // the lines only looked like headers, as in a comment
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

var knownNames = []string{
	Require, Vertex, VertexPassthrough, TessControl, TessEvaluation, Geometry, Task, Mesh, Fragment, Compute,
	VertexData, Test,
}

// flawedHeader recognizes the file's next line as a header that is cut short or mistyped.
// Were it taken for text, its section would join the one above, or be lost as a comment.
func (f File) flawedHeader(line string) (name, flaw string) {
	line = strings.TrimSpace(line)
	inner, opens := strings.CutPrefix(line, "[")
	inner, closes := strings.CutSuffix(inner, "]")
	if !opens && !closes {
		return "", ""
	}
	inner = strings.ToLower(strings.Join(strings.Fields(inner), " "))
	above := ""
	if len(f) > 0 {
		above = f[len(f)-1].Name
	}
	mayBeIndex := strings.HasSuffix(above, " shader") && !strings.Contains(inner, " ")
	if mayBeIndex {
		return "", ""
	}
	for _, known := range knownNames {
		isCut := opens && inner != "" && strings.HasPrefix(known, inner)
		if isCut || inner == known {
			return known,
				fmt.Sprintf("'%s' is not a section's header: write one such as [%s], at the start of the line", line,
					known)
		}
	}
	if opens && above == Require {
		return Require,
			fmt.Sprintf("'%.80s' is neither a requirement nor a section's header, such as [%s]", line, Vertex)
	}
	return "", ""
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
