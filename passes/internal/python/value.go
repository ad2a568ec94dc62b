package python

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"
)

// Value is None, a bool, an int64, a *big.Int that no int64 can hold, a float64, a string,
// a *Tuple, a *List, a *Function, an *Object, or of a type that only this package looks into.
type Value = any

type noneType struct{}

// None is Python's None. A nil Value is the lack of one.
var None Value = noneType{}

type bytes string

// slice is start:stop:step.
type slice [3]Value

// List is a list.
type List struct {
	Items []Value
	owner *machine
}

// Tuple is a tuple that remembers where it was made.
type Tuple struct {
	Items []Value
	// At is the place of its parenthesis, or of the operation that computed it.
	At Place
	// Call is the call at the top level during which it was made, or nil.
	Call    *Place
	literal *tupleExpr
}

// PlaceOf returns where an item is written in the tuple's parentheses, if it is.
func (t *Tuple) PlaceOf(item int) (at Place, isWritten bool) {
	if t.literal == nil || len(t.literal.items) != len(t.Items) {
		return t.At, false
	}
	return t.literal.items[item].place(), true
}

// Object is a module, or anything else that has only attributes.
type Object struct {
	Name string
	// Attribute returns nil for a name that the object does not have.
	Attribute func(name string) (Value, error)
}

// Namespace returns an object with fixed attributes.
func Namespace(name string, attributes map[string]Value) *Object {
	return &Object{name, func(name string) (Value, error) { return attributes[name], nil }}
}

// iterator has all its items from the start, and gives each once.
type iterator struct {
	rest  []Value
	owner *machine
}

// Items returns those of a list, a tuple or an iterator, which must not be changed.
func Items(value Value) (items []Value, hasItems bool) {
	switch value := value.(type) {
	case *List, *Tuple:
		return itemsOf(value), true
	case *iterator:
		return value.rest, true
	}
	return nil, false
}

// span is a range.
type span struct{ start, step, length int64 }

func (m *machine) newList(items []Value) *List {
	m.allocate(objectBytes)
	return &List{items, m}
}

func (m *machine) newTuple(items []Value) *Tuple {
	m.allocate(objectBytes)
	return &Tuple{Items: items, At: m.at, Call: m.outerCall}
}

func (m *machine) newIterator(items []Value) *iterator {
	m.allocate(objectBytes)
	return &iterator{items, m}
}

func (m *machine) extend(list *List, items ...Value) {
	m.mustOwn(list.owner)
	m.allocate(len(items) * itemBytes)
	list.Items = append(list.Items, items...)
}

func typeName(value Value) string {
	switch value := value.(type) {
	case noneType:
		return "NoneType"
	case bool:
		return "bool"
	case int64, *big.Int:
		return "int"
	case float64:
		return "float"
	case string:
		return "str"
	case bytes:
		return "bytes"
	case *Tuple:
		return "tuple"
	case *List:
		return "list"
	case *dict:
		if value.isSet {
			return "set"
		}
		return "dict"
	case span:
		return "range"
	case *iterator:
		return "iterator"
	case *Function, *builtin:
		return "function"
	}
	return "object"
}

// aType names a value's type in a message.
func aType(value Value) string {
	name := typeName(value)
	switch {
	case value == None:
		return "None"
	case strings.IndexByte("io", name[0]) >= 0:
		return "an " + name
	}
	return "a " + name
}

// sizeOf returns the number of items in a container, and of bytes in a string.
func sizeOf(value Value) (size int64, hasSize bool) {
	switch value := value.(type) {
	case string:
		return int64(len(value)), true
	case bytes:
		return int64(len(value)), true
	case *Tuple:
		return int64(len(value.Items)), true
	case *List:
		return int64(len(value.Items)), true
	case *dict:
		return int64(len(value.keys)), true
	case span:
		return value.length, true
	}
	return 0, false
}

func (m *machine) length(value Value) int64 {
	if text, isText := value.(string); isText {
		m.scan(len(text))
		return int64(utf8.RuneCountInString(text))
	}
	size, hasSize := sizeOf(value)
	if !hasSize {
		m.fail("%s has no length", aType(value))
	}
	return size
}

func isTrue(value Value) bool {
	if size, hasSize := sizeOf(value); hasSize {
		return size > 0
	}
	return value != None && value != false && value != int64(0) && value != 0.0
}

// iterate returns a function that gives one item after another, and then nil.
func (m *machine) iterate(value Value) (next func() Value) {
	var at func(i int64) Value
	switch value := value.(type) {
	case *iterator:
		return func() Value { return m.advance(value) }
	case string:
		m.allocate(len(value) * itemBytes)
		characters := []rune(value)
		return m.iterate(m.newIterator(mapped(characters, func(c rune) Value { return string(c) })))
	case *dict:
		m.allocate(len(value.keys) * itemBytes)
		return m.iterate(m.newIterator(slices.Clone(value.keys)))
	case *Tuple, *List, bytes, span:
		at = func(i int64) Value { return itemAt(value, i) }
	default:
		m.fail("%s has no items to go through", aType(value))
	}
	position := int64(-1)
	return func() Value {
		m.spend(1)
		position++
		if size, _ := sizeOf(value); position >= size { // a list may grow meanwhile
			return nil
		}
		return at(position)
	}
}

func (m *machine) advance(it *iterator) Value {
	m.mustOwn(it.owner)
	m.spend(1)
	if len(it.rest) == 0 {
		return nil
	}
	first := it.rest[0]
	it.rest = it.rest[1:]
	return first
}

// collect returns the items of anything that has some, in a new slice.
func (m *machine) collect(value Value) (items []Value) {
	next := m.iterate(value)
	for item := next(); item != nil; item = next() {
		m.allocate(itemBytes)
		items = append(items, item)
	}
	return items
}

func mapped[T any](items []T, convert func(T) Value) []Value {
	values := make([]Value, len(items))
	for i, item := range items {
		values[i] = convert(item)
	}
	return values
}

// text returns a value that must be a string, and pays for reading it.
func (m *machine) text(value Value) string {
	text, isText := value.(string)
	if !isText {
		m.fail("expected a str, not %s", aType(value))
	}
	m.scan(len(text))
	return text
}

// integer returns a value that must be an int of a size that can count or index.
func (m *machine) integer(value Value) int64 {
	const most = 1 << 61 // sums and differences of two cannot overflow
	n := asInteger(value)
	if n == nil {
		m.fail("expected an int, not %s", aType(value))
	}
	if !n.IsInt64() || n.Int64() > most || n.Int64() < -most {
		m.fail("%s is too large here", quoted(n.String()))
	}
	return n.Int64()
}

func (m *machine) attribute(object Value, name string) Value {
	owner := aType(object)
	if object, isObject := object.(*Object); isObject {
		value, err := object.Attribute(name)
		m.check(err)
		if value != nil {
			return value
		}
		owner = fmt.Sprintf("`%s`", object.Name)
	}
	if chain, isBuiltin := object.(*builtin); isBuiltin && chain.name == "chain" && name == "from_iterable" {
		return &builtin{name: name, native: native{1, 1, func(c *invocation) Value { return c.chain(c.source()) }}}
	}
	method, found := methods[typeName(object)][name]
	if !found {
		m.fail("%s has no %s in nirlab's Python", owner, quoted(name))
	}
	m.allocate(objectBytes)
	return &builtin{name, object, method}
}
