package python

import "strings"

type expression interface {
	place() Place
	eval(*machine, *scope) Value
}

func (m *machine) eval(e expression, s *scope) Value {
	m.at = e.place()
	m.enter()
	value := e.eval(m, s)
	m.leave()
	return value
}

// items evaluates the items of a tuple, a list or a call, and spreads those with a star.
func (m *machine) items(expressions []expression, s *scope) []Value {
	m.allocate(len(expressions) * itemBytes)
	values := make([]Value, 0, len(expressions))
	for _, e := range expressions {
		switch e := e.(type) {
		case *skippableItem:
			m.runOrSkip(e.lines, func() { values = append(values, m.items([]expression{e.expression}, s)...) })
		case *starExpr:
			values = append(values, m.collect(m.eval(e.value, s))...)
		default:
			values = append(values, m.eval(e, s))
		}
	}
	return values
}

type constantExpr struct {
	node
	value Value
}

func (c *constantExpr) eval(*machine, *scope) Value { return c.value }

type nameExpr struct {
	node
	name string
}

func (n *nameExpr) eval(m *machine, s *scope) Value { return m.lookUp(n.name, s) }

// namingExpr is name := value.
type namingExpr struct {
	node
	name  *nameExpr
	value expression
}

func (n *namingExpr) eval(m *machine, s *scope) Value {
	value := m.eval(n.value, s)
	for s.isComprehension {
		s = s.parent
	}
	m.assign(n.name, value, s)
	return value
}

type starExpr struct {
	node
	value expression
}

func (*starExpr) eval(m *machine, _ *scope) Value {
	panic(m.errorf("a `*` can spread a value only into a tuple, a list or a call"))
}

type tupleExpr struct {
	node
	items  []expression
	isBare bool // it has no parentheses
}

func (t *tupleExpr) eval(m *machine, s *scope) Value {
	items := m.items(t.items, s)
	m.at = t.at
	tuple := m.newTuple(items)
	tuple.literal = t
	return tuple
}

type listExpr struct {
	node
	items []expression
}

func (l *listExpr) eval(m *machine, s *scope) Value { return m.newList(m.items(l.items, s)) }

// dictExpr has a nil key for each **value. A set has nil values.
type dictExpr struct {
	node
	keys, values []expression
	isSet        bool
}

func (d *dictExpr) eval(m *machine, s *scope) Value {
	result := m.newDict(d.isSet)
	for i, key := range d.keys {
		switch {
		case key == nil:
			m.update(result, m.eval(d.values[i], s))
		case d.isSet:
			m.update(result, m.newList(m.items(d.keys[i:i+1], s)))
		default:
			m.put(result, m.eval(key, s), m.eval(d.values[i], s))
		}
	}
	return result
}

type comprehensionExpr struct {
	node
	bracket     string
	item, value expression
	clauses     []clause
}

// clause is `for target in source`, or without a target `if source`.
type clause struct{ target, source expression }

func (c *comprehensionExpr) eval(m *machine, s *scope) Value {
	inner := m.newScope(s)
	inner.isComprehension = true
	list := m.newList(nil)
	c.gather(m, c.clauses, inner, list)
	switch c.bracket {
	case "[":
		return list
	case "(":
		return m.newIterator(list.Items)
	}
	result := m.newDict(c.value == nil)
	m.update(result, list)
	return result
}

func (c *comprehensionExpr) gather(m *machine, clauses []clause, s *scope, list *List) {
	m.enter()
	switch {
	case len(clauses) == 0 && c.value == nil:
		m.extend(list, m.eval(c.item, s))
	case len(clauses) == 0:
		m.extend(list, m.newTuple([]Value{m.eval(c.item, s), m.eval(c.value, s)}))
	case clauses[0].target != nil:
		next := m.iterate(m.eval(clauses[0].source, s))
		for value := next(); value != nil; value = next() {
			m.assign(clauses[0].target, value, s)
			c.gather(m, clauses[1:], s, list)
		}
	case isTrue(m.eval(clauses[0].source, s)):
		c.gather(m, clauses[1:], s, list)
	}
	m.leave()
}

// templateExpr is an f-string.
type templateExpr struct {
	node
	parts []templatePart
}

// templatePart is some text, and then perhaps a value.
type templatePart struct {
	text, conversion string
	value, spec      expression
}

func (t *templateExpr) eval(m *machine, s *scope) Value {
	var text strings.Builder
	for _, part := range t.parts {
		m.write(&text, part.text)
		if part.value != nil {
			value := m.converted(m.eval(part.value, s), part.conversion)
			m.write(&text, m.format(value, m.eval(part.spec, s).(string)))
		}
	}
	return text.String()
}

type unaryExpr struct {
	node
	operator string
	value    expression
}

func (u *unaryExpr) eval(m *machine, s *scope) Value {
	value := m.eval(u.value, s)
	m.at = u.at
	return m.unary(u.operator, value)
}

type binaryExpr struct {
	node
	operator    string
	left, right expression
}

func (b *binaryExpr) eval(m *machine, s *scope) Value {
	left := m.eval(b.left, s)
	right := m.eval(b.right, s)
	m.at = b.at
	return m.binary(b.operator, left, right)
}

// logicExpr is `and` or `or`.
type logicExpr struct {
	node
	isOr        bool
	left, right expression
}

func (l *logicExpr) eval(m *machine, s *scope) Value {
	if left := m.eval(l.left, s); isTrue(left) == l.isOr {
		return left
	}
	return m.eval(l.right, s)
}

// comparisonExpr is a chain such as a < b <= c.
type comparisonExpr struct {
	node
	first expression
	links []link
}

type link struct {
	operator string
	value    expression
}

func (c *comparisonExpr) eval(m *machine, s *scope) Value {
	left := m.eval(c.first, s)
	for _, next := range c.links {
		right := m.eval(next.value, s)
		m.at = c.at
		if !m.holds(next.operator, left, right) {
			return false
		}
		left = right
	}
	return true
}

type choiceExpr struct {
	node
	condition, then, otherwise expression
}

func (c *choiceExpr) eval(m *machine, s *scope) Value {
	if isTrue(m.eval(c.condition, s)) {
		return m.eval(c.then, s)
	}
	return m.eval(c.otherwise, s)
}

type indexExpr struct {
	node
	container, key expression
}

func (i *indexExpr) operands(m *machine, s *scope) (container, key Value) {
	container = m.eval(i.container, s)
	key = m.eval(i.key, s)
	m.at = i.at
	return container, key
}

func (i *indexExpr) eval(m *machine, s *scope) Value { return m.item(i.operands(m, s)) }

type sliceExpr struct {
	node
	bounds []expression
}

func (e *sliceExpr) eval(m *machine, s *scope) Value {
	bounds := slice{None, None, None}
	for i, bound := range e.bounds {
		bounds[i] = m.eval(bound, s)
	}
	return bounds
}

type attributeExpr struct {
	node
	object expression
	name   string
}

func (a *attributeExpr) eval(m *machine, s *scope) Value {
	object := m.eval(a.object, s)
	m.at = a.at
	return m.attribute(object, a.name)
}

type importExpr struct {
	node
	name string
}

func (i *importExpr) eval(m *machine, _ *scope) Value {
	if module := m.imports[i.name]; module != nil {
		return module
	}
	if module := standardModules[i.name]; module != nil {
		return module
	}
	panic(m.errorf("nirlab's Python has no module %s", quoted(i.name)))
}
