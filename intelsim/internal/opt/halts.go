package opt

import "nirlab/intelsim/internal/eu"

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
			for idle < halts && o.Insts[at-idle-1].Op == eu.Halt {
				remove(&o.Insts[at-idle-1])
				idle++
			}
			if idle == halts {
				remove(&o.Insts[at])
			}
			return idle > 0 || halts == 0
		}
	}
	return false
}
