package opt

import "nirlab/intelsim/internal/eu"

// predicateJumps turns "if, break, endif" into a predicated break, and that at the
// end of a loop into a predicated while.
func (o *optimizer) predicateJumps() bool {
	changed := false
	continues := o.marks[:0] // for each open loop, whether it has one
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
		jump.Pred = opener.Pred
		jump.Invert = opener.Invert
		jump.FlagSub = opener.FlagSub
		// A channel that continued would reach the while with a stale flag.
		if end := &o.Insts[at+2]; end.Op == eu.While && end.Pred == eu.PredNone && !continues[len(continues)-1] {
			end.Pred = jump.Pred
			end.Invert = !jump.Invert
			end.FlagSub = jump.FlagSub
			remove(jump)
		}
		remove(opener)
		remove(closer)
		changed = true
	}
	o.marks = continues
	return changed
}
