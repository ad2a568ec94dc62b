package opt

import "nirlab/intelsim/internal/eu"

// computeIntoAddress makes a move to the address register compute the def that it copies, for one channel.
//
//	shr v1 v0 4; mov(1) a0.1 v1<0>   =>  ...; shr(1) a0.1 v0<0> 4
func (o *optimizer) computeIntoAddress() bool {
	if !o.HasAny(isAddressMove) {
		return false
	}
	defs := o.definitions()
	changed := false
	for at := range o.Insts {
		mov := &o.Insts[at]
		if !isAddressMove(mov) || !defs.IsDef(&mov.Src[0]) || mov.Src[0].Offset != 0 {
			continue
		}
		def := &o.Insts[defs.Writer[mov.Src[0].Nr]]
		if !isDwordArithmetic(def) || mov.Dst.Type.Size() != eu.DwordSize {
			continue
		}
		mov.Op = def.Op
		o.SetSources(mov, o.Sources(def)...)
		for i := range mov.NumSrc {
			if src := &mov.Src[i]; src.File != eu.Imm {
				*src = src.Component(0)
			}
		}
		changed = true
	}
	return changed
}

func isAddressMove(in *eu.Inst) bool {
	return in.Dst.IsArch(eu.ARFAddress) && in.ExecSize == 1 && in.IsRawMove()
}

// isDwordArithmetic reports whether an instruction computes integer dwords from one or two of them, and does no more.
func isDwordArithmetic(in *eu.Inst) bool {
	isPlain := in.Pred == eu.PredNone && in.Cond == eu.CondNone && !in.Saturate
	if !isPlain || !in.Op.Is(eu.SetsCond) || in.Op.Is(eu.ThreeSource) || in.Op == eu.Mul {
		return false
	}
	return in.Dst.Type.Raw() == eu.UD && !in.Dst.Type.IsFloat() && (in.ExecType() == eu.UD || in.ExecType() == eu.D)
}
