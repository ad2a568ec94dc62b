package rules

import (
	"slices"
	"strings"

	"nirlab/internal/ir"
	"nirlab/passes/internal/ruletext"
)

// Sizes lists the bit sizes that a value can have.
var Sizes = []uint8{1, 8, 16, 32, 64}

const (
	leastFloatSize  = 16
	leastNumberSize = 8
	// defaultSize is for a part of a replacement that nothing else gives a size.
	defaultSize = 32
)

// inferSizes finds the nodes that must be of one size, and which size if the
// rule says. It is a union-find over SizeOf, whose roots are the earliest
// nodes, so that a root lies in the pattern whenever any of its set does.
func (r *Rule) inferSizes() error {
	for i := range r.Nodes {
		r.Nodes[i].SizeOf = i
	}
	for i := range r.Replacement {
		if err := r.constrain(i); err != nil {
			return err
		}
	}
	patternSize := r.sizeRoot(0).Size
	for i := r.Replacement; i < len(r.Nodes); i++ {
		if err := r.constrain(i); err != nil {
			return err
		}
	}
	if err := r.unifyResults(patternSize); err != nil {
		return err
	}
	for i := range r.Nodes {
		n, root := &r.Nodes[i], r.sizeRoot(i)
		if root.Size == 0 && root.SizeOf >= r.Replacement {
			root.Size = defaultSize
		}
		n.SizeOf = root.SizeOf
		n.Size = root.Size
		n.LeastSize = root.LeastSize
		mayBeShort := r.anySize && r.lang.Base
		if n.Size != 0 && n.Size < n.LeastSize && !mayBeShort {
			return n.At.Errorf("%s has %s here, too few for the number that it must be", n.Term,
				count(int(n.Size), "bit"))
		}
	}
	return nil
}

// unifyResults gives the replacement the size of the pattern. A replacement
// may narrow a pattern to one size, but a boolean for a number is a slip.
func (r *Rule) unifyResults(patternSize uint8) error {
	replacement, size := &r.Nodes[r.Replacement], r.sizeRoot(r.Replacement).Size
	switch {
	case size == 1 && patternSize == 0 && !r.lang.Base:
		return replacement.At.Errorf("the replacement is a boolean, but the pattern is not")
	case size != 0 && patternSize != 0 && size != patternSize:
		return replacement.At.Errorf("the replacement has %s, but the pattern has %d", count(int(size), "bit"),
			patternSize)
	}
	return r.unify(0, r.Replacement)
}

func (r *Rule) sizeRoot(i int) *Node {
	for r.Nodes[i].SizeOf != i {
		i = r.Nodes[i].SizeOf
	}
	return &r.Nodes[i]
}

// constrain records what a node says of its own size and its arguments'.
func (r *Rule) constrain(i int) error {
	n := &r.Nodes[i]
	declared := ir.Scalar{Kind: ir.Uint, Bits: uint8(n.Bits)}
	switch {
	case n.Kind == ruletext.Float || n.Type == "float":
		declared.Kind = ir.Float
	case n.Kind == ruletext.Bool || n.Type == "bool" && n.Bits == 0:
		declared.Bits = 1
	}
	if err := r.require(i, declared); err != nil {
		return err
	}
	if n.Kind == ruletext.Operation {
		return r.constrainOperation(i)
	}
	return r.unify(n.Binder, i)
}

func (r *Rule) constrainOperation(i int) error {
	n := &r.Nodes[i]
	out, ins := r.signature(n.Ops[0])
	unsized := -1
	switch {
	case len(n.Ops) > 1:
		r.requireNumber(i)
		out.Bits = 0
	case out.Bits == 0:
		unsized = i
	}
	if err := r.require(i, out); err != nil {
		return err
	}
	for arg, in := range ins {
		kid := n.Kids[arg]
		if err := r.require(kid, in); err != nil {
			return err
		}
		if in.Bits != 0 {
			continue
		}
		if !takesBooleans(n.Ops[0]) {
			r.requireNumber(kid)
		}
		if unsized < 0 {
			unsized = kid
		}
		if err := r.unify(unsized, kid); err != nil {
			return err
		}
	}
	return nil
}

// signature returns the types of an op's result and sources.
func (r *Rule) signature(op ir.Op) (out ir.Scalar, in []ir.Scalar) {
	out, in = op.Info().Out, op.Info().In
	if !r.anySize {
		return out, in
	}
	in = slices.Clone(in)
	switch {
	case op == ir.OpBitfieldInsert:
		in[1].Bits = 0
		fallthrough
	case op == ir.OpBitfieldReverse, op == ir.OpUBitfieldExtract, op == ir.OpIBitfieldExtract, op == ir.OpFQuantize2F16:
		out.Bits, in[0].Bits = 0, 0
	case r.lang.Base && strings.HasPrefix(op.String(), "b2"): // Mesa has wide booleans too
		in[0].Bits = 0
	}
	return out, in
}

// takesBooleans reports whether an op's unsized operands may have one bit.
func takesBooleans(op ir.Op) bool {
	switch op {
	case ir.OpMov, ir.OpBcsel, ir.OpINot, ir.OpIAnd, ir.OpIOr, ir.OpIXor, ir.OpIEq, ir.OpINe, ir.OpI2B1:
		return true
	}
	return op.IsVec() || op.Info().Channel != 0
}

func (r *Rule) requireNumber(i int) {
	root := r.sizeRoot(i)
	root.LeastSize = max(root.LeastSize, leastNumberSize)
}

// require makes a node fit a type.
func (r *Rule) require(i int, t ir.Scalar) error {
	root := r.sizeRoot(i)
	if t.Kind == ir.Float {
		root.LeastSize = leastFloatSize
	}
	switch n := &r.Nodes[i]; {
	case root.Size == 0:
		root.Size = t.Bits
	case t.Bits != 0 && t.Bits != root.Size:
		return n.At.Errorf("%s would need both %d and %d bits", n.Term, min(root.Size, t.Bits), max(root.Size, t.Bits))
	}
	return nil
}

// unify gives two nodes one size.
func (r *Rule) unify(i, j int) error {
	if err := r.require(j, ir.Scalar{Kind: ir.Uint, Bits: r.sizeRoot(i).Size}); err != nil {
		return err
	}
	a, b := r.sizeRoot(i), r.sizeRoot(j)
	first := min(a.SizeOf, b.SizeOf)
	least := max(a.LeastSize, b.LeastSize)
	a.SizeOf = first
	a.Size = b.Size
	a.LeastSize = least
	b.SizeOf = first
	b.LeastSize = least
	return nil
}
