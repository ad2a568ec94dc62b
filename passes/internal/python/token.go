package python

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nirlab/internal/limits"
)

type tokenKind uint8

const (
	endToken tokenKind = iota // of the text, or of a statement's line
	nameToken
	keywordToken
	numberToken
	stringToken     // with its prefix and its quotes
	openStringToken // its closing quote is missing
	symbolToken
)

// token has no kinds for line ends and indentation: the parser asks for those where they matter.
// So a bracket that is never closed does not swallow the rest of the text.
type token struct {
	kind       tokenKind
	startsLine bool  // it is the first of a line that no backslash continues, or the last token
	indent     int16 // of its line
	partner    int32 // the index of the token that closes a bracket, or 0
	text       string
	at         Place
}

// is reports whether the token is a certain symbol or keyword.
func (t *token) is(text string) bool {
	return (t.kind == symbolToken || t.kind == keywordToken) && t.text == text
}

func (t *token) isOneOf(texts ...string) bool { return slices.ContainsFunc(texts, t.is) }

func (t *token) opens() bool { return t.isOneOf("(", "[", "{") }

func (t *token) closes() bool { return t.isOneOf(")", "]", "}") }

func (t *token) lastLine() int32 { return t.at.Line + int32(strings.Count(t.text, "\n")) }

// describe names the token in a message.
func (t *token) describe() string {
	switch t.kind {
	case endToken:
		return "the end of the line"
	case stringToken:
		return "a string"
	}
	return quoted(t.text)
}

var (
	keywords = strings.Fields(`False None True and as assert async await break class continue def del elif else except
		finally for from global if import in is lambda nonlocal not or pass raise return try while with yield`)
	// Longer symbols come before their prefixes.
	longSymbols = strings.Fields("**= //= <<= >>= ** // << >> <= >= == != += -= *= /= %= &= |= ^= -> :=")
)

// tokenize takes a text whose lines end in "\n".
func tokenize(text string, start Place) []token {
	const bytesPerToken, tabWidth = 3, 8
	tokens := make([]token, 0, min(len(text)/bytesPerToken, limits.PythonTokens)+1)
	at := Place{File: start.File, Line: start.Line, Column: max(start.Column, 1)}
	startsLine, indent := true, 0
	for text != "" {
		first, size := utf8.DecodeRuneInString(text)
		switch {
		case first == '\n':
			startsLine, indent = true, 0
		case first == '\t' && startsLine:
			indent += tabWidth - indent%tabWidth
		case unicode.IsSpace(first) && startsLine:
			indent++
		case unicode.IsSpace(first):
		case first == '#':
			comment, _, _ := strings.Cut(text, "\n")
			size = len(comment)
		case strings.HasPrefix(text, "\\\n"):
			size++
		default:
			t := scanToken(text, size)
			t.at = at
			if len(tokens) == limits.PythonTokens {
				failAt(at, "the text exceeds the limit of %d tokens", limits.PythonTokens)
			}
			firstLine, _, _ := strings.Cut(t.text, "\n")
			t.at.Length = int32(utf8.RuneCountInString(firstLine))
			t.startsLine = startsLine
			t.indent = int16(min(indent, math.MaxInt16))
			tokens = append(tokens, t)
			startsLine, size = false, len(t.text)
		}
		at = at.after(text[:size])
		text = text[size:]
	}
	tokens = append(tokens, token{startsLine: true, indent: -1, at: at})
	pairBrackets(tokens)
	return tokens
}

// after returns the place behind a text that starts at a place.
func (at Place) after(text string) Place {
	for _, c := range text {
		at.Column++
		if c == '\n' {
			at.Line++
			at.Column = 1
		}
	}
	return at
}

// scanToken returns the token that starts a text.
func scanToken(text string, firstSize int) token {
	if isDigit(text[0]) || text[0] == '.' && len(text) > 1 && isDigit(text[1]) {
		return token{kind: numberToken, text: text[:numberSize(text)]}
	}
	word := text[:len(text)-len(strings.TrimLeftFunc(text, isWordRune))]
	rest := text[len(word):]
	hasQuote := rest != "" && (rest[0] == '\'' || rest[0] == '"')
	switch {
	case hasQuote && len(word) <= 2 && strings.Trim(word, "rRfFbBuU") == "":
		return scanString(text, len(word))
	case word != "" && slices.Contains(keywords, word):
		return token{kind: keywordToken, text: word}
	case word != "":
		return token{kind: nameToken, text: word}
	case strings.IndexByte("(),", text[0]) < 0: // most symbols are one of these
		if i := slices.IndexFunc(longSymbols, func(s string) bool { return strings.HasPrefix(text, s) }); i >= 0 {
			return token{kind: symbolToken, text: longSymbols[i]}
		}
	}
	return token{kind: symbolToken, text: text[:firstSize]}
}

// openingQuote returns the one or three quotes that start a text.
func openingQuote(text string) string {
	if strings.HasPrefix(text, `"""`) || strings.HasPrefix(text, "'''") {
		return text[:len(`"""`)]
	}
	return text[:1]
}

func scanString(text string, prefixSize int) token {
	quote := openingQuote(text[prefixSize:])
	for i := prefixSize + len(quote); i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '\n' && len(quote) == 1:
			return token{kind: openStringToken, text: text[:i]}
		case strings.HasPrefix(text[i:], quote):
			return token{kind: stringToken, text: text[:i+len(quote)]}
		}
	}
	return token{kind: openStringToken, text: text}
}

func numberSize(text string) int {
	for i, c := range text {
		isExponentSign := (c == '-' || c == '+') && (text[i-1] == 'e' || text[i-1] == 'E') && !isHex(text)
		isPoint := c == '.' && !strings.Contains(text[:i], ".")
		if !isWordRune(c) && !isPoint && !isExponentSign {
			return i
		}
	}
	return len(text)
}

func isHex(number string) bool {
	return strings.HasPrefix(number, "0x") || strings.HasPrefix(number, "0X")
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isWordRune(c rune) bool { return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) }

// pairBrackets gives each opening bracket the index of the one that closes it. A square
// one or a brace also ends the parentheses that are open inside it, which stay unpaired.
func pairBrackets(tokens []token) {
	var parentheses, others []int32
	for i := range tokens {
		innermost := int32(-1)
		if len(others) > 0 {
			innermost = others[len(others)-1]
		}
		last := len(parentheses) - 1
		switch t := &tokens[i]; {
		case t.is("("):
			parentheses = append(parentheses, int32(i))
		case t.is(")") && last >= 0 && parentheses[last] > innermost:
			tokens[parentheses[last]].partner = int32(i)
			parentheses = parentheses[:last]
		case t.opens():
			others = append(others, int32(i))
		case t.is("]") || t.is("}"):
			outside, _ := slices.BinarySearch(parentheses, innermost)
			parentheses = parentheses[:outside]
			if innermost >= 0 {
				tokens[innermost].partner = int32(i)
				others = others[:len(others)-1]
			}
		}
	}
}
