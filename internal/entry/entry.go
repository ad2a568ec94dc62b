// Package entry tells a GLSL shader from a header, by the function that it starts in.
// It goes by the words alone, so that the page can ask without linking the compiler.
package entry

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// The functions that a shader may start in. All but the first are Shadertoy's.
const (
	Main    = "main"
	Image   = "mainImage"
	Cubemap = "mainCubemap"
	Sound   = "mainSound"
	VR      = "mainVR"
)

// byRank has first the one that counts where a text defines several.
var byRank = []string{Main, Image, Cubemap, Sound, VR}

// Find returns the function that a text starts in, or "" for a header. To count
// what the text includes, give its bundle.
func Find(text string) string {
	best := len(byRank)
	var last, beforeLast string
	for word := range Words(text) {
		if word == "(" && introduces(beforeLast, last) {
			best = min(best, slices.Index(byRank, last))
		}
		beforeLast, last = last, word
	}
	if best == len(byRank) {
		return ""
	}
	return byRank[best]
}

// introduces reports whether two words before a bracket define an entry, rather than call one.
func introduces(first, name string) bool {
	switch name {
	case Main:
		return first == "void"
	case Sound:
		return first == "vec2" || first == "define"
	case Image, Cubemap, VR:
		return first == "void" || first == "define" // the shortest shaders are one macro
	}
	return false
}

// Words yields the names, numbers and other characters of a text, less comments and white space.
func Words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" {
			switch {
			case text[0] <= ' ' || text[0] >= utf8.RuneSelf:
				// Outside comments, only a special space gets past the compiler.
				text = text[1:]
			case strings.HasPrefix(text, "//"):
				text = text[lineLength(text):]
			case strings.HasPrefix(text, "/*"):
				_, text, _ = strings.Cut(text[2:], "*/")
			default:
				length := max(1, wordLength(text))
				if !yield(text[:length]) {
					return
				}
				text = text[length:]
			}
		}
	}
}

func lineLength(text string) int {
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		return end
	}
	return len(text)
}

func wordLength(text string) int {
	for i := range len(text) {
		c := text[i]
		isLetter := c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
		isDigit := c >= '0' && c <= '9'
		if !isLetter && !isDigit && c != '_' {
			return i
		}
	}
	return len(text)
}
