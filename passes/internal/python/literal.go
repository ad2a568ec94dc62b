package python

import (
	"errors"
	"math/big"
	"strconv"
	"strings"
)

func parseNumber(t *token) Value {
	if !isHex(t.text) && strings.ContainsAny(t.text, ".eE") {
		f, err := strconv.ParseFloat(t.text, 64)
		if err != nil && !errors.Is(err, strconv.ErrRange) {
			failAt(t.at, "%s is not a number", t.describe())
		}
		return f
	}
	n, isNumber := parseInteger(t.text, 0)
	if !isNumber {
		failAt(t.at, "%s is not a number", t.describe())
	}
	return n
}

// parseInteger takes the base from the text's prefix if it is 0.
func parseInteger(text string, base int) (n Value, ok bool) {
	isOldOctal := base == 0 && len(text) > 1 && text[0] == '0' && isDigit(text[1]) && strings.Trim(text, "0") != ""
	if isOldOctal || len(text) > mostIntegerBits/4 {
		return nil, false
	}
	if small, err := strconv.ParseInt(text, base, 64); err == nil {
		return small, true
	}
	large, ok := new(big.Int).SetString(text, base)
	if !ok {
		return nil, false
	}
	return normal(large), true
}

// strings parses adjacent strings as one.
func (p *parser) strings() expression {
	joined := &templateExpr{node: node{p.peek().at}}
	var text strings.Builder // since the last field
	isBytes := false
	for p.peek().kind == stringToken {
		t := p.take()
		prefix := strings.ToLower(t.text[:strings.IndexAny(t.text, `'"`)])
		quote := openingQuote(t.text[len(prefix):])
		body := t.text[len(prefix)+len(quote) : len(t.text)-len(quote)]
		if !strings.Contains(prefix, "r") {
			body = unescape(body, t.at, strings.Contains(prefix, "b"))
		}
		isBytes = strings.Contains(prefix, "b")
		if !strings.Contains(prefix, "f") {
			text.WriteString(body)
			continue
		}
		joined.parts = append(joined.parts, templatePart{text: text.String()})
		joined.parts = append(joined.parts, p.template(body, t.at).parts...)
		text.Reset()
	}
	switch {
	case isBytes:
		return &constantExpr{joined.node, bytes(text.String())}
	case joined.parts == nil:
		return &constantExpr{joined.node, text.String()}
	}
	joined.parts = append(joined.parts, templatePart{text: text.String()})
	return joined
}

func unescape(body string, at Place, isBytes bool) string {
	if !strings.Contains(body, `\`) {
		return body
	}
	var text strings.Builder
	for body != "" {
		switch {
		case body[0] != '\\' || len(body) == 1:
			text.WriteByte(body[0])
			body = body[1:]
		case body[1] == '\n':
			body = body[2:]
		case body[1] == '\'' || body[1] == '"':
			text.WriteByte(body[1])
			body = body[2:]
		default:
			c, rest := escapedCharacter(body, at)
			if isBytes {
				text.WriteByte(byte(c))
			} else {
				text.WriteRune(c)
			}
			body = rest
		}
	}
	return text.String()
}

// escapedCharacter reads the escape that starts a text. One that Python does not know keeps its backslash.
func escapedCharacter(text string, at Place) (c rune, rest string) {
	const longestOctal = 3
	octal := text[1:min(len(text), 1+longestOctal)]
	octal = octal[:len(octal)-len(strings.TrimLeft(octal, "01234567"))]
	if code, err := strconv.ParseInt(octal, 8, 32); err == nil {
		return rune(code), text[1+len(octal):]
	}
	c, _, rest, err := strconv.UnquoteChar(text, 0)
	if err == nil {
		return c, rest
	}
	if strings.IndexByte("xuUN", text[1]) >= 0 {
		failAt(at, "cannot read the `\\%c` in this string", text[1])
	}
	return '\\', text[1:]
}

// template parses the body of an f-string. All its expressions get the string's place.
func (p *parser) template(body string, at Place) *templateExpr {
	p.descend()
	defer p.ascend()
	t := &templateExpr{node: node{at}}
	for _, f := range splitFields(body, at) {
		part := templatePart{text: f.before, conversion: f.conversion}
		if f.isField {
			tokens := tokenize("("+f.source+"\n)", at)
			for i := range tokens {
				tokens[i].at = at
			}
			inner := parser{tokens: tokens, state: state{depth: p.depth}}
			part.value = inner.atom()
			if strings.TrimSpace(f.source) == "" || inner.ahead(0).kind != endToken {
				failAt(at, "expected a value between the braces of this f-string")
			}
			part.spec = p.template(f.spec, at)
		}
		t.parts = append(t.parts, part)
	}
	return t
}

// field is some text of an f-string or a format, and the {source!conversion:spec} after it.
type field struct {
	before                   string
	isField                  bool
	source, conversion, spec string
}

func splitFields(text string, at Place) (fields []field) {
	for text != "" {
		brace := strings.IndexAny(text, "{}")
		switch {
		case brace < 0:
			return append(fields, field{before: text})
		case brace+1 < len(text) && text[brace+1] == text[brace]:
			fields = append(fields, field{before: text[:brace+1]})
			text = text[brace+2:]
		case text[brace] == '}':
			failAt(at, "a `}` in this string closes nothing; write `}}` for one that stays")
		default:
			f := field{before: text[:brace], isField: true}
			f.source, text = cutOutside(text[brace+1:], "!:}", at)
			if text[0] == '!' {
				f.conversion, text = cutOutside(text[1:], ":}", at)
			}
			if text[0] == ':' {
				f.spec, text = cutOutside(text[1:], "}", at)
			}
			fields = append(fields, f)
			text = text[1:]
		}
	}
	return fields
}

// cutOutside cuts a text before the first of some characters that is in no bracket or string.
func cutOutside(text, stops string, at Place) (before, rest string) {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case strings.HasPrefix(text[i:], "!="):
		case depth == 0 && strings.IndexByte(stops, c) >= 0:
			return text[:i], text[i:]
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		case c == '\'' || c == '"':
			i += 1 + strings.IndexByte(text[i+1:], c)
		}
	}
	failAt(at, "a `{` in this string is never closed; write `{{` for one that stays")
	return "", ""
}
