package rules

import (
	"fmt"
	"slices"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/passes/internal/ruletext"
)

// Miss is the closest that a rule came to firing.
type Miss struct {
	Reason    string // empty if no instruction had the pattern's opcode
	closeness int    // greater for a miss that is nearer
}

// failure is why a node did not match. The later ones come closer.
type failure uint8

const (
	wrongShape failure = iota
	wrongSize
	wrongType
	isExact
	failsCondition
)

// fail notes a failure at a node if it is the nearest yet, and returns false.
func (m *matcher) fail(node int, why failure, test *Condition) bool {
	if m.nearest == nil {
		return false
	}
	closeness := 1 + node
	if why != wrongShape {
		closeness += mostNodes
	}
	if closeness > m.nearest.closeness {
		*m.nearest = Miss{m.explain(node, why, test), closeness}
	}
	return false
}

// The closeness of a pattern that matches, and of one whose match a known rule rewrites.
const (
	wholeMatch     = 3 * mostNodes
	takenByAnother = wholeMatch + 1
)

// whole describes the present match. Its Reason only names the root.
func (m *matcher) whole() Miss { return Miss{m.place(0), wholeMatch} }

func (miss Miss) isWhole() bool { return miss.closeness >= wholeMatch }

// butFor says why a whole match was not enough.
func (miss Miss) butFor(reason string, closeness int) Miss {
	return Miss{miss.Reason + " matches, but " + reason, closeness}
}

// parent returns the operation that has a node as an argument.
func (m *matcher) parent(node int) int {
	return slices.IndexFunc(m.rule.Nodes, func(n Node) bool { return slices.Contains(n.Kids, node) })
}

// lineOf returns a node's line. A constant is shared, so it takes its reader's.
func (m *matcher) lineOf(node int) int32 {
	if in := m.s.At(m.at[node].Value); node == 0 || in.Op != ir.OpConst && in.Line != 0 {
		return in.Line
	}
	return m.lineOf(m.parent(node))
}

// place names what a node stands for, and where that is.
func (m *matcher) place(node int) string {
	switch {
	case m.s.Op(m.at[node].Value) == ir.OpConst:
		return m.name(node) + " in " + m.place(m.parent(node))
	case m.lineOf(node) == 0:
		return m.name(node)
	}
	return fmt.Sprintf("%s at line %d", m.name(node), m.lineOf(node))
}

func (m *matcher) name(node int) string {
	at := m.at[node]
	value, constant := m.s.ConstChan(at.Src, 0)
	size := m.s.Bits(at.Value)
	switch {
	case !constant:
		return "`" + m.s.Op(at.Value).String() + "`"
	case m.rule.Nodes[node].Use == ir.Float || m.rule.Nodes[node].Kind == ruletext.Float && size >= leastFloatSize:
		return "the constant " + ruletext.FormatFloat(fp.Decode(size, value), int(max(size, 32)))
	}
	return fmt.Sprint("the constant ", ir.Signed(max(size, leastNumberSize), value))
}

func (m *matcher) explain(node int, why failure, test *Condition) string {
	n, v := &m.rule.Nodes[node], m.at[node].Value
	switch {
	case why == wrongShape:
		return fmt.Sprintf("%s reads %s where the rule needs %s", m.place(m.parent(node)), m.name(node), m.wanted(node))
	case why == wrongSize:
		return fmt.Sprintf("%s has %s, where the rule needs %d", m.place(node), count(int(m.s.Bits(v)), "bit"),
			max(m.sizeOf(n), n.LeastSize))
	case why == wrongType:
		return fmt.Sprintf("%s does not give the %s that %s asks for", m.place(node), n.Type, n.Term)
	case why == isExact:
		return m.place(node) + " " + m.restraint(node)
	case test.Name == usedOnce:
		uses := 0
		for range m.s.Uses(v) {
			uses++
		}
		return fmt.Sprintf("%s has %s", m.place(node), count(uses, "use"))
	}
	return fmt.Sprintf("%s fails `%s`: it is not %s", m.place(node), test.Name, test.means)
}

// restraint says what an instruction has to keep, and which of the rule's marks neglects that.
func (m *matcher) restraint(node int) string {
	n := &m.rule.Nodes[node]
	if n.Neglects == 0 || m.kept(node)&m.neglectedBy(n) == 0 {
		return "has to flush denormals, and the replacement would not"
	}
	kept := m.kept(node) & m.neglectedBy(n)
	for _, mark := range [][2]string{{"nsz", "the sign of a zero"}, {"ninf", "infinities"}, {"nnan", "NaNs"}} {
		if word, what := mark[0], mark[1]; kept&neglects[word] != 0 && slices.Contains(n.Conditions, word) {
			return fmt.Sprintf("has to keep %s, and the rule is marked `%s`", what, word)
		}
	}
	mark := "`~`"
	if !slices.ContainsFunc(m.rule.Pattern(), func(n Node) bool { return n.Inexact }) {
		mark = "`contract`"
	}
	switch {
	case m.exactAll:
		return "counts as exact since `exact` is on, and the rule is marked " + mark
	case kept&ir.Exact == 0:
		return "is under float controls, and the rule is marked " + mark
	}
	return "is exact, and the rule is marked " + mark
}

// wanted says what shape a node asks for.
func (m *matcher) wanted(node int) string {
	switch n := &m.rule.Nodes[node]; {
	case n.Kind == ruletext.Operation && slices.Contains(n.Ops, m.s.Op(m.at[node].Value)):
		return "it without a swizzle"
	case n.Kind == ruletext.Operation:
		return "`" + n.Name + "`"
	case n.Kind != ruletext.Variable:
		return n.String()
	case n.Binder != node:
		return fmt.Sprintf("`%s` again, which is %s", n.Name, m.place(n.Binder))
	}
	return "a constant"
}
