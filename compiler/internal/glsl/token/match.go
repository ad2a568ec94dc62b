package token

import (
	"strings"
	"unicode/utf8"
)

// punctuators lists the kinds that start with each byte, longest first.
var punctuators = func() (table [256][]Kind) {
	for length := len("<<="); length > 0; length-- {
		for kind, spelling := range spellings {
			if len(spelling) == length {
				table[spelling[0]] = append(table[spelling[0]], Kind(kind))
			}
		}
	}
	return table
}()

// Match returns the kind and length of the token that text starts with.
func Match(text string) (Kind, int) {
	switch c := text[0]; {
	case isDigit(c) || c == '.' && len(text) > 1 && isDigit(text[1]):
		return Number, numberLength(text)
	case isWordByte(c):
		return Ident, wordLength(text)
	case c == '"': // only #include and debugPrintfEXT take a string
		if end := strings.IndexAny(text[1:], "\"\n"); end >= 0 && text[1+end] == '"' {
			return Invalid, end + len(`""`)
		}
	}
	for _, kind := range punctuators[text[0]] {
		s := spellings[kind]
		// The test of the second byte spares most calls.
		if len(s) == 1 || len(text) > 1 && text[1] == s[1] && strings.HasPrefix(text, s) {
			return kind, len(s)
		}
	}
	_, length := utf8.DecodeRuneInString(text)
	return Invalid, length
}

func isDigit(c byte) bool { return c-'0' < 10 }

// lowerCase is right for letters only.
func lowerCase(c byte) byte { return c | 0x20 }

func isWordByte(c byte) bool { return lowerCase(c)-'a' < 26 || c == '_' || isDigit(c) }

func wordLength(text string) int {
	n := 0
	for n < len(text) && isWordByte(text[n]) {
		n++
	}
	return n
}

func skipDigits(text string, n int) int {
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}

// numberLength takes in any letters after the digits, so that a wrong suffix
// is reported as part of its number.
func numberLength(text string) int {
	n := skipDigits(text, 0)
	if n < len(text) && text[n] == '.' {
		n = skipDigits(text, n+1)
	}
	if startsSignedExponent(text[n:]) {
		n += len("e+")
	}
	return n + wordLength(text[n:])
}

func startsSignedExponent(text string) bool {
	return len(text) > 2 && lowerCase(text[0]) == 'e' && (text[1] == '+' || text[1] == '-') && isDigit(text[2])
}

// IntegerDigits splits an integer literal, less its suffix, into digits and base.
func IntegerDigits(literal string) (digits string, base int) {
	switch {
	case strings.HasPrefix(literal, "0x") || strings.HasPrefix(literal, "0X"):
		return literal[2:], 16
	case len(literal) > 1 && literal[0] == '0':
		return literal[1:], 8
	}
	return literal, 10
}
