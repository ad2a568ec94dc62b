package selection

import (
	"math"
	"math/bits"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// Some pairs of IR ops are one instruction, since a region or a modifier does the work of the first.
//
//	u2f32(extract_u8(x, 1))   =>  mov v1F v0.1<4>UB
//	iand(inot(x), y)          =>  and v2D ~v0D v1D

// fuse emits an operation together with one that computes its source, where
// that is cheaper, and reports whether it did. The other is emitted too, and
// dies if nothing else reads it.
func (s *selector) fuse(dst eu.Reg, o *operation) bool {
	switch o.op {
	case ir.OpI2F32, ir.OpU2F32, ir.OpI2I8, ir.OpU2U8, ir.OpI2I16, ir.OpU2U16:
		return s.convertExtracted(dst, o)
	case ir.OpB2F32, ir.OpB2I32:
		return s.convertInverted(dst, o)
	case ir.OpFMul:
		return s.multiplyBySign(dst, o)
	case ir.OpIMul:
		return s.multiplyByWidth(dst, o)
	case ir.OpBcsel:
		return s.selectByFacing(dst, o)
	case ir.OpINot:
		return s.invertLogic(dst, o)
	case ir.OpIAnd, ir.OpIOr, ir.OpIXor:
		s.absorbInversions(o)
	}
	return false
}

// producer returns the ALU operation that computes a source, if it can be repeated here.
func (s *selector) producer(src ir.Src) (operation, bool) {
	if op := s.ir.Op(src.Value); op.Class() != ir.ClassALU || op.IsVec() || !s.canRepeat(src.Value) {
		return operation{}, false
	}
	return s.operation(src), true
}

// convertInverted turns a false boolean into 1. True is -1, so adding 1 does that.
func (s *selector) convertInverted(dst eu.Reg, o *operation) bool {
	operand, isInverted := s.lookThrough(o.sources[0], ir.OpINot)
	if isInverted && s.Release.Selection.Sequences.MaskedBooleans {
		one := uint32(1)
		if dst.Type == eu.F {
			one = math.Float32bits(1)
		}
		s.b.Emit(eu.And, dst.As(eu.UD), s.scalar(operand, ir.Int).Neg(), eu.ImmUD(one))
		return true
	}
	if !isInverted || s.Hardware.Regions.Aligned { // mixed types need aligned regions
		return false
	}
	s.b.Emit(eu.Add, dst, s.scalar(operand, ir.Int), eu.ImmD(1))
	return true
}

func (s *selector) convertExtracted(dst eu.Reg, o *operation) bool {
	extract, _ := s.producer(o.sources[0])
	piece, isRegion := s.extracted(&extract)
	keepsSign := o.op != ir.OpU2F32 || !piece.Type.IsSigned()
	whole := o.in[0].Type
	if !isRegion || !keepsSign || piece.Type.Size() == whole.Size() || whole.IsLong() {
		return false
	}
	if dst.Type == eu.F && s.Hardware.Regions.Aligned && s.Release.Selection.Sequences.NarrowingByRegion {
		return s.convertAligned(dst, piece)
	}
	s.b.Mov(dst, piece)
	return true
}

// convertAligned converts a byte or a word to a float, if that takes no copy to meet the rule of aligned regions.
func (s *selector) convertAligned(dst, piece eu.Reg) bool {
	isFirst := piece.Offset%eu.DwordSize == 0
	switch {
	case piece.IsConvergent() && piece.Type.Size() == 1:
		if !isFirst || s.program.Width != s.program.DwordsPerReg() {
			return false
		}
		piece.Mode = eu.Direct
		piece = piece.Strided(eu.DwordSize)
	case !piece.IsConvergent() && !isFirst:
		return false
	}
	s.b.Mov(dst, piece)
	return true
}

// multiplyBySign flips the other factor's sign bit. It gives zero for a zero
// times an infinity or a NaN, which an exact product does not.
func (s *selector) multiplyBySign(dst eu.Reg, o *operation) bool {
	if dst.Type.IsLong() && !s.Hardware.ALU.Int64 {
		return false
	}
	for i, src := range o.sources[:2] {
		operand, ok := s.lookThrough(src, ir.OpFSign)
		other := o.in[1-i]
		if ok && s.ir.UsedOnce(src.Value) && !s.isExact(s.current) && !dst.SameSpace(other) {
			s.copySign(dst, s.scalar(operand, ir.Float), eu.Xor, other)
			return true
		}
	}
	return false
}

func (s *selector) multiplyByWidth(dst eu.Reg, o *operation) bool {
	for i, src := range o.sources[:2] {
		if s.ir.Op(src.Value) == ir.OpLoadSimdWidthIntel {
			s.b.Emit(eu.Shl, dst, o.in[1-i], eu.ImmUD(s.log2Width()))
			return true
		}
	}
	return false
}

func (s *selector) log2Width() uint32 { return uint32(bits.TrailingZeros(uint(s.program.Width))) }

// selectByFacing builds gl_FrontFacing ? 1.0 : -1.0 from the back-facing bit,
// which lands on the float's sign.
func (s *selector) selectByFacing(dst eu.Reg, o *operation) bool {
	if s.ir.Op(o.sources[0].Value) != ir.OpLoadFrontFace || dst.Type.Size() != 4 {
		return false
	}
	one, minusOne := math.Float32bits(1), math.Float32bits(-1)
	front, _ := s.ir.ConstChan(o.sources[1], 0)
	back, _ := s.ir.ConstChan(o.sources[2], 0)
	if min(front, back) != uint64(one) || max(front, back) != uint64(minusOne) {
		return false
	}
	facing := s.facingSigns()
	facing.Negate = front != uint64(one)
	high := s.b.Temp(eu.D)
	s.b.Undef(high)
	s.b.Emit(eu.Or, high.Subscript(eu.W, 1), facing, eu.ImmUW(uint16(one>>16)))
	s.b.Emit(eu.And, dst.As(eu.D), high, eu.ImmD(int32(minusOne)))
	return true
}

// absorbInversions turns inverted sources of a logic operation into modifiers.
func (s *selector) absorbInversions(o *operation) {
	for i, src := range o.sources[:2] {
		if operand, ok := s.lookThrough(src, ir.OpINot); ok && s.Hardware.ALU.LogicalNegate {
			o.in[i] = s.scalar(operand, ir.Int).Neg()
		}
	}
}

// invertLogic pushes an inversion into a logic operation, by De Morgan's laws.
func (s *selector) invertLogic(dst eu.Reg, o *operation) bool {
	inner, ok := s.producer(o.sources[0])
	if !ok || !s.Hardware.ALU.LogicalNegate {
		return false
	}
	var dual eu.Op
	switch inner.op {
	case ir.OpIAnd:
		dual = eu.Or
	case ir.OpIOr:
		dual = eu.And
	case ir.OpIXor:
		dual = eu.Xor
	default:
		return false
	}
	s.absorbInversions(&inner)
	x := inner.in[0].As(dst.Type).Neg()
	y := inner.in[1].As(dst.Type)
	if dual != eu.Xor {
		y = y.Neg()
	}
	s.b.Emit(dual, dst, x, y)
	return true
}
