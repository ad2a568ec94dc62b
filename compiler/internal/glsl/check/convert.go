package check

import (
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
)

var (
	// 1.10 has 1.20's conversions and array values here, as it has for shader-db.
	toFloat     = lang.Since(110, lang.Never, "EXT_shader_implicit_conversions")
	arrayValues = lang.Since(110, 300)

	toUint = lang.Since(400, lang.Never,
		"ARB_gpu_shader5", "MESA_shader_integer_functions", "EXT_shader_implicit_conversions")
	returnConversions = lang.Pack420.Or("EXT_shader_implicit_conversions")
)

func (c *checker) kindConverts(from, to types.Kind) bool {
	return from == to ||
		to == types.Float && (from == types.Int || from == types.Uint) && c.Has(toFloat) ||
		to == types.Uint && from == types.Int && c.Has(toUint)
}

// converts reports whether a value of one type may stand where another is wanted.
func (c *checker) converts(from, to *types.Type) bool {
	if types.Equal(from, to) {
		return true
	}
	sameShape := from.Cols == 1 && to.Cols == 1 && from.Rows == to.Rows
	return sameShape && c.kindConverts(from.Kind, to.Kind)
}

// convert returns x as a type that it converts to.
func (c *checker) convert(x *tree.Expr, to *types.Type) *tree.Expr {
	if x.Type.Kind == to.Kind {
		return x
	}
	return c.fold(c.node(tree.Construct, x.Pos, to, x))
}

// coerce converts x, or reports that the thing described by what has the wrong type.
func (c *checker) coerce(x *tree.Expr, to *types.Type, what string) *tree.Expr {
	switch {
	case anyInvalid(x) || to.Contains(types.Invalid):
		return c.invalid(x.Pos)
	case !c.converts(x.Type, to):
		return c.invalidf(x.Pos, "%s must be %s, not %s", what, to, x.Type)
	}
	return c.convert(x, to)
}

// balance converts one of two numeric operands to the kind of the other.
func (c *checker) balance(a, b *tree.Expr) (_, _ *tree.Expr) {
	switch {
	case !a.Type.IsNumeric() || !b.Type.IsNumeric():
	case c.kindConverts(b.Type.Kind, a.Type.Kind):
		b = c.convert(b, b.Type.WithKind(a.Type.Kind))
	case c.kindConverts(a.Type.Kind, b.Type.Kind):
		a = c.convert(a, a.Type.WithKind(b.Type.Kind))
	}
	return a, b
}
