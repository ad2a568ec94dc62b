package check

import (
	"errors"
	"strconv"
	"strings"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/syntax"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

func (c *checker) number(e *syntax.Expr) *tree.Expr {
	text := strings.ToLower(e.Text)
	looksFloat := strings.ContainsAny(text, ".e") || c.Lenient && strings.HasSuffix(text, "f")
	if looksFloat && !strings.HasPrefix(text, "0x") {
		return c.floatLiteral(e, text)
	}
	text, t := cutIntegerSuffix(text)
	digits, base := token.IntegerDigits(text)
	value, err := strconv.ParseUint(digits, base, 64)
	isTooLarge := errors.Is(err, strconv.ErrRange) || value > ir.Mask(t.Bits)
	switch {
	case isTooLarge && !c.Has(lang.GLSL130):
		c.log.Warnf(e.Pos, "%s does not fit in %d bits", e.Text, t.Bits)
		value = ir.Mask(t.Bits)
	case isTooLarge:
		return c.invalidf(e.Pos, "%s does not fit in %d bits", e.Text, t.Bits)
	case err != nil && strings.HasSuffix(text, "f") && base != 16:
		return c.invalidf(e.Pos, "'%s' is not a number: a float needs a point, as in %s.0%s", e.Text, digitsOf(text),
			floatSuffix(e.Text))
	case err != nil:
		return c.invalidf(e.Pos, "'%s' is not a number", e.Text)
	}
	if t == types.UintType {
		c.require(lang.Integers, e.Pos, "an unsigned number")
	}
	return c.literal(e, t, emit.Const(t.Bits, value))
}

func digitsOf(text string) string { return strings.TrimRight(text, "lhf") }

// floatSuffix returns the suffix of a float of other than 32 bits, as it is written.
func floatSuffix(text string) string {
	if suffix := strings.TrimLeft(text, "0123456789"); len(suffix) == len("lf") {
		return suffix
	}
	return ""
}

// cutIntegerSuffix reads u, s for 16 bits, l for 64, us and ul.
func cutIntegerSuffix(text string) (string, *types.Type) {
	size := uint8(32)
	if short, found := strings.CutSuffix(text, "s"); found {
		text, size = short, 16
	} else if long, found := strings.CutSuffix(text, "l"); found {
		text, size = long, 64
	}
	if unsigned, found := strings.CutSuffix(text, "u"); found {
		return unsigned, types.Scalar(types.Uint, size)
	}
	return text, types.Scalar(types.Int, size)
}

func (c *checker) floatLiteral(e *syntax.Expr, text string) *tree.Expr {
	t := types.FloatType
	if double, found := strings.CutSuffix(text, "lf"); found {
		text, t = double, types.DoubleType
	} else if half, found := strings.CutSuffix(text, "hf"); found {
		text, t = half, types.HalfType
	} else if single, found := strings.CutSuffix(text, "f"); found {
		text = single
		c.require(lang.Since(110, 300), e.Pos, "the suffix f") // Mesa lets it pass in 1.10
	}
	precision := 64
	if t == types.FloatType { // it is rounded only once
		precision = 32
	}
	value, err := strconv.ParseFloat(text, precision)
	if errors.Is(err, strconv.ErrSyntax) || strings.Contains(text, "_") {
		return c.invalidf(e.Pos, "'%s' is not a number", e.Text)
	}
	return c.literal(e, t, emit.SizedFloat(t.Bits, value))
}

func (c *checker) literal(e *syntax.Expr, t *types.Type, value emit.Vec) *tree.Expr {
	if t.IsSized() && !c.require(t.Arithmetic(), e.Pos, "the "+t.Name+" "+e.Text) {
		return c.invalid(e.Pos)
	}
	return c.constant(e.Pos, t, value)
}
