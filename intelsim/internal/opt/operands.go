package opt

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/fp"
)

// isTypeless reports whether the instruction only passes bits on, so that any
// type of the same size would do.
func (o *optimizer) isTypeless(in *eu.Inst) bool {
	copiesOne := in.Op == eu.LoadPayload && in.NumSrc == 1 && o.Release.Optimizer.Copies.RetypesPayloads
	picksSource := in.Op == eu.Mov || in.Op == eu.Sel || copiesOne
	if !picksSource || in.Cond != eu.CondNone || in.Saturate {
		return false
	}
	for _, src := range o.Sources(in) {
		isTyped := src.File == eu.Attr && o.Release.Optimizer.Copies.TypedAttributes
		if src.Type != in.Dst.Type || src.HasModifiers() || isTyped {
			return false
		}
	}
	return true
}

func (o *optimizer) retype(in *eu.Inst, t eu.Type) {
	in.Dst.Type = t
	sources := o.Sources(in)
	for i := range sources {
		sources[i].Type = t
	}
}

// copiesWholeRegister reports whether a LoadPayload copies one virtual register as it is.
func (o *optimizer) copiesWholeRegister(in *eu.Inst) bool {
	sources := o.Sources(in)
	if in.Dst.File != eu.VGRF || o.IsPartialWrite(in) || len(sources) == 0 || sources[0].File != eu.VGRF {
		return false
	}
	first := eu.Reg{File: eu.VGRF, Stride: 1, Nr: sources[0].Nr}
	return o.isRun(in, first) && in.Written == o.BytesIn(o.VGRFSize[first.Nr])
}

// isRun reports whether a LoadPayload's sources are the adjacent registers from next on.
func (o *optimizer) isRun(in *eu.Inst, next eu.Reg) bool {
	for i, src := range o.Sources(in) {
		if !src.IsContiguous() || src != next.As(src.Type) {
			return false
		}
		next = next.Plus(o.PayloadSize(in, i, src))
	}
	return true
}

func signBit(t eu.Type) uint64 { return 1 << (8*t.Size() - 1) }

// isNegative reports whether an immediate of a signed type has its sign bit set.
func isNegative(r eu.Reg) bool {
	return r.File == eu.Imm && r.Type.IsSigned() && r.Bits()&signBit(r.Type) != 0
}

// isDenormal reports whether a float immediate is too small to be normal, and not zero.
func isDenormal(r eu.Reg) bool {
	magnitude := r.Bits() &^ signBit(r.Type)
	return magnitude != 0 && magnitude>>fp.FractionBits(r.Type.Bits()) == 0
}

// negated returns the negative of an immediate or a register.
func negated(r eu.Reg) eu.Reg {
	switch {
	case r.File != eu.Imm:
		return r.Neg()
	case r.Type.IsFloat():
		return eu.ImmOf(r.Type, r.Bits()^signBit(r.Type))
	}
	return eu.ImmOf(r.Type, -r.Bits())
}

// withoutSign splits an operand into its sign and the rest.
func withoutSign(r eu.Reg) (rest eu.Reg, negative bool) {
	if r.Negate || isNegative(r) {
		return negated(r), true
	}
	return r, false
}

func samePair(a, b, c, d eu.Reg) bool { return a == c && b == d || a == d && b == c }

func sameChannels(a, b *eu.Inst) bool {
	return a.ExecSize == b.ExecSize && a.Group == b.Group && a.NoMask == b.NoMask
}

func sameTriple(x, y [3]eu.Reg) bool {
	for i := range y {
		if x[0] == y[i] && samePair(x[1], x[2], y[(i+1)%3], y[(i+2)%3]) {
			return true
		}
	}
	return false
}

// isBound reports whether the instruction is a minimum or a maximum.
func isBound(in *eu.Inst) bool { return in.Op == eu.Sel && in.Cond != eu.CondNone }

// commutes reports whether the first two sources may change places.
func (o *optimizer) commutes(in *eu.Inst) bool {
	return in.Op.Is(eu.Commutes) || isBound(in) && o.Release.Optimizer.Algebra.CommutesWidely
}

// takesModifiersAt reports whether source i may be negated or absolute. The moves of a payload may, but for its header.
func (o *optimizer) takesModifiersAt(in *eu.Inst, i int) bool {
	if in.Op == eu.LoadPayload {
		return i >= int(in.Header)
	}
	return o.TakesModifiers(in)
}
