package check

import (
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/syntax"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/limits"
)

// A block with layout(buffer_reference) declares no variable, but a type whose values are addresses of such blocks.
// "node.next" is the member of a Dereference, whose variable stands for every block of the type.

var (
	referenceArithmetic = lang.Only("EXT_buffer_reference2")
	referencesAsWords   = lang.Only("EXT_buffer_reference_uvec2")
)

// referenceType returns the type of a name, which it declares unless an announcement has.
func (c *checker) referenceType(name string, at token.Pos) *types.Type {
	if sym := c.inThisScope(name); sym != nil && sym.typ != nil && sym.typ.Kind == types.Reference {
		return sym.typ
	}
	t := types.ReferenceTo(name)
	c.declare(&symbol{name: name, pos: at, typ: t})
	return t
}

func (c *checker) takeReferenceStorage(q *qualifiers) {
	if q.takeStorage() != "buffer" || c.function != nil {
		c.errorf(q.pos, "layout(buffer_reference) is only for a global buffer block")
	}
}

// announceReferences handles "layout(buffer_reference) buffer Node;", which lets blocks point to each other.
func (c *checker) announceReferences(q *qualifiers, names []syntax.Declarator) {
	c.takeReferenceStorage(q)
	for _, name := range names {
		c.referenceType(name.Name, name.Pos)
	}
}

func (c *checker) referenceBlock(s *syntax.Block, q *qualifiers) {
	const defaultAlign = 16
	c.takeReferenceStorage(q)
	t := c.referenceType(s.Type.Name, s.Type.Pos)
	if earlier := c.referents[t]; earlier != nil {
		c.errorf(s.Type.Pos, "'%s' is already defined, on line %d", t, earlier.Pos.Line)
	}
	v := c.arena.NewVariable(t.Name, s.Type.Pos, types.InvalidType, tree.Buffer)
	v.Block = t.Name
	v.Flags = q.flags
	v.Align = defaultAlign
	if align, ok := q.take("buffer_reference_align"); ok && isPowerOfTwo(align.value) {
		v.Align = min(align.value, limits.BlockBytes)
	} else if ok {
		c.errorf(align.pos, "an alignment must be a power of two")
	}
	c.checkMemberNames(s.Type)
	v.Type, _ = c.layOutBlock(s, q, v)
	c.checkSize(v.Type, v.Pos, limits.BlockScalars)
	q.take("set", "binding") // they mean nothing here, and glslang lets them pass
	c.restrict(q, tree.Memory, "the block '"+v.Block+"'")
	c.referents[t] = v
	if len(s.Names) > 0 {
		c.errorf(s.Names[0].Pos, "a buffer_reference block is a type, so it has no instance name")
	}
}

// referent returns what a type of reference points to, or nil after an error.
func (c *checker) referent(t *types.Type, at token.Pos) *tree.Variable {
	if c.referents[t] == nil {
		c.errorf(at, "the block '%s' is not defined yet", t)
	}
	return c.referents[t]
}

func (c *checker) dereference(reference *tree.Expr) *tree.Expr {
	c.checkReadable(reference)
	v := c.referent(reference.Type, reference.Pos)
	if v == nil {
		return c.invalid(reference.Pos)
	}
	x := c.node(tree.Dereference, reference.Pos, v.Type, reference)
	x.Var = v
	x.Heavy = true // a condition before it may keep it from a null reference
	return x
}

// isDereferenced reports whether x is part of a block that a reference points to.
func isDereferenced(x *tree.Expr) bool {
	for x.IsAccess() {
		x = x.Args[0]
	}
	return x.Kind == tree.Dereference
}

// castReference checks a constructor that makes a reference, or takes one.
func (c *checker) castReference(at token.Pos, to *types.Type, args []*tree.Expr) *tree.Expr {
	other := to
	if to.Kind == types.Reference {
		other = args[0].Type
	}
	switch isAddress := other.Kind == types.Reference || other == types.Uint64Type; {
	case len(args) == 1 && other == types.Vector(types.Uint, 2):
		c.require(referencesAsWords, at, "a cast between a reference and uvec2")
	case len(args) > 1 || !isAddress:
		return c.invalidf(at, "a reference is made of, or becomes, one uint64_t, uvec2 or other reference")
	}
	return c.fold(c.node(tree.Construct, at, to, args...))
}

// referenceOperation checks + and - on references, which count in whole blocks.
func (c *checker) referenceOperation(op token.Kind, at token.Pos, a, b *tree.Expr) *tree.Expr {
	if op == token.Plus && a.Type.Kind != types.Reference {
		a, b = b, a
	}
	moves := a.Type.Kind == types.Reference && b.Type.IsScalar() && b.Type.IsInteger()
	if !moves && (op == token.Plus || a.Type != b.Type) {
		return c.invalidf(at, "the operator '%s' does not apply to %s and %s", op, a.Type, b.Type)
	}
	c.require(referenceArithmetic, at, "arithmetic on a reference")
	long := types.Scalar(types.Int, 64)
	size := c.constant(at, long, emit.Const(64, c.blockSize(a.Type, at)))
	apply := func(op token.Kind, t *types.Type, left, right *tree.Expr) *tree.Expr {
		x := c.node(tree.Binary, at, t, left, right)
		x.Op = op
		return c.fold(x)
	}
	if moves {
		return apply(op, a.Type, a, apply(token.Star, long, c.convert(b, long), size))
	}
	return apply(token.Slash, long, apply(token.Minus, long, a, b), size)
}

// blockSize is the distance between neighbouring blocks.
func (c *checker) blockSize(t *types.Type, at token.Pos) uint64 {
	v := c.referent(t, at)
	if v == nil || v.Type.Contains(types.Invalid) {
		return 1
	}
	last := len(v.Type.Fields) - 1
	member := v.Type.Fields[last]
	if member.Type.IsUnsized() {
		c.errorf(at, "'%s' ends in an array without a size, so a reference to it has no arithmetic", t)
	}
	end := v.Packing.Measure(v.Type, false).Offsets[last] + v.Packing.Measure(member.Type, member.RowMajor).Size
	return uint64(types.RoundUp(max(end, 1), v.Align))
}

func isReference(x *tree.Expr) bool { return x.Type.Kind == types.Reference }
