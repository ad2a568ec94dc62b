package check

import (
	"strings"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/syntax"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
	"nirlab/internal/limits"
)

func (c *checker) name(name string, at token.Pos) *tree.Expr {
	sym := c.visible[name]
	switch {
	case sym == nil:
		return c.builtinName(name, at)
	case sym.variable == nil:
		return c.invalidf(at, "'%s' is not a variable: it is declared on line %d", name, sym.pos.Line)
	case sym.dispatcher != nil:
		return c.invalidf(at, "the subroutine uniform '%s' can only be called", name)
	case sym.member:
		block := c.ref(sym.variable, at)
		return c.member(at, block, block.Type.FieldIndex(name))
	}
	return c.ref(sym.variable, at)
}

func (c *checker) ref(v *tree.Variable, at token.Pos) *tree.Expr {
	x := c.node(tree.Ref, at, v.Type)
	x.Var = v
	v.Used = true
	v.Reads++
	if v.Flags&tree.Const != 0 {
		x.Const = v.Value
	}
	return x
}

func (c *checker) member(at token.Pos, base *tree.Expr, field int) *tree.Expr {
	x := c.node(tree.Field, at, base.Type.Fields[field].Type, base)
	x.Field = field
	return c.fold(x)
}

func (c *checker) field(e *syntax.Expr, base *tree.Expr) *tree.Expr {
	switch t := base.Type; {
	case t.Kind == types.Invalid:
		return base
	case t.Kind == types.Reference:
		return c.field(e, c.dereference(base))
	case t.Kind == types.Struct:
		field := t.FieldIndex(e.Text)
		if field < 0 {
			return c.missingMember(base, e.Text, e.Pos)
		}
		if v := base.Root(); v != nil && v.Members != nil {
			return c.retarget(base, v.Members[field], e.Pos)
		}
		return c.member(e.Pos, base, field)
	case t.IsVector():
		return c.swizzle(e, base)
	case t.IsScalar():
		if !c.require(lang.Pack420, e.Pos, "a swizzle of a scalar") {
			return c.invalid(e.Pos)
		}
		return c.swizzle(e, base)
	}
	return c.invalidf(e.Pos, "%s has no members, so '.%s' does not apply", base.Type, e.Text)
}

// retarget turns instance[i].member into member[i], since each member of an
// input or output block is a variable of its own.
func (c *checker) retarget(instance *tree.Expr, member *tree.Variable, at token.Pos) *tree.Expr {
	if instance.Kind == tree.Ref {
		return c.ref(member, at)
	}
	outer := c.retarget(instance.Args[0], member, at)
	return c.index(instance.Pos, outer, instance.Args[1])
}

func (c *checker) swizzle(e *syntax.Expr, base *tree.Expr) *tree.Expr {
	for _, names := range [...]string{"xyzw", "rgba", "stpq"} {
		if strings.Trim(e.Text, names) != "" || len(e.Text) > ir.MaxComps {
			continue
		}
		x := c.node(tree.Swizzle, e.Pos, base.Type.Shaped(1, len(e.Text)), base)
		for i := range len(e.Text) {
			comp := strings.IndexByte(names, e.Text[i])
			if comp >= base.Type.Rows {
				return c.invalidf(e.Pos, "%s has no component '%c'", base.Type, e.Text[i])
			}
			x.Swizzle[i] = uint8(comp)
		}
		return c.fold(x)
	}
	return c.invalidf(e.Pos, "'%s' is not a swizzle, which is up to four letters from one of xyzw, rgba and stpq",
		e.Text)
}

