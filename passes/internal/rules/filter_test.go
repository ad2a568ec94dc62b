package rules

import (
	"fmt"
	"testing"

	"nirlab/internal/ir"
	"nirlab/passes/internal/ruletext"
)

// instantiate builds a pattern at 32 bits, or as its nodes say, with commuting sources swapped if asked.
func instantiate(b *ir.Builder, rule *Rule, node int, swap bool, values []ir.Value) ir.Value {
	n := &rule.Nodes[node]
	size := n.Size
	if size == 0 {
		size = defaultSize
	}
	switch {
	case n.Kind == ruletext.Operation:
		args := make([]ir.Value, len(n.Kids))
		for i, kid := range n.Kids {
			if swap && n.Ops[0].Is(ir.Commutes) {
				i = commuted(i)
			}
			args[i] = instantiate(b, rule, kid, swap, values)
		}
		values[node] = b.ALU(n.OpFor(size), args...)
	case n.isNumber():
		values[node] = b.Const(size, n.Literal(size))
	case n.Binder != node:
		return values[n.Binder]
	case n.Constant:
		values[node] = b.Const(size, uint64(node))
	default:
		values[node] = b.Undef(size, 1)
	}
	return values[node]
}

func TestTheFiltersPassEachRulesOwnPattern(t *testing.T) {
	for _, topic := range Builtin() {
		for _, rule := range topic.Rules {
			for _, swap := range []bool{false, true} {
				s := ir.NewShader(ir.Fragment)
				root := instantiate(new(s.AtEnd(ir.Main)), rule, 0, swap, make([]ir.Value, rule.Replacement))
				passesSieve := newSieve(s.Op(root), []*Rule{rule}).sift(s, s.Srcs(root)) != 0
				hasSignature := patternSignature(rule)&^instrSignature(s, root) == 0
				if !passesSieve || !hasSignature {
					t.Errorf("%s is filtered out, with swap=%t", rule.Origin(), swap)
				}
			}
		}
	}
}

func TestTheFirstRuleWinsAcrossSieves(t *testing.T) {
	var text string
	for i := range 3 * sieveRules {
		text += fmt.Sprintf("(('ixor', a, %d), %d)\n", min(i, 100), i)
	}
	if got, _, err := apply(t, text, shader(t, "32 %10 = load_const (100); 32 %99 = ixor %1, %10")); got != "0x64" {
		t.Errorf("got %s, %v", got, err)
	}
}
