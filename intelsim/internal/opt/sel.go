package opt

import "nirlab/intelsim/internal/eu"

// Where both arms of an if start by moving to the same register, one SEL before the if does for both.
//
//	(+f0) if; mov v2 v0; else; mov v2 v1; endif   =>  (+f0) sel v2 v0 v1; (+f0) if; else; endif

// selectMoves hoists the pairs of moves that start both arms of an if, as selects.
func (o *optimizer) selectMoves() bool {
	maxPairs := o.Release.Optimizer.SelectPairs
	if !o.Has(eu.Else) {
		return false
	}
	partners := o.blocks().Partner
	return o.Replace(eu.If, func(b eu.Builder, at int, opener *eu.Inst) {
		if opener.Pred != eu.PredNormal {
			return
		}
		middle := int(partners[at])
		if o.Insts[middle].Op != eu.Else {
			return
		}
		for n := 1; n <= maxPairs && o.areAlternatives(&o.Insts[at+n], &o.Insts[middle+n]); n++ {
			yes, no := &o.Insts[at+n], &o.Insts[middle+n]
			emitSelect(o.BuilderLike(yes, b.Out), opener, yes, no)
			remove(yes)
			remove(no)
		}
		if len(*b.Out) > 0 {
			b.Append(*opener)
		}
	})
}

func (o *optimizer) areAlternatives(yes, no *eu.Inst) bool {
	plain := func(in *eu.Inst) bool {
		copies := in.Op == eu.Mov && in.Dst.File == eu.VGRF && in.Src[0].File != eu.ARF && in.Src[0].Type == in.Dst.Type
		return copies && in.Cond == eu.CondNone && !in.NoMask && !o.IsPartialWrite(in)
	}
	sameResult := yes.Dst == no.Dst && yes.Saturate == no.Saturate && sameChannels(yes, no)
	isByte := yes.Dst.Type.Size() == 1 // which only MOV takes
	return !isByte && plain(yes) && plain(no) && sameResult
}

func emitSelect(b eu.Builder, opener, yes, no *eu.Inst) {
	x := yes.Src[0]
	y := no.Src[0]
	if x == y {
		b.Append(*yes)
		return
	}
	if x.File == eu.Imm {
		x = b.Value(eu.Mov, x.Type, x)
	}
	if y.File == eu.Imm && y.Type.IsLong() {
		y = b.Value(eu.Mov, y.Type, y)
	}
	sel := b.Emit(eu.Sel, yes.Dst, x, y).Predicate(opener.Invert)
	sel.FlagSub = opener.FlagSub
	sel.Saturate = yes.Saturate
}
