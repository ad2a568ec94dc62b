package ruletext

import (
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
	openStringToken // its closing quote is missing
	symbolToken     // any other single character
)

type token struct {
	kind tokenKind
	text string // a string's is without its quotes
	at   Place
}

func (t token) is(symbol string) bool { return t.kind == symbolToken && t.text == symbol }

// describe names the token in a message.
func (t token) describe() string {
	if t.kind == endToken {
		return "the end of the text"
	}
	return "`" + t.text + "`"
}

// tokenize returns the tokens of one side of a diff: those of all lines but
// the hidden ones. An endToken comes before each hunk, and last.
func tokenize(lines []line, hidden role) []token {
	const bytesPerToken = 2 // in a typical rule
	size := 0
	for _, l := range lines {
		size += len(l.text)
	}
	tokens := make([]token, 0, size/bytesPerToken)
	for i, l := range lines {
		if l.role == header {
			tokens = append(tokens, token{at: Place{Line: i + 1, Column: 1}})
		}
		if l.role != hidden {
			tokens = appendTokens(tokens, l.text, i+1)
		}
	}
	return append(tokens, token{at: Place{Line: len(lines), Column: 1}})
}

func appendTokens(tokens []token, text string, lineNumber int) []token {
	for column := 1; text != "" && text[0] != '#'; {
		first, size := utf8.DecodeRuneInString(text)
		if unicode.IsSpace(first) || first == '\\' {
			text, column = text[size:], column+1
			continue
		}
		t, size := scanToken(text, size)
		t.at = Place{lineNumber, column, utf8.RuneCountInString(text[:size])}
		tokens = append(tokens, t)
		text, column = text[size:], column+t.at.Length
	}
	return tokens
}

// scanToken returns the token that starts the text, and its size in bytes.
func scanToken(text string, firstSize int) (token, int) {
	switch c := text[0]; {
	case c == '\'' || c == '"':
		body, _, closed := strings.Cut(text[1:], text[:1])
		if !closed {
			return token{kind: openStringToken, text: text}, len(text)
		}
		return token{kind: stringToken, text: body}, len(body) + len(`""`)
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
