package python

import (
	"math"
	"slices"
)

// definition is a def or a lambda.
type definition struct {
	node
	name               string
	parameters         []parameter
	positional         int    // how many of the parameters need not be named
	others, otherNamed string // *args and **kwargs
	body               []statement
	isGenerator        bool
}

// parameter has the expression of its default, or nil. In a call it is name=value, or without a name **value.
type parameter struct {
	name     string
	fallback expression
}

// Function is a function that a script has defined.
type Function struct {
	definition *definition
	defaults   []Value
	scope      *scope
}

// At returns the place of the function's name.
func (f *Function) At() Place { return f.definition.at }

func (d *definition) eval(m *machine, s *scope) Value {
	m.allocate(objectBytes + len(d.parameters)*itemBytes)
	f := &Function{d, make([]Value, len(d.parameters)), s}
	for i, p := range d.parameters {
		if p.fallback != nil {
			f.defaults[i] = m.eval(p.fallback, s)
		}
	}
	return f
}

type callExpr struct {
	node
	function expression
	args     []expression
	named    []parameter
}

type namedArg struct {
	name  string
	value Value
}

func (c *callExpr) eval(m *machine, s *scope) Value {
	function := m.eval(c.function, s)
	args := m.items(c.args, s)
	var named []namedArg
	for _, arg := range c.named {
		value := m.eval(arg.fallback, s)
		if arg.name != "" {
			named = append(named, namedArg{arg.name, value})
			continue
		}
		for _, key := range m.collect(value) {
			named = append(named, namedArg{m.text(key), m.item(value, key)})
		}
	}
	m.at = c.at
	if _, isScript := function.(*Function); !isScript || m.outerCall != nil {
		return m.call(function, args, named)
	}
	m.outerCall = &c.at
	result := m.call(function, args, named)
	m.outerCall = nil
	return result
}

func (m *machine) call(function Value, args []Value, named []namedArg) (result Value) {
	m.enter()
	switch f := function.(type) {
	case *Function:
		at := m.at
		result = m.callFunction(f, args, named)
		m.at = at
	case *builtin:
		result = m.callBuiltin(f, args, named)
	default:
		m.fail("%s cannot be called; is a comma missing?", aType(function))
	}
	m.leave()
	return result
}

func (m *machine) callFunction(f *Function, args []Value, named []namedArg) Value {
	d := f.definition
	s := m.newScope(f.scope)
	given := min(len(args), d.positional)
	for i, arg := range args[:given] {
		m.bind(d.parameters[i].name, arg, s)
	}
	if d.others != "" {
		m.bind(d.others, m.newTuple(slices.Clone(args[given:])), s)
	} else if len(args) > given {
		m.fail("%s gets %d arguments, and takes at most %d", quoted(d.name), len(args), given)
	}
	m.bindNamed(d, named, s)
	for i, p := range d.parameters {
		switch {
		case s.names[p.name] != nil:
		case f.defaults[i] == nil:
			m.fail("%s needs the argument %s", quoted(d.name), quoted(p.name))
		default:
			m.bind(p.name, f.defaults[i], s)
		}
	}
	if d.isGenerator {
		s.result = m.newList(nil)
	}
	m.runBlock(d.body, s)
	switch {
	case d.isGenerator:
		return m.newIterator(s.result.(*List).Items)
	case s.result == nil:
		return None
	}
	return s.result
}

func (m *machine) bindNamed(d *definition, named []namedArg, s *scope) {
	var others *dict
	if d.otherNamed != "" {
		others = m.newDict(false)
		m.bind(d.otherNamed, others, s)
	}
	for _, arg := range named {
		m.spend(len(d.parameters))
		isParameter := slices.ContainsFunc(d.parameters, func(p parameter) bool { return p.name == arg.name })
		switch {
		case isParameter && s.names[arg.name] != nil:
			m.fail("%s gets the argument %s twice", quoted(d.name), quoted(arg.name))
		case isParameter:
			m.bind(arg.name, arg.value, s)
		case others == nil:
			m.fail("%s has no parameter %s", quoted(d.name), quoted(arg.name))
		default:
			m.put(others, arg.name, arg.value)
		}
	}
}

// builtin is a function or a method that is written in Go.
type builtin struct {
	name string
	self Value
	native
}

// native says how many arguments without a name a builtin takes, and what it does.
type native struct {
	least, most int
	run         func(*invocation) Value
}

const anyNumber = math.MaxInt

// invocation is a call of a builtin.
type invocation struct {
	*machine
	self  Value
	args  []Value
	named []namedArg // those that the builtin has not taken yet
}

func (m *machine) callBuiltin(b *builtin, args []Value, named []namedArg) Value {
	if len(args) < b.least || len(args) > b.most {
		m.fail("%s cannot take %d arguments", quoted(b.name), len(args))
	}
	c := invocation{m, b.self, args, named}
	result := b.run(&c)
	if len(c.named) > 0 {
		m.fail("%s has no parameter %s", quoted(b.name), quoted(c.named[0].name))
	}
	return result
}

// option takes an argument that may be left out, by its name or else by its position.
func (c *invocation) option(position int, name string, fallback Value) Value {
	if i := slices.IndexFunc(c.named, func(arg namedArg) bool { return arg.name == name }); i >= 0 {
		value := c.named[i].value
		c.named = slices.Delete(c.named, i, i+1)
		return value
	}
	if position < len(c.args) {
		return c.args[position]
	}
	return fallback
}

// keyword takes an argument that only a name can give.
func (c *invocation) keyword(name string, fallback Value) Value {
	return c.option(anyNumber, name, fallback)
}

// takeNamed takes all named arguments, as a dict.
func (c *invocation) takeNamed() *dict {
	named := c.newDict(false)
	for _, arg := range c.named {
		c.put(named, arg.name, arg.value)
	}
	c.named = nil
	return named
}

// Func makes a function of a host's. It gets the arguments that have no name. A []Value that it returns is a list.
func Func(name string, least int, run func(args []Value) (Value, error)) Value {
	return &builtin{name: name, native: native{least, anyNumber, func(c *invocation) Value {
		c.named = nil
		for _, arg := range c.args { // the host may read or copy them
			items, _ := Items(arg)
			c.allocate(len(items) * itemBytes)
			if text, isText := arg.(string); isText {
				c.scan(len(text))
			}
		}
		result, err := run(c.args)
		c.check(err)
		if items, isList := result.([]Value); isList {
			return c.newList(items)
		}
		return result
	}}}
}
