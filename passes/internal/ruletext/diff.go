package ruletext

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// role is what a line of text means to a diff.
type role uint8

const (
	plain   role = iota // outside any hunk, and unmarked
	added               // "+"
	removed             // "-"
	context             // inside a hunk, and unchanged
	header              // the text after a hunk's "@@ ... @@"
	ignored             // a commit message, a file header, another file's hunk
)

// line is one line of the text, with its diff marks blanked so that columns
// stay as the user sees them.
type line struct {
	text string
	role role
}

// splitLines cuts the text into lines and finds the role of each. Text
// without diff marks is all plain.
func splitLines(text string) []line {
	text = strings.ReplaceAll(strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n"), "\r", "\n")
	texts := strings.Split(text, "\n")
	lines := make([]line, len(texts))
	reader := diffReader{skipping: startsWithProse(texts)}
	for i, text := range texts {
		lines[i] = reader.read(text)
	}
	return lines
}

// startsWithProse reports whether the lines are a commit message and its diff.
func startsWithProse(texts []string) bool {
	for i, text := range texts {
		text = strings.TrimSpace(text)
		if text == "" || text[0] == '#' {
			continue
		}
		isRules := strings.ContainsAny(text[:1], "([+-") || strings.Contains(text, "optimizations")
		return !isRules && slices.ContainsFunc(texts[i:], isHunkHeader)
	}
	return false
}

func isHunkHeader(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "@@")
}

// diffReader follows the structure of a unified diff. It forgives what people
// do to one: they cut off its headers, shorten its hunks and indent it.
type diffReader struct {
	skipping  bool // in a commit message, a file header or a mail signature
	otherFile bool // the hunks belong to a file that holds no rules
	indent    int  // of the current hunk
	remaining int  // lines that the hunk's header promised, both sides summed
}

func (r *diffReader) read(text string) line {
	trimmed := strings.TrimSpace(text)
	switch {
	case isHunkHeader(text):
		return r.startHunk(text)
	case strings.HasPrefix(trimmed, "diff -"), strings.HasPrefix(trimmed, "--- "), trimmed == "--":
		r.skipping, r.remaining = true, 0
	case strings.HasPrefix(trimmed, "+++ "):
		r.skipping = true
		r.otherFile = !slices.Contains([]string{".py", ".rules", ".txt"}, path.Ext(strings.Fields(trimmed)[1]))
	}
	if r.skipping || strings.HasPrefix(trimmed, `\ No newline`) {
		return line{role: ignored}
	}
	if mark := strings.IndexAny(text, "+-"); mark >= 0 && r.isMark(text, mark) {
		r.remaining--
		blanked := text[:mark] + " " + text[mark+1:]
		if text[mark] == '+' {
			return line{blanked, added}
		}
		return line{blanked, removed}
	}
	if r.remaining > 0 && !strings.HasPrefix(text, "(") {
		r.remaining -= 2
		return line{text, context}
	}
	r.remaining = 0
	return line{text, plain}
}

// isMark tells a diff's mark from the sign of a number that starts a line.
func (r *diffReader) isMark(text string, at int) bool {
	if strings.TrimSpace(text[:at]) != "" {
		return false
	}
	if r.remaining > 0 {
		return at == r.indent
	}
	return at+1 == len(text) || !isDigit(text[at+1]) && text[at+1] != '.'
}

func (r *diffReader) startHunk(text string) line {
	r.skipping, r.indent, r.remaining = r.otherFile, strings.Index(text, "@@"), 0
	if r.otherFile {
		return line{role: ignored}
	}
	ranges, heading, _ := strings.Cut(text[r.indent+len("@@"):], "@@")
	for _, side := range strings.Fields(ranges) {
		_, count, _ := strings.Cut(side, ",")
		n, err := strconv.Atoi(count)
		if err != nil {
			n = 1 // a range of one line leaves its count out
		}
		r.remaining += n
	}
	return line{heading, header}
}
