package python

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"
)

// layout is a format spec: [[fill]align][sign][#][0][width][.precision][type].
type layout struct {
	fill, align, sign string
	hasPrefix         bool
	width             int
	precision         int // or -1
	kind              string
}

// cutOneOf takes a character off the front of a text, if it is among some.
func cutOneOf(text *string, characters string) (cut string) {
	if *text != "" && strings.IndexByte(characters, (*text)[0]) >= 0 {
		cut, *text = (*text)[:1], (*text)[1:]
	}
	return cut
}

// cutSizes takes [width][.precision] off the front of a text.
func (m *machine) cutSizes(text *string, l *layout) {
	number := func() int {
		rest := strings.TrimLeft(*text, "0123456789")
		n, _ := strconv.Atoi(cmp.Or((*text)[:len(*text)-len(rest)], "0")) // too many digits give the largest int
		*text = rest
		m.allocate(n)
		return n
	}
	l.width = number()
	l.precision = -1
	if cutOneOf(text, ".") != "" {
		l.precision = number()
	}
}

// format is Python's format().
func (m *machine) format(value Value, spec string) string {
	if spec == "" {
		return m.str(value)
	}
	var l layout
	rest := spec
	if _, size := utf8.DecodeRuneInString(rest); strings.IndexAny(rest[size:], "<>=^") == 0 {
		l.fill, rest = rest[:size], rest[size:]
	}
	l.align = cutOneOf(&rest, "<>=^")
	l.sign = cutOneOf(&rest, "+- ")
	l.hasPrefix = cutOneOf(&rest, "#") != ""
	if cutOneOf(&rest, "0") != "" {
		l.fill = cmp.Or(l.fill, "0")
		if isNumber(value) {
			l.align = cmp.Or(l.align, "=")
		}
	}
	m.cutSizes(&rest, &l)
	l.kind = rest
	return m.layOut(value, l)
}

var integerBases = map[string]int{"": 10, "d": 10, "x": 16, "X": 16, "o": 8, "b": 2}

func (m *machine) layOut(value Value, l layout) string {
	var prefix, body string
	isNegative := false
	switch n, base := asInteger(value), integerBases[l.kind]; {
	case typeName(value) == "str" && (l.kind == "" || l.kind == "s"):
		if l.precision >= 0 {
			value = m.item(value, slice{None, int64(l.precision), None})
		}
		return l.pad("", m.text(value), "<")
	case n != nil && base != 0 && l.precision < 0:
		body = new(big.Int).Abs(n).Text(base)
		isNegative = n.Sign() < 0
		if l.hasPrefix && base != 10 {
			prefix = "0" + l.kind
		}
	case isNumber(value) && len(l.kind) <= 1 && strings.Trim(l.kind, "eEfFgG") == "":
		body = l.floatDigits(math.Abs(m.float(value)))
		isNegative = math.Signbit(m.float(value)) && body != "nan"
	default:
		m.fail("nirlab's Python cannot format %s as %s", aType(value), quoted(l.kind))
	}
	if l.kind != strings.ToLower(l.kind) {
		body = strings.ToUpper(body)
	}
	if isNegative {
		return l.pad("-"+prefix, body, ">")
	}
	return l.pad(strings.Trim(l.sign, "-")+prefix, body, ">")
}

func (l layout) floatDigits(f float64) string {
	const usualPrecision = 6
	if math.IsNaN(f) || math.IsInf(f, 0) || l.kind == "" && l.precision < 0 {
		return floatRepr(f)
	}
	precision := l.precision
	if precision < 0 {
		precision = usualPrecision
	}
	digits := strconv.FormatFloat(f, strings.ToLower(cmp.Or(l.kind, "g"))[0], precision, 64)
	if l.kind == "" && !strings.ContainsAny(digits, ".e") {
		digits += ".0"
	}
	return digits
}

func (l layout) pad(prefix, body, usualAlign string) string {
	missing := max(0, l.width-len(prefix)-utf8.RuneCountInString(body))
	fill := func(count int) string { return strings.Repeat(cmp.Or(l.fill, " "), count) }
	switch cmp.Or(l.align, usualAlign) {
	case "<":
		return prefix + body + fill(missing)
	case "=":
		return prefix + fill(missing) + body
	case "^":
		return fill(missing/2) + prefix + body + fill(missing-missing/2)
	}
	return fill(missing) + prefix + body
}

