package python

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode"
)

func (m *machine) write(text *strings.Builder, part string) {
	m.spend(1)
	m.allocate(len(part))
	text.WriteString(part)
}

func (m *machine) str(value Value) string {
	if text, isText := value.(string); isText {
		return text
	}
	return m.repr(value)
}

func (m *machine) repr(value Value) string {
	var text strings.Builder
	m.writeRepr(&text, value)
	return text.String()
}

func (m *machine) writeRepr(text *strings.Builder, value Value) {
	m.enter()
	switch value := value.(type) {
	case *Tuple:
		end := ")"
		if len(value.Items) == 1 {
			end = ",)"
		}
		m.writeItems(text, "(", value.Items, nil, end)
	case *List:
		m.writeItems(text, "[", value.Items, nil, "]")
	case *dict:
		switch {
		case !value.isSet:
			m.writeItems(text, "{", value.keys, value.values, "}")
		case len(value.keys) == 0:
			m.write(text, "set()")
		default:
			m.writeItems(text, "{", value.keys, nil, "}")
		}
	default:
		m.write(text, scalarRepr(value))
	}
	m.leave()
}

func (m *machine) writeItems(text *strings.Builder, start string, items, values []Value, end string) {
	m.write(text, start)
	for i, item := range items {
		if i > 0 {
			m.write(text, ", ")
		}
		m.writeRepr(text, item)
		if values != nil {
			m.write(text, ": ")
			m.writeRepr(text, values[i])
		}
	}
	m.write(text, end)
}

func scalarRepr(value Value) string {
	switch value := value.(type) {
	case noneType:
		return "None"
	case bool:
		if value {
			return "True"
		}
		return "False"
	case int64, *big.Int:
		return fmt.Sprint(value)
	case float64:
		return floatRepr(value)
	case string:
		return stringRepr(value)
	case bytes:
		return fmt.Sprintf("b%+q", string(value))
	case span:
		return fmt.Sprintf("range(%d, %d, %d)", value.start, value.start+value.length*value.step, value.step)
	case *Object:
		return value.Name
	case *builtin:
		return value.name
	}
	return "<" + typeName(value) + ">"
}

func floatRepr(f float64) string {
	const leastPlain, leastWithExponent = 1e-4, 1e16
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return "nan"
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	case size != 0 && size < leastPlain || size >= leastWithExponent:
		return strconv.FormatFloat(f, 'e', -1, 64)
	case f == math.Trunc(f):
		return strconv.FormatFloat(f, 'f', 1, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

func stringRepr(text string) string {
	quote := '\''
	if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		quote = '"'
	}
	var shown strings.Builder
	shown.WriteRune(quote)
	for _, c := range text {
		switch {
		case c == quote || c == '\\':
			shown.WriteString(`\` + string(c))
		case unicode.IsPrint(c):
			shown.WriteRune(c)
		case c <= unicode.MaxLatin1 && c != '\n' && c != '\r' && c != '\t':
			fmt.Fprintf(&shown, `\x%02x`, c)
		default:
			shown.WriteString(strings.Trim(strconv.QuoteRune(c), "'"))
		}
	}
	shown.WriteRune(quote)
	return shown.String()
}
