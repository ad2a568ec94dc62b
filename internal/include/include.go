// Package include makes one text of a shader and the files that it includes, so
// that a source stands alone in an editor, a cache or a link. Each file follows
// the shader, after a heading that names it:
//
//	#include "lib/light.glsl"
//	void main() { ... }
//	#pragma nirlab file "lib/light.glsl"
//	vec3 light() { ... }
//
// The names are made of what the #include lines say, never of where the files
// were found, so a bundle tells nothing of the folders that it came from.
package include

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// File is an included file within a bundle.
type File struct {
	Path         string // as its heading gives it; the shader's own is ""
	Text         string
	Offset, Line int // of its first byte in the bundle
}

// Files is what a bundle holds besides the shader.
type Files map[string]File

// commonKey and the keys of references have a line end, which no path has.
const commonKey = "\n"

// reference is an #include: the path of the file that has it, and the name that it gives.
type reference struct{ includer, name string }

func (r reference) key() string { return r.includer + "\n" + r.name }

// Find returns the file that an #include means, in the file whose Path is includer.
func (f Files) Find(includer, name string) (File, bool) {
	if file, found := f[reference{includer, name}.key()]; found {
		return file, true
	}
	for _, candidate := range Candidates(includer, name) {
		if file, found := f[candidate]; found {
			return file, true
		}
	}
	return File{}, false
}

// Common returns Shadertoy's common tab, which is read before the shader.
func (f Files) Common() (File, bool) {
	file, found := f[commonKey]
	return file, found
}

// HasCommon reports whether a bundle holds Shadertoy's common tab.
func HasCommon(bundle string) bool {
	_, files := Split(bundle)
	_, found := files.Common()
	return found
}

// inOrder lists each file once, as the bundle has them.
func (f Files) inOrder() []File {
	files := slices.SortedFunc(maps.Values(f), func(a, b File) int { return cmp.Compare(a.Offset, b.Offset) })
	return slices.CompactFunc(files, func(a, b File) bool { return a.Offset == b.Offset })
}

// Candidates returns the paths that a name may stand for: beside the file that includes it, and then beside the shader.
func Candidates(includer, name string) [2]string {
	return [2]string{path.Join(path.Dir(includer), name), path.Clean(name)}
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

// Split undoes Bundle.
func Split(bundle string) (shader string, files Files) {
	shader, rest, more := strings.Cut(bundle, separator)
	if !more {
		return shader, nil
	}
	files = Files{}
	offset := len(shader)
	line := 1 + strings.Count(shader, "\n")
	for part := range strings.SplitSeq(rest, separator) {
		first, text, _ := strings.Cut(part, "\n")
		offset += len(separator) + len(part)
		h := parseHeading(first)
		file := File{Path: h.path, Text: text, Offset: offset - len(text), Line: line + 2}
		files[h.path] = file
		for _, r := range h.references {
			files[r.key()] = file
		}
		if h.common {
			files[commonKey] = file
		}
		line += 1 + strings.Count(part, "\n")
	}
	return shader, files
}

// Names lists the files whose text a bundle holds besides the shader's, in its order.
func Names(bundle string) []string {
	var names []string
	parts := strings.Split(bundle, separator)
	for _, part := range parts[1:] {
		first, _, _ := strings.Cut(part, "\n")
		names = append(names, parseHeading(first).path)
	}
	return names
}
