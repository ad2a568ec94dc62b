package rules

import (
	"cmp"
	"fmt"
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/ruletext"
)

// removal is a given rule that a diff has switched off, wherever the removed line's guard holds.
type removal struct {
	rule  *Rule
	guard *ruletext.Guard
}

func isRemoved(rule *Rule, sel Selection, off []removal) bool {
	return slices.ContainsFunc(off, func(r removal) bool {
		return r.rule == rule && sel.target().allows(r.guard)
	})
}

// switchOff takes out the built-in rules that a removed line stands for. It
// returns a remark unless one of them is its equal.
func (set *Set) switchOff(removed *Rule) (remark string) {
	var equal, wider, near []*Rule
	for _, rule := range set.Given() {
		sameStage := rule.Source.Stage == removed.Source.Stage
		switch {
		case !alike(rule, removed, patternsOnly), set.Base != nil && rule.IsLowering():
		case sameStage && alike(rule, removed, sameConditions):
			equal = append(equal, rule)
		case sameStage && alike(rule, removed, fewerConditions):
			wider = append(wider, rule)
		default:
			near = append(near, rule)
		}
	}
	kind := "built-in rule"
	if set.Base != nil {
		kind = "rule of the base"
	}
	found := equal
	switch {
	case equal != nil:
	case wider != nil:
		found = wider
		remark = "this switches off the " + kind + " " + wider[0].Text() + ", which has fewer conditions"
	case near != nil:
		return fmt.Sprintf("there is no equal %s to switch off; the nearest is the %s rule %s",
			kind, near[0].Source.Stage, near[0].Text())
	default:
		return "there is no equal " + kind + " to switch off"
	}
	if slices.ContainsFunc(found, (*Rule).IsLowering) {
		return "this built-in rule is a lowering that the back end needs, so it stays on"
	}
	for _, rule := range found {
		set.off = append(set.off, removal{rule, removed.Source.Guard})
	}
	return remark
}

// likeness is how closely two rules are compared. The names of variables, the
// order of commuting sources, guards and the marks ~ and ! never count.
type likeness uint8

const (
	patternsOnly    likeness = iota // whatever their conditions
	fewerConditions                 // the second rule may add conditions
	sameConditions
)

// nodePair is a node of each of two rules.
type nodePair [2]int

type comparison struct {
	a, b     *Rule
	likeness likeness
	bound    []nodePair // the binders of variables that correspond
}

func alike(a, b *Rule, how likeness) bool {
	if a.Never != "" || !sharesOp(&a.Nodes[0], &b.Nodes[0]) {
		return false
	}
	pairs := []nodePair{{0, 0}}
	if how != patternsOnly {
		pairs = append(pairs, nodePair{a.Replacement, b.Replacement})
	}
	return comparison{a: a, b: b, likeness: how}.agree(pairs)
}

// agree compares each of the pairs, and what is below them.
func (c comparison) agree(pairs []nodePair) bool {
	if len(pairs) == 0 {
		return true
	}
	x := &c.a.Nodes[pairs[0][0]]
	y := &c.b.Nodes[pairs[0][1]]
	rest := pairs[1:]
	switch {
	case !c.demandsAgree(x, y):
		return false
	case x.Kind == ruletext.Operation && y.Kind == ruletext.Operation:
		return sharesOp(x, y) && c.argumentsAgree(x, y, rest)
	case x.Kind == ruletext.Variable && y.Kind == ruletext.Variable:
		binders := nodePair{x.Binder, y.Binder}
		clashes := slices.ContainsFunc(c.bound, func(p nodePair) bool {
			return (p[0] == binders[0]) != (p[1] == binders[1])
		})
		c.bound = append(slices.Clip(c.bound), binders)
		return !clashes && x.Channels == y.Channels && c.agree(rest)
	}
	size := cmp.Or(x.Size, y.Size, defaultSize)
	return x.isNumber() && y.isNumber() && x.Literal(size) == y.Literal(size) && c.agree(rest)
}

func (c comparison) argumentsAgree(x, y *Node, rest []nodePair) bool {
	var straight, crossed []nodePair
	for i, kid := range x.Kids {
		straight = append(straight, nodePair{kid, y.Kids[i]})
		if x.Ops[0].Is(ir.Commutes) {
			crossed = append(crossed, nodePair{kid, y.Kids[commuted(i)]})
		}
	}
	return c.agree(append(straight, rest...)) || crossed != nil && c.agree(append(crossed, rest...))
}

func (c comparison) demandsAgree(x, y *Node) bool {
	return c.likeness == patternsOnly || y.demandsAllOf(x) && (c.likeness == fewerConditions || x.demandsAllOf(y))
}

// demandsAllOf reports whether a node has another's size and conditions, and perhaps
// more. An open size counts as 32 bits, and a boolean as a condition on it.
func (n *Node) demandsAllOf(other *Node) bool {
	sizeFits := cmp.Or(n.Size, defaultSize) == cmp.Or(other.Size, defaultSize) || n.Size == 1 && other.Size == 0
	lacks := func(test *Condition) bool { return !slices.Contains(n.Tests, test) }
	return sizeFits && (n.Constant || !other.Constant) && !slices.ContainsFunc(other.Tests, lacks)
}

func sharesOp(x, y *Node) bool {
	return slices.ContainsFunc(x.Ops, func(op ir.Op) bool { return slices.Contains(y.Ops, op) })
}
