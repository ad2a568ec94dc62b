package rules

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/ruletext"
)

// replacer builds the replacement of a match in the place of its root.
type replacer struct {
	*matcher
	builder ir.Builder
	options ir.Options
	// asMesa leaves the unused parts of a pattern for dce.
	asMesa  bool
	orphans []ir.Value
}

// replace keeps the root's number where it can, so that diffs stay small.
// It returns the value that stands for the root afterwards.
func (r *replacer) replace(root ir.Value) ir.Value {
	s, rule := r.s, r.rule
	if isModifier(s.Op(root)) && s.Op(s.Arg(root, 0)).Class() == ir.ClassALU {
		s.Move(root, s.Next(s.Arg(root, 0))) // so that the operands of its source live no longer than they did
	}
	r.builder = s.Before(root)
	for i := range rule.Replacement {
		r.builder.Flags |= r.restraints(i)
	}
	r.orphans = r.orphans[:0]
	r.suspectSources(root)
	firstNew := ir.Value(s.NumValues())
	comps := s.Comps(root)
	result := r.build(rule.Replacement, comps)

	successor := root
	switch v := result.Value; {
	case !s.IsWhole(result, comps):
		s.Rewrite(root, ir.OpMov, result)
		s.At(root).Flags = 0
	case v < firstNew:
		s.Replace(root, v)
		successor = v
	case s.Op(v) == ir.OpConst:
		s.MakeConst(root, s.Const(v)...)
	default:
		s.Rewrite(root, s.Op(v), s.Srcs(v)...)
		s.At(root).Flags = s.At(v).Flags
	}
	if r.asMesa {
		r.orphans = r.orphans[:0]
	}
	for v := firstNew; int(v) < s.NumValues(); v++ {
		r.orphans = append(r.orphans, v)
	}
	r.removeOrphans()
	return successor
}

// build emits a node, to be read in comps channels.
func (r *replacer) build(node, comps int) ir.Src {
	n := &r.rule.Nodes[node]
	switch n.Kind {
	case ruletext.Variable:
		bound := r.at[n.Binder]
		return ir.Src{Value: bound.Value, Swizzle: bound.Swizzle.Then(n.Channels)}
	case ruletext.Operation:
		return r.buildOperation(n, comps)
	}
	size := r.sizeOf(n)
	return ir.Chan(r.builder.Const(size, n.Literal(size)), 0)
}

func (r *replacer) buildOperation(n *Node, comps int) ir.Src {
	s := r.s
	op := n.OpFor(r.sizeOf(n))
	var srcs [ir.MaxOperands]ir.Src
	for i, kid := range n.Kids {
		width := int(op.Info().InComps[i])
		if width == 0 {
			width = comps
		}
		srcs[i] = r.build(kid, width)
	}
	v := r.builder.Swizzled(op, comps, srcs[:len(n.Kids)]...)
	s.At(v).Flags |= n.keeps | r.impliedFor(v)
	if r.hasDefaultFlags {
		s.At(v).Flags &^= ir.Preserves &^ carried(op)
	}
	r.suspectSources(v)
	// Rules that gather constants rely on this to end, whatever the other passes do.
	Fold(s, v, &r.options, r.exactAll)
	if n.Swizzle != "" {
		return ir.Chan(v, n.Channels.At(0))
	}
	return ir.Src{Value: v, Swizzle: ir.Identity.First(s.Comps(v))}
}

func (r *replacer) suspectSources(v ir.Value) {
	for _, src := range r.s.Srcs(v) {
		r.orphans = append(r.orphans, src.Value)
	}
}

// removeOrphans drops what the rewrite left unused, so that use counts are
// right for the next match.
func (r *replacer) removeOrphans() {
	for len(r.orphans) > 0 {
		v := r.orphans[len(r.orphans)-1]
		r.orphans = r.orphans[:len(r.orphans)-1]
		if class := r.s.Op(v).Class(); r.s.Unused(v) && (class == ir.ClassALU || class == ir.ClassConst) {
			r.suspectSources(v)
			r.s.Remove(v)
		}
	}
}

func isModifier(op ir.Op) bool {
	return op == ir.OpFNeg || op == ir.OpFAbs || op == ir.OpINeg || op == ir.OpIAbs || op == ir.OpINot
}
