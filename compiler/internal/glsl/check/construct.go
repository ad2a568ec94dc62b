package check

import (
	"fmt"
	"slices"

	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/syntax"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/limits"
)

func (c *checker) construct(at token.Pos, t *types.Type, args []*tree.Expr) *tree.Expr {
	switch {
	case t.Contains(types.Invalid) || anyInvalid(args...):
		return c.invalid(at)
	case t.Kind == types.Sampler && c.unit.Vulkan:
		return c.combine(at, t, args)
	case t.IsOpaque() || t.Contains(types.Void):
		return c.invalidf(at, "%s has no constructor", t)
	case len(args) == 0:
		return c.invalidf(at, "the constructor of %s needs arguments", t)
	case t.Kind == types.Reference || t.IsBasic() && slices.ContainsFunc(args, isReference):
		return c.castReference(at, t, args)
	case !t.IsBasic():
		if t.Kind == types.Array {
			c.require(arrayValues, at, "an array constructor")
		}
		return c.aggregate(at, t, args)
	}
	if fault := c.componentFault(t, args); fault != "" {
		return c.invalidf(at, "the constructor of %s %s", t, fault)
	}
	return c.fold(c.node(tree.Construct, at, t, args...))
}

// componentFault says why the arguments cannot fill a scalar, a vector or a matrix.
func (c *checker) componentFault(t *types.Type, args []*tree.Expr) string {
	given := 0
	for _, arg := range args {
		switch {
		case !arg.Type.IsBasic():
			return "cannot take " + arg.Type.String()
		case given >= t.Scalars():
			return "has an argument too many"
		case t.IsMatrix() && arg.Type.IsMatrix() && len(args) > 1:
			return "cannot take a matrix along with other arguments"
		case t.IsMatrix() && arg.Type.IsMatrix():
			c.require(lang.After110, arg.Pos, "making a matrix from a matrix")
			return ""
		}
		given += arg.Type.Scalars()
	}
	if given < t.Scalars() && given > 1 {
		return fmt.Sprintf("needs %d components, and is given %d", t.Scalars(), given)
	}
	return ""
}

// aggregate builds a value from exactly its parts. They settle an array's missing sizes.
func (c *checker) aggregate(at token.Pos, t *types.Type, parts []*tree.Expr) *tree.Expr {
	if t.Kind == types.Array {
		t = fitSizes(t, types.ArrayOf(parts[0].Type, len(parts)))
	}
	if len(parts) != t.Parts() {
		return c.invalidf(at, "the number of values in %s must be %d, not %d", t, t.Parts(), len(parts))
	}
	for i, part := range parts {
		if !c.converts(part.Type, t.Part(i)) {
			return c.invalidf(part.Pos, "value %d of %s must be %s, not %s", i+1, t, t.Part(i), part.Type)
		}
		parts[i] = c.convert(part, t.Part(i))
	}
	c.checkSize(t, at, limits.VariableScalars)
	c.spendElements(t, at)
	return c.fold(c.node(tree.Construct, at, t, parts...))
}

// spendElements bounds the work on whole aggregates, which a few tokens can make very large.
func (c *checker) spendElements(t *types.Type, at token.Pos) {
	c.log.Spent.Elements += t.Vectors()
	if c.log.Spent.Elements > limits.Elements {
		token.Fatalf(at, "the file builds and compares more elements of arrays and structs than the limit of %d",
			limits.Elements)
	}
}

// fitSizes returns t with the array sizes that it lacks taken from a model.
func fitSizes(t, model *types.Type) *types.Type {
	if t.Kind != types.Array || model.Kind != types.Array {
		return t
	}
	length := t.Len
	if length == types.Unsized {
		length = model.Len
	}
	return types.ArrayOf(fitSizes(t.Elem, model.Elem), length)
}

// initializer checks the value of a declaration of type t, which may lack sizes.
func (c *checker) initializer(e *syntax.Expr, t *types.Type) *tree.Expr {
	if e.Kind != syntax.List {
		x := c.expr(e)
		return c.coerce(x, fitSizes(t, x.Type), "the initializer")
	}
	c.require(lang.Pack420, e.Pos, "an initializer in braces")
	switch {
	case t.Contains(types.Invalid):
		return c.invalid(e.Pos)
	case t.Kind != types.Array && t.Parts() == 0:
		return c.invalidf(e.Pos, "%s cannot be initialized with a list", t)
	case !t.IsUnsized() && len(e.Args) != t.Parts():
		return c.invalidf(e.Pos, "the number of values in %s must be %d, not %d", t, t.Parts(), len(e.Args))
	}
	parts := c.arena.Args.Make(len(e.Args))
	for i, arg := range e.Args {
		parts[i] = c.initializer(arg, t.Part(i))
	}
	if anyInvalid(parts...) {
		return c.invalid(e.Pos)
	}
	return c.aggregate(e.Pos, t, parts)
}
