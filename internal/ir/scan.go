package ir

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"nirlab/internal/diag"
)

// scanner reads the words of one line of IR text. Commas and parentheses are
// for the reader, and count as spaces. The first fault sticks: after it, the
// line seems empty, so that callers check once.
type scanner struct {
	line   string
	number int
	at     int // the next byte
	last   int // where the latest word starts
	fault  *diag.Diagnostic
}

func isSpace(c byte) bool { return c <= ' ' || c == ',' || c == '(' || c == ')' }

func endsWord(c byte) bool { return isSpace(c) || strings.IndexByte(`=:{}"/`, c) >= 0 }

func (sc *scanner) failf(format string, args ...any) {
	if sc.fault == nil {
		fault := diag.Errorf(sc.number, utf8.RuneCountInString(sc.line[:sc.last])+1, format, args...)
		sc.fault = &fault
	}
}

func (sc *scanner) check(err error) {
	if err != nil {
		sc.failf("%v", err)
	}
}

// done reports whether the line has no more words.
func (sc *scanner) done() bool {
	for sc.at < len(sc.line) && isSpace(sc.line[sc.at]) {
		sc.at++
	}
	return sc.fault != nil || sc.at == len(sc.line) || strings.HasPrefix(sc.line[sc.at:], "//")
}

// word returns a name, a number, a quoted string or one punctuation mark.
func (sc *scanner) word(what string) string {
	done := sc.done()
	sc.last = sc.at
	if done {
		sc.failf("expected %s", what)
		return ""
	}
	if literal, err := strconv.QuotedPrefix(sc.line[sc.at:]); err == nil {
		sc.at += len(literal)
		text, _ := strconv.Unquote(literal) // QuotedPrefix has checked it
		return text
	}
	sc.at++
	for !endsWord(sc.line[sc.last]) && sc.at < len(sc.line) && !endsWord(sc.line[sc.at]) {
		sc.at++
	}
	return sc.line[sc.last:sc.at]
}

// accept consumes a punctuation mark if it comes next.
func (sc *scanner) accept(mark byte) bool {
	if sc.done() || sc.line[sc.at] != mark {
		return false
	}
	sc.at++
	return true
}

func (sc *scanner) expect(mark byte) {
	if !sc.accept(mark) {
		sc.last = sc.at
		sc.failf("expected %q", mark)
	}
}

func (sc *scanner) value(f *format) int32 {
	n, err := f.read(sc.word("a value for " + f.key))
	sc.check(err)
	return n
}

func (sc *scanner) oneOf(what string, names []string) int32 {
	return sc.value(&format{key: what, names: names})
}

// setProperty reads the value of the property with the given key.
func (sc *scanner) setProperty(properties []property, key string) {
	i := slices.IndexFunc(properties, func(p property) bool { return p.key == key })
	if i < 0 {
		sc.failf("unknown property %q", key)
		return
	}
	sc.expect('=')
	n := sc.value(&properties[i].format)
	if n < 0 {
		sc.failf("%s cannot be negative", key)
	}
	properties[i].set(n)
}

func (sc *scanner) properties(properties []property) {
	for !sc.done() {
		sc.setProperty(properties, sc.word("a property"))
	}
}

// words reads 32-bit words up to a closing brace or the end of the line.
func (sc *scanner) words() []uint32 {
	words := []uint32{}
	for !sc.done() && !sc.accept('}') {
		words = append(words, uint32(sc.constant(32, sc.word("a number"))))
	}
	return words
}
