package selection

import (
	"nirlab/intelsim/internal/eu"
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
	case ir.OpFNeg, ir.OpINeg, ir.OpB2F16, ir.OpB2F32, ir.OpB2F64, ir.OpB2I8, ir.OpB2I16, ir.OpB2I32, ir.OpB2I64:
		b.Mov(dst, x.Neg())
	case ir.OpFAbs, ir.OpIAbs:
		b.Mov(dst, x.Absolute())
	case ir.OpFSub, ir.OpISub:
		b.Emit(eu.Add, dst, x, y.Neg())
	case ir.OpFCeil:
		floorOfNegative := b.Value(eu.Rndd, dst.Type, x.Neg())
		b.Mov(dst, floorOfNegative.Neg())
	case ir.OpF2B1, ir.OpI2B1:
		s.compare(dst, x, s.zero(x.Type), eu.CondNZ)
	case ir.OpFSign:
		s.copySign(dst, x, eu.Or, eu.ImmOf(x.Type, fp.Encode(x.Type.Bits(), 1)))
	case ir.OpBcsel:
		b.Cmp(eu.Null(eu.D), x, eu.ImmD(0), eu.CondNZ)
		b.Emit(eu.Sel, dst, y, o.in[2]).Predicate(false)
	case ir.OpFCselGt:
		s.selectIfPositive(dst, x, y, o.in[2])
	case ir.OpBitfieldSelect:
		s.selectBits(dst, x, y, o.in[2])
	case ir.OpIShl, ir.OpIShr, ir.OpUShr:
		if bits := x.Type.Bits(); uint64(bits) < s.Hardware.ALU.ShiftModulus(x.Type.Size()) {
			o.in[1] = b.Value(eu.And, eu.UD, y, eu.ImmUD(uint32(bits-1)))
		}
		return false
	case ir.OpBfi:
		if base, isKnown := s.ir.ConstChan(o.sources[2], 0); isKnown && base == 0 && s.convergent[o.sources[2].Value] {
			o.in[2] = x // none of the mask's bits is kept, so it serves for 0, and saves that a register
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
	case ir.OpFQuantize2F16:
		s.quantize(dst, x)
	default:
		return s.expandInteger(dst, o)
	}
	return true
}

func (s *selector) selectIfPositive(dst, tested, yes, no eu.Reg) {
	if s.Hardware.ALU.CSEL && dst.Type == eu.F {
		s.b.Emit(eu.Csel, dst, yes, no, tested).Cond = eu.CondG
		return
	}
	s.b.Cmp(eu.Null(tested.Type), tested, s.zero(tested.Type), eu.CondG)
	s.b.Emit(eu.Sel, dst, yes, no).Predicate(false)
}

func (s *selector) selectBits(dst, mask, yes, no eu.Reg) {
	if s.Hardware.ALU.BFN && dst.Type.Size() == eu.DwordSize {
		s.b.Emit(eu.Bfn, dst, mask, yes, no)
		return
	}
	differing := s.b.Value(eu.Xor, dst.Type, yes, no)
	s.b.Emit(eu.Xor, dst, s.b.Value(eu.And, dst.Type, differing, mask), no)
}

// copySign gives dst the sign bit of x, and where x is not zero, combines that with bits.
func (s *selector) copySign(dst, x eu.Reg, combine eu.Op, bits eu.Reg) {
	if x.Type.IsLong() {
		s.copyLongSign(dst, x, combine, bits)
		return
	}
	t := x.Type.Raw()
	s.b.Cmp(eu.Null(x.Type), x, eu.ImmOf(x.Type, 0), eu.CondNZ)
	s.b.Emit(eu.And, dst.As(t), x.As(t), eu.ImmOf(t, 1<<(8*t.Size()-1)))
	s.b.Emit(combine, dst.As(t), dst.As(t), bits.As(t)).Predicate(false)
}

// copyLongSign is copySign for a double. It works on the high half where it can, as a chip may have no quadwords.
func (s *selector) copyLongSign(dst, x eu.Reg, combine eu.Op, bits eu.Reg) {
	b := s.b
	zero := s.zero(x.Type)
	b.Cmp(eu.Null(x.Type), x, zero, eu.CondNZ)
	result := b.Value(eu.Mov, x.Type, zero)
	high := result.Subscript(eu.UD, 1)
	b.Emit(eu.And, high, x.Subscript(eu.UD, 1), eu.ImmUD(1<<topBit))
	if bits.File == eu.Imm {
		b.Emit(combine, high, high, bits.Subscript(eu.UD, 1)).Predicate(false)
	} else {
		b.Emit(combine, result.As(eu.UQ), result.As(eu.UQ), bits.As(eu.UQ)).Predicate(false)
	}
	b.Mov(dst, result)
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
	case x.Type.Size() != eu.DwordSize:
		s.lacksSize(s.current, x.Type)
	case o.op == ir.OpFindLsb && s.Hardware.ALU.BitField:
		return false
	case o.op == ir.OpFindLsb:
		x = b.Value(eu.And, eu.D, x, x.Neg()) // only the lowest bit
	case o.op == ir.OpIFindMsb && s.Release.Selection.Sequences.FlaglessFindMsb:
		fromTop := b.Value(eu.Fbh, eu.UD, x).As(eu.D)
		fromBottom := b.Value(eu.Add, eu.D, fromTop.Neg(), eu.ImmW(topBit))
		b.Emit(eu.Or, dst, fromBottom, fromTop.Subscript(eu.W, 1)) // which is all ones if no bit was found
		return true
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
	if piece.Type.Size() > dst.Type.Size() {
		s.lacksSize(s.current, dst.Type)
		return
	}
	if !ok {
		// Bytes are 1<<3 bits apart, and words 1<<4.
		index := o.in[1].Subscript(eu.IntType(min(o.in[1].Type.Size(), eu.DwordSize), false), 0)
		shift := s.b.Value(eu.Shl, eu.UD, index, eu.ImmUD(uint32(2+piece.Type.Size())))
		raw := o.in[0].Type.Raw()
		piece = s.b.Value(eu.Shr, raw, o.in[0].As(raw), shift).Subscript(piece.Type, 0)
	}
	s.convert(dst, piece)
}
