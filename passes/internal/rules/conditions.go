package rules

import (
	"cmp"
	"slices"
	"sync"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/passes/internal/ranges"
	"nirlab/passes/internal/ruletext"
)

// Condition is a test that a pattern names in parentheses. It has one of
// number, excludes, instr and defined, or else number and one of instr and scalar.
type Condition struct {
	Name string
	// means completes "the value is ...".
	means string

	// Promises is the flag that the instruction must carry, if the test is for one.
	Promises ir.Flags
	// Unread has the bits of the value that its readers are known to ignore, and
	// ZerosAlike says that they need not tell the two zeros apart.
	Unread     uint64
	ZerosAlike bool
	// Undefined says that the value may be taken for whatever suits the rule.
	Undefined bool

	number   func(Number) bool // decides for a constant
	excludes ranges.Facts      // holds for numbers that range analysis shows to be none of these
	instr    func(*ir.Shader, ir.Value) bool
	scalar   func(s *ir.Shader, read ir.Src, channel int) bool
	defined  func(Subject) (bool, error)
	// inAny says that one channel which passes is enough.
	inAny bool
}

// Number is one component of a value, with the type that it is read as.
type Number struct {
	Type    ir.Scalar
	Bits    uint64
	Channel int
}

// Value returns the number that the bits stand for.
func (n Number) Value() float64 {
	switch n.Type.Kind {
	case ir.Float:
		return fp.Decode(n.Type.Bits, n.Bits)
	case ir.Int:
		return float64(n.signed())
	}
	return float64(n.Bits)
}

func (n Number) signed() int64 { return ir.Signed(n.Type.Bits, n.Bits) }

func (n Number) facts() ranges.Facts { return ranges.Of(n.Value()) }

// floatFacts reads the bits as a float, whatever their reader does.
func (n Number) floatFacts() ranges.Facts {
	if n.Type.Bits < leastFloatSize {
		return ranges.Anything
	}
	return ranges.OfBits(n.Type.Bits, n.Bits)
}

// Admits reports whether a value for which the condition holds can be this number.
func (c *Condition) Admits(n Number) bool {
	switch {
	case c.defined != nil:
		return c.mayHoldOf(n)
	case c.number != nil:
		return c.number(n)
	case c.excludes == 0:
		return true
	case c.readsFloat(n.Type.Kind):
		return n.floatFacts()&c.excludes == 0
	}
	return n.facts()&c.excludes == 0
}

// isOfSign reports whether a test of range asks for no more than the side of zero, which integers have too.
func (c *Condition) isOfSign() bool {
	for _, side := range []ranges.Facts{ranges.BelowZero, ranges.Zero, ranges.AboveZero} {
		if part := c.excludes & side; part != 0 && part != side {
			return false
		}
	}
	return c.excludes&(ranges.NaN|ranges.Fraction) == 0
}

func (c *Condition) readsFloat(use ir.Kind) bool { return use == ir.Float || !c.isOfSign() }

// tellsOne reports whether a test of range asks on which side of 1 a number lies.
func (c *Condition) tellsOne() bool {
	part := c.excludes & ranges.Positive
	return part != 0 && part != ranges.Positive
}

func (c *Condition) excludesSpecials() bool { return c.excludes&(ranges.NaN|ranges.Infinite) != 0 }

// holds tests a condition on the channels that a node has matched.
func (m *matcher) holds(c *Condition, node int) bool {
	at := &m.at[node]
	switch {
	case c.defined != nil:
		return m.holdsDefined(c, node)
	case c.instr != nil && (c.number == nil || m.s.Op(at.Value) != ir.OpConst):
		return c.instr(m.s, at.Value)
	}
	for channel := range at.comps {
		if m.holdsIn(c, node, channel) == c.inAny {
			return c.inAny
		}
	}
	return !c.inAny
}

func (m *matcher) holdsIn(c *Condition, node, channel int) bool {
	s, at, use := m.s, &m.at[node], m.rule.Nodes[node].Use
	value, constant := s.ConstChan(at.Src, channel)
	switch {
	case constant && c.excludes == 0:
		return c.number(Number{ir.Scalar{Kind: use, Bits: s.Bits(at.Value)}, value, channel})
	case c.excludes == 0:
		return c.scalar != nil && c.scalar(s, at.Chan(channel), channel)
	case !c.readsFloat(use):
		return ranges.SignOf(s, at.Chan(channel), use)&c.excludes == 0
	case s.Bits(at.Value) < leastFloatSize:
		return false
	case m.rule.lang.Modern || m.hasDefaultFlags && !m.rule.lang.Base:
		excludes := c.excludes &^ m.ruledOutByReader(node)
		return excludes == 0 || m.ranges.At(at.Src, channel)&excludes == 0
	case c.tellsOne():
		return m.ranges.At(at.Src, channel)&c.excludes == 0
	}
	return m.ranges.BySign(at.Src, channel)&c.excludes == 0
}

// ruledOutByReader returns the floats that a node's reader may take never to meet, since it need not preserve them.
func (m *matcher) ruledOutByReader(node int) (facts ranges.Facts) {
	n := &m.rule.Nodes[node]
	if node == 0 || n.Use != ir.Float {
		return 0
	}
	kept := m.kept(n.reader)
	if kept&ir.PreserveNaN == 0 {
		facts |= ranges.NaN
	}
	if kept&ir.PreserveInf == 0 {
		facts |= ranges.Infinite
	}
	return facts
}

type conditionTable map[string]*Condition

func tableOf(lists ...[]*Condition) conditionTable {
	table := conditionTable{}
	for _, c := range slices.Concat(lists...) {
		table[c.Name] = c
	}
	return table
}

// conditions has those that a pattern can name. The other two have the ones that mean something else in a whole
// file: of before Mesa 26, and from then on.
var (
	conditions = sync.OnceValue(func() conditionTable {
		return tableOf(useConditions(), sourceConditions(), rangeConditions(), constantConditions(), bitConditions())
	})
	olderConditions  = sync.OnceValue(func() conditionTable { return tableOf(constantOnlyConditions()) })
	modernConditions = sync.OnceValue(func() conditionTable { return tableOf([]*Condition{onlyUsedAsFloat(false)}) })
)

// condition returns nil for an unknown name.
func (lang *Language) condition(name string) *Condition {
	var ofRelease conditionTable
	switch {
	case lang.Modern:
		ofRelease = modernConditions()
	case lang.Base:
		ofRelease = olderConditions()
	}
	return cmp.Or(lang.Defined[name], ofRelease[name], conditions()[name])
}

func (lang *Language) conditionsOf(term *ruletext.Term) (tests []*Condition, err error) {
	for _, name := range term.Conditions {
		if isFloatWord(name) && term.Kind == ruletext.Operation {
			continue
		}
		test := lang.condition(name)
		if test == nil {
			const problem = "unknown condition `%s`; define it among your rules, such as " +
				"`def %[1]s(x): return x.is_const and x.value %% 3 == 0`"
			return nil, term.At.Errorf(problem, name)
		}
		tests = append(tests, test)
	}
	return tests, nil
}
