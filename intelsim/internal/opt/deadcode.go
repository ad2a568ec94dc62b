package opt

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// eliminateDeadCode walks backward and deletes what nothing reads. An instruction
// that must stay for its flag or its effect loses only its destination.
func (o *optimizer) eliminateDeadCode() bool {
	live := o.liveness()
	changed := false
	// needed is liveness at the current instruction. readLater leaves out the readers
	// that were just deleted, so that a dead chain across blocks goes in one run.
	o.marks = buffer.Zeroed(o.marks, 2*live.Count())
	needed, readLater := o.marks[:live.Count()], o.marks[live.Count():]
	for b := int32(len(live.Blocks)) - 1; b >= 0; b-- {
		block := &live.Blocks[b]
		flags := live.FlagsOut[b]
		for _, access := range live.Accesses(b) {
			needed[access.Var] = access.LiveOut && (readLater[access.Var] || block.OuterLoop != flow.None)
		}
		for at := block.End - 1; at >= block.Start; at-- {
			in := &o.Insts[at]
			effect := &live.Effects[at]
			used := false
			for v := effect.First; v < effect.End; v++ {
				if needed[v] {
					used = true
					needed[v] = !effect.Whole
				}
			}
			if !used && (in.Dst.File == eu.VGRF || in.Dst.IsNull()) && dropResult(in, flags) {
				changed = true
				if in.Op == eu.Nop {
					continue
				}
			}
			flags = flags&^effect.FlagsKilled | effect.FlagsRead
			for _, v := range live.Reads(effect) {
				needed[v] = true
				readLater[v] = true
			}
		}
	}
	return changed
}

// dropResult removes as much as it can of an instruction whose result is not read.
func dropResult(in *eu.Inst, liveFlags uint8) bool {
	switch {
	case in.Op.Is(eu.ControlFlow), in.Op == eu.Halt, in.Op == eu.HaltTarget:
		return false
	case !in.HasSideEffects() && !in.UsesAccumulator() && in.FlagsWritten()&liveFlags == 0:
		remove(in)
	case in.Dst.IsNull():
		return false
	case in.Op == eu.Logical && (in.Msg.Kind == eu.Atomic || in.Msg.Kind == eu.ImageAtomic):
		in.Dst = eu.Null(in.Dst.Type)
		in.Written = 0
	case in.Op.Is(eu.SetsCond):
		in.Dst = eu.Null(in.Dst.Type).Strided(int(in.Dst.Stride))
	default:
		return false
	}
	return true
}
