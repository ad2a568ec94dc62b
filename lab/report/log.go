// Package report compares two shader-db logs, from nirlab or from any of Mesa's
// drivers, and lays the result out as commit messages do. It links no compiler.
package report

import (
	"math"
	"strconv"
	"strings"
)

// plainSpacing undoes what a web page or a progress display does to a log.
var plainSpacing = strings.NewReplacer("\u00a0", " ", "\r", "\n", "–", "-")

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
	Code         uint64 // a digest of the program, comparable within one process
}

// Figure is the value of one measure.
type Figure struct {
	Measure string
	Value   float64
}

func (r *Record) figure(measure string) (float64, bool) {
	for _, f := range r.Figures {
		if f.Measure == measure {
			return f.Value, true
		}
	}
	return 0, false
}

// ParseLog reads a text log. Lines that are neither a record nor a time are ignored.
func ParseLog(text string) Log {
	var log Log
	for line := range strings.Lines(plainSpacing.Replace(text)) {
		line = strings.TrimSpace(line)
		if record, ok := parseRecord(line); ok {
			log.Records = append(log.Records, record)
		} else if words := strings.Fields(line); len(words) > 4 && words[0] == "Thread" && words[2] == "took" {
			seconds, _ := parseNumber(words[3])
			log.Seconds += seconds
		}
	}
	return log
}

var nouveauStages = []string{"VS", "FS", "GS", "TCS", "TES", "CS"}

// parseRecord looks for the separators from the right, since a path may hold anything.
func parseRecord(line string) (record Record, ok bool) {
	if head, items, found := cutLast(line, " shader: "); found {
		record.Name, record.Stage, ok = cutLast(head, " - ")
		for item := range strings.SplitSeq(items, ",") {
			switch words := strings.Fields(item); {
			case len(words) > 1 && words[0] == "scheduled":
				record.Mode = words[len(words)-1]
			case len(words) == 2:
				record.add(words[1], words[0])
			}
		}
	} else if name, rest, found := cutLast(line, " - type: "); found {
		items := strings.Split(rest, ",")
		stage, err := strconv.Atoi(items[0])
		if ok = err == nil && stage >= 0 && stage < len(nouveauStages); ok {
			record.Key = Key{name, nouveauStages[stage]}
		}
		for _, item := range items[1:] {
			measure, value, _ := strings.Cut(strings.TrimSpace(item), ": ")
			record.add(measure, value)
		}
	}
	return record, ok && record.Figures != nil
}

// add takes one figure, or several joined by colons, as in "4:6 spills:fills".
func (r *Record) add(measures, values string) {
	names, numbers := strings.Split(strings.TrimSuffix(measures, "."), ":"), strings.Split(values, ":")
	for i := range min(len(names), len(numbers)) {
		if value, ok := parseNumber(numbers[i]); ok {
			r.Figures = append(r.Figures, Figure{measureName(names[i]), value})
		}
	}
}

func parseNumber(text string) (float64, bool) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, false
	}
	return x, true
}

func measureName(name string) string {
	if name == "inst" {
		return "instructions"
	}
	return name
}

func cutLast(text, separator string) (before, after string, found bool) {
	i := strings.LastIndex(text, separator)
	if i < 0 {
		return text, "", false
	}
	return text[:i], text[i+len(separator):], true
}

// programs returns a log's records of one stage, or of all, by key and in
// order of first appearance. Of records with one key, the last wins.
func (l Log) programs(stage string) (map[Key]*Record, []Key) {
	byKey := make(map[Key]*Record, len(l.Records))
	var order []Key
	for i := range l.Records {
		record := &l.Records[i]
		if stage != "" && record.Stage != stage {
			continue
		}
		if byKey[record.Key] == nil {
			order = append(order, record.Key)
		}
		byKey[record.Key] = record
	}
	return byKey, order
}
