// Package include makes one text of a shader and the files that it includes, so
// that a source stands alone in an editor, a cache or a link. Each file follows
// the shader, after a line that names it.
package include

import (
	"path"
	"strconv"
	"strings"

	"nirlab/internal/limits"
)

// marker starts the line before an included file. Its path follows in quotes, from the shader's folder.
const marker = "#pragma nirlab file "

// File is an included file within a bundle.
type File struct {
	Text         string
	Offset, Line int // of its first byte in the bundle
}

// Target reads what follows the word include: a name in quotes or in angle brackets.
func Target(rest string) (name string, ok bool) {
	rest = strings.TrimLeft(rest, " \t")
	if rest == "" || rest[0] != '"' && rest[0] != '<' {
		return "", false
	}
	end := strings.IndexAny(rest[1:], "\">\n")
	if end < 1 || rest[1+end] == '\n' {
		return "", false
	}
	return strings.ReplaceAll(rest[1:1+end], `\`, "/"), true
}

// Candidates returns where a name is looked for: beside the file that includes it, and then beside the shader.
func Candidates(includer, name string) [2]string {
	return [2]string{path.Join(path.Dir(includer), name), path.Clean(name)}
}

func targets(text string) (names []string) {
	if !strings.Contains(text, "include") {
		return nil
	}
	for line := range strings.Lines(text) {
		directive, isDirective := strings.CutPrefix(strings.TrimLeft(line, " \t"), "#")
		if rest, includes := strings.CutPrefix(strings.TrimLeft(directive, " \t"), "include"); isDirective && includes {
			if name, ok := Target(rest); ok {
				names = append(names, name)
			}
		}
	}
	return names
}

// Bundle appends every file that the text may include and that read finds. One
// that is missing may be under #if 0, so it is for the preprocessor to report.
// The work stops once the result is larger than a source may be.
func Bundle(text string, read func(path string) (string, bool)) string {
	type pending struct{ path, text string }
	queue, found := []pending{{text: text}}, map[string]bool{}
	size := len(text)
	for i := 0; i < len(queue); i++ {
		for _, name := range targets(queue[i].text) {
			for _, candidate := range Candidates(queue[i].path, name) {
				if _, tried := found[candidate]; !tried && size <= limits.SourceBytes {
					var contents string
					if contents, found[candidate] = read(candidate); found[candidate] {
						queue, size = append(queue, pending{candidate, contents}), size+len(contents)
					}
				}
				if found[candidate] {
					break
				}
			}
		}
	}
	parts := []string{text}
	for _, file := range queue[1:] {
		parts = append(parts, marker+strconv.Quote(file.path), file.text)
	}
	return strings.Join(parts, "\n")
}

// Split undoes Bundle.
func Split(bundle string) (shader string, files map[string]File) {
	const separator = "\n" + marker
	shader, rest, more := strings.Cut(bundle, separator)
	if !more {
		return shader, nil
	}
	files = map[string]File{}
	offset, line := len(shader), 1+strings.Count(shader, "\n")
	for part := range strings.SplitSeq(rest, separator) {
		heading, text, _ := strings.Cut(part, "\n")
		offset += len(separator) + len(part)
		files[strings.Trim(heading, "\" \t\r")] = File{text, offset - len(text), line + 2}
		line += 1 + strings.Count(part, "\n")
	}
	return shader, files
}
