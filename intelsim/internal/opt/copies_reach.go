package opt

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// With platform.Copies.OutlastArms, a copy can hold beyond its arm or its loop. On a path that misses the first write
// of a register, that register is undefined, and may as well equal the source. And a channel that has left a
// loop keeps what it had then, whatever the others go on to write.
//
//	do; add v1 v1 1F; if; mov v2 v1; break; endif; while; mul v3 v2 v2   =>  ...; mul v3 v1 v1

// reach is what the walk of copy_propagation knows for that.
type reach struct {
	// For each slot: its first two writers, and the head of the last outermost loop that writes it with NoMask.
	first, second, unmasked []int32

	// The outermost loop around the present instruction, or the last one.
	loop, exits flow.Interval
	firstCopy   int         // in the table
	leaving     []knownCopy // those that hold at all of its exits
}

func (o *optimizer) startReach() {
	r := &o.copies.reach
	slots := len(o.history.written)
	r.first = buffer.Filled(r.first, slots, flow.Never.Start)
	r.second = buffer.Filled(r.second, slots, flow.Never.Start)
	r.unmasked = buffer.Filled(r.unmasked, slots, flow.None)
	r.loop = flow.Never
	r.exits = flow.Never
	for at := len(o.Insts) - 1; at >= 0; at-- {
		written := o.history.dstSlots(&o.Insts[at])
		copy(r.second[written.first:written.end], r.first[written.first:written.end])
		written.set(r.first, int32(at))
	}
}

// followLoops is told of each instruction, once the walk has dealt with it.
func (o *optimizer) followLoops(in *eu.Inst, at int32) {
	r := &o.copies.reach
	if in.Op == eu.Do && at > r.loop.End {
		o.enterLoop(at)
	}
	if at == r.exits.End {
		for _, c := range o.copies.list[r.firstCopy:] {
			if c.at < r.exits.Start && at <= c.until && o.isLastWrite(&c) && o.keepsSource(&c) && o.survivesLoop(&c) {
				r.leaving = append(r.leaving, c)
			}
		}
	}
	if at == r.loop.End {
		for _, c := range r.leaving {
			c.at = at
			c.until = int32(len(o.Insts))
			c.earlier = flow.None
			c.dstSlots.set(o.history.written, at)
			o.copies.add(c)
		}
	}
}

func (o *optimizer) enterLoop(head int32) {
	r := &o.copies.reach
	partner := o.blocks().Partner
	r.loop = flow.Interval{Start: head, End: partner[head]}
	r.exits = flow.Never
	r.firstCopy = len(o.copies.list)
	r.leaving = r.leaving[:0]
	for at := head; at <= r.loop.End; at++ {
		in := &o.Insts[at]
		mayLeave := in.Op == eu.Break || in.Op == eu.While && in.Pred != eu.PredNone
		if mayLeave && partner[at] == head {
			r.exits = r.exits.Union(flow.Interval{Start: at, End: at})
		}
		if in.NoMask && in.Op != eu.Undef {
			o.history.dstSlots(in).set(r.unmasked, head)
		}
	}
}

// survivesLoop reports whether a copy is all that its destination holds for a channel that has left the loop.
func (o *optimizer) survivesLoop(c *knownCopy) bool {
	r := &o.copies.reach
	return c.dstSlots.earliest(r.first) > r.loop.Start && !r.isWrittenUnmasked(c)
}

func (r *reach) isWrittenUnmasked(c *knownCopy) bool {
	return max(c.dstSlots.latest(r.unmasked), c.srcSlots.latest(r.unmasked)) == r.loop.Start
}

// endOf returns the position up to which a new copy holds, unless it is overwritten.
func (o *optimizer) endOf(c *knownCopy) int32 {
	g := o.blocks()
	r := &o.copies.reach
	if !o.copies.outlastArms {
		return g.Reach(c.at)
	}
	isFirst := c.dstSlots.earliest(r.first) == c.at
	inLoop := c.at < r.loop.End
	isInvariant := c.dstSlots.earliest(r.second) > r.loop.End && c.srcSlots.latest(o.history.written) < r.loop.Start
	switch {
	case isFirst && (!inLoop || isInvariant):
		return int32(len(o.Insts))
	case inLoop && !o.Insts[c.at].NoMask && r.isWrittenUnmasked(c): // more cautious than need be [Mesa]
		return g.Blocks[g.BlockOf[c.at]].End
	}
	return g.Reach(c.at)
}
