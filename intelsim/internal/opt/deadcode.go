package opt

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// Walking backward, an instruction whose result is not needed goes, and so needs nothing itself. One that
// must stay for its flag or its effect loses only its destination.
//
//	add v1 v0 1F; cmp.l.f0 v2 v0 0F; (+f0) if   =>  cmp.l.f0 null v0 0F; (+f0) if

// sweep is what the walk knows of each variable.
type sweep struct {
	live   *flow.Liveness
	needed []bool // at the current instruction
	// readLater leaves out the readers that were just deleted, so that a dead chain across blocks goes in one run.
	readLater []bool
	// dropsConditions says that an instruction which stays stops setting a flag that nothing reads.
	dropsConditions bool
}

func (o *optimizer) eliminateDeadCode() bool {
	live := o.liveness()
	o.marks = buffer.Zeroed(o.marks, 2*live.Count())
	s := sweep{live: live, needed: o.marks[:live.Count()], readLater: o.marks[live.Count():]}
	s.dropsConditions = o.Release.Optimizer.Conditions.DropsUnread
	changed := false
	for b := int32(len(live.Blocks)) - 1; b >= 0; b-- {
		inLoop := live.Blocks[b].OuterLoop != flow.None
		for _, access := range live.Accesses(b) {
			s.needed[access.Var] = access.LiveOut && (s.readLater[access.Var] || inLoop)
		}
		if s.block(o.Insts, b) {
			changed = true
		}
	}
	return changed
}

func (s *sweep) block(insts []eu.Inst, b int32) (changed bool) {
	block := &s.live.Blocks[b]
	liveFlags := s.live.FlagsOut[b]
	for at := block.End - 1; at >= block.Start; at-- {
		in := &insts[at]
		effect := &s.live.Effects[at]
		isDead := !s.passWrite(effect) && (in.Dst.File == eu.VGRF || in.Dst.IsNull())
		if isDead && dropResult(in, liveFlags) {
			changed = true
			if in.Op == eu.Nop {
				continue
			}
		}
		if s.dropsConditions && setsUnreadFlag(in, liveFlags) {
			in.Cond = eu.CondNone
			changed = true
		}
		liveFlags = liveFlags&^effect.FlagsKilled | effect.FlagsRead
		for _, v := range s.live.Reads(effect) {
			s.needed[v] = true
			s.readLater[v] = true
		}
	}
	return changed
}

func setsUnreadFlag(in *eu.Inst, liveFlags eu.FlagBytes) bool {
	return in.Cond != eu.CondNone && in.Op != eu.Cmp && in.Op.Is(eu.SetsCond) && in.FlagsWritten()&liveFlags == 0
}

// passWrite steps back over a write, and reports whether any of it is needed.
func (s *sweep) passWrite(effect *flow.Effect) (used bool) {
	for v := effect.First; v < effect.End; v++ {
		if s.needed[v] {
			used = true
			s.needed[v] = !effect.Whole
		}
	}
	return used
}

// dropResult removes as much as it can of an instruction whose result is not read.
func dropResult(in *eu.Inst, liveFlags eu.FlagBytes) bool {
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
