package include

import (
	"iter"
	"strings"
)

// WithoutComments returns GLSL with a space in place of each comment, and LF at the end of each line.
func WithoutComments(text string) string {
	var code strings.Builder
	code.Grow(len(text))
	for {
		at := strings.IndexAny(text, "/\"\r")
		if at < 0 {
			code.WriteString(text)
			return code.String()
		}
		code.WriteString(text[:at])
		text = text[at:]
		switch {
		case text[0] == '\r':
			code.WriteByte('\n')
			text = text[1:]
		case text[0] == '"': // a name such as "lib//a.glsl" starts no comment
			length := 1 + lengthBefore(text[1:], "\"\r\n")
			if strings.HasPrefix(text[length:], `"`) {
				length++
			}
			code.WriteString(text[:length])
			text = text[length:]
		case strings.HasPrefix(text, "//"):
			code.WriteByte(' ')
			text = text[lengthBefore(text, "\r\n"):]
		case strings.HasPrefix(text, "/*"):
			code.WriteByte(' ')
			_, text, _ = strings.Cut(text[2:], "*/")
		default:
			code.WriteByte('/')
			text = text[1:]
		}
	}
}

// lengthBefore counts the bytes up to one of some characters, or up to the end.
func lengthBefore(text, characters string) int {
	if at := strings.IndexAny(text, characters); at >= 0 {
		return at
	}
	return len(text)
}

// Directive returns what follows the # of a line that is a directive.
func Directive(line string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(strings.TrimSpace(line), "#")
	return strings.TrimSpace(rest), ok
}

// Targets yields the name in each #include of a text, under whatever #if it is.
func Targets(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if !strings.Contains(text, "include") {
			return
		}
		for line := range strings.Lines(WithoutComments(text)) {
			directive, isDirective := Directive(line)
			rest, includes := strings.CutPrefix(directive, "include")
			if pragma, isPragma := strings.CutPrefix(directive, "pragma"); isPragma { // libretro's
				rest, includes = strings.CutPrefix(strings.TrimSpace(pragma), "include_optional")
			}
			if !isDirective || !includes {
				continue
			}
			if name, ok := Target(rest); ok && !yield(name) {
				return
			}
		}
	}
}

// HasVersion reports whether a text has a #version line.
func HasVersion(text string) bool {
	if !strings.Contains(text, "version") {
		return false
	}
	for line := range strings.Lines(WithoutComments(text)) {
		if directive, ok := Directive(line); ok && strings.HasPrefix(directive, "version") {
			return true
		}
	}
	return false
}
