package ruletext

import (
	"slices"
	"strings"

	"nirlab/internal/diag"
	"nirlab/internal/textfile"
)

// role is what a line of text means to a diff.
type role uint8

const (
	plain   role = iota // outside any hunk, and unmarked
	added               // "+"
	removed             // "-"
	context             // inside a hunk, and unchanged
	header              // the text after a hunk's "@@ ... @@"
	ignored             // a commit message, a file header, a signature, another file's hunk
)

// line is one line of the text, with its diff marks blanked so that columns
// stay as the user sees them.
type line struct {
	text   string
	role   role
	margin int // the bytes before the column at which Python's indentation starts
	hunk   int // counted from 1, or 0 outside any
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// diffReader follows the structure of pasted commits and unified diffs, with rules before, between
// and after them. It forgives what people do to one: they cut off its headers, shorten its hunks and indent it.
type diffReader struct {
	texts []string
	lines []line // so far
	// lastDiff is the last line that is a file's or a hunk's header, or -1.
	lastDiff int
	hunks    int
	// otherFile says that the hunks belong to a file that holds no rules.
	otherFile bool
	warnings  []diag.Diagnostic
}

// splitLines cuts the text into lines and finds the role of each. Text without diff
// marks is all plain. The warnings name what it leaves out, and may have been meant.
func splitLines(text string) ([]line, []diag.Diagnostic) {
	text = lineEnds.Replace(strings.TrimPrefix(text, "\ufeff"))
	text = textfile.WithoutTerminalCodes(text)
	r := diffReader{texts: strings.Split(text, "\n"), lastDiff: -1}
	r.lines = make([]line, 0, len(r.texts))
	for i, text := range r.texts {
		if startsDiff(text) {
			r.lastDiff = i
		}
	}
	for len(r.lines) < len(r.texts) {
		r.readPart()
	}
	return r.lines, r.warnings
}

func isHunkHeader(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "@@") }

func isFileHeader(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "diff -") || strings.HasPrefix(text, "--- ") || strings.HasPrefix(text, "+++ ")
}

func startsDiff(text string) bool { return isHunkHeader(text) || isFileHeader(text) }

func isSignatureMark(text string) bool { return strings.TrimSpace(text) == "--" }

// readPart reads one line, or all of the part of a commit that it starts.
func (r *diffReader) readPart() {
	at := len(r.lines)
	switch text := r.texts[at]; {
	case isHunkHeader(text):
		r.readHunk()
	case isFileHeader(text):
		r.readFileHeader()
	case isSignatureMark(text):
		r.ignoreUntil(func(i int) bool { return r.isCode(i) || startsDiff(r.texts[i]) || r.startsMessage(i) })
	case r.startsMessage(at):
		r.readMessage()
	case strings.HasPrefix(strings.TrimSpace(text), "```"):
		r.lines = append(r.lines, line{role: ignored})
	default:
		r.otherFile = r.otherFile && !holdsRule(text) // the diff has ended
		r.lines = append(r.lines, looseLine(text))
	}
}

// ignoreUntil ignores the next line, and those after it up to one that passes a test.
func (r *diffReader) ignoreUntil(stops func(int) bool) {
	r.lines = append(r.lines, line{role: ignored})
	for len(r.lines) < len(r.texts) && !stops(len(r.lines)) {
		r.lines = append(r.lines, line{role: ignored})
	}
}

func (r *diffReader) isCode(at int) bool { return startsAsCode(strings.TrimSpace(r.texts[at])) }

// startsMessage reports whether a commit message starts at a line: by its
// header, or as a paragraph of prose that comes before a diff.
func (r *diffReader) startsMessage(at int) bool {
	text := strings.TrimSpace(r.texts[at])
	if text == "" || text[0] == '(' || text[0] == '#' {
		return false
	}
	if startsCommit(text) {
		return true
	}
	startsParagraph := at == 0 || strings.TrimSpace(r.texts[at-1]) == ""
	isProse := isWordByte(text[0]) && !r.isCode(at) || strings.HasPrefix(text, "[PATCH")
	return at < r.lastDiff && startsParagraph && isProse
}

func (r *diffReader) readMessage() {
	start := len(r.lines)
	r.ignoreUntil(func(i int) bool { return startsDiff(r.texts[i]) || isSignatureMark(r.texts[i]) })
	if quoted := slices.IndexFunc(r.texts[start:len(r.lines)], holdsRule); quoted >= 0 {
		r.warn(start+quoted, "this is part of a commit message, whose rules are not applied")
	}
}

func (r *diffReader) warn(at int, text string) {
	r.warnings = append(r.warnings, diag.Diagnostic{Line: at + 1, Severity: diag.Warning, Text: text})
}

// looseLine reads a line outside any hunk, which may still have a diff's mark.
func looseLine(text string) line {
	mark := len(text) - len(strings.TrimLeft(text, " \t\u00a0"))
	if mark == len(text) || text[mark] != '+' && text[mark] != '-' {
		return line{text: text, role: plain}
	}
	if isSign := mark+1 < len(text) && (isDigit(text[mark+1]) || text[mark+1] == '.'); isSign {
		return line{text: text, role: plain}
	}
	return markedLine(text, mark)
}

func markedLine(text string, mark int) line {
	l := line{text: text[:mark] + " " + text[mark+1:], role: removed, margin: mark + 1}
	if text[mark] == '+' {
		l.role = added
	}
	return l
}
