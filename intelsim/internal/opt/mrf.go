package opt

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// On a chip with message registers, a value that is only sent can be computed where it is sent from.
//
//	mul v2 v0 v1; mov m3 v2   =>  mul m3 v0 v1

func (o *optimizer) writesMRF(in *eu.Inst) bool {
	return in.Op == eu.Mov && in.Dst.File == eu.MRF && in.Cond == eu.CondNone && !o.IsPartialWrite(in)
}

// computeToMRF deletes a move to a message register by having the producers of
// its source write there.
func (o *optimizer) computeToMRF() bool {
	if !o.Hardware.HasMRFs() {
		return false
	}
	live := o.liveness()
	h := o.startHistory()
	changed := false
	o.numbers = buffer.Filled(o.numbers, len(h.written), flow.None)
	read := o.numbers
	for i := range o.Insts {
		in := &o.Insts[i]
		at := int32(i)
		if o.writesMRF(in) && o.canRedirect(in, read) && endsAt(live, h.sourceSlots(in, 0), at) {
			o.redirect(in)
			changed = true
		}
		for s := range int(in.NumSrc) {
			h.sourceSlots(in, s).set(read, at)
		}
		h.record(in, at)
		if in.Op == eu.Logical {
			header := o.MRF(eu.BlockLoadMRF, eu.UD)
			h.slotsOf(&header, o.RegSize()).set(h.written, at)
		}
	}
	return changed
}

// canRedirect reports whether all the producers of a move's source could write
// its destination. read has the last reader of each slot.
func (o *optimizer) canRedirect(mov *eu.Inst, read []int32) bool {
	h := &o.history
	src := &mov.Src[0]
	isRaw := src.File == eu.VGRF && src.Type == mov.Dst.Type && !src.HasModifiers()
	if !isRaw || !src.IsContiguous() || o.SubRegOf(src) != 0 {
		return false
	}
	value := h.sourceSlots(mov, 0)
	target := h.dstSlots(mov)
	targetLastUsed := max(target.latest(read), target.latest(h.written))
	for v := value.first; v < value.end; v++ {
		at := h.written[v]
		if at < h.blockStart || read[v] > at || targetLastUsed >= at || !o.canWriteMRF(&o.Insts[at], mov) {
			return false
		}
	}
	return true
}

// canWriteMRF reports whether a producer could do its share of the move's work.
func (o *optimizer) canWriteMRF(producer, mov *eu.Inst) bool {
	src := mov.Src[0]
	switch {
	case producer.IsSend(), producer.Op.Is(eu.Math), producer.Op == eu.Undef, producer.Op == eu.LoadPayload:
		return false
	case o.IsPartialWrite(producer), producer.NoMask != mov.NoMask:
		return false
	case !eu.Contains(src, int(mov.Written), producer.Dst, int(producer.Written)):
		return false
	}
	canSaturate := producer.Dst.Type == src.Type && producer.Op.Is(eu.Saturates) && producer.FlagsWritten() == 0
	return canSaturate || !mov.Saturate
}

func (o *optimizer) redirect(mov *eu.Inst) {
	h := &o.history
	value := h.sourceSlots(mov, 0)
	for _, at := range h.written[value.first:value.end] {
		if p := &o.Insts[at]; p.Dst.File == eu.VGRF {
			p.Dst = mov.Dst.As(p.Dst.Type).Plus(int(p.Dst.Offset - mov.Src[0].Offset))
			p.Saturate = p.Saturate || mov.Saturate
			h.record(p, at)
		}
	}
	remove(mov)
}

// eliminateMRFWrites deletes a move that repeats the last one to its message
// register.
func (o *optimizer) eliminateMRFWrites() bool {
	if !o.Hardware.HasMRFs() || o.Width > o.Release.Optimizer.DuplicateMRFWidth {
		return false
	}
	h := o.startHistory()
	changed := false
	for i := range o.Insts {
		in := &o.Insts[i]
		if o.writesMRF(in) && o.repeatsLastWrite(in) {
			remove(in)
			changed = true
		}
		h.record(in, int32(i))
		// Mesa takes a sampler message to overwrite its first register, header or not.
		if in.Op == eu.Send && in.Msg.Unit == eu.UnitSampler {
			h.slotsOf(&in.Src[eu.SendPayload], o.RegSize()).set(h.written, int32(i))
		}
	}
	return changed
}

func (o *optimizer) repeatsLastWrite(mov *eu.Inst) bool {
	h := &o.history
	at := h.dstSlots(mov).latest(h.written)
	if at < h.blockStart {
		return false
	}
	last := &o.Insts[at]
	isSame := sameOperation(mov, last) && mov.Dst == last.Dst && mov.Src == last.Src
	return isSame && mov.Src[0].File != eu.ARF && h.lastSourceWrite(mov) < at
}
