package opt

import "nirlab/intelsim/internal/eu"

// nesting returns how an opcode changes the depth of control flow.
func nesting(op eu.Op) int {
	switch op {
	case eu.If, eu.Do:
		return 1
	case eu.EndIf, eu.While:
		return -1
	}
	return 0
}

// eliminateEmptyArms deletes an empty else, an if with nothing in it, and an empty
// then arm by inverting the condition.
func (o *optimizer) eliminateEmptyArms() bool {
	changed, kept := false, o.numbers[:0] // the run of control flow just before here
	follows := func(op eu.Op) *eu.Inst {
		if len(kept) == 0 || o.Insts[kept[len(kept)-1]].Op != op {
			return nil
		}
		return &o.Insts[kept[len(kept)-1]]
	}
	drop := func(in *eu.Inst) {
		remove(in)
		kept, changed = kept[:len(kept)-1], true
	}
	for at := range o.Insts {
		in := &o.Insts[at]
		if !in.Op.Is(eu.ControlFlow) {
			kept = kept[:0]
			continue
		}
		if emptyElse := follows(eu.Else); emptyElse != nil && in.Op == eu.EndIf {
			drop(emptyElse)
		}
		opener := follows(eu.If)
		kept = append(kept, int32(at))
		switch {
		case opener == nil:
		case in.Op == eu.EndIf:
			drop(in)
			drop(opener)
		case in.Op == eu.Else && opener.Pred != eu.PredNone:
			opener.Invert = !opener.Invert
			drop(in)
		}
	}
	o.numbers = kept
	return changed
}

// predicateJumps turns "if, break, endif" into a predicated break, and that at the
// end of a loop into a predicated while.
func (o *optimizer) predicateJumps() bool {
	changed, continues := false, o.marks[:0] // for each open loop, whether it has one
	for at := range o.Insts {
		jump := &o.Insts[at]
		switch jump.Op {
		case eu.Do:
			continues = append(continues, false)
		case eu.While:
			continues = continues[:len(continues)-1]
		case eu.Continue:
			continues[len(continues)-1] = true
		}
		if jump.Op != eu.Break && jump.Op != eu.Continue {
			continue
		}
		opener, closer := &o.Insts[at-1], &o.Insts[at+1]
		if opener.Op != eu.If || closer.Op != eu.EndIf || opener.Pred == eu.PredNone || jump.Pred != eu.PredNone {
			continue
		}
		jump.Pred, jump.Invert, jump.FlagSub = opener.Pred, opener.Invert, opener.FlagSub
		// A channel that continued would reach the while with a stale flag.
		if end := &o.Insts[at+2]; end.Op == eu.While && end.Pred == eu.PredNone && !continues[len(continues)-1] {
			end.Pred, end.Invert, end.FlagSub = jump.Pred, !jump.Invert, jump.FlagSub
			remove(jump)
		}
		remove(opener)
		remove(closer)
		changed = true
	}
	o.marks = continues
	return changed
}

// selectMoves hoists the pairs of moves that start both arms of an if, as selects.
func (o *optimizer) selectMoves() bool {
	const maxPairs = 8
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
		for n := 1; n <= maxPairs && areAlternatives(&o.Insts[at+n], &o.Insts[middle+n]); n++ {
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

func areAlternatives(yes, no *eu.Inst) bool {
	plain := func(in *eu.Inst) bool {
		return in.Op == eu.Mov && in.Dst.File == eu.VGRF && in.Src[0].File != eu.ARF && in.Src[0].Type == in.Dst.Type &&
			in.Cond == eu.CondNone && !in.NoMask && !in.IsPartialWrite()
	}
	return plain(yes) && plain(no) && yes.Dst == no.Dst && yes.Saturate == no.Saturate && sameChannels(yes, no)
}

func emitSelect(b eu.Builder, opener, yes, no *eu.Inst) {
	x, y := yes.Src[0], no.Src[0]
	if x == y {
		b.Append(*yes)
		return
	}
	if x.File == eu.Imm {
		x = b.Value(eu.Mov, x.Type, x)
	}
	sel := b.Emit(eu.Sel, yes.Dst, x, y).Predicate(opener.Invert)
	sel.FlagSub, sel.Saturate = opener.FlagSub, yes.Saturate
}

// eliminateHalts deletes the halts just before their target, and a target that
// has none left.
func (o *optimizer) eliminateHalts() bool {
	halts := 0
	for at := range o.Insts {
		switch o.Insts[at].Op {
		case eu.Halt:
			halts++
		case eu.HaltTarget:
			idle := 0
			for ; idle < halts && o.Insts[at-idle-1].Op == eu.Halt; idle++ {
				remove(&o.Insts[at-idle-1])
			}
			if idle == halts {
				remove(&o.Insts[at])
			}
			return idle > 0 || halts == 0
		}
	}
	return false
}
