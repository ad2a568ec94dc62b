package ruletext

import (
	"strconv"
	"strings"
)

// String returns the rule on one line, with uniform quotes and spacing.
func (r *Rule) String() string {
	var p printer
	p.WriteByte('(')
	p.term(r.Search)
	p.WriteString(", ")
	p.term(r.Replace)
	if r.Guard != nil {
		p.WriteString(", '" + r.Guard.String() + "'")
	}
	p.WriteByte(')')
	return p.String()
}

// String returns the term as it is written in a rule.
func (t *Term) String() string {
	var p printer
	p.term(t)
	return p.String()
}

var pythonsNames = strings.NewReplacer("NaN", "math.nan", "+Inf", "math.inf", "-Inf", "-math.inf")

type printer struct{ strings.Builder }

func (p *printer) term(t *Term) {
	switch t.Kind {
	case Operation:
		if t.IgnoreExact {
			p.WriteString(ignoreExact)
		}
		p.WriteString("('" + t.decoratedName() + "'")
		for _, arg := range t.Args {
			p.WriteString(", ")
			p.term(arg)
		}
		p.WriteByte(')')
	case Variable:
		text := t.decoratedName()
		if !isBareVariable(text) {
			text = "'" + text + "'"
		}
		p.WriteString(text)
	case Int:
		p.WriteString(formatInt(t.Int))
	case Float:
		p.WriteString(pythonsNames.Replace(FormatFloat(t.Float, 64)))
	case Bool:
		p.WriteString([...]string{"False", "True"}[t.Int])
	}
}

// decoratedName puts the term's marks around its name.
func (t *Term) decoratedName() string {
	name := t.Name
	if t.Constant {
		name = "#" + name
	}
	if t.Exact {
		name = "!" + name
	}
	if t.Inexact {
		name = "~" + name
	}
	if t.Type != "" || t.Bits != 0 {
		name += "@" + t.Type
	}
	if t.Bits != 0 {
		name += strconv.Itoa(t.Bits)
	}
	if len(t.Conditions) > 0 {
		name += "(" + strings.Join(t.Conditions, ",") + ")"
	}
	if t.Swizzle != "" {
		name += "." + t.Swizzle
	}
	return name
}

// isBareVariable reports whether Mesa's file lets the name go without quotes.
func isBareVariable(name string) bool {
	return len(name) == 1 && name[0] >= 'a' && name[0] <= 'e'
}

// formatInt writes counts in decimal and masks in hexadecimal.
func formatInt(n int64) string {
	const firstMask = 0x7f
	if n < firstMask {
		return strconv.FormatInt(n, 10)
	}
	return "0x" + strconv.FormatInt(n, 16)
}

// FormatFloat writes the shortest text that reads back as the same float of
// 32 or 64 bits, and never as an integer.
func FormatFloat(f float64, bits int) string {
	text := strconv.FormatFloat(f, 'g', -1, bits)
	if !strings.ContainsAny(text, ".eIN") {
		text += ".0"
	}
	return text
}
