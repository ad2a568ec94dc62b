package ruletext

import (
	"slices"
	"strings"

	"nirlab/internal/diag"
)

// Without a base, only its heading tells where a hunk starts. Git puts there the last line above it that starts
// with a word. So the heading holds up to the hunk's own first such line.

func (l line) code() string { return strings.TrimSpace(l.text) }

func (l line) isCode() bool { return l.code() != "" && l.code()[0] != '#' }

func (l line) isChangedCode() bool { return (l.role == added || l.role == removed) && l.isCode() }

// indent counts the characters between the margin and the code.
func (l line) indent() int {
	text := l.text[min(l.margin, len(l.text)):]
	return len(text) - len(strings.TrimLeft(text, " \t"))
}

// isAtTopLevel reports whether a line starts a statement, or ends a list, that lies in no block.
// One space is how people write after a mark.
func (l line) isAtTopLevel() bool {
	return l.isCode() && l.indent() <= 1 && (isWordByte(l.code()[0]) || l.code()[0] == ']')
}

// placeHunk gives a hunk's first lines the stage of the list that they lie in. If they lie in anything
// else, it blanks them, with an error if they change. start is the index of the header among all lines.
func placeHunk(hunk []line, start int) []diag.Diagnostic {
	heading, leading := hunk[0].code(), hunk[1:]
	if end := slices.IndexFunc(leading, line.isAtTopLevel); end >= 0 {
		leading = leading[:end]
	}
	stage, isList := stageOfList(leadingWord(heading))
	isOpen := strings.Count(heading, "(")+strings.Count(heading, "[")+strings.Count(heading, "{") >
		strings.Count(heading, ")")+strings.Count(heading, "]")+strings.Count(heading, "}")
	opensBlock := slices.Contains([]string{"def", "for", "while", "if", "elif", "else", "with"}, leadingWord(heading))
	isInside := opensBlock || isOpen && !isList || slices.ContainsFunc(leading, func(l line) bool {
		_, namesList := stageOfList(leadingWord(l.code()))
		return namesList
	})
	if !isInside {
		for i := range leading {
			leading[i].stage = stage
		}
		return nil
	}
	changed := slices.IndexFunc(leading, line.isChangedCode)
	for i := range leading {
		leading[i].text = ""
	}
	if changed < 0 {
		return nil
	}
	const problem = "this line lies in a loop, a function or a list that starts above it; " + needsBase
	return []diag.Diagnostic{diag.Errorf(start+changed+2, 0, problem)}
}
