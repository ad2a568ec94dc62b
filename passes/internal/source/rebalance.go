package source

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// RebalanceTree shortens a chain such as a + b + c + d to (a + b) + (c + d). It runs after TreeGrafting.
var RebalanceTree = pass.Optional("rebalance_tree",
	"Regroups a long sum or product of variables into a balanced tree, whose halves can run side by side.",
	rebalanceTrees)

const (
	// shortestChain is the number of operations from which a balanced tree is shallower.
	shortestChain = 3
	// mostConstants leaves the chains alone whose constants could fold.
	mostConstants = 1
)

// chain describes an expression. It is plain if it has only variables, constants,
// lookups at plain coordinates, and one op.
type chain struct {
	plain                 bool
	op                    ir.Op // OpRemoved without any
	operations, constants int32
}

type balancer struct {
	s             *ir.Shader
	g             *ir.CFG
	chains        []chain // by Value
	leaves, stack []ir.Src
}

func rebalanceTrees(c *pass.Context) (changed bool) {
	s, t := c.S, pass.Scratch[balancer](c)
	t.s = s
	t.g = c.CFG()
	t.chains = pass.Zeroed(t.chains, s.NumValues())
	for v := range s.All() {
		t.chains[v] = t.describe(v)
	}
	// Backwards, so that the longest chain comes first, and takes its parts away.
	for v := range s.Backward() {
		if int(v) >= len(t.chains) || c.IsExact(v) {
			continue
		}
		if whole := t.chains[v]; whole.plain && whole.op == s.Op(v) && whole.operations >= shortestChain {
			t.regroup(v)
			changed = true
		}
	}
	t.s = nil
	return changed
}

// operand describes a source: one that is no part of its user's expression counts as a variable.
func (t *balancer) operand(v ir.Value) chain {
	if t.s.Op(v) != ir.OpConst && !isInterior(t.s, t.g, v) {
		return chain{plain: true}
	}
	return t.chains[v]
}

func (t *balancer) describe(v ir.Value) chain {
	s, op := t.s, t.s.Op(v)
	whole := chain{plain: true}
	switch {
	case op == ir.OpConst:
		whole.constants = 1
		return whole
	case op.Class() == ir.ClassDeref:
		return chain{plain: op == ir.OpDerefVar}
	case op == ir.OpLoadDeref:
		return t.chains[s.Arg(v, 0)]
	case op.Is(ir.Associates):
		whole.op, whole.operations = op, 1
	case op != ir.OpMov && op.Class() != ir.ClassTex && op.Class() != ir.ClassIntrinsic:
		return chain{}
	}
	for _, src := range s.Srcs(v) {
		part := t.operand(src.Value)
		if part.op != ir.OpRemoved {
			if !s.IsWhole(src, s.Comps(v)) || (op != ir.OpMov && part.op != op) {
				return chain{}
			}
			whole.op = part.op
		}
		whole.operations += part.operations
		whole.constants += part.constants
		whole.plain = whole.plain && part.plain && whole.constants <= mostConstants
	}
	return whole
}

// regroup pairs neighbours from the left, round by round, and joins what is left from the right.
func (t *balancer) regroup(root ir.Value) {
	s, op := t.s, t.s.Op(root)
	parts := t.dismantle(root)
	b := s.Before(root)
	join := func(x, y ir.Src) ir.Src { return ir.Whole(b.Swizzled(op, s.Comps(root), x, y)) }
	for loose := len(parts) - 1; loose > 1; loose -= loose/2 + 1 {
		pairs := loose / 2
		for i := range pairs {
			parts[i] = join(parts[2*i], parts[2*i+1])
		}
		parts = append(parts[:pairs], parts[2*pairs:]...)
	}
	for last := len(parts) - 1; last > 1; last-- {
		parts[last-1] = join(parts[last-1], parts[last])
	}
	s.SetSrcs(root, parts[0], parts[1])
	s.At(root).Flags = 0
}

// dismantle removes the operations below a root, and returns their operands from left to right.
func (t *balancer) dismantle(root ir.Value) []ir.Src {
	s := t.s
	t.leaves = t.leaves[:0]
	t.stack = append(t.stack[:0], s.Srcs(root)[1], s.Srcs(root)[0])
	var inner []ir.Value
	for len(t.stack) > 0 {
		src := t.stack[len(t.stack)-1]
		t.stack = t.stack[:len(t.stack)-1]
		if t.operand(src.Value).op == ir.OpRemoved {
			t.leaves = append(t.leaves, src)
			continue
		}
		inner = append(inner, src.Value)
		for _, operand := range slices.Backward(s.Srcs(src.Value)) {
			t.stack = append(t.stack, operand)
		}
	}
	for _, v := range inner {
		s.Remove(v)
	}
	return t.leaves
}
