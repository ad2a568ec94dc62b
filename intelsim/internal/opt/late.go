package opt

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

var comparisonPass = inPlace(optional("cmp_flag_destination", (*optimizer).freeComparisons,
	"Keep a comparison whose flag is not read off f0.0, where later ones would wait for it."))

// LatePasses lists those that can run on a scheduled program, with virtual registers or without.
func LatePasses() []*Pass {
	return []*Pass{variant(cmodPass, "late", (*optimizer).propagateConditions), comparisonPass}
}

// A comparison always writes a flag, even if only its result is wanted, and the next write of
// that flag waits for it. So it writes another flag, or becomes a shift that spreads the sign:
//
//	cmp.l.f0.0 v1 v0 2F;  cmp.z.f0.0 null v2 0D    =>  cmp.l.f0.1 v1 v0 2F;  cmp.z.f0.0 null v2 0D
//	cmp.l.f0.0 v1D v0D 0D;  cmp.z.f0.0 null v2 0D  =>  asr v1D v0D 31W;  cmp.z.f0.0 null v2 0D

// freeComparisons treats each comparison whose flag is overwritten, unread, within its block.
func (o *optimizer) freeComparisons() bool {
	if !o.HasAny(isComparisonForResult) {
		return false
	}
	changed := false
	live := o.liveness()
	for b, block := range live.Blocks {
		needed := live.FlagsOut[b]
		var overwritten eu.FlagBytes
		for at := block.End - 1; at >= block.Start; at-- {
			in := &o.Insts[at]
			if isComparisonForResult(in) && in.FlagsWritten()&^overwritten == 0 {
				changed = o.spreadSign(in) || o.moveToSpareFlag(in, needed) || changed
			}
			effect := &live.Effects[at]
			overwritten = (overwritten | effect.FlagsKilled) &^ effect.FlagsRead
			needed = needed&^effect.FlagsKilled | effect.FlagsRead
		}
	}
	return changed
}

func isComparisonForResult(in *eu.Inst) bool {
	return in.Op == eu.Cmp && in.Pred == eu.PredNone && in.FlagSub == 0 && !in.Dst.IsNull()
}

// spreadSign makes a shift of an integer's x < 0, and of its x != 0, which is -|x| < 0.
func (o *optimizer) spreadSign(in *eu.Inst) bool {
	x := in.Src[0]
	size := x.Type.Size()
	isWhole := size > 1 && in.Dst.Type.Size() == size && !in.Dst.Type.IsFloat()
	if x.Type.IsFloat() || x.File == eu.Imm || !in.Src[1].IsZero() || !isWhole {
		return false
	}
	switch {
	case in.Cond == eu.CondNZ:
		x = x.Absolute().Neg()
	case in.Cond != eu.CondL || !x.Type.IsSigned():
		return false
	}
	signed := eu.IntType(size, true)
	in.Op = eu.Asr
	in.Cond = eu.CondNone
	in.Dst.Type = signed
	o.SetSources(in, x.As(signed), eu.ImmW(int16(signed.Bits()-1)))
	return true
}

// moveToSpareFlag takes the next flag that is wide enough and does not hold the live pixels, unless it is needed.
func (o *optimizer) moveToSpareFlag(in *eu.Inst, needed eu.FlagBytes) bool {
	const perFlag = 2 // subregisters
	moved := *in
	switch {
	case o.Width <= 16:
		moved.FlagSub = 1
	case o.Hardware.Registers.Flags > 2:
		moved.FlagSub = 2 * perFlag
	case o.Hardware.Registers.Flags > 1 && o.Stage != ir.Fragment:
		moved.FlagSub = perFlag
	default:
		return false
	}
	if moved.FlagsWritten()&needed != 0 {
		return false
	}
	*in = moved
	return true
}
