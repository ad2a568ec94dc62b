package ruletext

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
)

// quotingExtensions are those of files that may quote a rule, and never are a list of them.
var quotingExtensions = []string{".c", ".cpp", ".h", ".md", ".rst"}

// readFileHeader reads up to a file's first hunk, and decides whether the file holds rules.
func (r *diffReader) readFileHeader() {
	start := len(r.lines)
	r.ignoreUntil(func(i int) bool {
		text := r.texts[i]
		namesAnotherFile := strings.HasPrefix(strings.TrimSpace(text), "diff -")
		return isHunkHeader(text) || namesAnotherFile || !isFileHeader(text) && (r.isCode(i) || r.startsMessage(i))
	})
	name := fileName(r.texts[start:len(r.lines)])
	body := r.texts[len(r.lines):]
	endsFile := func(text string) bool { return isFileHeader(text) || isSignatureMark(text) }
	if end := slices.IndexFunc(body, endsFile); end >= 0 {
		body = body[:end]
	}
	r.diffs++
	why := "it is no file of rules"
	switch {
	case slices.Contains(quotingExtensions, path.Ext(name)):
		r.otherFile = true
	case r.namesMesasFile:
		r.otherFile = !isMesasFile(name)
		why = "it is not nir_opt_algebraic.py"
	case namesRules(name):
		r.otherFile = false
	default:
		r.otherFile = !r.hunksHoldRule(len(r.lines), len(r.lines)+len(body))
	}
	if r.otherFile && len(body) > 0 && isHunkHeader(body[0]) {
		r.warn(start, "the changes to "+name+" are left out, since "+why)
	}
}

// fileName returns the last name in a file's header, without the time that may follow it.
func fileName(header []string) (name string) {
	for _, text := range header {
		if !isFileHeader(text) {
			continue
		}
		_, rest, _ := strings.Cut(strings.TrimSpace(text), " ")
		rest, _, _ = strings.Cut(rest, "\t")
		if rest != "/dev/null" {
			name = strings.Trim(rest, `" `)
		}
	}
	return strings.TrimPrefix(name, "b/")
}

// hunksHoldRule reports whether a rule starts in any hunk between two lines.
func (r *diffReader) hunksHoldRule(start, end int) bool {
	for at := start; at < end; at++ {
		if isHunkHeader(r.texts[at]) && slices.ContainsFunc(r.texts[at:r.hunkEnd(at)], holdsRule) {
			return true
		}
	}
	return false
}

func (r *diffReader) readHunk() {
	start := len(r.lines)
	end := r.hunkEnd(start)
	if r.otherFile {
		r.ignoreUntil(func(i int) bool { return i >= end })
		return
	}
	text := r.texts[start]
	mark := strings.Index(text, "@@")
	old, _, isCounted := promisedLines(text[mark:])
	r.hunks = append(r.hunks, hunk{start, end, r.diffs, isCounted, old.start, old.lines})
	_, heading, _ := strings.Cut(text[mark+len("@@"):], "@@")
	heading = strings.TrimLeft(heading, " \t")
	margin := len(text) - len(heading)
	blanked := strings.Repeat(" ", margin) + heading
	r.lines = append(r.lines, line{text: blanked, role: header, margin: margin, hunk: len(r.hunks)})

	for _, text := range r.texts[start+1 : end] {
		l := line{text: text, role: context, margin: mark + 1}
		switch markOf(text, mark) {
		case '+', '-':
			l = markedLine(text, mark)
		case '\\': // "\ No newline at end of file"
			l = line{role: ignored}
		case unmarked:
			l.margin = 0
		}
		l.hunk = len(r.hunks)
		r.lines = append(r.lines, l)
	}
}

// unmarked is the mark of a line that does not leave room for one.
const unmarked = 0

// markOf returns what a line of a hunk has in the column of the marks.
func markOf(text string, column int) byte {
	start := len(text) - len(strings.TrimLeft(text, " \t\u00a0"))
	switch {
	case start == len(text) || start > column:
		return ' '
	case start == column && strings.IndexByte(`+-\`, text[start]) >= 0:
		return text[start]
	}
	return unmarked
}

// hunkEnd returns the line after the hunk whose header is at a line. The header's counts are a
// guide only. Lines without room for a mark are context that has lost its indentation if
// a change follows one and the counts come out right. Otherwise the hunk was cut short there.
func (r *diffReader) hunkEnd(start int) int {
	column := strings.Index(r.texts[start], "@@")
	before, after, counted := promisedLines(r.texts[start][column:])
	oldLeft, newLeft := before.lines, after.lines
	lacksRoom := func(text string) bool { return markOf(text, column) == unmarked }
	end, lastChange := start+1, start
	for ; end < len(r.texts) && !startsDiff(r.texts[end]) && !isSignatureMark(r.texts[end]); end++ {
		mark := markOf(r.texts[end], column)
		isContext := mark == ' ' || mark == unmarked
		if isContext && oldLeft <= 0 && newLeft <= 0 || mark == unmarked && !counted {
			break
		}
		if isContext || mark == '-' {
			oldLeft--
		}
		if isContext || mark == '+' {
			newLeft--
		}
		if !isContext {
			lastChange = end
		}
	}
	countsFit := oldLeft == 0 && newLeft == 0
	lostIndentation := countsFit && slices.ContainsFunc(r.texts[start+1:max(lastChange, start+1)], lacksRoom)
	if cut := slices.IndexFunc(r.texts[start+1:end], lacksRoom); cut >= 0 && !lostIndentation {
		return start + 1 + cut
	}
	return end
}

type lineRange struct{ start, lines int }

// promisedLines returns the lines that a hunk's header promises on each side, if it does.
func promisedLines(header string) (before, after lineRange, counted bool) {
	fields := append(strings.Fields(header), "", "", "")
	before, hasOld := readRange(fields[1], "-")
	after, hasNew := readRange(fields[2], "+")
	if !hasOld || !hasNew {
		endless := lineRange{lines: math.MaxInt32}
		return endless, endless, false
	}
	return before, after, true
}

// readRange reads one such as -12,7. A range of one line leaves out its length.
func readRange(field, sign string) (r lineRange, ok bool) {
	numbers, hasSign := strings.CutPrefix(field, sign)
	start, length, _ := strings.Cut(numbers, ",")
	first, _ := strconv.ParseInt(start, 10, 32) // too many digits give the largest number
	lines, _ := strconv.ParseInt(cmp.Or(length, "1"), 10, 32)
	return lineRange{int(first), int(lines)}, hasSign && start != "" && strings.Trim(start+length, digits) == ""
}
