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
	margin int   // the bytes before the column at which Python's indentation starts
	hunk   int   // counted from 1, or 0 outside any
	stage  Stage // of a rule that stands here in no list
}

// hunk is a run of lines that starts with a header.
type hunk struct {
	start, end int // indexes of lines
	diff       int // the same for the hunks of one file in one commit
	// The header's range in the old file, if it has one.
	isCounted          bool
	oldStart, oldLines int
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// diffReader follows the structure of pasted commits and unified diffs, with rules before, between
// and after them. It forgives what people do to one: they cut off its headers, shorten its hunks and indent it.
type diffReader struct {
	texts []string
	lines []line // so far
	// lastDiff is the last line that is a file's or a hunk's header, or -1.
	lastDiff int
	hunks    []hunk
	diffs    int
	// namesMesasFile says that some diff is of nir_opt_algebraic.py, so that the others are not meant.
	namesMesasFile bool
	// markColumns has those outside hunks in which a + or a - is a diff's mark, and no operator.
	markColumns map[int]bool
	// otherFile says that the hunks belong to a file that holds no rules.
	otherFile bool
	warnings  []diag.Diagnostic
}

func cutLines(text string) []string {
	text = lineEnds.Replace(strings.TrimPrefix(text, "\ufeff"))
	return strings.Split(textfile.WithoutTerminalCodes(text), "\n")
}

// readDiffs finds the role of each line. Text without diff marks is all
// plain. The warnings name what it leaves out, and may have been meant.
func readDiffs(texts []string) *diffReader {
	r := &diffReader{texts: texts, lastDiff: -1, markColumns: map[int]bool{0: true}}
	r.lines = make([]line, 0, len(r.texts))
	for i, text := range r.texts {
		if startsDiff(text) {
			r.lastDiff = i
		}
		r.namesMesasFile = r.namesMesasFile || isFileHeader(text) && isMesasFile(fileName(r.texts[i:i+1]))
		if mark, hasSign := signOf(text); hasSign && startsWithRule(text[mark+1:]) {
			r.markColumns[mark] = true
		}
	}
	for len(r.lines) < len(r.texts) {
		r.readPart()
	}
	return r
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
		r.lines = append(r.lines, r.looseLine(text))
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

// signOf finds a + or a - that starts a line, and is not the sign of a number.
func signOf(text string) (column int, found bool) {
	rest := strings.TrimLeft(text, " \t\u00a0")
	return len(text) - len(rest), startsWithOneOf(rest, "+-") && !startsWithOneOf(rest[1:], digits+".")
}

// looseLine reads a line outside any hunk, which may still have a diff's mark.
func (r *diffReader) looseLine(text string) line {
	if mark, hasSign := signOf(text); hasSign && r.markColumns[mark] {
		return markedLine(text, mark)
	}
	return line{text: text, role: plain}
}

func markedLine(text string, mark int) line {
	l := line{text: text[:mark] + " " + text[mark+1:], role: removed, margin: mark + 1}
	if text[mark] == '+' {
		l.role = added
	}
	return l
}
