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

// componentsConvert reports whether one type's numbers become another's without a constructor.
// None gets smaller, no float becomes an integer, and an unsigned integer becomes signed only if it grows.
func (c *checker) componentsConvert(from, to *types.Type) bool {
	switch {
	case !from.IsNumeric() || !to.IsNumeric() || to.Bits < from.Bits:
		return false
	case from.Kind == to.Kind:
		return true
	case from.Kind == types.Float:
		return false
	case to.Kind == types.Int: // ARB_gpu_shader_int64 leaves out uint to int64_t
		return to.Bits > from.Bits && (from.Bits < 32 || c.Has(lang.SizedTypes))
	case from.IsSized() || to.IsSized() || c.Has(lang.SizedTypes):
		return true
	case to.Kind == types.Float:
		return c.Has(toFloat)
	}
	return c.Has(toUint)
}

// converts reports whether a value of one type may stand where another is wanted.
func (c *checker) converts(from, to *types.Type) bool {
	if types.Equal(from, to) {
		return true
	}
	return from.Cols == to.Cols && from.Rows == to.Rows && c.componentsConvert(from, to)
}

// convert returns x as a type that it converts to.
func (c *checker) convert(x *tree.Expr, to *types.Type) *tree.Expr {
	if types.SameComponents(x.Type, to) {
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

// balance converts one of two numeric operands to the components of the other.
func (c *checker) balance(a, b *tree.Expr) (_, _ *tree.Expr) {
	switch {
	case c.componentsConvert(b.Type, a.Type):
		b = c.convert(b, b.Type.WithComponentsOf(a.Type))
	case c.componentsConvert(a.Type, b.Type):
		a = c.convert(a, a.Type.WithComponentsOf(b.Type))
	}
	return a, b
}

// asWord converts an integer scalar of any size to 32 bits.
func (c *checker) asWord(x *tree.Expr) *tree.Expr { return c.convert(x, types.Vector(x.Type.Kind, 1)) }

// isPromotion reports whether a conversion is one that a call prefers to all others.
func isPromotion(from, to *types.Type) bool {
	if from.Kind == types.Float {
		return to.Bits == 2*from.Bits
	}
	return from.Bits < 32 && to.Kind == types.Int && to.Bits == 32
}

// prefers reports whether an argument would rather become type a than type b.
// The rules are those of GLSL 4.60, section 6.1, with the promotions of the explicit arithmetic types.
func prefers(argument, a, b *types.Type) bool {
	switch {
	case types.Equal(a, b) || types.Equal(argument, b):
		return false
	case types.Equal(argument, a):
		return true
	case isPromotion(argument, a) || isPromotion(argument, b):
		return !isPromotion(argument, b)
	case a.Kind == types.Float && b.Kind == types.Float:
		return a.Bits == 32
	}
	return a.IsInteger() && b.IsInteger() && a.Bits < b.Bits
}
