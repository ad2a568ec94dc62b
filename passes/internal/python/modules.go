package python

import (
	"math"
	"slices"
)

var standardModules = map[string]*Object{
	"__future__":  {"__future__", func(string) (Value, error) { return None, nil }},
	"collections": module("collections", map[string]native{"OrderedDict": makeDict}),
	"functools":   module("functools", map[string]native{"reduce": {2, 3, reduce}}),
	"struct":      module("struct", map[string]native{"pack": {1, anyNumber, pack}, "unpack": {2, 2, unpack}}),
	"math": Namespace("math", named(mathFunctions, map[string]Value{
		"pi": math.Pi, "tau": 2 * math.Pi, "e": math.E, "inf": math.Inf(1), "nan": quietNaN,
	})),
	"itertools": module("itertools", map[string]native{
		"product": {0, anyNumber, product},
		"chain":   {0, anyNumber, func(c *invocation) Value { return c.chain(c.args) }},
		"combinations": selections(func(chosen []int, next int) bool {
			return len(chosen) == 0 || next > chosen[len(chosen)-1]
		}),
		"combinations_with_replacement": selections(func(chosen []int, next int) bool {
			return len(chosen) == 0 || next >= chosen[len(chosen)-1]
		}),
		"permutations": selections(func(chosen []int, next int) bool { return !slices.Contains(chosen, next) }),
		"repeat": {2, 2, func(c *invocation) Value {
			return c.newIterator(itemsOf(c.repeat(c.newList(c.args[:1]), c.integer(c.args[1]))))
		}},
	}),
}

func module(name string, functions map[string]native) *Object {
	return Namespace(name, named(functions, map[string]Value{}))
}

func reduce(c *invocation) Value {
	items := slices.Concat(c.args[2:], c.collect(c.args[1]))
	if len(items) == 0 {
		c.fail("there are no items to reduce")
	}
	total := items[0]
	for _, item := range items[1:] {
		total = c.call(c.args[0], []Value{total, item}, nil)
	}
	return total
}

func (m *machine) chain(sources []Value) Value {
	var items []Value
	for _, source := range sources {
		items = append(items, m.collect(source)...)
	}
	return m.newIterator(items)
}

// choices makes the tuples that have an item from each pool, in the order of their positions.
type choices struct {
	*machine
	pools  []Value // of lists
	allows func(chosen []int, next int) bool
	tuples []Value
}

func (c *choices) extend(chosen []int) {
	c.enter()
	defer c.leave()
	if len(chosen) == len(c.pools) {
		c.allocate(len(chosen) * itemBytes)
		items := make([]Value, len(chosen))
		for i, position := range chosen {
			items[i] = itemsOf(c.pools[i])[position]
		}
		c.tuples = append(c.tuples, c.newTuple(items))
		return
	}
	for next := range itemsOf(c.pools[len(chosen)]) {
		c.spend(1)
		if c.allows == nil || c.allows(chosen, next) {
			c.extend(append(chosen, next))
		}
	}
}

// choose goes through some pools a number of times for each tuple.
func (c *invocation) choose(pools []Value, times Value, allows func([]int, int) bool) Value {
	all := choices{machine: c.machine, pools: itemsOf(c.repeat(c.newList(pools), c.integer(times))), allows: allows}
	all.extend(nil)
	return c.newIterator(all.tuples)
}

func product(c *invocation) Value {
	pools := mapped(c.args, func(source Value) Value { return c.newList(c.collect(source)) })
	return c.choose(pools, c.keyword("repeat", int64(1)), nil)
}

func selections(allows func(chosen []int, next int) bool) native {
	return native{1, 2, func(c *invocation) Value {
		pool := c.newList(c.source())
		return c.choose([]Value{pool}, c.option(1, "r", c.length(pool)), allows)
	}}
}

func ofFloat(f func(float64) float64) native {
	return ofOne(func(m *machine, x Value) float64 { return m.defined(f(m.float(x)), m.float(x)) })
}

func ofFloats(f func(x, y float64) float64) native {
	return native{2, 2, func(c *invocation) Value {
		x, y := c.float(c.args[0]), c.float(c.args[1])
		return c.defined(f(x, y), x, y)
	}}
}

func toInteger(round func(float64) float64) native {
	return ofOne(func(m *machine, x Value) Value {
		if n := asInteger(x); n != nil {
			return normal(n)
		}
		return m.truncate(round(m.float(x)))
	})
}

func floatTest(test func(float64) bool) native {
	return ofOne(func(m *machine, x Value) bool { return test(m.float(x)) })
}

var mathFunctions = map[string]native{
	"sqrt": ofFloat(math.Sqrt), "fabs": ofFloat(math.Abs), "exp": ofFloat(math.Exp),
	"log2": ofFloat(math.Log2), "log10": ofFloat(math.Log10),
	"sin": ofFloat(math.Sin), "cos": ofFloat(math.Cos), "tan": ofFloat(math.Tan), "atan": ofFloat(math.Atan),
	"radians": ofFloat(func(x float64) float64 { return x * (float64(math.Pi) / 180) }),
	"degrees": ofFloat(func(x float64) float64 { return x * (180 / float64(math.Pi)) }),
	"pow":     ofFloats(power), "copysign": ofFloats(math.Copysign), "nextafter": ofFloats(math.Nextafter),
	"floor": toInteger(math.Floor), "ceil": toInteger(math.Ceil), "trunc": toInteger(math.Trunc),
	"isnan":    floatTest(math.IsNaN),
	"isinf":    floatTest(func(x float64) bool { return math.IsInf(x, 0) }),
	"isfinite": floatTest(func(x float64) bool { return !math.IsInf(x, 0) && !math.IsNaN(x) }),
	"prod":     {1, 1, func(c *invocation) Value { return c.fold("*", int64(1)) }},
	"ldexp": {2, 2, func(c *invocation) Value {
		return c.defined(math.Ldexp(c.float(c.args[0]), int(c.integer(c.args[1]))), c.float(c.args[0]))
	}},
	"frexp": ofOne(func(m *machine, x Value) Value {
		fraction, exponent := math.Frexp(m.float(x))
		return m.newTuple([]Value{fraction, int64(exponent)})
	}),
	"log": {1, 2, func(c *invocation) Value {
		x, base := c.float(c.args[0]), c.float(c.option(1, "", math.E))
		if len(c.args) == 1 {
			return c.defined(math.Log(x), x)
		}
		return c.defined(math.Log(x)/math.Log(base), x, base)
	}},
}
