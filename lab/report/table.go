package report

import (
	"encoding/binary"
	"math"
	"path"
	"strings"

	"nirlab/lab/experiment"
)

// Table is a Log, packed. Its zero value is empty.
//
// A record is a few numbers that point into lists of texts. Its figures are one text,
// of varints: for each, the number of its measure and then its value.
type Table struct {
	Seconds float64 // of CPU time

	rows           []row
	names, figures textList
	labels         []string // stages and modes
	labelNumbers   map[string]int32
	measures       []string       // as first spelled
	measureNumbers map[string]int // by each spelling, and by experiment.MeasureKey
	lastSeenIn     []int          // for each measure, a row counted from 1
	compiled       []compiled     // for the rows up to the last that has any
	packed         []byte         // scratch for Add

	damaged    Caveat
	isFossilDB bool
}

type row struct {
	name, cleanName int32 // in names
	stage, mode     int32 // in labels
}

// compiled is what a record has that a text log lacks.
type compiled struct {
	scratchBytes int
	code         uint64
}

// Len is the number of records.
func (t *Table) Len() int { return len(t.rows) }

// Layout is the format in which such a log is usually reported.
func (t *Table) Layout() string {
	if t.isFossilDB {
		return "fossil"
	}
	return "full"
}

// Add appends records, and keeps none of their memory.
func (t *Table) Add(records ...Record) {
	for _, record := range records {
		if extra := (compiled{record.ScratchBytes, record.Code}); extra != (compiled{}) {
			t.compiled = append(t.compiled, make([]compiled, len(t.rows)-len(t.compiled))...)
			t.compiled = append(t.compiled, extra)
		}
		added := row{stage: t.label(record.Stage), mode: t.label(record.Mode)}
		added.name, added.cleanName = t.addName(record.Name)
		t.rows = append(t.rows, added)
		t.packed = t.packed[:0]
		for _, figure := range record.Figures {
			measure := t.addMeasure(figure.Measure)
			if t.lastSeenIn[measure] == len(t.rows) {
				continue // of a measure that a record has twice, the first counts
			}
			t.lastSeenIn[measure] = len(t.rows)
			t.packed = binary.AppendUvarint(t.packed, uint64(measure))
			t.packed = appendValue(t.packed, figure.Value)
		}
		t.figures.add(string(t.packed))
	}
}

// addName stores a name once for a run of records, and its clean form if that is more than a "./" away.
func (t *Table) addName(name string) (spelled, clean int32) {
	if last := len(t.rows) - 1; last >= 0 && t.names.at(t.rows[last].name) == name {
		return t.rows[last].name, t.rows[last].cleanName
	}
	spelled = t.names.add(name)
	trimmed := strings.TrimPrefix(name, "./")
	if cleaned := cleanPath(name); cleaned != trimmed {
		return spelled, t.names.add(cleaned)
	}
	return spelled, spelled
}

// cleanPath is the same for every way to write a path.
func cleanPath(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

func (t *Table) label(text string) int32 {
	number, isKnown := t.labelNumbers[text]
	if !isKnown {
		if t.labelNumbers == nil {
			t.labelNumbers = map[string]int32{}
		}
		text = strings.Clone(text)
		number = int32(len(t.labels))
		t.labels = append(t.labels, text)
		t.labelNumbers[text] = number
	}
	return number
}

func (t *Table) addMeasure(name string) int {
	if number, isKnown := t.measureNumbers[name]; isKnown {
		return number
	}
	if t.measureNumbers == nil {
		t.measureNumbers = map[string]int{}
	}
	number := t.measure(name)
	if number == none {
		number = len(t.measures)
		t.measures = append(t.measures, name)
		t.lastSeenIn = append(t.lastSeenIn, 0)
		t.measureNumbers[experiment.MeasureKey(measureName(name))] = number
	}
	t.measureNumbers[name] = number
	return number
}

// none stands for a measure or a row that a table lacks.
const none = -1

// measure gives the number of a measure, however it is spelled.
func (t *Table) measure(name string) int {
	if number, isKnown := t.measureNumbers[experiment.MeasureKey(measureName(name))]; isKnown {
		return number
	}
	return none
}

func (t *Table) key(i int32) Key { return Key{t.names.at(t.rows[i].name), t.stage(i)} }

func (t *Table) stage(i int32) string { return t.labels[t.rows[i].stage] }

func (t *Table) mode(i int32) string { return t.labels[t.rows[i].mode] }

func (t *Table) cleanName(i int32) string {
	return strings.TrimPrefix(t.names.at(t.rows[i].cleanName), "./")
}

func (t *Table) compiledAt(i int32) compiled {
	if int(i) < len(t.compiled) {
		return t.compiled[i]
	}
	return compiled{}
}

// numbered is a Figure, with its measure's number.
type numbered struct {
	measure int
	value   float64
}

func (t *Table) appendFigures(list []numbered, i int32) []numbered {
	for packed := t.figures.at(i); packed != ""; {
		var figure numbered
		figure, packed = cutFigure(packed)
		list = append(list, figure)
	}
	return list
}

func (t *Table) figure(i int32, measure int) (float64, bool) {
	for packed := t.figures.at(i); packed != ""; {
		var figure numbered
		figure, packed = cutFigure(packed)
		if figure.measure == measure {
			return figure.value, true
		}
	}
	return 0, false
}

// appendValue writes a count plus one, or a zero and then the bits of any other number.
func appendValue(packed []byte, value float64) []byte {
	if value >= 0 && value < 1<<53 && value == math.Trunc(value) {
		return binary.AppendUvarint(packed, uint64(value)+1)
	}
	return binary.AppendUvarint(append(packed, 0), math.Float64bits(value))
}

func cutFigure(packed string) (figure numbered, rest string) {
	measure, rest := cutUvarint(packed)
	count, rest := cutUvarint(rest)
	if count > 0 {
		return numbered{int(measure), float64(count - 1)}, rest
	}
	bits, rest := cutUvarint(rest)
	return numbered{int(measure), math.Float64frombits(bits)}, rest
}

func cutUvarint(packed string) (value uint64, rest string) {
	if packed[0] < 0x80 { // most are one byte
		return uint64(packed[0]), packed[1:]
	}
	value, length := binary.Uvarint([]byte(packed[:min(len(packed), binary.MaxVarintLen64)]))
	return value, packed[length:]
}

// textList keeps texts end to end, in blocks, so that none needs a header and growing copies little.
type textList struct {
	full []string
	last strings.Builder
	ends []uint32 // of each text, in its block
}

const textsPerBlock = 1024

func (l *textList) add(text string) int32 {
	l.last.WriteString(text)
	l.ends = append(l.ends, uint32(l.last.Len()))
	if len(l.ends)%textsPerBlock == 0 {
		block := strings.Clone(l.last.String()) // without the room to grow
		l.full = append(l.full, block)
		l.last.Reset()
		l.last.Grow(len(block) + len(block)/8)
	}
	return int32(len(l.ends) - 1)
}

func (l *textList) at(i int32) string {
	var start uint32
	if i%textsPerBlock > 0 {
		start = l.ends[i-1]
	}
	if block := int(i / textsPerBlock); block < len(l.full) {
		return l.full[block][start:l.ends[i]]
	}
	return l.last.String()[start:l.ends[i]]
}
