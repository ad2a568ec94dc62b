package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// Most opcodes take only some sizes, and the IR's passes lower the rest. Selection emits the same
// code at every size, and then looks whether it has asked for what the chip cannot do.

// checkTypes fails if any of the instructions for v has a type that its opcode lacks.
func (s *selector) checkTypes(v ir.Value, insts []eu.Inst) {
	for at := range insts {
		in := &insts[at]
		for _, src := range in.Src {
			if src.File == eu.None || onlyMoves(in) {
				break
			}
			s.checkType(v, in.Op, src.Type)
		}
		if in.Op == eu.Mov && !onlyMoves(in) {
			s.checkType(v, in.Op, in.Dst.Type)
		}
	}
}

// onlyMoves reports whether an instruction can be done with other types, if the chip lacks its own.
func onlyMoves(in *eu.Inst) bool {
	switch in.Op {
	case eu.Mov:
		return in.IsRawMove() && in.Dst.Type != eu.HF
	case eu.Sel:
		return in.Cond == eu.CondNone && in.Dst.Type.IsLong()
	}
	return in.Op == eu.Broadcast || in.Op == eu.MovIndirect
}

func (s *selector) checkType(v ir.Value, op eu.Op, t eu.Type) {
	names := [...]string{eu.HF: "16-bit floats", eu.DF: "doubles", eu.Q: "64-bit integers", eu.UQ: "64-bit integers"}
	switch {
	case !s.program.HasType(t):
		s.require(false, s.ir.Op(v).String()+" on "+names[t])
	case !s.opcodeTakes(op, t):
		s.lacksSize(v, t)
	}
}

func (s *selector) lacksSize(v ir.Value, t eu.Type) {
	s.fail("the %s back end has no instruction for %s on %d bits", s.Hardware.Title, s.ir.Op(v), t.Bits())
}

// opcodeTakes reports whether an opcode has sources of a type. [Mesa]
func (s *selector) opcodeTakes(op eu.Op, t eu.Type) bool {
	isByte := t.Size() == 1
	switch {
	case t.Size() == eu.DwordSize, op == eu.Mov, op == eu.Not, op == eu.Dim, op == eu.F16To32:
		return true
	case op.Is(eu.Math):
		return t == eu.HF && s.Hardware.Math.Halves
	case op.IsDerivative():
		return t == eu.HF
	}
	switch op {
	case eu.Sel, eu.Cmp, eu.Add, eu.Mad, eu.And, eu.Or, eu.Xor, eu.Shl, eu.Asr, eu.SelectEnabled, eu.Pack:
		return !isByte
	case eu.Shr:
		return !isByte || s.ir.Op(s.current).Class() != ir.ClassALU // the payload has a few bytes to shift
	case eu.Mul:
		return t == eu.DF || t.Size() == 2
	case eu.Add3, eu.Rol, eu.Ror:
		return t.Size() == 2
	}
	return op == eu.PixelX || op == eu.PixelY
}
