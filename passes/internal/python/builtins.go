package python

import (
	"errors"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// named gives functions their names, and puts constants beside them.
func named(functions map[string]native, constants map[string]Value) map[string]Value {
	for name, function := range functions {
		constants[name] = &builtin{name: name, native: function}
	}
	return constants
}

// ofOne makes a function of one argument.
func ofOne[T any](do func(*machine, Value) T) native {
	return native{1, 1, func(c *invocation) Value { return do(c.machine, c.args[0]) }}
}

// source returns the items of the first argument, which may be left out.
func (c *invocation) source() []Value { return c.collect(c.option(0, "", "")) }

var makeDict = native{0, 1, func(c *invocation) Value { return c.dictOf(false, append(c.args, c.takeNamed())...) }}

var builtins = named(map[string]native{
	"bool":       {0, 1, func(c *invocation) Value { return isTrue(c.option(0, "", false)) }},
	"int":        {0, 2, makeInt},
	"float":      {0, 1, makeFloat},
	"str":        {0, 1, func(c *invocation) Value { return c.str(c.option(0, "", "")) }},
	"tuple":      {0, 1, func(c *invocation) Value { return c.newTuple(c.source()) }},
	"list":       {0, 1, func(c *invocation) Value { return c.newList(c.source()) }},
	"set":        {0, 1, func(c *invocation) Value { return c.dictOf(true, c.args...) }},
	"frozenset":  {0, 1, func(c *invocation) Value { return c.dictOf(true, c.args...) }},
	"dict":       makeDict,
	"range":      {1, 3, makeRange},
	"type":       {1, 1, typeOf},
	"isinstance": {2, 2, isInstance},

	"len":    ofOne((*machine).length),
	"repr":   ofOne((*machine).repr),
	"format": {1, 2, func(c *invocation) Value { return c.format(c.args[0], c.text(c.option(1, "", ""))) }},
	"hex":    ofOne(func(m *machine, n Value) string { return m.format(n, "#x") }),
	"bin":    ofOne(func(m *machine, n Value) string { return m.format(n, "#b") }),
	"chr":    ofOne(func(m *machine, n Value) string { return string(rune(m.integer(n))) }),
	"ord":    ofOne(ordinal),
	"print": {0, anyNumber, func(c *invocation) Value {
		c.takeNamed()
		return None
	}},

	"abs":   ofOne(absolute),
	"round": {1, 2, round},
	"pow":   {2, 2, func(c *invocation) Value { return c.binary("**", c.args[0], c.args[1]) }},
	"divmod": {2, 2, func(c *invocation) Value {
		return c.newTuple([]Value{c.binary("//", c.args[0], c.args[1]), c.binary("%", c.args[0], c.args[1])})
	}},
	"min": extreme(-1),
	"max": extreme(1),
	"sum": {1, 2, func(c *invocation) Value { return c.fold("+", c.option(1, "start", int64(0))) }},
	"any": {1, 1, func(c *invocation) Value { return slices.ContainsFunc(c.source(), isTrue) }},
	"all": {1, 1, func(c *invocation) Value {
		return !slices.ContainsFunc(c.source(), func(item Value) bool { return !isTrue(item) })
	}},

	"iter":   {1, 1, func(c *invocation) Value { return c.newIterator(c.source()) }},
	"next":   {1, 2, next},
	"sorted": {1, 1, func(c *invocation) Value { return c.newList(c.sorted(c.args[0])) }},
	"zip":    {0, anyNumber, func(c *invocation) Value { return c.newIterator(c.zip(c.args)) }},
	"reversed": {1, 1, func(c *invocation) Value {
		items := c.source()
		slices.Reverse(items)
		return c.newIterator(items)
	}},
	"enumerate": {1, 2, func(c *invocation) Value {
		counter := span{c.integer(c.option(1, "start", int64(0))), 1, math.MaxInt64}
		return c.newIterator(c.zip([]Value{counter, c.args[0]}))
	}},
	"map": {2, anyNumber, func(c *invocation) Value {
		apply := func(args Value) Value { return c.call(c.args[0], slices.Clip(itemsOf(args)), nil) }
		return c.newIterator(mapped(c.zip(c.args[1:]), apply))
	}},
	"filter": {2, 2, func(c *invocation) Value {
		return c.newIterator(slices.DeleteFunc(c.collect(c.args[1]), func(item Value) bool {
			if c.args[0] != None {
				item = c.call(c.args[0], []Value{item}, nil)
			}
			return !isTrue(item)
		}))
	}},

	"Exception":    exception,
	"ValueError":   exception,
	"RuntimeError": exception,
}, map[string]Value{})

// exception is only its message, since nothing can catch it.
var exception = native{0, 1, func(c *invocation) Value { return c.option(0, "", "an exception") }}

// methods lists them by the name of their type.
var methods = map[string]map[string]native{
	"str": stringMethods, "list": listMethods, "tuple": tupleMethods, "dict": dictMethods, "set": setMethods,
	"int": {
		"bit_length": {0, 0, func(c *invocation) Value { return int64(asInteger(c.self).BitLen()) }},
		"bit_count": {0, 0, func(c *invocation) Value {
			count := 0
			for _, word := range asInteger(c.self).Bits() {
				count += bits.OnesCount(uint(word))
			}
			return int64(count)
		}},
	},
	"float": {
		"is_integer": {0, 0, func(c *invocation) Value {
			_, fraction := math.Modf(c.float(c.self))
			return fraction == 0
		}},
	},
}

func makeInt(c *invocation) Value {
	const decimal, highestBase = 10, 36
	value := c.option(0, "", int64(0))
	if n := asInteger(value); n != nil {
		return normal(n)
	}
	if f, isFloat := value.(float64); isFloat {
		return c.truncate(f)
	}
	base := c.integer(c.option(1, "base", int64(decimal)))
	text := strings.ToLower(strings.TrimSpace(c.text(value)))
	text = strings.TrimPrefix(text, map[int64]string{2: "0b", 8: "0o", 16: "0x"}[base])
	if base == 0 || base >= 2 && base <= highestBase {
		if n, isNumber := parseInteger(text, int(base)); isNumber {
			return n
		}
	}
	panic(c.errorf("%s is not an int in base %d", quoted(text), base))
}

func makeFloat(c *invocation) Value {
	value := c.option(0, "", 0.0)
	if typeName(value) != "str" {
		return c.float(value)
	}
	text := strings.TrimSpace(c.text(value))
	if strings.EqualFold(text, "nan") {
		return quietNaN
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		c.fail("%s is not a float", quoted(text))
	}
	return f
}

// quietNaN has the bits of Python's. Go's has its lowest bit set.
var quietNaN = math.Float64frombits(0x7ff8 << 48)

func makeRange(c *invocation) Value {
	if len(c.args) == 1 {
		return c.newSpan(0, c.integer(c.args[0]), 1)
	}
	return c.newSpan(c.integer(c.args[0]), c.integer(c.args[1]), c.integer(c.option(2, "", int64(1))))
}

// typeOf returns the function that makes values of a type, or else the type's name.
func typeOf(c *invocation) Value {
	name := typeName(c.args[0])
	if maker, found := c.builtins[name]; found {
		return maker
	}
	return name
}

func isInstance(c *invocation) Value {
	types := c.args[1:]
	if tuple, isTuple := c.args[1].(*Tuple); isTuple {
		types = tuple.Items
	}
	c.spend(len(types))
	isBool := typeName(c.args[0]) == "bool"
	return slices.Contains(types, typeOf(c)) || isBool && slices.Contains(types, c.builtins["int"])
}

func ordinal(m *machine, character Value) int64 {
	if m.length(m.text(character)) != 1 {
		m.fail("`ord` takes one character")
	}
	return int64([]rune(m.text(character))[0])
}

func absolute(m *machine, number Value) Value {
	if n := asInteger(number); n != nil {
		m.allocate(n.BitLen() / 8)
		return normal(new(big.Int).Abs(n))
	}
	return math.Abs(m.float(number))
}

func round(c *invocation) Value {
	digits := c.option(1, "ndigits", None)
	switch {
	case digits != None && c.integer(digits) < 0:
		c.fail("nirlab's Python cannot round to tens")
	case asInteger(c.args[0]) != nil:
		return normal(asInteger(c.args[0]))
	case digits == None:
		return c.truncate(math.RoundToEven(c.float(c.args[0])))
	}
	text := c.layOut(c.args[0], layout{kind: "f", precision: int(min(c.integer(digits), mostIntegerBits))})
	c.allocate(len(text))
	rounded, _ := strconv.ParseFloat(text, 64)
	return rounded
}

// extreme makes min, which looks for an order of -1, or max.
func extreme(order int) native {
	return native{1, anyNumber, func(c *invocation) Value {
		items := c.args
		if len(items) == 1 {
			items = c.source()
		}
		best := [2]Value{nil, c.keyword("default", nil)}
		for i, pair := range c.keyed(items) {
			if i == 0 || c.order(pair[0], best[0]) == order {
				best = pair
			}
		}
		if best[1] == nil {
			c.fail("there are no items to choose from")
		}
		return best[1]
	}}
}

// fold applies an operator to each item of the first argument.
func (c *invocation) fold(operator string, total Value) Value {
	for _, item := range c.source() {
		total = c.binary(operator, total, item)
	}
	return total
}

func next(c *invocation) Value {
	it, isIterator := c.args[0].(*iterator)
	if !isIterator {
		c.fail("`next` takes an iterator, not %s", aType(c.args[0]))
	}
	if item := c.advance(it); item != nil {
		return item
	}
	if len(c.args) == 1 {
		c.fail("there is no next item")
	}
	return c.args[1]
}
