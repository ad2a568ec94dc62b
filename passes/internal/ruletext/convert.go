package ruletext

import (
	"math/big"
	"slices"

	"nirlab/internal/excerpt"
	"nirlab/internal/limits"
	"nirlab/passes/internal/python"
)

// A few lines of Python can make one tuple stand in a great many places, and each place becomes a term.
const (
	// MostTerms bounds a rule, and so the matcher's recursion, which is one frame for each.
	MostTerms = 500
	// mostTermsInAll bounds a text's rules. A string counts as one more for each bytesPerTerm.
	mostTermsInAll = 500_000
	bytesPerTerm   = 64
)

// converter turns Python's tuples into rules.
type converter struct {
	Names
	terms, termsInAll int
}

func (c *converter) isSpent() bool { return c.termsInAll > mostTermsInAll }

// Python returns the rule as Python shows it, without any TestStatus.
func (r *Rule) Python() string { return python.Repr(r.value) }

func quoted(text string) string {
	const longest = 60
	return "`" + excerpt.Of(text, longest) + "`"
}

func shown(value python.Value) string { return quoted(python.Repr(value)) }

// rule always returns one, which may have a Fault. at serves a value that has no place of its own.
func (c *converter) rule(value python.Value, at Place) *Rule {
	const termsPerRule = 3 // what it takes besides its own
	rule := &Rule{At: at, value: value}
	c.terms = 0
	c.termsInAll += termsPerRule
	if tuple, isTuple := value.(*python.Tuple); isTuple {
		rule.At = c.placeOfRule(tuple)
		rule.Fault = c.fill(rule, tuple)
	} else {
		rule.Fault = at.Errorf("expected a rule, such as (('iadd', a, 0), a), not %s", shown(value))
	}
	if c.isSpent() {
		rule.Fault = rule.At.Errorf("the rules exceed the limit of %d terms in all", mostTermsInAll)
	}
	return rule
}

// placeOfRule finds the line that made a rule. Where a function has put it together from
// what it was given, that is the line of the call.
func (c *converter) placeOfRule(rule *python.Tuple) Place {
	at := rule.At
	isSpelledOut := false
	if len(rule.Items) > 0 {
		first, isWritten := rule.PlaceOf(0)
		at = first
		pattern, isTuple := rule.Items[0].(*python.Tuple)
		isSpelledOut = isWritten && isTuple && pattern.At == first && len(pattern.Items) > 0
		if isSpelledOut {
			at, _ = pattern.PlaceOf(0)
		}
	}
	if call := rule.Call; call != nil && (!isSpelledOut || call.File != at.File) {
		at = *call
	}
	return c.locate(at)
}

// placeOfItem returns where an item is written, or else the place of what holds its tuple.
func (c *converter) placeOfItem(tuple *python.Tuple, item int, outer Place) Place {
	at, isWritten := tuple.PlaceOf(item)
	if !isWritten {
		return outer
	}
	if place := c.locate(at); outer.InBase || !place.InBase {
		return place
	}
	return outer
}

func isTestStatus(value python.Value) bool {
	object, isObject := value.(*python.Object)
	return isObject && object.Name == testStatus
}

func (c *converter) fill(rule *Rule, tuple *python.Tuple) (err error) {
	const longest = 4
	items := tuple.Items
	if len(items) > longest {
		return rule.At.Errorf("a rule has a pattern, a replacement and a condition, not %d items", len(items))
	}
	if len(items) > 2 && isTestStatus(items[len(items)-1]) {
		items = items[:len(items)-1]
		rule.value = &python.Tuple{Items: items}
	}
	if len(items) == 0 || !isTuple(items[0]) {
		return rule.At.Errorf("a rule is a pattern and a replacement, such as (('iadd', a, 0), a), not %s",
			shown(tuple))
	}
	rule.Search, err = c.term(items[0], c.placeOfItem(tuple, 0, rule.At), 1)
	switch {
	case err != nil:
		return err
	case len(items) == 1:
		return rule.At.Errorf("the rule has a pattern but no replacement")
	case len(items) == longest:
		return c.placeOfItem(tuple, longest-1, rule.At).Errorf("only a `TestStatus` can follow a rule's condition")
	}
	rule.Replace, err = c.term(items[1], c.placeOfItem(tuple, 1, rule.At), 1)
	if err != nil || len(items) == 2 {
		return err
	}
	at := c.placeOfItem(tuple, 2, rule.At)
	guard, isText := items[2].(string)
	if !isText {
		return at.Errorf("a rule's third item is a condition in quotes, not %s", shown(items[2]))
	}
	c.termsInAll += len(guard) / (bytesPerTerm / 4) // its tree is larger than its text
	rule.Guard, err = parseGuard(guard, at)
	return err
}

func isTuple(value python.Value) bool {
	_, is := value.(*python.Tuple)
	return is
}

func (c *converter) term(value python.Value, at Place, depth int) (*Term, error) {
	c.terms++
	c.termsInAll++
	switch {
	case depth > limits.Nesting:
		return nil, at.Errorf("the rule exceeds the limit of %d levels of nesting", limits.Nesting)
	case c.terms > MostTerms:
		return nil, at.Errorf("the rule exceeds the limit of %d terms", MostTerms)
	}
	switch value := value.(type) {
	case *python.Tuple:
		return c.operation(value, at, depth)
	case string:
		return c.named(Variable, value, at)
	case float64:
		return &Term{Kind: Float, At: at, Float: value}, nil
	case int64:
		return &Term{Kind: Int, At: at, Int: value}, nil
	case bool:
		return &Term{Kind: Bool, At: at, Int: truth(value)}, nil
	case *big.Int:
		if !value.IsUint64() {
			return nil, at.Errorf("%s is not a number that fits 64 bits", shown(value))
		}
		return &Term{Kind: Int, At: at, Int: int64(value.Uint64())}, nil
	}
	return nil, at.Errorf("expected an operation, a variable or a number, not %s", shown(value))
}

func (c *converter) named(kind Kind, text string, at Place) (*Term, error) {
	c.termsInAll += len(text) / bytesPerTerm
	if c.isSpent() {
		return nil, at.Errorf("the rules are too large")
	}
	return parseName(kind, text, at)
}

func (c *converter) operation(tuple *python.Tuple, at Place, depth int) (*Term, error) {
	if len(tuple.Items) < 2 {
		return nil, at.Errorf("an operation is an opcode and its sources, not %s", shown(tuple))
	}
	name, isText := tuple.Items[0].(string)
	if !isText {
		return nil, c.placeOfItem(tuple, 0, at).Errorf("expected an opcode in quotes, not %s", shown(tuple.Items[0]))
	}
	if name == ignoreExact && len(tuple.Items) == 2 && isTuple(tuple.Items[1]) {
		term, err := c.term(tuple.Items[1], at, depth+1)
		if err == nil {
			term.IgnoreExact = true
		}
		return term, err
	}
	term, err := c.named(Operation, name, c.placeOfItem(tuple, 0, at))
	if err != nil {
		return nil, err
	}
	term.Args = slices.Grow(term.Args, min(len(tuple.Items)-1, MostTerms))
	for i := 1; i < len(tuple.Items); i++ {
		arg, err := c.term(tuple.Items[i], c.placeOfItem(tuple, i, term.At), depth+1)
		if err != nil {
			return nil, err
		}
		term.Args = append(term.Args, arg)
	}
	return term, nil
}
