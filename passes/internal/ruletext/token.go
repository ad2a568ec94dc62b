package ruletext

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endToken tokenKind = iota // of the text, or of a hunk
	nameToken
	numberToken
	stringToken
	longStringToken // in three quotes
	openStringToken // its closing quote is missing
	symbolToken     // any other single character
)

type token struct {
	kind       tokenKind
	startsLine bool   // it is the first of a line that no backslash continues, or an endToken
	indent     int16  // of its line
	partner    int32  // the index of the token that closes a bracket, or 0
	text       string // a string's is without its quotes
	at         Place
}

// lastLine returns the line on which the token ends.
func (t token) lastLine() int { return t.at.Line + strings.Count(t.text, "\n") }

func (t token) is(symbol string) bool { return t.kind == symbolToken && t.text == symbol }

// describe names the token in a message.
func (t token) describe() string {
	if t.kind == endToken {
		return "the end of the text"
	}
	if t.kind == longStringToken {
		return "a string in three quotes"
	}
	return "`" + t.text + "`"
}

// tokenizer makes the tokens of one side of a diff: those of all lines but the hidden ones.
type tokenizer struct {
	lines  []line
	hidden role
	tokens []token
	at     int // the current line's index
}

// tokenize puts an endToken where a hunk starts or ends, and last.
func tokenize(lines []line, hidden role) []token {
	const bytesPerToken = 2 // in a typical rule
	size := 0
	for _, l := range lines {
		size += len(strings.TrimSpace(l.text))
	}
	t := tokenizer{lines: lines, hidden: hidden, tokens: make([]token, 0, size/bytesPerToken)}
	hunk := 0
	continued := false
	for ; t.at < len(lines); t.at++ {
		if lines[t.at].hunk != hunk {
			hunk = lines[t.at].hunk
			t.end(t.at + 1)
		}
		if lines[t.at].role != hidden {
			continued = t.readLine(!continued)
		}
	}
	t.end(len(lines))
	pairBrackets(t.tokens)
	return t.tokens
}

func (t *tokenizer) end(line int) {
	t.tokens = append(t.tokens, token{startsLine: true, at: Place{Line: line, Column: 1}})
}

// readLine reads the current line, and the rest of any long string that starts in it.
// It reports whether a backslash continues the line.
func (t *tokenizer) readLine(startsLine bool) (continued bool) {
	text, indent := t.lines[t.at].text, t.lines[t.at].indent()
	for column := 1; text != "" && text[0] != '#'; {
		first, size := utf8.DecodeRuneInString(text)
		if unicode.IsSpace(first) || first == '\\' {
			continued = continued || first == '\\'
			text = text[size:]
			column++
			continue
		}
		var found token
		if strings.HasPrefix(text, `"""`) || strings.HasPrefix(text, "'''") {
			at := Place{t.at + 1, column, longQuote}
			found, text, column = t.readLongString(text, column)
			found.at = at
		} else {
			found, size = scanToken(text, size)
			found.at = Place{t.at + 1, column, utf8.RuneCountInString(text[:size])}
			text = text[size:]
			column += found.at.Length
		}
		found.startsLine = startsLine
		found.indent = indent
		t.tokens = append(t.tokens, found)
		startsLine, continued = false, false
	}
	return continued
}

// longQuote is the length of what opens and closes a string that may span lines.
const longQuote = 3

// readLongString reads a string that starts a text, over the lines of the hunk if need be.
// It returns what follows the string on its last line, and the column of that.
func (t *tokenizer) readLongString(text string, column int) (found token, rest string, restColumn int) {
	quote := text[:longQuote]
	text = text[longQuote:]
	column += longQuote
	var body strings.Builder
	for {
		if end := closingQuote(text, quote); end >= 0 {
			body.WriteString(text[:end])
			column += utf8.RuneCountInString(text[:end]) + longQuote
			return token{kind: longStringToken, text: body.String()}, text[end+longQuote:], column
		}
		body.WriteString(text)
		if t.at+1 == len(t.lines) || t.lines[t.at+1].hunk != t.lines[t.at].hunk {
			return token{kind: longStringToken, text: body.String()}, "", column
		}
		body.WriteByte('\n')
		t.at++
		text, column = t.lines[t.at].text, 1
		if t.lines[t.at].role == t.hidden {
			text = ""
		}
	}
}

// closingQuote returns the place of the first quote that no backslash escapes, or -1.
func closingQuote(text, quote string) int {
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' {
			i++
		} else if strings.HasPrefix(text[i:], quote) {
			return i
		}
	}
	return -1
}

// indent returns the width of the space that starts a line, as Python measures it.
func (l line) indent() int16 {
	const tabWidth = 8
	width := 0
	for _, c := range l.text[min(l.margin, len(l.text)):] {
		if !unicode.IsSpace(c) {
			break
		}
		width++
		if c == '\t' {
			width = (width + tabWidth - 1) / tabWidth * tabWidth
		}
	}
	return int16(min(width, math.MaxInt16))
}

// scanToken returns the token that starts the text, and its size in bytes.
func scanToken(text string, firstSize int) (token, int) {
	switch c := text[0]; {
	case c == '\'' || c == '"':
		length := closingQuote(text[1:], text[:1])
		if length < 0 {
			return token{kind: openStringToken, text: text}, len(text)
		}
		return token{kind: stringToken, text: text[1 : 1+length]}, length + len(`""`)
	case isDigit(c) || c == '.' && len(text) > 1 && isDigit(text[1]):
		size := numberSize(text)
		return token{kind: numberToken, text: text[:size]}, size
	case isWordByte(c):
		word := leadingWord(text)
		return token{kind: nameToken, text: word}, len(word)
	}
	return token{kind: symbolToken, text: text[:firstSize]}, firstSize
}

func numberSize(text string) int {
	for i := range len(text) {
		c := text[i]
		isExponentSign := (c == '-' || c == '+') && (text[i-1] == 'e' || text[i-1] == 'E') && !isHex(text)
		if !isWordByte(c) && c != '.' && !isExponentSign {
			return i
		}
	}
	return len(text)
}

func leadingWord(text string) string {
	size := 0
	for size < len(text) && isWordByte(text[size]) {
		size++
	}
	return text[:size]
}

func isHex(number string) bool {
	return strings.HasPrefix(number, "0x") || strings.HasPrefix(number, "0X")
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isWordByte(c byte) bool {
	return isDigit(c) || c == '_' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
}
