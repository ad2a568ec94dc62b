package rules

import (
	"slices"
	"sync/atomic"

	"nirlab/internal/ir"
)

// index holds the selected rules.
type index struct {
	all byOpcode
	// subtractions has the rules whose pattern has an fsub or isub, the lowerings
	// of those among them. They go first, so that the rest see only sums.
	subtractions byOpcode
}

// byOpcode lists rules in order, under the opcode of their root.
type byOpcode struct {
	rules [ir.OpCount][]*Rule
	roots []ir.Op // those that have any
	// sieves are made on demand, since a shader has few of the opcodes.
	sieves [ir.OpCount]atomic.Pointer[sieve]
}

func (b *byOpcode) add(rule *Rule) {
	for _, op := range rule.Nodes[0].Ops {
		if b.rules[op] == nil {
			b.roots = append(b.roots, op)
		}
		b.rules[op] = append(b.rules[op], rule)
	}
}

// sieveFor takes an opcode that has rules.
func (b *byOpcode) sieveFor(op ir.Op) *sieve {
	if b.sieves[op].Load() == nil {
		b.sieves[op].Store(newSieve(op, b.rules[op]))
	}
	return b.sieves[op].Load()
}

func (set *Set) indexFor(sel Selection) *index {
	if cached, found := set.indexes.Load(sel); found {
		return cached.(*index)
	}
	x := &index{}
	if !sel.LoweringsOnly {
		x.add(set.User[:len(set.User)-set.inPlace], sel, nil)
		x.add(set.Base, sel, set.off)
	}
	for _, topic := range Builtin() {
		switch isLowering := topic.Name == loweringTopic; {
		case isLowering && !sel.LoweringsOnly && set.Base != nil:
			x.add(set.loweringsBeyondBase(topic.Rules), sel, nil)
		case isLowering, !sel.LoweringsOnly && set.Base == nil && (topic.selected == nil || topic.selected(sel)):
			x.add(topic.Rules, sel, set.off)
		}
	}
	set.indexes.Store(sel, x)
	return x
}

// loweringsBeyondBase returns the lowerings of the ops that no pattern of the base has, as those are that its
// release has dropped. What becomes of any other op is for the base to say, until lower_alu.
func (set *Set) loweringsBeyondBase(lowerings []*Rule) []*Rule {
	var isKnown ir.OpSet
	for _, rule := range set.Base {
		for i := range rule.Pattern() {
			for _, op := range rule.Nodes[i].Ops {
				isKnown[op] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(lowerings), func(rule *Rule) bool { return isKnown[rule.Nodes[0].Ops[0]] })
}

func (x *index) add(rules []*Rule, sel Selection, off []removal) {
	for _, rule := range rules {
		if rule.Source.Stage != sel.Stage || sel.obstacle(rule) != "" || isRemoved(rule, sel, off) {
			continue
		}
		x.all.add(rule)
		if slices.ContainsFunc(rule.Pattern(), isSubtraction) {
			x.subtractions.add(rule)
		}
	}
}

func isSubtraction(n Node) bool {
	return slices.Contains(n.Ops, ir.OpFSub) || slices.Contains(n.Ops, ir.OpISub)
}
