package token

import (
	"fmt"
	"unicode"
	"unicode/utf8"
)

// ExplainInvalid says what is wrong with an Invalid token, and what to do.
// Most come from text that was copied from a web page.
func ExplainInvalid(t Token) string {
	switch r, _ := utf8.DecodeRuneInString(t.Text); {
	case r == '"':
		return "GLSL has no strings"
	case unicode.IsSpace(r):
		return fmt.Sprintf("the special space %U is not white space in GLSL: replace each with a plain space", r)
	case unicode.In(r, unicode.Pi, unicode.Pf):
		const advice = `replace it with a plain ", or delete it`
		return fmt.Sprintf("the curly quote %c (%U) cannot appear outside a comment: %s", r, r, advice)
	case r == '−' || r >= utf8.RuneSelf && unicode.Is(unicode.Pd, r):
		return fmt.Sprintf("the dash %c (%U) is not a minus sign in GLSL: replace it with a plain -", r, r)
	case unicode.Is(unicode.Cf, r):
		return fmt.Sprintf("the invisible character %U cannot appear outside a comment: delete it", r)
	case r == 0 || r == utf8.RuneError:
		return "this is not text: save the file as UTF-8, or as UTF-16 with a byte-order mark"
	default:
		return fmt.Sprintf("the character %q (%U) cannot appear outside a comment", r, r)
	}
}
