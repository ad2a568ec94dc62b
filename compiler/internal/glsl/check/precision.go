package check

import (
	"nirlab/compiler/internal/glsl/syntax"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// GLSL ES has rules about precision. What it means for the code is in lower/precision.go.

// precisionPrefix keeps default precisions apart from the source's names, none of which has a space.
const precisionPrefix = "precision "

// precisionKey returns the name under which the scopes hold t's default
// precision. It is empty for a type that has no precision.
func precisionKey(t *types.Type) string {
	inner := t.Innermost()
	if inner.IsSized() {
		return ""
	}
	switch inner.Kind {
	case types.Float:
		return precisionPrefix + "float"
	case types.Int, types.Uint:
		return precisionPrefix + "int"
	case types.Sampler, types.Image, types.AtomicUint:
		return precisionPrefix + inner.Name
	}
	return ""
}

func (c *checker) setPrecision(t *types.Type, word string) {
	c.bind(&symbol{name: precisionKey(t), precision: word})
}

func (c *checker) declareDefaultPrecisions() {
	if !c.ES {
		return
	}
	if c.unit.Stage == ir.Fragment && !c.host.HighPrecision {
		c.setPrecision(types.IntType, "mediump")
	} else {
		c.setPrecision(types.IntType, "highp")
		c.setPrecision(types.FloatType, "highp")
	}
	c.setPrecision(types.AtomicUintType, "highp")
	for _, name := range []string{"sampler2D", "samplerCube", "samplerExternalOES"} {
		c.setPrecision(types.Named(name), "lowp")
	}
}

func (c *checker) defaultPrecision(s *syntax.Precision) {
	t := c.sized(c.baseType(s.Type), s.Type.Sizes)
	isOpaqueItself := t.IsOpaque() && t.Kind != types.Array && t.Kind != types.Struct
	switch {
	case t.Kind == types.Invalid:
	case t != types.FloatType && t != types.IntType && !isOpaqueItself:
		c.errorf(s.Type.Pos, "only float, int and the opaque types have a default precision, not %s", t)
	case t.Kind == types.AtomicUint && s.Word != "highp":
		c.errorf(s.Pos, "atomic_uint can only be highp")
	default:
		c.setPrecision(t, s.Word)
	}
}

// precision returns that of a declaration in GLSL ES, and "" elsewhere.
func (c *checker) precision(q *qualifiers, t *types.Type, at token.Pos) string {
	if q.precision.Word == "" && !c.ES || t.Contains(types.Invalid) {
		return ""
	}
	switch key, word := precisionKey(t), q.precision.Word; {
	case key == "" && word != "" && !c.Lenient && !t.Innermost().IsSized():
		c.errorf(q.precision.Pos, "%s has no precision", t)
	case t.Innermost().Kind == types.AtomicUint && word != "" && word != "highp":
		c.errorf(q.precision.Pos, "atomic_uint can only be highp")
	case key == "" || !c.ES:
	case word != "":
		return word
	case c.visible[key] != nil:
		return c.visible[key].precision
	case c.host.HighPrecision || c.Lenient:
		return "highp"
	default:
		name := key[len(precisionPrefix):]
		c.errorf(at, "%s has no default precision here: give one, or write 'precision mediump %s;'", t, name)
		c.setPrecision(t, "mediump")
	}
	return ""
}
