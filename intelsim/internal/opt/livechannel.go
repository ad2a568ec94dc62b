package opt

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/legalize"
)

// foldLiveChannels replaces the search for an enabled channel with 0, as long as
// no channel can have been turned off.
func (o *optimizer) foldLiveChannels() bool {
	if !legalize.StartsAtChannelZero(o.Program) {
		return false
	}
	changed, depth := false, 0
	for at := 0; at < len(o.Insts) && o.Insts[at].Op != eu.Halt; at++ {
		in := &o.Insts[at]
		depth += in.Op.Nesting()
		if depth == 0 && in.Op == eu.FindLiveChannel {
			o.toMove(in, eu.ImmOf(in.Dst.Type, 0))
			in.NoMask = true
			changed = true
		}
	}
	return changed
}