// converted applies the !r or !s of a field.
func (m *machine) converted(value Value, conversion string) Value {
	switch conversion {
	case "":
		return value
	case "s":
		return m.str(value)
	case "r":
		return m.repr(value)
	}
	panic(m.errorf("expected `r` or `s` after the `!`, not %s", quoted(conversion)))
}

// formatter is a call of str.format.
type formatter struct {
	*invocation
	byName *dict
	taken  int64 // by fields that name no argument
}

func (f *formatter) fill(template string) string {
	f.enter()
	defer f.leave()
	f.allocate(len(template) * itemBytes)
	var text strings.Builder
	for _, field := range splitFields(template, f.at) {
		f.write(&text, field.before)
		if field.isField {
			value := f.converted(f.argument(field.source), field.conversion)
			f.write(&text, f.format(value, f.fill(field.spec)))
		}
	}
	return text.String()
}

// argument returns the value of a field such as "", "0", "name" or "0[1]".
func (f *formatter) argument(source string) (value Value) {
	path := strings.Split(strings.ReplaceAll(source, "]", ""), "[")
	keys := mapped(path, func(key string) Value {
		if n, isNumber := parseInteger(key, 10); isNumber {
			return n
		}
		return key
	})
	if path[0] == "" {
		keys[0] = f.taken
		f.taken++
	}
	if position, isPosition := keys[0].(int64); isPosition && position >= 0 && position < int64(len(f.args)) {
		value = f.args[position]
	} else {
		value = f.get(f.byName, keys[0])
	}
	if value == nil {
		f.fail("`format` gets no argument %s", quoted(f.str(keys[0])))
	}
	for _, key := range keys[1:] {
		value = f.item(value, key)
	}
	return value
}

// percentFormat is template % operand.
func (m *machine) percentFormat(template string, operand Value) string {
	args := []Value{operand}
	if tuple, isTuple := operand.(*Tuple); isTuple {
		args = tuple.Items
	}
	var text strings.Builder
	for {
		before, rest, found := strings.Cut(template, "%")
		m.write(&text, before)
		var value Value
		switch {
		case !found && len(args) > 0 && typeName(operand) != "dict":
			m.fail("there are more values than `%%` signs in the string")
		case !found:
			return text.String()
		case cutOneOf(&rest, "%") != "":
			m.write(&text, "%")
		case cutOneOf(&rest, "(") != "":
			var key string
			key, rest, _ = strings.Cut(rest, ")")
			value = m.item(operand, key)
		case len(args) == 0:
			m.fail("there are more `%%` signs in the string than values")
		default:
			value, args = args[0], args[1:]
		}
		if value != nil {
			m.write(&text, m.percentField(&rest, value))
		}
		template = rest
	}
}

// percentField takes what follows a % off the front of a text, and formats a value with it.
func (m *machine) percentField(text *string, value Value) string {
	rest := strings.TrimLeft(*text, "-+ #0")
	flags := (*text)[:len(*text)-len(rest)]
	l := layout{align: ">", hasPrefix: strings.Contains(flags, "#")}
	m.cutSizes(&rest, &l)
	l.kind = cutOneOf(&rest, "srdiuxXoeEfFgG")
	*text = rest
	switch l.kind {
	case "":
		m.fail("cannot read what follows a `%%` in the string")
	case "s", "r":
		value = m.converted(value, l.kind)
		l.kind = ""
	case "d", "i", "u":
		l.kind = "d"
		if f, isFloat := value.(float64); isFloat {
			value = m.truncate(f)
		}
	}
	if strings.Contains(flags, "-") {
		l.align = "<"
	} else if strings.Contains(flags, "0") && isNumber(value) {
		l.fill, l.align = "0", "="
	}
	if sign := strings.IndexAny(flags, "+ "); sign >= 0 {
		l.sign = flags[sign : sign+1]
	}
	return m.layOut(value, l)
}
