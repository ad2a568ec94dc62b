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
)

func (c *checker) number(e *syntax.Expr) *tree.Expr {
	text := strings.ToLower(e.Text)
	looksFloat := strings.ContainsAny(text, ".e") || c.Lenient && strings.HasSuffix(text, "f")
	if looksFloat && !strings.HasPrefix(text, "0x") {
		return c.floatLiteral(e, text)
	}
	t := types.IntType
	text, unsigned := strings.CutSuffix(text, "u")
	if unsigned {
		t = types.UintType
		c.require(lang.Integers, e.Pos, "an unsigned number")
	}
	digits, base := token.IntegerDigits(text)
	value, err := strconv.ParseUint(digits, base, 32)
	switch {
	case errors.Is(err, strconv.ErrRange) && !c.Has(lang.GLSL130):
		c.log.Warnf(e.Pos, "%s does not fit in 32 bits", e.Text)
	case errors.Is(err, strconv.ErrRange):
		return c.invalidf(e.Pos, "%s does not fit in 32 bits", e.Text)
	case err != nil && strings.HasSuffix(text, "l"):
		token.Unsupported(e.Pos, "64-bit integers")
	case err != nil && strings.HasSuffix(text, "f") && base != 16:
		return c.invalidf(e.Pos, "'%s' is not a number: a float needs a point, as in %s.0", e.Text,
			e.Text[:len(e.Text)-1])
	case err != nil:
		return c.invalidf(e.Pos, "'%s' is not a number", e.Text)
	}
	return c.constant(e.Pos, t, emit.Uint(uint32(value)))
}

func (c *checker) floatLiteral(e *syntax.Expr, text string) *tree.Expr {
	if strings.HasSuffix(text, "lf") {
		token.Unsupported(e.Pos, "doubles")
	}
	text, suffixed := strings.CutSuffix(text, "f")
	if suffixed {
		c.require(lang.Since(110, 300), e.Pos, "the suffix f") // Mesa lets it pass in 1.10
	}
	value, err := strconv.ParseFloat(text, 32)
	if errors.Is(err, strconv.ErrSyntax) || strings.Contains(text, "_") {
		return c.invalidf(e.Pos, "'%s' is not a number", e.Text)
	}
	return c.constant(e.Pos, types.FloatType, emit.Float(float32(value)))
}
