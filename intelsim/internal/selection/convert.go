package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// A move converts between its operands' types. One between regions of equal types packs and unpacks.
//
//	i2f64 x                    =>  mov v1DF v0D
//	unpack_64_2x32_split_y x   =>  mov v1UD v0.1<2>UD

// convertOrPack emits an operation that changes a value's type or size, and reports whether o is one.
func (s *selector) convertOrPack(dst eu.Reg, o *operation) bool {
	switch o.op {
	case ir.OpPack64From2x32Split, ir.OpPack32From2x16Split, ir.OpPack32From4x8Split:
		s.pack(dst, o.in[:o.n]...)
	case ir.OpUnpack64To2x32SplitX, ir.OpUnpack32To2x16SplitX:
		s.b.Mov(dst, o.in[0].Subscript(dst.Type, 0))
	case ir.OpUnpack64To2x32SplitY, ir.OpUnpack32To2x16SplitY:
		s.b.Mov(dst, o.in[0].Subscript(dst.Type, 1))
	default:
		if !o.op.Is(ir.Conversion) {
			return false
		}
		s.convert(dst, o.in[0])
	}
	return true
}

// convert adds a move, or two where it leaps between 64 bits and bytes or half floats. [via Mesa: BDW PRM 2a, "Move"]
func (s *selector) convert(dst, src eu.Reg) {
	isSmall := func(t eu.Type) bool { return t.Size() == 1 || t == eu.HF }
	from, to := src.Type, dst.Type
	switch {
	case from.IsLong() && to.IsLong() && !from.IsFloat() && !to.IsFloat():
		s.b.Mov(dst, src.As(to))
	case to.Size() < min(from.Size(), eu.DwordSize) && !from.IsFloat() && !to.IsFloat() &&
		s.Release.Selection.Sequences.NarrowingByRegion:
		s.b.Mov(dst, src.Subscript(to, 0))
	case from == eu.DF && to == eu.HF:
		s.lacksSize(s.current, from) // by way of a float, it would be rounded twice
	case from.IsLong() && isSmall(to):
		middle := s.b.Value(eu.Mov, dwordLike(to), src)
		s.b.Mov(dst, middle).Saturate = from.IsFloat()
	case isSmall(from) && to.IsLong():
		s.b.Mov(dst, s.b.Value(eu.Mov, dwordLike(from), src))
	default:
		s.b.Mov(dst, src)
	}
}

// dwordLike returns the 32-bit type of the same kind.
func dwordLike(t eu.Type) eu.Type {
	if t.IsFloat() {
		return eu.F
	}
	return eu.IntType(eu.DwordSize, t.IsSigned())
}

// pack joins integers of one type, the first lowest.
func (s *selector) pack(dst eu.Reg, parts ...eu.Reg) {
	dst = dst.As(dst.Type.Raw())
	if len(parts) == 2 {
		s.b.Emit(eu.Pack, dst, parts...)
		return
	}
	whole := s.b.Fresh(dst.Type)
	for i, part := range parts {
		s.b.Mov(whole.Subscript(part.Type, i), part)
	}
	s.b.Mov(dst, whole)
}

// packed returns a new quadword of two dwords.
func (s *selector) packed(low, high eu.Reg) eu.Reg {
	return s.b.Value(eu.Pack, eu.UQ, low.As(eu.UD), high.As(eu.UD))
}

// repack turns a vector into a scalar of the same bits, or back.
func (s *selector) repack(dst eu.Reg, v ir.Value) {
	src := s.ir.Srcs(v)[0]
	if s.ir.Comps(v) > 1 {
		for c := range s.ir.Comps(v) {
			s.b.Mov(s.b.Nth(dst, c), s.scalar(src, ir.Uint).Subscript(dst.Type, c))
		}
		return
	}
	var parts []eu.Reg
	for c := range s.ir.SrcComps(v, 0) {
		parts = append(parts, s.scalar(src.Chan(c), ir.Uint))
	}
	s.pack(dst, parts...)
}
