package opt

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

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

func (o *optimizer) canRedirect(mov *eu.Inst, read []int32) bool {
	h := &o.history
	src := mov.Src[0]
	if src.File != eu.VGRF || src.Type != mov.Dst.Type || src.HasModifiers() || !src.IsContiguous() || o.SubRegOf(&src) != 0 {
		return false
	}
	value := h.sourceSlots(mov, 0)
	target := h.dstSlots(mov)
	for v := value.first; v < value.end; v++ {
		at := h.written[v]
		if at < h.blockStart || read[v] > at || max(target.latest(read), target.latest(h.written)) >= at {
			return false
		}
		p := &o.Insts[at]
		if o.IsPartialWrite(p) || p.IsSend() || p.Op.Is(eu.Math) || p.Op == eu.Undef || p.Op == eu.LoadPayload ||
			p.NoMask != mov.NoMask || !eu.Contains(src, int(mov.Written), p.Dst, int(p.Written)) ||
			mov.Saturate && (p.Dst.Type != src.Type || !p.Op.Is(eu.Saturates) || p.FlagsWritten() != 0) {
			return false
		}
	}
	return true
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
		if at := h.dstSlots(in).latest(h.written); o.writesMRF(in) && at >= h.blockStart {
			last := &o.Insts[at]
			if sameOperation(in, last) && in.Dst == last.Dst && in.Src == last.Src &&
				in.Src[0].File != eu.ARF && h.lastSourceWrite(in) < at {
				remove(in)
				changed = true
			}
		}
		h.record(in, int32(i))
		// Mesa takes a sampler message to overwrite its first register, header or not.
		if in.Op == eu.Send && in.Msg.Unit == eu.UnitSampler {
			h.slotsOf(&in.Src[eu.SendPayload], o.RegSize()).set(h.written, int32(i))
		}
	}
	return changed
}
