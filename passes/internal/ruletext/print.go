package ruletext

import (
	"strconv"
	"strings"
)

// String returns the rule on one line, with uniform quotes and spacing.
func (r *Rule) String() string {
	return r.format(&printer{})
}

// Identity returns the normalized text by which rules are compared: that of
// String, with the variables named in order of appearance.
func (r *Rule) Identity() string {
	return r.format(&printer{renamed: map[string]string{}})
}

// Pattern returns the part of Identity that describes the search alone.
func (r *Rule) Pattern() string {
	p := printer{renamed: map[string]string{}}
	p.term(r.Search)
	return p.String()
}

func (r *Rule) format(p *printer) string {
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

type printer struct {
	strings.Builder
	renamed map[string]string // nil keeps the author's names
}

func (p *printer) term(t *Term) {
	switch t.Kind {
	case Operation:
		p.WriteString("('" + t.decorate(t.Name) + "'")
		for _, arg := range t.Args {
			p.WriteString(", ")
			p.term(arg)
		}
		p.WriteByte(')')
	case Variable:
		text := t.decorate(p.variable(t.Name))
		if !isBareVariable(text) {
			text = "'" + text + "'"
		}
		p.WriteString(text)
	case Int:
		p.WriteString(formatInt(t.Int))
	case Float:
		p.WriteString(FormatFloat(t.Float, 64))
	case Bool:
		p.WriteString([...]string{"False", "True"}[t.Int])
	}
}

func (p *printer) variable(name string) string {
	if p.renamed == nil {
		return name
	}
	if p.renamed[name] == "" {
		p.renamed[name] = "v" + strconv.Itoa(len(p.renamed))
	}
	return p.renamed[name]
}

// decorate puts the term's marks around a name.
func (t *Term) decorate(name string) string {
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
