package token

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"nirlab/internal/diag"
)

// maxDiagnostics bounds the messages of each severity. Later ones mostly follow
// from earlier ones.
const maxDiagnostics = 50

// Log collects the diagnostics of one file.
type Log struct {
	Text        string // the whole file
	Diagnostics []diag.Diagnostic
	Errors      int // reported so far, repeats included
	warnings    int
	Spent       Budget
	included    []inclusion
}

// inclusion is a part of the file that came from another.
type inclusion struct {
	path      string
	start     Pos
	length    int
	directive Pos // in the shader itself, that leads to it
}

// Include says that a directive reads a part of the file. Messages about that part then go to the directive.
func (l *Log) Include(path string, start Pos, length int, directive Pos) {
	if outer := l.inclusionAt(directive); outer != nil {
		directive = outer.directive
	}
	if l.inclusionAt(start) == nil {
		l.included = append(l.included, inclusion{path, start, length, directive})
	}
}

func (l *Log) inclusionAt(at Pos) *inclusion {
	for i, in := range l.included {
		if offset := int(at.Offset - in.start.Offset); offset >= 0 && offset <= in.length {
			return &l.included[i]
		}
	}
	return nil
}

// Budget counts what all the sources of a file have used of the limits that they share.
type Budget struct {
	Tokens    int // after macro expansion
	MacroWork int // tokens handled inside macros
	Elements  int // vectors in constructed and compared aggregates
}

// Errorf reports an error. One too many ends the enclosing Run.
func (l *Log) Errorf(at Pos, format string, args ...any) {
	l.Errors++
	if l.Errors > maxDiagnostics {
		Fatalf(at, "there are more than %d errors, so the rest of the shader is not checked", maxDiagnostics)
	}
	l.add(at, diag.Diagnostic{Severity: diag.Error, Text: fmt.Sprintf(format, args...)})
}

// Warnf reports a warning.
func (l *Log) Warnf(at Pos, format string, args ...any) {
	l.warnings++
	if l.warnings <= maxDiagnostics {
		l.add(at, diag.Diagnostic{Severity: diag.Warning, Text: fmt.Sprintf(format, args...)})
	}
}

// Stopped reports a Stop, however many diagnostics there are.
func (l *Log) Stopped(stop *Stop, severity diag.Severity) {
	if severity == diag.Error {
		l.Errors++
	}
	l.add(stop.At, diag.Diagnostic{Severity: severity, Text: stop.Text, Unsupported: stop.Unsupported})
}

// add appends a diagnostic that underlines the word at a place, unless a macro
// has already caused the same one there.
func (l *Log) add(at Pos, d diag.Diagnostic) {
	if in := l.inclusionAt(at); in != nil {
		d.Text = fmt.Sprintf("in %s:%d: %s", in.path, at.Line-in.start.Line+1, d.Text)
		at = in.directive
	}
	d.Line = int(at.Line)
	if at.Line > 0 {
		offset := min(int(at.Offset), len(l.Text)) // a source that nirlab supplies is not in the file
		before, after := l.Text[:offset], l.Text[offset:]
		d.Column = 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
		d.Length = max(1, wordLength(after))
	}
	if !slices.Contains(l.Diagnostics, d) {
		l.Diagnostics = append(l.Diagnostics, d)
	}
}
