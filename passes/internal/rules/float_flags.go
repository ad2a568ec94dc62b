package rules

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/ruletext"
)

// A pattern's marks say what a rule neglects, and an instruction's flags what it must keep.
// A node matches only an instruction that keeps none of what the node neglects.
//
//	('fadd(nsz)', a, 0.0)   matches an fadd, unless that has to keep the sign of a zero

// neglects has the words of a pattern, and preserves those of a replacement. Each is ignored on the other side.
var (
	neglects = map[string]ir.Flags{
		"contract": ir.Exact, "nsz": ir.PreserveSignedZero, "ninf": ir.PreserveInf, "nnan": ir.PreserveNaN,
	}
	preserves = map[string]ir.Flags{
		"preserve_sz":         ir.PreserveSignedZero,
		"preserve_nan_inf":    ir.PreserveNaN | ir.PreserveInf,
		"preserve_nan_inf_sz": ir.Preserves,
	}
)

func isFloatWord(word string) bool { return neglects[word]|preserves[word] != 0 }

// markFloatFlags gives each operation the flags that its marks stand for.
func (r *Rule) markFloatFlags() {
	for i := range r.Nodes {
		n := &r.Nodes[i]
		switch {
		case n.Kind != ruletext.Operation:
		case i < r.Replacement:
			r.markNeglects(n)
		default:
			n.markKeeps(r.lang.Modern)
		}
	}
	for i := range r.Pattern() {
		n := &r.Nodes[i]
		n.named = n.Neglects
		if r.MayRound && !r.lang.Modern && n.Kind == ruletext.Operation {
			n.named |= ir.Exact
			n.Neglects = ir.Restraints
		}
		// A test that trusts its reader to meet no NaN or infinity neglects those.
		trusts := r.lang.Modern && slices.ContainsFunc(n.Tests, (*Condition).excludesSpecials)
		r.Inexact = r.Inexact || n.Neglects != 0 || trusts
	}
}

// markNeglects takes a node whose parent is marked already.
func (r *Rule) markNeglects(n *Node) {
	for _, word := range n.Conditions {
		n.Neglects |= neglects[word]
	}
	if n.Inexact {
		n.Neglects |= ir.Exact
	}
	r.MayRound = r.MayRound || n.Neglects&ir.Exact != 0
	for _, kid := range n.Kids {
		if r.Nodes[kid].Kind == ruletext.Operation {
			r.Nodes[kid].Neglects = n.Neglects & ir.Exact
		}
	}
}

func (n *Node) markKeeps(modern bool) {
	for _, word := range n.Conditions {
		n.keeps |= preserves[word]
	}
	if n.Exact {
		n.keeps |= ir.Exact
	}
	if modern {
		n.keeps &= carried(n.Ops[0]) &^ implied(n.Ops[0])
	}
}

// kept returns what the instruction that a node has matched must keep.
func (m *matcher) kept(node int) ir.Flags {
	flags := m.restraints(node)
	if flags&ir.Exact != 0 || m.exactAll {
		flags = ir.Restraints // an exact result keeps every bit
	}
	if !m.rule.lang.Modern {
		return flags
	}
	op := m.s.Op(m.at[node].Value)
	if !m.hasDefaultFlags {
		flags |= implied(op)
	}
	return flags & carried(op)
}

// neglectedBy returns the flags that stop a node from matching.
func (m *matcher) neglectedBy(n *Node) ir.Flags {
	if m.hasDefaultFlags {
		return n.named
	}
	return n.Neglects
}

// implied returns what Mesa 26's front ends have an op preserve without being asked.
// It stands in for the flags under a target whose pipeline sets none.
func implied(op ir.Op) ir.Flags {
	switch op {
	case ir.OpFMin, ir.OpFMax, ir.OpFSat, ir.OpFEq, ir.OpFNeu:
		return ir.PreserveInf | ir.PreserveNaN
	case ir.OpFNeg, ir.OpFAbs, ir.OpFLt, ir.OpFGe:
		return ir.PreserveInf
	}
	return 0
}

// impliedFor returns what a new instruction inherits from the implied flags of those that it replaces. Two need that.
// An ordering can stand for a saturation or an equality, and must go on treating NaN as they did. And a back end
// may drop the minimum below a saturation, which would turn a NaN into 0 where it was 1.
func (m *matcher) impliedFor(v ir.Value) (flags ir.Flags) {
	op := m.s.Op(v)
	isAtRisk := op == ir.OpFLt || op == ir.OpFGe || op == ir.OpFSat && m.s.Op(m.s.Arg(v, 0)) == ir.OpFMin
	if !m.rule.lang.Modern || m.hasDefaultFlags || !isAtRisk {
		return 0
	}
	for i := range m.rule.Pattern() {
		if n := &m.rule.Nodes[i]; n.Kind == ruletext.Operation {
			flags |= implied(n.Ops[0]) & ir.PreserveNaN
		}
	}
	return flags
}

// carried returns the flags that mean anything for an op.
func carried(op ir.Op) ir.Flags {
	info := op.Info()
	switch {
	case info.Out.Kind != ir.Float && info.In[0].Kind != ir.Float:
		return 0
	case info.Out.Kind == ir.Bool:
		return ir.PreserveInf | ir.PreserveNaN
	case op == ir.OpFMin || op == ir.OpFMax:
		return ir.Preserves
	}
	return ir.Restraints
}
