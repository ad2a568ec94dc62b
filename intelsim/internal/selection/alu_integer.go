package selection

import (
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
	"nirlab/internal/ir"
)

// expandInteger is expand for the products and the saturating differences.
func (s *selector) expandInteger(dst eu.Reg, o *operation) bool {
	b := s.b
	x := o.in[0]
	y := o.in[1]
	switch o.op {
	case ir.OpIMul32x16, ir.OpUMul32x16:
		y = y.Subscript(eu.IntType(2, y.Type.IsSigned()), 0)
		if s.Hardware.ALU.Multiplier == platform.WordInSource0 {
			x, y = y, x
		}
		b.Emit(eu.Mul, dst, x, y)
	case ir.OpIMulHigh, ir.OpUMulHigh:
		if x.Type.Size() != 2 {
			return false
		}
		product := b.Value(eu.Mul, dwordLike(x.Type), x, y)
		b.Mov(dst, product.Subscript(dst.Type, 1))
	case ir.OpIMul2x32To64, ir.OpUMul2x32To64:
		s.longProduct(dst, x, y)
	case ir.OpUSubSat:
		b.Cmp(eu.Null(x.Type), x, y, eu.CondG)
		b.Emit(eu.Add, dst, x, y.Neg())
		b.Emit(eu.Sel, dst, dst, s.zero(dst.Type)).Predicate(false)
	case ir.OpISubSat:
		// The least integer has no negative, but each half of it has.
		half := b.Value(eu.Asr, y.Type, y, eu.ImmUD(1))
		rest := b.Value(eu.Add, y.Type, y, half.Neg())
		b.Emit(eu.Add, half, x, half.Neg()).Saturate = true
		b.Emit(eu.Add, dst, half, rest.Neg()).Saturate = true
	default:
		return s.packedDot(dst, o)
	}
	return true
}

// longProduct multiplies two dwords into a quadword.
func (s *selector) longProduct(dst, x, y eu.Reg) {
	if s.Hardware.ALU.Int64 && s.Hardware.ALU.Multiplier == platform.TwoDwords {
		s.b.Emit(eu.Mul, dst, x, y)
		return
	}
	low := s.b.Value(eu.Mul, x.Type, x, y)
	high := s.b.Value(eu.MulHigh, x.Type, x, y)
	s.pack(dst, low, high)
}

func (s *selector) packedDot(dst eu.Reg, o *operation) bool {
	if o.op < ir.OpSDot4x8IAdd || o.op > ir.OpSUDot4x8IAddSat {
		return false
	}
	s.require(s.Hardware.ALU.DP4A, o.op.String())
	dot := ir.PackedDots[slices.IndexFunc(ir.PackedDots, func(dot ir.PackedDot) bool { return dot.Op == o.op })]
	factor := func(i int) eu.Reg { return o.in[i].As(eu.IntType(eu.DwordSize, dot.Signed[i])) }
	s.b.Emit(eu.Dp4a, dst, o.in[2], factor(0), factor(1)).Saturate = dot.Saturates
	return true
}
