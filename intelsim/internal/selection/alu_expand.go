package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
	"nirlab/internal/fp"
	"nirlab/internal/ir"
)

const topBit = 31

// expand emits the operations that take a modifier, a region or several
// instructions, and reports whether o is one of them.
func (s *selector) expand(dst eu.Reg, o *operation) bool {
	b := s.b
	x := o.in[0]
	y := o.in[1]
	switch o.op {
	case ir.OpFNeg, ir.OpINeg, ir.OpB2F16, ir.OpB2F32, ir.OpB2I8, ir.OpB2I16, ir.OpB2I32:
		b.Mov(dst, x.Neg())
	case ir.OpFAbs, ir.OpIAbs:
		b.Mov(dst, x.Absolute())
	case ir.OpFSub, ir.OpISub:
		b.Emit(eu.Add, dst, x, y.Neg())
	case ir.OpFCeil:
		floorOfNegative := b.Value(eu.Rndd, dst.Type, x.Neg())
		b.Mov(dst, floorOfNegative.Neg())
	case ir.OpF2B1, ir.OpI2B1:
		s.compare(dst, x, eu.ImmOf(x.Type, 0), eu.CondNZ)
	case ir.OpFSign:
		one := fp.Encode(uint8(8*x.Type.Size()), 1)
		s.copySign(dst, x, eu.Or, eu.ImmOf(eu.IntType(x.Type.Size(), false), one))
	case ir.OpBcsel:
		b.Cmp(eu.Null(eu.D), x, eu.ImmD(0), eu.CondNZ)
		b.Emit(eu.Sel, dst, y, o.in[2]).Predicate(false)
	case ir.OpIMul32x16, ir.OpUMul32x16:
		y = y.Subscript(eu.IntType(2, y.Type.IsSigned()), 0)
		if s.Hardware.ALU.Multiplier == platform.WordInSource0 {
			x, y = y, x
		}
		b.Emit(eu.Mul, dst, x, y)
	case ir.OpUSubSat:
		b.Cmp(eu.Null(x.Type), x, y, eu.CondG)
		b.Emit(eu.Add, dst, x, y.Neg())
		b.Emit(eu.Sel, dst, dst, eu.ImmOf(dst.Type, 0)).Predicate(false)
	case ir.OpIShl, ir.OpIShr, ir.OpUShr:
		if bits := 8 * x.Type.Size(); bits <= topBit {
			// The hardware counts modulo 32 at every size.
			o.in[1] = b.Value(eu.And, eu.UD, y, eu.ImmUD(uint32(bits-1)))
		}
		return false
	case ir.OpIMod:
		s.modulo(dst, x, y)
	case ir.OpUFindMsb, ir.OpIFindMsb, ir.OpFindLsb:
		return s.findBit(dst, o)
	case ir.OpExtractU8, ir.OpExtractI8, ir.OpExtractU16, ir.OpExtractI16:
		s.extract(dst, o)
	case ir.OpPackHalf2x16Split:
		s.packHalves(dst, x, y)
	case ir.OpUnpackHalf2x16SplitX:
		s.unpackHalf(dst, x, 0)
	case ir.OpUnpackHalf2x16SplitY:
		s.unpackHalf(dst, x, 1)
	default:
		return false
	}
	return true
}

// copySign gives dst the sign bit of x, and where x is not zero, combines that with bits.
func (s *selector) copySign(dst, x eu.Reg, combine eu.Op, bits eu.Reg) {
	t := eu.IntType(x.Type.Size(), false)
	s.b.Cmp(eu.Null(x.Type), x, eu.ImmOf(x.Type, 0), eu.CondNZ)
	s.b.Emit(eu.And, dst.As(t), x.As(t), eu.ImmOf(t, 1<<(8*t.Size()-1)))
	s.b.Emit(combine, dst.As(t), dst.As(t), bits.As(t)).Predicate(false)
}

// modulo corrects a remainder that is not zero when the operands' signs differ.
func (s *selector) modulo(dst, x, y eu.Reg) {
	s.require(s.Hardware.Math.IntDivide, "imod")
	result := s.b.Value(eu.IntRem, dst.Type, x, y)
	s.b.Mov(eu.Null(eu.D), result).Cond = eu.CondNZ
	s.b.Emit(eu.Xor, eu.Null(eu.D), x, y).Predicate(false).Cond = eu.CondL
	s.b.Emit(eu.Add, result, result, y).Predicate(false)
	s.b.Mov(dst, result)
}

// findBit emits the searches that need more than one instruction. The hardware
// counts from the top bit, and the IR from the bottom.
func (s *selector) findBit(dst eu.Reg, o *operation) bool {
	b := s.b
	x := o.in[0]
	switch {
	case o.op == ir.OpFindLsb && s.Hardware.ALU.BitField:
		return false
	case o.op == ir.OpFindLsb:
		x = b.Value(eu.And, eu.D, x, x.Neg()) // only the lowest bit
	case o.op == ir.OpIFindMsb && s.Hardware.ALU.BitField:
		b.Emit(eu.Fbh, dst.As(eu.UD), x)
		b.Cmp(eu.Null(eu.D), dst, eu.ImmD(-1), eu.CondNZ)
		b.Emit(eu.Add, dst, dst.Neg(), eu.ImmD(topBit)).Predicate(false)
		return true
	case o.op == ir.OpIFindMsb:
		sign := b.Value(eu.Asr, eu.D, x, eu.ImmD(topBit))
		x = b.Value(eu.Xor, eu.D, sign, x)
	}
	b.Emit(eu.Lzd, dst.As(eu.UD), x.As(eu.UD))
	b.Emit(eu.Add, dst, dst.Neg(), eu.ImmD(topBit))
	return true
}

// extracted returns the region of the byte or word that an extract op takes, if
// its number is a constant within the operand.
func (s *selector) extracted(o *operation) (eu.Reg, bool) {
	var t eu.Type
	switch o.op {
	case ir.OpExtractU8:
		t = eu.UB
	case ir.OpExtractI8:
		t = eu.B
	case ir.OpExtractU16:
		t = eu.UW
	case ir.OpExtractI16:
		t = eu.W
	default:
		return eu.Reg{}, false
	}
	index, ok := s.constantIn(o.sources[1].Value, o.sources[1].Comp())
	if !ok || index >= uint32(o.in[0].Type.Size()/t.Size()) {
		return eu.Reg{Type: t}, false
	}
	return o.in[0].Subscript(t, int(index)), true
}

func (s *selector) extract(dst eu.Reg, o *operation) {
	piece, ok := s.extracted(o)
	if !ok {
		// Bytes are 1<<3 bits apart, and words 1<<4.
		shift := s.b.Value(eu.Shl, eu.UD, o.in[1].As(eu.UD), eu.ImmUD(uint32(2+piece.Type.Size())))
		piece = s.b.Value(eu.Shr, eu.UD, o.in[0].As(eu.UD), shift).Subscript(piece.Type, 0)
	}
	s.b.Mov(dst, piece)
}
