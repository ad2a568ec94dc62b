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

// joinLines cuts out each backslash that ends a line, with the line's end.
func joinLines(text string) (string, []splice) {
	if !strings.Contains(text, `\`) {
		return text, nil
	}
	var joined strings.Builder
	var splices []splice
	inComment := false
	for {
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
	t.Pos = s.pos()
	t.StartsLine = s.startsLine
	t.Spaced = s.next > before
	t.Final = false
	rest := s.text[s.next:]
	if rest == "" {
		t.Kind, t.Text = EOF, ""
		t.StartsLine = true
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
			s.next++
			s.line++
			s.startsLine = true
		case '/':
			if skipped := s.skipComment(s.text[s.next:]); !skipped {
				return
			}
		default:
			if s.text[s.next] < utf8.RuneSelf {
				return
			}
			if skipped := s.skipSpecialSpace(); !skipped {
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
		const advice = "replace each with a plain space"
		s.log.Warnf(s.pos(), "the special space %U is read as a plain one, but a driver refuses it: %s", r, advice)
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
