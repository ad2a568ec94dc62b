package python

import (
	"slices"
	"strings"
)

// itemAt takes a position that the sequence has.
func itemAt(sequence Value, i int64) Value {
	switch sequence := sequence.(type) {
	case span:
		return sequence.start + i*sequence.step
	case bytes:
		return int64(sequence[i])
	}
	return itemsOf(sequence)[i]
}

// position turns an index, which may count from the end, into a position.
func (m *machine) position(sequence, index Value) int64 {
	i, length := m.integer(index), m.length(sequence)
	if i < -length || i >= length {
		m.fail("%s of length %d has no item %d", aType(sequence), length, i)
	}
	return (i + length) % length
}

func (m *machine) newSpan(start, stop, step int64) span {
	switch {
	case step == 0:
		m.fail("the step cannot be 0")
	case step > 0:
		return span{start, step, max(0, (stop-start+step-1)/step)}
	}
	return span{start, step, max(0, (start-stop-step-1)/-step)}
}

// positions returns those that a slice picks from a sequence of some length.
func (m *machine) positions(bounds slice, length int64) span {
	step := int64(1)
	if bounds[2] != None {
		step = m.integer(bounds[2])
	}
	lowest, highest := int64(0), length
	ends := [2]int64{lowest, highest}
	if step < 0 {
		lowest, highest = -1, length-1
		ends = [2]int64{highest, lowest}
	}
	for i, bound := range bounds[:2] {
		if bound == None {
			continue
		}
		ends[i] = m.integer(bound)
		if ends[i] < 0 {
			ends[i] += length
		}
		ends[i] = min(max(ends[i], lowest), highest)
	}
	return m.newSpan(ends[0], ends[1], step)
}

// item is container[key].
func (m *machine) item(container, key Value) Value {
	switch kind := typeName(container); kind {
	case "dict":
		value := m.get(container.(*dict), key)
		if value == nil {
			m.fail("the dict has no key %s", quoted(m.repr(key)))
		}
		return value
	case "str", "tuple", "list", "range", "bytes":
		sequence := container
		if kind == "str" {
			sequence = m.newList(m.collect(container))
		}
		bounds, isSlice := key.(slice)
		if !isSlice {
			return itemAt(sequence, m.position(container, key))
		}
		picked := m.collect(m.positions(bounds, m.length(sequence)))
		return m.sequenceLike(container, mapped(picked, func(i Value) Value { return itemAt(sequence, i.(int64)) }))
	}
	panic(m.errorf("%s has no items to pick from", aType(container)))
}

// sequenceLike makes a sequence of another's type, from items such as that one has.
func (m *machine) sequenceLike(model Value, items []Value) Value {
	switch model.(type) {
	case *Tuple:
		return m.newTuple(items)
	case string:
		return m.join("", items)
	case bytes:
		data := make([]byte, len(items))
		for i, item := range items {
			data[i] = byte(item.(int64))
		}
		return bytes(data)
	}
	return m.newList(items)
}

// changeable returns a container that must be a list of this run's.
func (m *machine) changeable(container Value) *List {
	list, isList := container.(*List)
	if !isList {
		m.fail("the items of %s cannot be changed", aType(container))
	}
	m.mustOwn(list.owner)
	return list
}

func (m *machine) setItem(container, key, value Value) {
	if typeName(container) == "dict" {
		m.put(container.(*dict), key, value)
	} else if bounds, isSlice := key.(slice); isSlice {
		m.splice(container, bounds, m.collect(value)...)
	} else {
		m.changeable(container).Items[m.position(container, key)] = value
	}
}

// splice puts items in the place of a slice of a list.
func (m *machine) splice(container Value, bounds slice, items ...Value) {
	list := m.changeable(container)
	old := m.positions(bounds, m.length(list))
	if old.step != 1 {
		m.fail("nirlab's Python cannot change a slice that has a step")
	}
	m.scan(len(list.Items))
	m.allocate(len(items) * itemBytes)
	list.Items = slices.Replace(list.Items, int(old.start), int(old.start+old.length), items...)
}

// deleteItem returns what it has deleted.
func (m *machine) deleteItem(container, key Value) Value {
	old := m.item(container, key)
	if d, isDict := container.(*dict); isDict {
		return m.remove(d, key)
	}
	bounds, isSlice := key.(slice)
	if !isSlice {
		i := m.position(container, key)
		bounds = slice{i, i + 1, None}
	}
	m.splice(container, bounds)
	return old
}

