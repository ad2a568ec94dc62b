package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// form is an IR op that is one instruction.
type form struct {
	op       eu.Op
	cond     eu.Cond
	saturate bool
	reversed bool // the instruction takes the sources last to first
}

var forms = [ir.OpCount]form{
	ir.OpMov: {op: eu.Mov}, ir.OpB2B1: {op: eu.Mov}, ir.OpFSat: {op: eu.Mov, saturate: true},
	ir.OpFAdd: {op: eu.Add}, ir.OpIAdd: {op: eu.Add}, ir.OpUAddSat: {op: eu.Add, saturate: true},
	ir.OpIAddSat: {op: eu.Add, saturate: true}, ir.OpIAdd3: {op: eu.Add3},
	ir.OpFMul: {op: eu.Mul}, ir.OpIMul: {op: eu.Mul},
	ir.OpIMulHigh: {op: eu.MulHigh}, ir.OpUMulHigh: {op: eu.MulHigh},
	ir.OpFFma: {op: eu.Mad, reversed: true}, ir.OpFLrp: {op: eu.Lrp, reversed: true},

	ir.OpFMin: {op: eu.Sel, cond: eu.CondL}, ir.OpFMax: {op: eu.Sel, cond: eu.CondGE},
	ir.OpIMin: {op: eu.Sel, cond: eu.CondL}, ir.OpIMax: {op: eu.Sel, cond: eu.CondGE},
	ir.OpUMin: {op: eu.Sel, cond: eu.CondL}, ir.OpUMax: {op: eu.Sel, cond: eu.CondGE},

	ir.OpFLt: {op: eu.Cmp, cond: eu.CondL}, ir.OpFGe: {op: eu.Cmp, cond: eu.CondGE},
	ir.OpILt: {op: eu.Cmp, cond: eu.CondL}, ir.OpIGe: {op: eu.Cmp, cond: eu.CondGE},
	ir.OpULt: {op: eu.Cmp, cond: eu.CondL}, ir.OpUGe: {op: eu.Cmp, cond: eu.CondGE},
	ir.OpFEq: {op: eu.Cmp, cond: eu.CondZ}, ir.OpFNeu: {op: eu.Cmp, cond: eu.CondNZ},
	ir.OpIEq: {op: eu.Cmp, cond: eu.CondZ}, ir.OpINe: {op: eu.Cmp, cond: eu.CondNZ},

	ir.OpFTrunc: {op: eu.Rndz}, ir.OpFFloor: {op: eu.Rndd},
	ir.OpFRoundEven: {op: eu.Rnde}, ir.OpFFract: {op: eu.Frc},

	ir.OpFRcp: {op: eu.Rcp}, ir.OpFRsq: {op: eu.Rsq}, ir.OpFSqrt: {op: eu.Sqrt},
	ir.OpFExp2: {op: eu.Exp2}, ir.OpFLog2: {op: eu.Log2}, ir.OpFPow: {op: eu.Pow},
	ir.OpFSin: {op: eu.Sin}, ir.OpFCos: {op: eu.Cos},
	ir.OpIDiv: {op: eu.IntDiv}, ir.OpUDiv: {op: eu.IntDiv}, ir.OpIRem: {op: eu.IntRem}, ir.OpUMod: {op: eu.IntRem},

	ir.OpINot: {op: eu.Not}, ir.OpIAnd: {op: eu.And}, ir.OpIOr: {op: eu.Or}, ir.OpIXor: {op: eu.Xor},
	ir.OpIShl: {op: eu.Shl}, ir.OpIShr: {op: eu.Asr}, ir.OpUShr: {op: eu.Shr},
	ir.OpURol: {op: eu.Rol}, ir.OpURor: {op: eu.Ror},

	ir.OpUClz: {op: eu.Lzd}, ir.OpBitCount: {op: eu.Cbit}, ir.OpFindLsb: {op: eu.Fbl},
	ir.OpBitfieldReverse: {op: eu.Bfrev},
	ir.OpUBfe:            {op: eu.Bfe, reversed: true}, ir.OpIBfe: {op: eu.Bfe, reversed: true},
	ir.OpBfm: {op: eu.Bfi1}, ir.OpBfi: {op: eu.Bfi2},

	ir.OpFDdx: {op: eu.DdxCoarse}, ir.OpFDdxCoarse: {op: eu.DdxCoarse}, ir.OpFDdxFine: {op: eu.DdxFine},
	ir.OpFDdy: {op: eu.DdyCoarse}, ir.OpFDdyCoarse: {op: eu.DdyCoarse}, ir.OpFDdyFine: {op: eu.DdyFine},
}

// operation is one component of an ALU instruction.
type operation struct {
	op      ir.Op
	sources [4]ir.Src
	in      [4]eu.Reg // the sources, typed as the op reads them
	n       int
}

func (s *selector) operation(result ir.Src) (o operation) {
	o.op = s.ir.Op(result.Value)
	types := o.op.Info().In
	sources := s.ir.Srcs(result.Value)
	o.n = min(len(types), len(o.in))
	for i := range o.n {
		o.sources[i] = sources[i].Chan(result.Comp())
		o.in[i] = s.scalar(o.sources[i], types[i].Kind)
	}
	return o
}

