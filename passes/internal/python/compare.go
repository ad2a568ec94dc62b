package python

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strings"
)

// unordered is what order returns for a NaN, and for two sets of which neither holds the other.
const unordered = 2

// holds applies an operator of comparison.
func (m *machine) holds(operator string, a, b Value) bool {
	switch operator {
	case "==", "!=":
		return m.equal(a, b) == (operator == "==")
	case "is", "is not":
		return m.identical(a, b) == (operator == "is")
	case "in", "not in":
		return m.contains(b, a) == (operator == "in")
	}
	switch m.order(a, b) {
	case -1:
		return operator[0] == '<'
	case 0:
		return strings.HasSuffix(operator, "=")
	case 1:
		return operator[0] == '>'
	}
	return false
}

// identical takes numbers and strings with the same contents for one object.
func (m *machine) identical(a, b Value) bool {
	switch a := a.(type) {
	case float64:
		other, isFloat := b.(float64)
		return isFloat && math.Float64bits(a) == math.Float64bits(other)
	case string:
		m.scan(len(a))
	case bytes:
		m.scan(len(a))
	}
	return a == b
}

// same is how containers compare their items, so that one with a NaN equals itself.
func (m *machine) same(a, b Value) bool {
	m.spend(1)
	return m.identical(a, b) || m.equal(a, b)
}

func (m *machine) equal(a, b Value) bool {
	if isNumber(a) && isNumber(b) {
		return orderNumbers(a, b) == 0
	}
	if typeName(a) != typeName(b) {
		return false
	}
	m.enter()
	defer m.leave()
	switch a := a.(type) {
	case *Tuple, *List:
		return slices.EqualFunc(itemsOf(a), itemsOf(b), m.same)
	case *dict:
		return len(a.keys) == len(b.(*dict).keys) && m.includes(a, b.(*dict))
	}
	return m.identical(a, b)
}

func itemsOf(tupleOrList Value) []Value {
	if tuple, isTuple := tupleOrList.(*Tuple); isTuple {
		return tuple.Items
	}
	return tupleOrList.(*List).Items
}

// includes reports whether a dict or a set has all that another has.
func (m *machine) includes(whole, part *dict) bool {
	for i, key := range part.keys {
		if value := m.get(whole, key); value == nil || !m.same(value, part.values[i]) {
			return false
		}
	}
	return true
}

// order returns -1, 0, 1 or unordered.
func (m *machine) order(a, b Value) int {
	if isNumber(a) && isNumber(b) {
		return orderNumbers(a, b)
	}
	m.enter()
	defer m.leave()
	switch kind := typeName(a); {
	case kind != typeName(b):
	case kind == "str":
		return strings.Compare(m.text(a), m.text(b))
	case kind == "set":
		return m.orderSets(a.(*dict), b.(*dict))
	case kind == "tuple" || kind == "list":
		return slices.CompareFunc(itemsOf(a), itemsOf(b), func(x, y Value) int {
			if m.same(x, y) {
				return 0
			}
			return m.order(x, y)
		})
	}
	panic(m.errorf("%s and %s have no order", aType(a), aType(b)))
}

func (m *machine) orderSets(a, b *dict) int {
	if !m.includes(a, b) && !m.includes(b, a) {
		return unordered
	}
	return cmp.Compare(len(a.keys), len(b.keys))
}

// orderNumbers is exact, also between a float and an int that no float equals.
func orderNumbers(a, b Value) int {
	x, isSmall := a.(int64)
	y, isAlsoSmall := b.(int64)
	if isSmall && isAlsoSmall {
		return cmp.Compare(x, y)
	}
	var exact [2]*big.Float
	for i, number := range []Value{a, b} {
		switch f, isFloat := number.(float64); {
		case !isFloat:
			exact[i] = new(big.Float).SetInt(asInteger(number))
		case math.IsNaN(f):
			return unordered
		default:
			exact[i] = big.NewFloat(f)
		}
	}
	return exact[0].Cmp(exact[1])
}

func (m *machine) contains(container, item Value) bool {
	switch container := container.(type) {
	case string:
		return strings.Contains(m.text(container), m.text(item))
	case *dict:
		return m.get(container, item) != nil
	case span:
		if n := asInteger(item); n != nil {
			distance := new(big.Int).Sub(n, big.NewInt(container.start))
			position, rest := m.floorDivide(distance, big.NewInt(container.step))
			return rest.Sign() == 0 && position.Sign() >= 0 && position.Cmp(big.NewInt(container.length)) < 0
		}
	}
	next := m.iterate(container)
	for other := next(); other != nil; other = next() {
		if m.same(other, item) {
			return true
		}
	}
	return false
}
