package token

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Scanner reads the tokens of one source, skipping comments and white space.
type Scanner struct {
	log        *Log
	text       string // the source without its line continuations
	next       int    // index into text
	base       int32  // file offset of text[0], plus the bytes of the splices passed
	line       int32
	splices    []splice // those not yet passed
	startsLine bool

	sawSpecialSpace bool
}

// splice is a line continuation that was cut out of the source.
type splice struct{ at, length int }

// NewScanner scans text, which stands at start in the log's file.
func NewScanner(log *Log, text string, start Pos) *Scanner {
	s := &Scanner{log: log, base: start.Offset, line: start.Line, startsLine: true}
	s.text, s.splices = joinLines(text)
	return s
}

func joinLines(text string) (string, []splice) {
	if !strings.Contains(text, `\`) {
		return text, nil
	}
	var joined strings.Builder
	var splices []splice
	for inComment := false; ; {
		before, after, found := strings.Cut(text, `\`)
		joined.WriteString(before)
		if !found {
			return joined.String(), splices
		}
		lineStart := strings.LastIndexByte(before, '\n') + 1
		inComment = inComment && lineStart == 0 || strings.Contains(before[lineStart:], "//")
		rest := after
		if !inComment { // outside comments, blanks after a backslash can only be an editor's leftovers
			rest = strings.TrimLeft(rest, " \t")
		}
		if rest, continues := strings.CutPrefix(strings.TrimPrefix(rest, "\r"), "\n"); continues {
			splices = append(splices, splice{joined.Len(), 1 + len(after) - len(rest)})
			text = rest
		} else {
			joined.WriteByte('\\')
			text = after
		}
	}
}

func (s *Scanner) pos() Pos {
	for len(s.splices) > 0 && s.splices[0].at <= s.next {
		s.base += int32(s.splices[0].length)
		s.line++
		s.splices = s.splices[1:]
	}
	return Pos{Offset: s.base + int32(s.next), Line: s.line}
}

// Next returns the next token. At the end it keeps returning EOF.
func (s *Scanner) Next() (t Token) {
	s.Scan(&t)
	return t
}

// Scan is Next without the copy.
func (s *Scanner) Scan(t *Token) {
	before := s.next
	s.skipSpace()
	t.Pos, t.StartsLine, t.Spaced, t.Final = s.pos(), s.startsLine, s.next > before, false
	rest := s.text[s.next:]
	if rest == "" {
		t.Kind, t.Text, t.StartsLine = EOF, "", true
		return
	}
	var length int
	t.Kind, length = Match(rest)
	t.Text = rest[:length]
	s.next += length
	s.startsLine = false
}

func (s *Scanner) skipSpace() {
	for s.next < len(s.text) {
		switch s.text[s.next] {
		case ' ', '\t', '\v', '\f', '\r':
			s.next++
		case '\n':
			s.next, s.line, s.startsLine = s.next+1, s.line+1, true
		case '/':
			if !s.skipComment(s.text[s.next:]) {
				return
			}
		default:
			if s.text[s.next] < utf8.RuneSelf || !s.skipSpecialSpace() {
				return
			}
		}
	}
}

// skipSpecialSpace passes a space such as the non-breaking one, which text gets on its way through a web page.
func (s *Scanner) skipSpecialSpace() bool {
	r, size := utf8.DecodeRuneInString(s.text[s.next:])
	if !unicode.Is(unicode.Zs, r) {
		return false
	}
	if !s.sawSpecialSpace {
		s.log.Warnf(s.pos(), "the special space %U is read as a plain one, but a driver refuses it: replace each with a plain space", r)
	}
	s.sawSpecialSpace = true
	s.next += size
	return true
}

func (s *Scanner) skipComment(rest string) bool {
	switch {
	case strings.HasPrefix(rest, "//"):
		if end := strings.IndexByte(rest, '\n'); end >= 0 {
			rest = rest[:end]
		}
		s.next += len(rest)
	case strings.HasPrefix(rest, "/*"):
		comment, after, closed := strings.Cut(rest[2:], "*/")
		if !closed {
			s.log.Errorf(s.pos(), "this comment has no closing */")
		}
		s.line += int32(strings.Count(comment, "\n"))
		s.next += len(rest) - len(after)
	default:
		return false
	}
	return true
}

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
		if s := spellings[kind]; len(s) == 1 || len(text) > 1 && text[1] == s[1] && strings.HasPrefix(text, s) {
			return kind, len(s)
		}
	}
	_, length := utf8.DecodeRuneInString(text)
	return Invalid, length
}

func isDigit(c byte) bool { return c-'0' < 10 }

func isWordByte(c byte) bool { return (c|0x20)-'a' < 26 || c == '_' || isDigit(c) }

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
	if n+2 < len(text) && text[n]|0x20 == 'e' && (text[n+1] == '+' || text[n+1] == '-') && isDigit(text[n+2]) {
		n += 2
	}
	return n + wordLength(text[n:])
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
