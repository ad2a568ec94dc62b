package interp

import (
	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/internal/machine"
)

// cellBytes is what a component or a word takes in one lane, with its slack and its origin.
const cellBytes = 16

// checkFootprint stops, by limits.Enforce, a shader whose smallest batch would take too much.
func (in *Interpreter) checkFootprint() {
	s := in.s
	lanes := machine.QuadLanes
	if s.Stage.HasWorkgroups() {
		lanes = int(s.WorkgroupSize[0] * s.WorkgroupSize[1] * s.WorkgroupSize[2])
	} else if s.Stage == ir.TessControl {
		lanes = int(s.VerticesOut)
	}
	private, shared := int(s.ScratchSize), int(s.SharedSize)+int(s.PayloadSize)
	for _, v := range s.Vars {
		switch size := int(s.Type(v.Type).Size); {
		case v.Mode.IsPrivate():
			private += size
		case v.Mode == ir.ModeShared || v.Mode == ir.ModeTaskPayload:
			shared += size
		}
	}
	cells := lanes*(in.rows+private/machine.WordBytes) + shared/machine.WordBytes
	limits.Enforce(cells*cellBytes, limits.RunBytes, "bytes for the values of invocations that run together")
}
