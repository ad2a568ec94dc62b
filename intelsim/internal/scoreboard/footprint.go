package scoreboard

import (
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
	"nirlab/intelsim/internal/platform"
)

// findFootprint makes a.footprint what the board watches of an instruction. The hardware still watches
// the address register, and the flags as long as one pipe uses them as predicates and conditions. [Mesa]
func (a *Annotator) findFootprint(in *eu.Inst) {
	p := a.program
	f := &a.footprint
	f.Of(p, nil, in)
	if !in.MayUseFlags() && !in.IsSend() {
		return
	}
	isUnwatched := func(run flow.Run) bool { return run.Role == flow.Flags || run.First == flow.SlotAddress }
	f.Reads = slices.DeleteFunc(f.Reads, isUnwatched)
	f.Writes = slices.DeleteFunc(f.Writes, isUnwatched)
	if !p.Release.Waiting.WatchesFlags {
		return
	}
	for _, src := range p.Sources(in) {
		if src.IsArch(eu.ARFFlag) {
			f.Reads = append(f.Reads, flagRun(src.Offset, flow.Operand))
		}
	}
	if in.Dst.IsArch(eu.ARFFlag) {
		f.Writes = append(f.Writes, flagRun(in.Dst.Offset, flow.Operand))
	}
	if p.Hardware.Scoreboard == platform.OnePipe {
		return
	}
	implicit := flagRun(eu.Flag(int(in.FlagSub)).Offset, flow.Flags)
	if in.Pred != eu.PredNone {
		f.Reads = append(f.Reads, implicit)
	}
	if in.FlagsWritten() != 0 && !in.Dst.IsArch(eu.ARFFlag) {
		f.Writes = append(f.Writes, implicit)
	}
}

// flagRun returns the slot of the flag register that has a byte. The board watches all of it as one.
func flagRun(offset int32, role flow.Role) flow.Run {
	slot := flow.SlotFlag + offset/eu.FlagSize
	return flow.Run{First: slot, End: slot + 1, Role: role}
}
