package randomglsl

import (
	"fmt"
	"slices"
	"strings"
)

// expression is one that was written lately, and is still in scope.
type expression struct {
	shape shape
	text  string
}

const mostRecent, longestRepeated = 12, 120

// expr returns an expression of at most the given depth.
func (g *generator) expr(s shape, depth int) string {
	// Rules and common subexpressions need the same value twice.
	if g.chance(15) {
		if i := slices.IndexFunc(g.recent, func(e expression) bool { return e.shape == s }); i >= 0 {
			return g.recent[i].text
		}
	}
	text := g.newExpr(s, depth)
	if len(text) < longestRepeated {
		kept := g.recent[:min(len(g.recent), mostRecent)]
		nearFront := g.random.IntN(min(len(g.recent), 2) + 1)
		g.recent = slices.Insert(kept, nearFront, expression{s, text})
	}
	return text
}

func (g *generator) newExpr(s shape, depth int) string {
	switch {
	case depth == 0 || g.chance(12):
		return g.leaf(s)
	case s.size > 1 && g.chance(10):
		head := g.expr(shape{s.kind, s.size - 1}, depth-1)
		last := g.expr(shape{s.kind, 1}, depth-1)
		return fmt.Sprintf("%s(%s, %s)", s, head, last)
	}
	form := g.form(s.kind)
	other := g.numericKind()
	parts := strings.Split(form, "$")
	for i := 1; i < len(parts); i++ {
		if name, rest, isNamed := strings.Cut(parts[i], "}"); isNamed {
			parts[i] = g.expr(shapeNamed(name[1:]), depth-1) + rest
		} else {
			parts[i] = g.operand(parts[i][:1], s, other, depth-1) + parts[i][1:]
		}
	}
	return strings.Join(parts, "")
}

// form draws one for a kind, of those that the program has the operands for.
func (g *generator) form(k kind) string {
	for {
		table := forms[k.family()]
		switch mixes := g.sizedKinds != nil && g.chance(25); {
		case mixes && k == boolean:
			table = comparisonForms
		case mixes && mixedForms[k] != nil && g.chance(50):
			table = mixedForms[k]
		case k.isSized():
			table = sizedForms[k.family()]
		case mixes:
			table = conversionForms
		}
		form := pick(g, table...)
		if g.hasKindsOf(form) && (!g.integersOnly || k == float || !usesFloats(form)) {
			return form
		}
	}
}

func usesFloats(form string) bool {
	return strings.Contains(form, "$F") || strings.Contains(form, "$f") || strings.Contains(form, "$v")
}

func (g *generator) hasKindsOf(form string) bool {
	for _, part := range strings.Split(form, "${")[1:] {
		if name, _, _ := strings.Cut(part, "}"); !g.has(shapeNamed(name).kind) {
			return false
		}
	}
	return true
}

func shapeNamed(name string) shape {
	for i := range 4 * len(kinds) {
		if s := (shape{kind(i / 4), 1 + i%4}); s.String() == name {
			return s
		}
	}
	panic("a form names the unknown type " + name)
}

// operand writes what a letter of a form stands for. other is the kind of N.
func (g *generator) operand(letter string, result shape, other kind, depth int) string {
	column := shape{float, 3}
	if result.kind.isFloat() {
		column.kind = result.kind
	}
	switch letter {
	case "T":
		return result.String()
	case "K":
		return g.literal(result)
	case "s":
		if g.chance(40) {
			g.shift = pick(g, 1, 2, 5, 8, 16, 24, 31, 32, 39, 63)
		}
		return fmt.Sprint(g.shift % result.kind.bits())
	case "v":
		return g.expr(column, min(depth, 1))
	case "m":
		return g.matrix(column)
	}
	upper := strings.ToUpper(letter)
	byLetter := [...]kind{signed, unsigned, float, boolean, result.kind, result.kind.twin(), other}
	s := result.of(byLetter[strings.Index("IUFBXYN", upper)])
	if letter != upper {
		s.size = 1
	}
	return g.expr(s, depth)
}

// matrix returns a square one with such columns.
func (g *generator) matrix(column shape) string {
	name := column.matrix(column.size)
	if v, found := g.find(func(v variable) bool { return v.matrix }); found && g.chance(70) {
		return name + "(" + v.name + ")"
	}
	columns := make([]string, column.size)
	for i := range columns {
		columns[i] = g.leaf(column)
	}
	return name + "(" + strings.Join(columns, ", ") + ")"
}

func (g *generator) condition() string { return g.expr(shape{boolean, 1}, g.between(1, 2)) }

func (g *generator) literal(s shape) string {
	values := make([]string, s.size)
	for i := range values {
		values[i] = pick(g, literals[s.kind]...)
	}
	return fmt.Sprintf("%s(%s)", s, strings.Join(values, ", "))
}

// leaf reads a variable, or less often gives a constant.
func (g *generator) leaf(s shape) string {
	v, found := g.find(func(v variable) bool { return v.shape.kind == s.kind })
	switch {
	case !found && s.kind == boolean:
		return fmt.Sprintf("%s(%s & 4)", s, g.leaf(s.of(signed)))
	case !found || g.chance(15):
		return g.literal(s)
	case v.shape == s && g.chance(70):
		return g.element(v)
	case s.size == 1 && v.shape.size > 1 && g.chance(15):
		return g.element(v) + g.subscript(v.shape.size)
	}
	swizzle := make([]byte, s.size)
	for i := range swizzle {
		swizzle[i] = "xyzw"[g.random.IntN(v.shape.size)]
	}
	return g.element(v) + "." + string(swizzle)
}

// find returns a variable that passes a test. Recent ones are likelier, so that values build on each other.
func (g *generator) find(test func(variable) bool) (variable, bool) {
	n := len(g.variables)
	skip := min(g.random.IntN(n), g.random.IntN(n))
	for i := range n {
		if v := g.variables[(2*n-1-skip-i)%n]; test(v) {
			return v, true
		}
	}
	return variable{}, false
}

func (g *generator) element(v variable) string {
	if v.length == 0 {
		return v.name
	}
	return v.name + g.subscript(v.length)
}

// subscript returns an index in brackets that is below length.
func (g *generator) subscript(length int) string {
	v, found := g.find(func(v variable) bool { return v.shape.kind.isInteger() && v.length == 0 })
	if !found || g.chance(40) {
		return fmt.Sprintf("[%d]", g.random.IntN(length))
	}
	return fmt.Sprintf("[uint(%s) %% %du]", v.name, length)
}
