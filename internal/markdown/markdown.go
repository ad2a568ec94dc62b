// Package markdown quotes users' text, so that no markup, mention or link in it takes effect.
package markdown

import "strings"

var oneLine = strings.NewReplacer("\n", " ", "\r", " ")

// Code sets text as a code span.
func Code(text string) string {
	fence := fenceFor(text, 1)
	return fence + " " + oneLine.Replace(text) + " " + fence
}

// Cell is Code for a table's cell. A backslash before a bar is set apart, or it would undo the bar's escape.
func Cell(text string) string {
	return Code(strings.NewReplacer("|", `\|`, `\|`, `\ \|`).Replace(text))
}

// Block sets text as a fenced block.
func Block(language, text string) string {
	fence := fenceFor(text, 3)
	return fence + language + "\n" + strings.TrimRight(text, "\r\n") + "\n" + fence + "\n"
}

func fenceFor(text string, shortest int) string {
	length, run := shortest, 0
	for _, c := range []byte(text) {
		run++
		if c != '`' {
			run = 0
		}
		length = max(length, run+1)
	}
	return strings.Repeat("`", length)
}
