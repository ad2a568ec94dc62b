package lower

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// No move converts between 64 bits and bytes or half floats, so those go by way of 32 bits.
// [via Mesa: BDW PRM 2a, "Move"]
//
//	f2i64 (16 %1)   =>  f2i64 (f2f32 %1)

// Conversions splits those that leap too far.
var Conversions = pass.Lowering("lower_conversions",
	"Converts between 64 bits and bytes or half floats in two steps.", lowerConversions)

func lowerConversions(c *pass.Context) bool {
	s := c.S
	return s.MayHaveSize(64) && s.MayHaveSize(8|16) && rewriteEach(s, func(v ir.Value) bool {
		op := s.Op(v)
		if !op.Is(ir.Conversion) {
			return false
		}
		from := ir.Scalar{Kind: op.Info().In[0].Kind, Bits: s.Bits(s.Arg(v, 0))}
		to := op.Info().Out
		b := s.Before(v)
		switch {
		case isSmall(from) && to.Bits == 64:
			s.SetSrc(v, 0, ir.Whole(b.Resize(b.Read(s.Srcs(v)[0], s.Comps(v)), from.Kind, 32)))
		case isSmall(to) && from.Bits == 64:
			narrowInTwoSteps(c, &b, v)
		default:
			return false
		}
		return true
	})
}

func isSmall(t ir.Scalar) bool { return t.Bits == 8 || t == ir.Scalar{Kind: ir.Float, Bits: 16} }

func narrowInTwoSteps(c *pass.Context, b *ir.Builder, v ir.Value) {
	s, op := c.S, c.S.Op(v)
	from, to := op.Info().In[0].Kind, op.Info().Out
	long := b.Read(s.Srcs(v)[0], s.Comps(v))
	word := b.ALU(ir.ConversionOp(from, ir.Scalar{Kind: to.Kind, Bits: 32}), long)
	switch {
	case from != ir.Float: // an integer that a float has to round is too large for a half anyway
	case to.Kind == ir.Uint:
		word = b.ALU(ir.OpUMin, word, b.Const(32, ir.Mask(to.Bits)))
	case to.Kind == ir.Int:
		w := widening{Builder: *b, narrow: to.Bits, wide: 32}
		word = w.clamped(word)
	case op != ir.OpF2F16 || c.IsExact(v) || s.FloatControls.Of(to.Bits) != 0:
		word = roundedToOdd(b, long, word)
	}
	if from != ir.Float || to.Kind != ir.Float {
		op = ir.ConversionOp(to.Kind, to)
	}
	s.Rewrite(v, op, ir.Whole(word))
}

// roundedToOdd corrects the float next to a double, so that rounding it again gives what one rounding would. Of the two
// floats around a double that is no float, it takes the odd one, which is never a half or a tie between halves.
// See Boldo and Melquiond, "Emulation of FMA and correctly rounded sums" (2008).
func roundedToOdd(b *ir.Builder, long, near ir.Value) ir.Value {
	b.Flags |= ir.Exact
	wanted := b.ALU(ir.OpFAbs, long)
	got := b.ALU(ir.OpFAbs, b.ALU(ir.OpF2F64, near))
	isOver := b.ALU(ir.OpFLt, wanted, got)
	isOff := b.ALU(ir.OpIOr, isOver, b.ALU(ir.OpFLt, got, wanted))
	truncated := b.ALU(ir.OpIAdd, near, b.ALU(ir.OpINeg, b.ALU(ir.OpB2I32, isOver)))
	return b.ALU(ir.OpIOr, truncated, b.ALU(ir.OpB2I32, isOff))
}
