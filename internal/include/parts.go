package include

import (
	"path"
	"slices"
	"strings"
)

// Part is one file of a bundle, as an editor shows it. The first is the shader, whose path is empty.
type Part struct {
	Text string
	// LinesAbove counts those of the bundle before the text.
	LinesAbove int
	heading    heading
}

// Path is as the file's heading gives it.
func (p Part) Path() string { return p.heading.path }

// Parts are a bundle's files in order, so that they can be changed and joined again.
type Parts []Part

// PartsOf takes a bundle apart.
func PartsOf(bundle string) Parts {
	var parts Parts
	lines := 0
	for i, text := range strings.Split(bundle, separator) {
		part := Part{Text: text}
		if i > 0 {
			var first string
			first, part.Text, _ = strings.Cut(text, "\n")
			part.heading = parseHeading(first)
			part.LinesAbove = lines + 1
		}
		lines += 1 + strings.Count(text, "\n")
		parts = append(parts, part)
	}
	return parts
}

// Join makes the bundle.
func (parts Parts) Join() string {
	var bundle strings.Builder
	bundle.WriteString(parts[0].Text)
	for _, part := range parts[1:] {
		bundle.WriteString(separator + part.heading.String() + "\n" + part.Text)
	}
	return bundle.String()
}

// With returns the parts with one more at their end.
func (parts Parts) With(name, text string) Parts {
	return append(slices.Clip(parts), Part{Text: text, heading: heading{path: name}})
}

// Rename gives an included file another path. The files that it includes are still found.
func (parts Parts) Rename(index int, name string) {
	old := parts[index].heading.path
	parts[index].heading = heading{path: name, common: parts[index].heading.common}
	for _, part := range parts {
		for i, r := range part.heading.references {
			if r.includer == old {
				part.heading.references[i].includer = name
			}
		}
	}
}

// Unincluded lists the files of a bundle whose name no #include has. Only a user puts such a one there.
func Unincluded(bundle string) []File {
	_, files := Split(bundle)
	if files == nil {
		return nil
	}
	isNamed := map[string]bool{}
	for target := range Targets(bundle) {
		isNamed[path.Base(target)] = true
	}
	common, hasCommon := files.Common()
	return slices.DeleteFunc(files.inOrder(), func(file File) bool {
		return isNamed[path.Base(file.Path)] || hasCommon && file.Offset == common.Offset
	})
}