func (s *selector) alu(v ir.Value) {
	op := s.ir.Op(v)
	if (op.IsVec() || op == ir.OpMov) && s.gathers(v) {
		s.gatherComponents(v, ir.Uint, func(c int) eu.Reg { return s.copiedComponent(v, c) })
		return
	}
	dst := s.dest(v, op.Info().Out.Kind)
	if op.Is(ir.Repacks) {
		s.repack(dst, v)
		return
	}
	s.controlsFor(op, dst.Type)
	for c := range s.ir.Comps(v) {
		if op.IsVec() || op == ir.OpMov {
			s.b.Mov(s.b.Nth(dst, c), s.copiedComponent(v, c))
		} else {
			o := s.operation(ir.Chan(v, c))
			s.compute(s.b.Nth(dst, c), &o)
		}
	}
}

// copiedComponent returns the source of a component of a vec or a mov.
func (s *selector) copiedComponent(v ir.Value, c int) eu.Reg {
	if s.ir.Op(v) == ir.OpMov {
		return s.copied(s.scalar(s.ir.Srcs(v)[0].Chan(c), ir.Uint))
	}
	return s.copied(s.scalar(s.ir.Srcs(v)[c], ir.Uint))
}

// compute emits an operation. dst may be the register of one of its sources.
func (s *selector) compute(dst eu.Reg, o *operation) {
	if s.uses.otherSizes && s.computeBytes(dst, o) {
		return
	}
	if s.fuse(dst, o) || s.expand(dst, o) || s.convertOrPack(dst, o) {
		return
	}
	s.emitForm(dst, o)
}

// computeBytes computes in words what gives the same low bytes there, since bytes are only ever moved.
// It reports whether o is such an operation on bytes.
func (s *selector) computeBytes(dst eu.Reg, o *operation) bool {
	if o.in[o.n-1].Type.Size() != 1 {
		return false
	}
	switch o.op {
	case ir.OpIAdd, ir.OpISub, ir.OpIMul, ir.OpIAnd, ir.OpIOr, ir.OpIXor, ir.OpINot, ir.OpBcsel, ir.OpI2B1,
		ir.OpIMin, ir.OpIMax, ir.OpUMin, ir.OpUMax, ir.OpILt, ir.OpIGe, ir.OpULt, ir.OpUGe, ir.OpIEq, ir.OpINe:
	default:
		return false
	}
	for i, src := range o.in[:o.n] {
		if src.Type.Size() == 1 {
			o.in[i] = s.b.Fresh(eu.IntType(2, src.Type.IsSigned()))
			s.b.Mov(o.in[i], src)
		}
	}
	result := dst
	if dst.Type.Size() == 1 {
		result = s.b.Fresh(eu.IntType(2, dst.Type.IsSigned()))
	}
	if !s.expand(result, o) {
		s.emitForm(result, o)
	}
	if result != dst {
		s.b.Mov(dst, result)
	}
	return true
}

func (s *selector) emitForm(dst eu.Reg, o *operation) {
	f := forms[o.op]
	if f.op == eu.Nop {
		s.unlowered(s.current)
		return
	}
	s.require(s.hasOpcode(f.op), o.op.String())
	if f.op == eu.Cmp {
		s.compare(dst, o.in[0], o.in[1], f.cond)
		return
	}
	if f.reversed {
		o.in[0], o.in[2] = o.in[2], o.in[0]
	}
	if f.op == eu.Fbl {
		dst = dst.As(eu.UD)
	}
	for i := range o.n {
		wantsOneType := f.op.Is(eu.ThreeSource) || f.op == eu.Fbl
		if wantsOneType && o.in[i].Type.Size() == dst.Type.Size() {
			o.in[i].Type = dst.Type
		}
	}
	in := s.b.Emit(f.op, dst, o.in[:o.n]...)
	in.Cond, in.Saturate = f.cond, f.saturate
}

func (s *selector) hasOpcode(op eu.Op) bool {
	switch op {
	case eu.Lrp:
		return s.Hardware.ALU.LRP
	case eu.Add3:
		return s.Hardware.ALU.ADD3
	case eu.Rol, eu.Ror:
		return s.Hardware.ALU.Rotate
	case eu.Pow:
		return s.Hardware.Math.Pow
	case eu.IntDiv, eu.IntRem:
		return s.Hardware.Math.IntDivide
	case eu.Bfe, eu.Bfi1, eu.Bfi2, eu.Bfrev, eu.Cbit, eu.Fbl:
		return s.Hardware.ALU.BitField
	}
	return true
}

// compare writes a boolean. CMP's result is as wide as its sources, so a narrow
// one is extended afterwards, and of a long one the low half is taken.
func (s *selector) compare(dst, x, y eu.Reg, cond eu.Cond) {
	size := x.Type.Size()
	if size == dst.Type.Size() {
		s.b.Cmp(dst, x, y, cond)
		return
	}
	outcome := s.b.Fresh(x.Type)
	outcome.Mode = dst.Mode
	s.b.Cmp(outcome, x, y, cond)
	part := eu.W
	if x.Type.IsLong() {
		part = eu.UD // not D, so this is a conversion and no pass takes it for a copy [observed]
	}
	low := outcome.Subscript(part, 0)
	if dst.IsConvergent() {
		low = low.Component(0)
	}
	s.b.Mov(dst.As(eu.D), low)
}
