package python

import (
	"slices"
	"strings"
	"unicode"
)

func (m *machine) join(separator string, parts []Value) string {
	var text strings.Builder
	for i, part := range parts {
		if i > 0 {
			m.write(&text, separator)
		}
		m.write(&text, m.text(part))
	}
	return text.String()
}

func (c *invocation) string() string { return c.text(c.self) }

// onText makes a method of a function of the string and of one more, which may have a default.
func onText[T any](do func(text, arg string) T, fallback ...Value) native {
	return native{1 - len(fallback), 1, func(c *invocation) Value {
		text, arg := c.string(), c.text(slices.Concat(c.args, fallback)[0])
		c.scan(len(text) * len(arg)) // strip looks for each character among the others
		return do(text, arg)
	}}
}

func changeCase(convert func(string) string) native {
	return native{0, 0, func(c *invocation) Value {
		c.allocate(len(c.string()))
		return convert(c.string())
	}}
}

func consistsOf(class func(rune) bool) native {
	return native{0, 0, func(c *invocation) Value { return c.self != "" && strings.TrimFunc(c.string(), class) == "" }}
}

// hasAffix takes a string, or a tuple of some.
func hasAffix(has func(text, affix string) bool) native {
	return native{1, 1, func(c *invocation) Value {
		affixes := c.args
		if tuple, isTuple := c.args[0].(*Tuple); isTuple {
			affixes = tuple.Items
		}
		c.spend(len(affixes))
		return slices.ContainsFunc(affixes, func(affix Value) bool { return has(c.string(), c.text(affix)) })
	}}
}

func finder(index func(text, part string) int, mustFind bool) native {
	return native{1, 1, func(c *invocation) Value {
		i := index(c.string(), c.text(c.args[0]))
		if i >= 0 {
			return c.length(c.string()[:i])
		}
		if mustFind {
			c.fail("the string has no %s", quoted(c.text(c.args[0])))
		}
		return int64(-1)
	}}
}

func split(c *invocation) Value {
	separator := c.option(0, "sep", None)
	most := c.integer(c.option(1, "maxsplit", int64(-1)))
	c.allocate(len(c.string()) * itemBytes)
	var parts []string
	switch {
	case separator == "" || separator == None && most >= 0:
		c.fail("`split` needs a separator here")
	case separator == None:
		parts = strings.Fields(c.string())
	case most < 0:
		parts = strings.Split(c.string(), c.text(separator))
	default:
		parts = strings.SplitN(c.string(), c.text(separator), int(most)+1)
	}
	return c.newList(mapped(parts, func(part string) Value { return part }))
}

const whiteSpace = " \t\n\r\v\f"

var stringMethods = map[string]native{
	"format": {0, anyNumber, func(c *invocation) Value {
		return (&formatter{invocation: c, byName: c.takeNamed()}).fill(c.string())
	}},
	"join":  {1, 1, func(c *invocation) Value { return c.join(c.string(), c.collect(c.args[0])) }},
	"split": {0, 2, split},
	"replace": {2, 3, func(c *invocation) Value {
		old, replacement := c.text(c.args[0]), c.text(c.args[1])
		c.allocate(len(c.string()) + strings.Count(c.string(), old)*len(replacement))
		return strings.Replace(c.string(), old, replacement, int(c.integer(c.option(2, "count", int64(-1)))))
	}},
	"partition": {1, 1, func(c *invocation) Value {
		text := c.string()
		before, after, _ := strings.Cut(text, c.text(c.args[0]))
		return c.newTuple([]Value{before, text[len(before) : len(text)-len(after)], after})
	}},
	"count":        onText(func(text, part string) int64 { return int64(strings.Count(text, part)) }),
	"strip":        onText(strings.Trim, whiteSpace),
	"lstrip":       onText(strings.TrimLeft, whiteSpace),
	"rstrip":       onText(strings.TrimRight, whiteSpace),
	"removeprefix": onText(strings.TrimPrefix),
	"removesuffix": onText(strings.TrimSuffix),
	"startswith":   hasAffix(strings.HasPrefix),
	"endswith":     hasAffix(strings.HasSuffix),
	"find":         finder(strings.Index, false),
	"rfind":        finder(strings.LastIndex, false),
	"index":        finder(strings.Index, true),
	"lower":        changeCase(strings.ToLower),
	"upper":        changeCase(strings.ToUpper),
	"isdigit":      consistsOf(unicode.IsDigit),
	"isalpha":      consistsOf(unicode.IsLetter),
}
