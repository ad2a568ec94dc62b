package python

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
)

// dict is a dict, or a set, whose values are all None.
type dict struct {
	keys, values []Value
	positions    map[string]int // by fingerprint
	isSet        bool
	owner        *machine
}

func (m *machine) newDict(isSet bool) *dict {
	m.allocate(mapBytes)
	return &dict{positions: map[string]int{}, isSet: isSet, owner: m}
}

// fingerprint returns a text that is the same for keys that are equal, such as 1 and 1.0.
func (m *machine) fingerprint(key Value) string {
	m.enter()
	defer m.leave()
	switch key := key.(type) {
	case *List, *dict, slice:
		m.fail("%s cannot be a key, or be in a set", aType(key))
	case *Tuple:
		var text strings.Builder
		for _, item := range key.Items {
			m.write(&text, m.fingerprint(item)+",")
		}
		return "(" + text.String() + ")"
	case bool:
		return asInteger(key).String()
	case float64:
		if key == math.Trunc(key) && !math.IsInf(key, 0) {
			whole, _ := big.NewFloat(key).Int(nil)
			return whole.String()
		}
	case *Function, *builtin, *Object, *iterator:
		return fmt.Sprintf("%p", key)
	}
	return m.repr(key)
}

// get returns nil for a key that is missing.
func (m *machine) get(d *dict, key Value) Value {
	if i, found := d.positions[m.fingerprint(key)]; found {
		return d.values[i]
	}
	return nil
}

func (m *machine) put(d *dict, key, value Value) {
	m.mustOwn(d.owner)
	fingerprint := m.fingerprint(key)
	if i, found := d.positions[fingerprint]; found {
		d.values[i] = value
		return
	}
	m.allocate(objectBytes + len(fingerprint))
	d.positions[fingerprint] = len(d.keys)
	d.keys = append(d.keys, key)
	d.values = append(d.values, value)
}

// remove returns the value that the key had, or nil.
func (m *machine) remove(d *dict, key Value) Value {
	m.mustOwn(d.owner)
	fingerprint := m.fingerprint(key)
	gap, found := d.positions[fingerprint]
	if !found {
		return nil
	}
	m.spend(len(d.keys))
	value := d.values[gap]
	d.keys = slices.Delete(d.keys, gap, gap+1)
	d.values = slices.Delete(d.values, gap, gap+1)
	delete(d.positions, fingerprint)
	for other, i := range d.positions {
		if i > gap {
			d.positions[other]--
		}
	}
	return value
}

// update adds items to a set, and pairs or another dict to a dict.
func (m *machine) update(d *dict, source Value) {
	for _, item := range m.collect(source) {
		switch {
		case d.isSet:
			m.put(d, item, None)
		case typeName(source) == "dict":
			m.put(d, item, m.item(source, item))
		case m.length(item) != 2:
			m.fail("a dict is made of pairs, not of %s", quoted(m.repr(item)))
		default:
			m.put(d, m.item(item, int64(0)), m.item(item, int64(1)))
		}
	}
}

func (m *machine) dictOf(isSet bool, sources ...Value) *dict {
	d := m.newDict(isSet)
	for _, source := range sources {
		m.update(d, source)
	}
	return d
}

// combine applies an operator to two sets, or | to two dicts. It returns nil for any other.
func (m *machine) combine(operator string, a, b *dict) Value {
	if operator == "|" {
		return m.dictOf(a.isSet, a, b)
	}
	if !a.isSet || !strings.ContainsAny(operator, "&-^") {
		return nil
	}
	result := m.newDict(true)
	for _, key := range m.dictOf(true, a, b).keys {
		inA, inB := m.contains(a, key), m.contains(b, key)
		if operator == "&" && inA && inB || operator == "-" && !inB || operator == "^" && inA != inB {
			m.put(result, key, None)
		}
	}
	return result
}

func (c *invocation) dict() *dict { return c.self.(*dict) }

var dictMethods = map[string]native{
	"keys":   {0, 0, func(c *invocation) Value { return c.newList(c.collect(c.self)) }},
	"values": {0, 0, func(c *invocation) Value { return c.newList(c.collect(c.newList(c.dict().values))) }},
	"items": {0, 0, func(c *invocation) Value {
		return c.newList(c.zip([]Value{c.self, c.newList(c.dict().values)}))
	}},
	"copy": {0, 0, func(c *invocation) Value { return c.dictOf(false, c.self) }},
	"get": {1, 2, func(c *invocation) Value {
		if value := c.get(c.dict(), c.args[0]); value != nil {
			return value
		}
		return c.option(1, "", None)
	}},
	"setdefault": {1, 2, func(c *invocation) Value {
		if !c.contains(c.self, c.args[0]) {
			c.put(c.dict(), c.args[0], c.option(1, "", None))
		}
		return c.get(c.dict(), c.args[0])
	}},
	"pop": {1, 2, func(c *invocation) Value {
		if len(c.args) == 2 && !c.contains(c.self, c.args[0]) {
			return c.args[1]
		}
		return c.deleteItem(c.self, c.args[0])
	}},
	"update": {0, 1, func(c *invocation) Value {
		c.update(c.dict(), c.dictOf(false, append(c.args, c.takeNamed())...))
		return None
	}},
}

var setMethods = map[string]native{
	"add": {1, 1, func(c *invocation) Value {
		c.put(c.dict(), c.args[0], None)
		return None
	}},
	"discard": {1, 1, func(c *invocation) Value {
		c.remove(c.dict(), c.args[0])
		return None
	}},
	"update": {1, 1, func(c *invocation) Value {
		c.update(c.dict(), c.args[0])
		return None
	}},
	"union":        setOperation("|"),
	"intersection": setOperation("&"),
	"difference":   setOperation("-"),
}

func setOperation(operator string) native {
	return native{1, 1, func(c *invocation) Value { return c.combine(operator, c.dict(), c.dictOf(true, c.args[0])) }}
}
