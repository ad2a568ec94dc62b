package opt

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// A reader of a copy can read the copy's source, with its modifiers, or take it as an immediate. The
// copy itself is left for dead_code_eliminate.
//
//	mov v1 -v0; mov v2 2F; mul v3 v1 v2   =>  ...; mul v3 -v0 2F

// knownCopy says that from an instruction on, size bytes at dst equal src.
type knownCopy struct {
	dst, src           eu.Reg
	size               int
	dstSlots, srcSlots slots
	at                 int32
	until              int32 // the end of the arm or loop body that it is in
	earlier            int32 // a copy to another part of the same register that was good until this one, or None
	partial            bool
	gathered           bool // it is part of a LoadPayload
}

// normalize gives the source a linear region, and reports whether another instruction could read it.
func (c *knownCopy) normalize() bool {
	if c.src.File == eu.GRF && c.src.IsContiguous() {
		c.src = c.src.Strided(1)
		return true
	}
	return c.src.File != eu.GRF && c.src.File != eu.ARF && c.src.File != eu.MRF && c.src.Width == 0
}

type copyTable struct {
	list []knownCopy
	of   []int32 // for each slot, the copy that last wrote it
	// overwritten is the last instruction before the present one that wrote a register of its destination.
	overwritten int32

	outlastArms bool
	reach       reach
}

func (t *copyTable) add(c knownCopy) {
	c.dstSlots.set(t.of, int32(len(t.list)))
	t.list = append(t.list, c)
}

// propagateCopies replaces each read of a copy with the copy's source.
//
// One walk in program order is enough. A copy holds until either side is written
// or its arm ends, and whatever a loop writes counts as written at its head.
func (o *optimizer) propagateCopies() bool {
	h := o.startHistory()
	table := &o.copies
	partners := o.blocks().Partner
	table.list = buffer.Emptied(table.list, len(o.Insts))
	table.of = buffer.Filled(table.of, len(h.written), flow.None)
	table.outlastArms = o.Release.Optimizer.Copies.OutlastArms && len(o.blocks().Blocks) > 1
	if table.outlastArms {
		o.startReach()
	}
	shifts := o.foldsShifts()
	changed := false
	for i := range o.Insts {
		in := &o.Insts[i]
		at := int32(i)
		if in.Op == eu.Do {
			for body := at + 1; body < partners[at]; body++ {
				h.record(&o.Insts[body], at)
			}
		}
		if o.propagateAll(in, at, shifts) {
			changed = true
		}
		table.overwritten = h.dstSlots(in).latest(h.written)
		h.record(in, at)
		o.noteCopies(in, at)
		if table.outlastArms {
			o.followLoops(in, at)
		}
	}
	return changed
}

// propagateAll tries each source. Only one of two can become an immediate, and
// as in Mesa that is the one which the instruction's own block defines.
func (o *optimizer) propagateAll(in *eu.Inst, at int32, shifts bool) (changed bool) {
	if o.Release.Optimizer.Copies.EagerConstants {
		return o.propagateBackward(in, at, shifts)
	}
	if in.NumSrc == 2 && o.readsCopy(in, 1) && o.readsCopy(in, 0) && o.isLocal(in, 1) && !o.isLocal(in, 0) {
		changed = o.propagateInto(in, 1, at, shifts)
	}
	for s := range int(in.NumSrc) {
		// The copy's source may be a copy too.
		for o.readsCopy(in, s) && o.propagateInto(in, s, at, shifts) {
			changed = true
		}
	}
	return changed
}

// propagateBackward tries the sources from the last to the first: those that read a copy of
// the same block, and then all. It folds an instruction that has got its constants.
func (o *optimizer) propagateBackward(in *eu.Inst, at int32, shifts bool) (changed bool) {
	for _, onlyLocal := range [...]bool{true, false} {
		for s := int(in.NumSrc) - 1; s >= 0; s-- {
			if o.readsCopy(in, s) && (!onlyLocal || o.isLocal(in, s)) && o.propagateInto(in, s, at, shifts) {
				changed = true
			}
		}
	}
	if changed {
		o.settleConstants(in, shifts)
	}
	return changed
}

// isLocal reports whether the copy that source i reads is in the present block.
func (o *optimizer) isLocal(in *eu.Inst, i int) bool {
	h := &o.history
	return o.copies.list[o.copies.of[h.Of(&o.Sources(in)[i])]].at >= h.blockStart
}

// readsCopy is a quick test of whether a copy has ever written source i.
func (o *optimizer) readsCopy(in *eu.Inst, i int) bool {
	src := &o.Sources(in)[i]
	return src.File == eu.VGRF && o.copies.of[o.history.Of(src)] != flow.None
}

func (o *optimizer) propagateInto(in *eu.Inst, i int, at int32, shifts bool) bool {
	c := o.copyRead(in, i, at)
	return c != nil && o.readCopied(in, i, c, shifts)
}

