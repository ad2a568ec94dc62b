// Package report compares two logs of shader-db or fossil-db, from nirlab or from any of
// Mesa's drivers, and lays the result out as commit messages do. It links no compiler.
//
// ParseLog, Compare and Format work on values that are easy to make and to look into.
// Read, CompareTables and Write do the same for logs of millions of lines.
package report

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"nirlab/internal/textfile"
)

// Log is the statistics of one run.
type Log struct {
	Records []Record
	Seconds float64 // of CPU time
}

// Key identifies a program: FS SIMD8 and FS SIMD16 are different ones.
type Key struct {
	Name  string `json:"name"`
	Stage string `json:"stage"`
}

func (k Key) String() string { return k.Name + " " + k.Stage }

// Record is one program's statistics.
type Record struct {
	Key
	Figures []Figure
	Mode    string // the scheduler's
	// A text log has neither of these.
	ScratchBytes int
	Code         uint64 // a digest of the program, comparable within one build
}

// Figure is the value of one measure.
type Figure struct {
	Measure string
	Value   float64
}

// Limits that no real log comes near.
const (
	lineBytes    = 1 << 20
	mostMeasures = 1000
)

// ParseLog reads a text log. Lines that are neither a record nor a time are ignored.
func ParseLog(text string) Log {
	var log Log
	var p parser
	for line := range strings.FieldsFuncSeq(text, isLineEnd) {
		if record, err := p.parse(line); err == nil {
			record.Figures = slices.Clone(record.Figures)
			log.Records = append(log.Records, record)
		}
	}
	log.Seconds = p.seconds
	return log
}

// Read reads the file of a log, a line at a time. It is an error if there is no record in it.
func Read(file io.Reader) (*Table, error) {
	table := &Table{}
	var p parser
	lines := bufio.NewScanner(textfile.NewReader(file))
	lines.Buffer(nil, lineBytes)
	lines.Split(scanLine)
	number := 1
	for ; lines.Scan(); number++ {
		record, err := p.parse(lines.Text())
		switch {
		case err == nil:
			table.Add(record)
		case errors.Is(err, errDamaged):
			table.damaged.Add(fmt.Sprint("line ", number))
		case !errors.Is(err, errNoRecord):
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		if len(table.measures) > mostMeasures {
			return nil, fmt.Errorf("line %d: the log has more than %d different measures", number, mostMeasures)
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("line %d is longer than %d MiB", number, lineBytes>>20)
	case err != nil:
		return nil, err
	case table.Len() == 0:
		return nil, ErrNoRecords
	}
	table.Seconds = p.seconds
	table.isFossilDB = p.header != nil
	return table, nil
}

// ErrNoRecords reads well after a file's name.
var ErrNoRecords = errors.New(`has no line of the form "NAME - STAGE shader: 12 inst, ...", nor one of radeonsi's, ` +
	`nouveau's or fossil-db's`)

// isSource reports whether a line is a shader's or a rule's.
func isSource(line string) bool {
	line = strings.Join(strings.Fields(line), "")
	starts := []string{"#version", "[require]", "voidmain", "/*", "(('"}
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(line, start) })
}

// IsLog tells a log from a shader or from rules, whose comments may quote one. It looks at the text's start.
func IsLog(text string) bool {
	var p parser
	hasRecord := false
	for line := range strings.FieldsFuncSeq(text[:min(len(text), lineBytes)], isLineEnd) {
		if isSource(line) {
			return false
		}
		record, err := p.parse(line)
		isComment := strings.HasPrefix(record.Name, "//") || strings.IndexAny(record.Name, "#;") == 0
		hasRecord = hasRecord || err == nil && !isComment
	}
	return hasRecord
}

// A lone carriage return ends a line too: a progress display writes the next one over it.
func isLineEnd(r rune) bool { return r == '\n' || r == '\r' }

func scanLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	if end >= 0 && end+1 < len(data) && data[end] == '\r' && data[end+1] != '\n' {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}
