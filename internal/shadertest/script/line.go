package script

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"nirlab/internal/diag"
	"nirlab/internal/shadertest"
)

// line is a line of a section, split into words, that is read from the left.
// The first fault sticks, so a command reads all its arguments and then asks once.
type line struct {
	number int
	words  []string
	err    error
}

// splitLines returns the lines of a section that hold more than a comment.
// Brackets, commas and semicolons only separate words.
func splitLines(section shadertest.Section) []line {
	var lines []line
	for i, text := range strings.Split(section.Text, "\n") {
		text, _, _ = strings.Cut(text, "#")
		words := strings.FieldsFunc(text, isSeparator)
		if len(words) > 0 {
			lines = append(lines, line{number: section.Line + i, words: words})
		}
	}
	return lines
}

func isSeparator(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("(),;", r) }

// skipError is the fault of a line that is unsupported.
type skipError string

func (e skipError) Error() string { return string(e) }

// fault returns the line's fault as a diagnostic.
func (l *line) fault() error {
	d := diag.Errorf(l.number, 0, "%v", l.err)
	_, d.Unsupported = errors.AsType[skipError](l.err)
	return d
}

func (l *line) failf(format string, args ...any) {
	if l.err == nil {
		l.err = fmt.Errorf(format, args...)
	}
}

// unsupported ends the test as skipped.
func (l *line) unsupported(what, word string) {
	if l.err == nil {
		l.err = skipError(fmt.Sprintf("unsupported %s `%s`", what, word))
	}
}

func (l *line) more() bool { return len(l.words) > 0 }

// accept takes the next word if it is this one.
func (l *line) accept(word string) bool {
	found := l.more() && l.words[0] == word
	if found {
		l.words = l.words[1:]
	}
	return found
}

func (l *line) word() string {
	if !l.more() {
		l.failf("too few arguments")
		return ""
	}
	word := l.words[0]
	l.words = l.words[1:]
	return word
}

// choice reads one of a table's names. Any other word skips the test.
func choice[T any](l *line, what string, table map[string]T) T {
	word := l.word()
	value, ok := table[word]
	if !ok {
		l.unsupported(what, word)
	}
	return value
}

// float reads a decimal number, or a float's bits in hexadecimal.
func (l *line) float() float32 {
	word := l.word()
	if digits, isHex := strings.CutPrefix(word, "0x"); isHex {
		if bits, err := strconv.ParseUint(digits, 16, 32); err == nil {
			return math.Float32frombits(uint32(bits))
		}
	}
	// C stops reading at a suffix; "inf" has none.
	for _, digits := range []string{word, strings.TrimRight(word, "fF")} {
		if value, err := strconv.ParseFloat(digits, 32); err == nil || math.IsInf(value, 0) {
			return float32(value)
		}
	}
	l.failf("`%s` is not a number", word)
	return 0
}

// floats reads up to four numbers.
func (l *line) floats(count int) (values [4]float32) {
	for i := range count {
		values[i] = l.float()
	}
	return values
}

// bits reads a signed or unsigned integer as C would, up to any fraction or suffix.
func (l *line) bits() uint32 {
	word := l.word()
	whole, _, _ := strings.Cut(strings.TrimRight(word, "uU"), ".")
	value, err := strconv.ParseInt(whole, 0, 64)
	if err != nil {
		l.failf("`%s` is not an integer", word)
	}
	return uint32(value)
}

// count reads an integer from 0 to limit.
func (l *line) count(what string, limit int) int {
	value := int(int32(l.bits()))
	if value < 0 || value > limit {
		l.failf("%s %d is not between 0 and %d", what, value, limit)
		return 0
	}
	return value
}

// scalar reads the bits of a value of one of the types float, int and uint.
func (l *line) scalar(kind string) uint32 {
	switch kind {
	case "float":
		return math.Float32bits(l.float())
	case "int", "uint":
		return l.bits()
	}
	l.unsupported("type", kind)
	return 0
}

// long reads the bits of a value of one of the types double, int64_t and uint64_t. Hexadecimal gives them as they are.
func (l *line) long(kind string) uint64 {
	word := l.word()
	if kind == "double" && !strings.HasPrefix(word, "0x") {
		for _, digits := range []string{word, strings.TrimRight(word, "lLfF")} {
			if value, err := strconv.ParseFloat(digits, 64); err == nil || math.IsInf(value, 0) {
				return math.Float64bits(value)
			}
		}
	}
	digits, isNegative := strings.CutPrefix(strings.TrimRight(word, "uUlL"), "-")
	value, err := strconv.ParseUint(digits, 0, 64)
	if err != nil {
		l.failf("`%s` is not a number of the type %s", word, kind)
	}
	if isNegative {
		return -value
	}
	return value
}

func isLong(kind string) bool { return kind == "double" || kind == "int64_t" || kind == "uint64_t" }

// wordsOf returns how many words a scalar type takes.
func wordsOf(kind string) int {
	if isLong(kind) {
		return 2
	}
	return 1
}

// value reads a value of any scalar type, as words from the low one on.
func (l *line) value(kind string) []uint32 {
	if !isLong(kind) {
		return []uint32{l.scalar(kind)}
	}
	bits := l.long(kind)
	return []uint32{uint32(bits), uint32(bits >> 32)}
}