// readCopied makes source i read what a copy has read, if the instruction can.
func (o *optimizer) readCopied(in *eu.Inst, i int, c *knownCopy, shifts bool) bool {
	if c.src.File == eu.Imm {
		return o.readConstant(in, i, c, shifts)
	}
	return o.readThrough(in, i, c)
}

// copyRead returns the copy that last wrote a source, if it holds all of it and is still good.
func (o *optimizer) copyRead(in *eu.Inst, i int, at int32) *knownCopy {
	src := &o.Sources(in)[i]
	c := &o.copies.list[o.copies.of[o.history.Of(src)]]
	if src.Width != 0 || !o.isLastWrite(c) {
		return nil
	}
	size := o.SizeRead(in, i)
	for c.earlier != flow.None && !eu.Overlaps(c.dst, c.size, *src, size) {
		c = &o.copies.list[c.earlier]
	}
	if at >= c.until || !o.keepsSource(c) || !eu.Contains(c.dst, c.size, *src, size) {
		return nil
	}
	return c
}

func (o *optimizer) isLastWrite(c *knownCopy) bool {
	return c.dstSlots.latest(o.history.written) == c.at
}
func (o *optimizer) keepsSource(c *knownCopy) bool {
	return c.srcSlots.latest(o.history.written) < c.at
}

func (o *optimizer) noteCopies(in *eu.Inst, at int32) {
	isPlain := in.Dst.File == eu.VGRF && in.Dst.IsContiguous() && !in.Saturate && in.Pred == eu.PredNone
	switch {
	case !isPlain:
	case in.Op == eu.LoadPayload:
		o.noteGathered(in, at)
	case in.Op == eu.Mov && o.keepsType(in):
		c := knownCopy{dst: in.Dst, src: in.Src[0], size: int(in.Written), at: at, partial: !fillsUnits(in)}
		o.noteCopy(c, o.history.sourceSlots(in, 0))
	}
}

// fillsUnits reports whether a contiguous destination is written in whole units, by which Mesa tells a partial write.
func fillsUnits(in *eu.Inst) bool {
	return in.Dst.Offset%eu.UnitSize == 0 && in.Written%eu.UnitSize == 0
}

// keepsType reports whether a move converts nothing, and leaves each value in its channel.
func (o *optimizer) keepsType(mov *eu.Inst) bool {
	src := &mov.Src[0]
	from, to := src.Type, mov.Dst.Type
	changesSign := from < eu.V && !from.IsFloat() && !to.IsFloat() && from.Size() == to.Size() && !src.HasModifiers()
	return mov.Swizzle[0] == 0 && (from == to || changesSign && o.Release.Optimizer.Copies.IgnoresSigns)
}

// noteGathered enters a LoadPayload as one copy if its sources are a run of fixed registers, and else as one for each.
func (o *optimizer) noteGathered(in *eu.Inst, at int32) {
	if first := o.Sources(in)[0]; first.File == eu.GRF && o.isRun(in, first) {
		c := knownCopy{dst: in.Dst.As(first.Type), src: first, size: int(in.Written), at: at, gathered: true}
		o.noteCopy(c, o.history.slotsOf(&first, c.size))
		return
	}
	dst := in.Dst
	for i, src := range o.Sources(in) {
		size := o.PayloadSize(in, i, src)
		copied := size
		if i < int(in.Header) {
			src.Type = eu.UD
			copied = eu.UnitSize // Mesa takes a longer one as several copies, so that no send reads through it
		}
		if src.File == eu.VGRF || src.File == eu.GRF {
			c := knownCopy{dst: dst.As(src.Type), src: src, size: copied, at: at, gathered: true}
			o.noteCopy(c, o.history.sourceSlots(in, i))
		}
		dst = dst.Plus(size)
	}
}

func (o *optimizer) noteCopy(c knownCopy, source slots) {
	if !c.normalize() {
		return
	}
	c.srcSlots = source
	c.dstSlots = o.history.slotsOf(&c.dst, c.size)
	c.until = o.endOf(&c)
	c.earlier = o.neighbourOf(&c)
	o.copies.add(c)
}

// neighbourOf returns the copy that has last written the register of which a new one writes a part, or None.
func (o *optimizer) neighbourOf(c *knownCopy) int32 {
	table := &o.copies
	last := table.of[c.dstSlots.first]
	if last == flow.None || c.size >= o.RegSize() || c.dstSlots != table.list[last].dstSlots {
		return flow.None
	}
	// Parts are written in rising order, which also keeps the chain short.
	other := &table.list[last]
	isRecent := other.at == table.overwritten || other.at == c.at
	if !isRecent || other.dst.Start()+other.size > c.dst.Start() {
		return flow.None
	}
	return last
}