func (c *checker) index(at token.Pos, base, index *tree.Expr) *tree.Expr {
	elem, length := base.Type.Indexed()
	switch {
	case anyInvalid(base, index):
		return c.invalid(at)
	case isReference(base):
		return c.referenceOperation(token.Plus, at, base, index)
	case elem == nil:
		return c.invalidf(at, "%s cannot be indexed", base.Type)
	case !index.Type.IsScalar() || !index.Type.IsInteger():
		return c.invalidf(index.Pos, "an index must be an integer, not %s", index.Type)
	case index.Const == nil:
		c.checkComputedIndex(base, index.Pos)
		return c.node(tree.Index, at, elem, base, c.asWord(index))
	}
	i := index.ConstInt()
	if v := base.Root(); length == types.Unsized && v != nil && v.Builtin != nil && !isArrayedRef(base) {
		length = v.Builtin.MaxLen
	}
	if base.Type.Implicit && c.unit.Vulkan && i < builtin.MaxDescriptors { // an array of descriptors
		length = max(length, i+1)
		base.Type.Len = length
	}
	if i < 0 || i >= length && length > 0 {
		return c.invalidf(index.Pos, "the index %d is outside %s", i, base.Type)
	}
	if base.Type.IsVector() {
		x := c.node(tree.Swizzle, at, elem, base)
		x.Swizzle[0] = uint8(i)
		return c.fold(x)
	}
	if base.Type.Kind == types.Array && base.Type.Len == types.Unsized || isArrayedRef(base) {
		base.Type.Needed = max(base.Type.Needed, i+1)
		c.checkSize(types.ArrayOf(elem, i+1), index.Pos, limits.VariableScalars)
	}
	return c.fold(c.node(tree.Index, at, elem, base, c.asWord(index)))
}

// checkComputedIndex reports the arrays that only constants may index.
func (c *checker) checkComputedIndex(base *tree.Expr, at token.Pos) {
	t, v := base.Type, base.Root()
	switch inner := t.Innermost(); {
	case t.Kind != types.Array:
	case isArrayedRef(base) && (t.Len != types.Unsized || v.Storage == tree.Output): // the linker sizes an output
	case isArrayedRef(base):
		c.errorf(at, "an index that is not constant needs the input primitive before it, as in layout(triangles) in;")
	case t.Len == types.Unsized:
		c.errorf(at, "an array needs a declared size to take an index that is not constant")
	case inner.Kind == types.Sampler && c.Has(lang.GLSL130), inner.Kind == types.Image && c.ES:
		c.require(lang.GPUShader5, at, "an index that is not constant, into an array of "+inner.Name+",")
	case v == nil:
	case v.IsBlock() && inner == v.Type.Innermost() && (v.Storage == tree.Uniform || c.ES):
		c.require(lang.GPUShader5, at, "an index that is not constant, into an array of blocks,")
	case c.ES && v.Storage == tree.Output && c.unit.Stage == ir.Fragment && v.Builtin == nil:
		c.errorf(at, "the index of a fragment output must be constant in GLSL ES")
	}
}

func (c *checker) method(e *syntax.Expr) *tree.Expr {
	var base *tree.Expr
	if sym := c.visible[e.Args[0].Text]; sym.isSubroutineUniform() && e.Args[0].Kind == syntax.Name {
		base = c.ref(sym.variable, e.Pos)
	} else {
		base = c.operand(e.Args[0])
	}
	elem, length := base.Type.Indexed()
	switch {
	case anyInvalid(base):
		return c.invalid(e.Pos)
	case e.Text != "length" || len(e.Args) > 1:
		return c.invalidf(e.Pos, "the only method is length(), without arguments")
	case elem == nil:
		return c.invalidf(e.Pos, "%s has no length", base.Type)
	case base.Type.IsUnsized() && isDereferenced(base):
		return c.invalidf(e.Pos, "an array without a size has no length behind a reference")
	case base.Type.Kind != types.Array:
		c.require(lang.Since(420, 310, "ARB_shading_language_420pack"), e.Pos, "length() of a vector or a matrix")
	case length == types.Unsized && !c.Has(lang.StorageBlocks):
		return c.invalidf(e.Pos, "this array has no size yet, so it has no length")
	default:
		c.require(lang.GLSL120, e.Pos, "length()")
	}
	if base.Type.IsUnsized() {
		return c.node(tree.Length, e.Pos, types.IntType, base)
	}
	result := c.constant(e.Pos, types.IntType, emit.Int(length))
	if base.Heavy && base.Const == nil && c.function != nil {
		return c.sequence(e.Pos, base, result)
	}
	return result
}
