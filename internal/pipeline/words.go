package pipeline

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"nirlab/internal/diag"
	"nirlab/internal/excerpt"
)

// word is a name, or any other single character. The end of the text is an empty one.
type word struct {
	text         string
	line, column int
}

func (w word) errorf(format string, args ...any) error {
	d := diag.Errorf(w.line, w.column, format, args...)
	d.Length = utf8.RuneCountInString(w.text)
	return d
}

// shown is short enough for a message.
func (w word) shown() string {
	const longest = 60
	return excerpt.Of(w.text, longest)
}

func (w word) isName() bool { return w.text != "" && isInName(rune(w.text[0])) }

func isInName(r rune) bool {
	return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '.')
}

// isSpace includes commas and semicolons, which people write between passes from habit.
func isSpace(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == ';' || r == '\ufeff' }

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// split cuts a text into words, without its comments.
func split(text string) []word {
	var words []word
	end := word{line: 1, column: 1}
	for i, line := range strings.Split(lineEnds.Replace(text), "\n") {
		code, _, _ := strings.Cut(line, "#")
		characters := []rune(code)
		for at := 0; at < len(characters); {
			start := at
			at++
			if isSpace(characters[start]) {
				continue
			}
			for isInName(characters[start]) && at < len(characters) && isInName(characters[at]) {
				at++
			}
			words = append(words, word{string(characters[start:at]), i + 1, start + 1})
			end = word{line: i + 1, column: at + 1}
		}
	}
	return append(words, end)
}
