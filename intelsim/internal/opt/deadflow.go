package opt

import "nirlab/intelsim/internal/eu"

// Control flow with nothing between its parts goes.
//
//	(+f0) if; else; mov v1 v0; endif   =>  (-f0) if; mov v1 v0; endif

// eliminateEmptyArms deletes an empty else, an if with nothing in it, and an empty
// then arm by inverting the condition.
func (o *optimizer) eliminateEmptyArms() bool {
	changed := false
	kept := o.numbers[:0] // the run of control flow just before here
	follows := func(op eu.Op) *eu.Inst {
		if len(kept) == 0 || o.Insts[kept[len(kept)-1]].Op != op {
			return nil
		}
		return &o.Insts[kept[len(kept)-1]]
	}
	drop := func(in *eu.Inst) {
		remove(in)
		kept = kept[:len(kept)-1]
		changed = true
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