func isSequence(value Value) bool {
	return slices.Contains([]string{"str", "bytes", "tuple", "list"}, typeName(value))
}

// concatenate takes sequences of one type.
func (m *machine) concatenate(a, b Value) Value {
	if text, isText := a.(string); isText {
		m.allocate(len(text) + len(b.(string)))
		return text + b.(string)
	}
	return m.sequenceLike(a, append(m.collect(a), m.collect(b)...))
}

func (m *machine) repeat(sequence Value, count int64) Value {
	count = max(count, 0)
	if text, isText := sequence.(string); isText {
		m.allocateMany(count, len(text))
		return strings.Repeat(text, int(count))
	}
	items := m.collect(sequence)
	m.allocateMany(count, len(items)*itemBytes)
	return m.sequenceLike(sequence, slices.Repeat(items, int(count)))
}

// zip returns tuples of the first items, of the second, and so on.
func (m *machine) zip(sources []Value) (tuples []Value) {
	var nexts []func() Value
	for _, source := range sources {
		nexts = append(nexts, m.iterate(source))
	}
	for len(sources) > 0 {
		m.allocate(len(sources) * itemBytes)
		items := mapped(nexts, func(next func() Value) Value { return next() })
		if slices.Contains(items, nil) {
			break
		}
		tuples = append(tuples, m.newTuple(items))
	}
	return tuples
}

// keyed pairs items with what the argument `key` makes of them.
func (c *invocation) keyed(items []Value) [][2]Value {
	key := c.keyword("key", None)
	pairs := make([][2]Value, len(items))
	for i, item := range items {
		pairs[i] = [2]Value{item, item}
		if key != None {
			pairs[i][0] = c.call(key, []Value{item}, nil)
		}
	}
	return pairs
}

func (c *invocation) sorted(source Value) []Value {
	pairs := c.keyed(c.collect(source))
	isReversed := isTrue(c.keyword("reverse", false))
	slices.SortStableFunc(pairs, func(a, b [2]Value) int {
		c.spend(1)
		if isReversed {
			a, b = b, a
		}
		return c.order(a[0], b[0])
	})
	return mapped(pairs, func(pair [2]Value) Value { return pair[1] })
}

// indexOf returns the position of the first argument in the sequence.
func indexOf(c *invocation) Value {
	i := slices.IndexFunc(itemsOf(c.self), func(item Value) bool { return c.same(item, c.args[0]) })
	if i < 0 {
		c.fail("%s is not in the %s", quoted(c.repr(c.args[0])), typeName(c.self))
	}
	return int64(i)
}

func countOf(c *invocation) Value {
	differs := func(item Value) bool { return !c.same(item, c.args[0]) }
	return int64(len(slices.DeleteFunc(c.collect(c.self), differs)))
}

// change makes a method that changes its list and returns None.
func change(args int, do func(*invocation, *List)) native {
	return native{args, args, func(c *invocation) Value {
		do(c, c.changeable(c.self))
		return None
	}}
}

var tupleMethods = map[string]native{"index": {1, 1, indexOf}, "count": {1, 1, countOf}}

var listMethods = map[string]native{
	"index":  {1, 1, indexOf},
	"count":  {1, 1, countOf},
	"copy":   {0, 0, func(c *invocation) Value { return c.newList(c.collect(c.self)) }},
	"pop":    {0, 1, func(c *invocation) Value { return c.deleteItem(c.self, c.option(0, "", int64(-1))) }},
	"append": change(1, func(c *invocation, l *List) { c.extend(l, c.args[0]) }),
	"extend": change(1, func(c *invocation, l *List) { c.extend(l, c.collect(c.args[0])...) }),
	"insert": change(2, func(c *invocation, l *List) { c.splice(l, slice{c.args[0], c.args[0], None}, c.args[1]) }),
	"remove": change(1, func(c *invocation, l *List) { c.deleteItem(l, indexOf(c)) }),
	"clear":  change(0, func(_ *invocation, l *List) { l.Items = nil }),
	"sort":   change(0, func(c *invocation, l *List) { l.Items = c.sorted(l) }),
	"reverse": change(0, func(c *invocation, l *List) {
		c.spend(len(l.Items))
		slices.Reverse(l.Items)
	}),
}
