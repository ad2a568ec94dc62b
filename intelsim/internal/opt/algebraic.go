package opt

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/legalize"
	"nirlab/internal/fp"
)

// An instruction with a trivial operand becomes a simpler one, which copy propagation can then remove.
//
//	add v1D v0D 0D        =>  mov v1D v0D
//	mad v3F v1F v2F 1F    =>  add v3F v1F v2F

// algebraic simplifies what copy propagation has given a trivial operand.
func (o *optimizer) algebraic() bool {
	changed := legalize.FoldBroadcasts(o.Program)
	shifts := o.Settings.On(foldShl)
	folds := o.Release.Optimizer.Algebra.FoldsConstants
	for at := range o.Insts {
		in := &o.Insts[at]
		if !mayBeTrivial(in) {
			continue
		}
		if folds && (o.fold(in, shifts) || o.reduce(in)) || o.simplify(in, shifts) {
			changed = true
		}
	}
	return changed
}

func (o *optimizer) simplify(in *eu.Inst, shifts bool) bool {
	droppedSign := dropTestedSign(in)
	result, passesThrough := o.plainResult(in)
	if passesThrough {
		if in.Op == eu.Sel {
			in.Pred = eu.PredNone
			in.Invert = false
			in.Cond = eu.CondNone
		}
		o.toMove(in, result)
	}
	folded := o.foldUnitFactor(in) || foldSaturate(in) || shifts && o.foldShift(in)
	return droppedSign || passesThrough || folded
}

// mayBeTrivial is a quick test that passes whatever has one of the patterns below.
func mayBeTrivial(in *eu.Inst) bool {
	hasImmediate := in.Src[0].File == eu.Imm || in.Src[1].File == eu.Imm || in.Src[2].File == eu.Imm
	return hasImmediate || in.Cond != eu.CondNone || in.Op == eu.Sel || in.Op == eu.Or || in.Op.IsDerivative()
}

// plainResult returns the operand that an instruction passes through, if any.
func (o *optimizer) plainResult(in *eu.Inst) (eu.Reg, bool) {
	x, y := in.Src[0], in.Src[1]
	integer := y.File == eu.Imm && y.IsScalar() && !y.Type.IsFloat()
	switch in.Op {
	case eu.Add:
		return x, integer && y.IsZero()
	case eu.Or:
		return x, !x.Negate && (x == y || y.IsZero())
	case eu.Mul:
		if !integer || in.Dst.IsArch(eu.ARFAccumulator) {
			return x, false
		}
		if y.Int() == -1 {
			// A negation wraps at its own size, which a wider product does not.
			return x.Neg(), x.Type.IsSigned() && x.Type.Size() >= in.Dst.Type.Size()
		}
		return x, y.Int() == 1
	case eu.Sel:
		dropsBounds := o.Release.Optimizer.Algebra.DropsBounds
		// A bound is arithmetic, and a move is not.
		mayFlush := isBound(in) && x.Type.IsFloat() && (o.keepsSpecials() || !dropsBounds)
		return x, x == y && !mayFlush || dropsBounds && o.boundIsSaturated(in)
	}
	return x, false
}

// boundIsSaturated reports whether a saturated minimum or maximum has a bound
// that saturating applies anyway. The minimum of NaN and 1 is 1, and NaN saturates to 0.
func (o *optimizer) boundIsSaturated(in *eu.Inst) bool {
	bound := in.Src[1]
	if !in.Saturate || bound.File != eu.Imm || bound.Type != eu.F {
		return false
	}
	lowerBound := in.Cond == eu.CondGE && bound.Float() <= 0
	upperBound := in.Cond == eu.CondL && bound.Float() >= 1
	return lowerBound || upperBound && !o.keepsSpecials()
}

// dropTestedSign removes the modifiers of a value that is only tested for zero.
func dropTestedSign(in *eu.Inst) bool {
	movTests := in.Op == eu.Mov && in.Dst.IsNull() && !in.Saturate
	cmpTests := in.Op == eu.Cmp && in.Src[1].IsZero()
	testsForZero := (movTests || cmpTests) && isZeroTest(in.Cond)
	if !testsForZero || !in.Src[0].HasModifiers() {
		return false
	}
	in.Src[0].Negate, in.Src[0].Abs = false, false
	return true
}

func (o *optimizer) foldUnitFactor(in *eu.Inst) bool {
	if in.Op != eu.Mad {
		return false
	}
	addend, factor := in.Src[0], in.Src[1]
	if one := eu.ImmF(1); factor == one {
		factor = in.Src[2]
	} else if in.Src[2] != one {
		return false
	}
	if addend.File == eu.Imm {
		addend, factor = factor, addend
	}
	in.Op = eu.Add
	o.SetSources(in, addend, factor)
	return true
}

func foldSaturate(in *eu.Inst) bool {
	copiesConstant := in.Op == eu.Mov && in.Src[0].File == eu.Imm && in.Src[0].Type == eu.F && in.Dst.Type == eu.F
	if !copiesConstant || !in.Saturate || isDenormal(in.Src[0]) { // which cr0 may flush
		return false
	}
	in.Src[0] = eu.ImmF(float32(fp.Saturate(float64(in.Src[0].Float()))))
	in.Saturate = false
	return true
}

// foldsShifts reports whether a copy propagation may count on foldShift.
func (o *optimizer) foldsShifts() bool {
	return o.Settings.On(foldShl) && o.Settings.On(algebraicPass.Switch)
}

// foldShift folds a SHL of two constants. The count wraps as the chip's does for the
// size of the value, and the result is cut to the destination's.
func (o *optimizer) foldShift(in *eu.Inst) bool {
	value, count := in.Src[0], in.Src[1]
	bothConstant := value.File == eu.Imm && count.File == eu.Imm && value.IsScalar() && count.IsScalar()
	if in.Op != eu.Shl || in.Saturate || !bothConstant {
		return false
	}
	places := count.Bits() % o.Hardware.ALU.ShiftModulus(value.Type.Size())
	o.toMove(in, integerResult(in, value.Int()<<places))
	return true
}
