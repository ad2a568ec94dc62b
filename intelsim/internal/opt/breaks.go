package opt

import "nirlab/intelsim/internal/eu"

// An if around nothing but a jump becomes the jump's predicate. At a loop's end, the while takes it, inverted.
//
//	(+f0) if; break; endif; while   =>  (-f0) while

// predicateJumps folds each "if, jump, endif".
func (o *optimizer) predicateJumps() bool {
	changed := false
	continues := o.marks[:0] // for each open loop, whether it has one
	for at := range o.Insts {
		op := o.Insts[at].Op
		switch op {
		case eu.Do:
			continues = append(continues, false)
		case eu.While:
			continues = continues[:len(continues)-1]
		case eu.Continue:
			continues[len(continues)-1] = true
		}
		isJump := op == eu.Break || op == eu.Continue
		if isJump && o.predicateJump(at, continues[len(continues)-1]) {
			changed = true
		}
	}
	o.marks = continues
	return changed
}

func (o *optimizer) predicateJump(at int, loopContinues bool) bool {
	opener := &o.Insts[at-1]
	jump := &o.Insts[at]
	closer := &o.Insts[at+1]
	isAlone := opener.Op == eu.If && closer.Op == eu.EndIf
	if !isAlone || opener.Pred == eu.PredNone || jump.Pred != eu.PredNone {
		return false
	}
	jump.CopyPredicate(opener)
	next := &o.Insts[at+2]
	endsLoop := next.Op == eu.While && next.Pred == eu.PredNone
	// A channel that continued would reach the while with a stale flag.
	if endsLoop && !loopContinues {
		next.CopyPredicate(jump)
		next.Invert = !next.Invert
		remove(jump)
	}
	remove(opener)
	remove(closer)
	return true
}
