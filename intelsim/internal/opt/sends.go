package opt

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
	"nirlab/internal/ir"
)

// A send that takes two payloads needs fewer values side by side, and a part that is already in place needs no copy.
//
//	load_payload v3 v0 v0+1 v1; send v3   =>  load_payload v4 v0 v0+1; load_payload v5 v1; send v4 v5

// splitSends cuts the payload that is gathered just before a send in two: after
// its header, or else where its values start to come from another register.
func (o *optimizer) splitSends() bool {
	if !o.Hardware.HasSplitSends() {
		return false
	}
	readers := o.countReaders()
	keepsWhole := o.Release.Optimizer.Lowerings.KeepsWholePayload
	return o.Replace(eu.LoadPayload, func(b eu.Builder, at int, gather *eu.Inst) {
		if gather.Dst.File != eu.VGRF || at+1 == len(o.Insts) {
			return
		}
		send := &o.Insts[at+1]
		sources := o.Sources(gather)
		if !o.canSplit(send, gather) || readers[gather.Dst.Nr] > 1 && !keepsWhole {
			return
		}
		cut := o.payloadCut(gather, sources)
		if cut == len(sources) {
			return
		}
		t := gather.Dst.Type
		send.Src[eu.SendPayload], send.Msg.Length = gatherApart(b, t, int(gather.Header), sources[:cut])
		send.Src[eu.SendPayload2], send.Msg.Length2 = gatherApart(b, t, 0, sources[cut:])
		if keepsWhole {
			b.Append(*gather)
		}
	})
}

// canSplit reports whether a send has just what was gathered as its only payload.
func (o *optimizer) canSplit(send, gather *eu.Inst) bool {
	isReserved := send.Msg.Space == eu.SpaceImage && !o.Release.Optimizer.Lowerings.SplitsImages
	if send.Op != eu.Send || send.Msg.Length2 > 0 || isReserved {
		return false
	}
	payload := send.Src[eu.SendPayload]
	return payload == gather.Dst.As(payload.Type) && int(send.Msg.Length) == o.RegsWritten(gather)
}

// countReaders returns how many sources name each virtual register.
func (o *optimizer) countReaders() []int32 {
	o.numbers = buffer.Zeroed(o.numbers, len(o.VGRFSize))
	for at := range o.Insts {
		for _, src := range o.Sources(&o.Insts[at]) {
			if src.File == eu.VGRF {
				o.numbers[src.Nr]++
			}
		}
	}
	return o.numbers
}

func (o *optimizer) payloadCut(gather *eu.Inst, sources []eu.Reg) int {
	if gather.Header > 0 {
		return int(gather.Header)
	}
	if gather.ExecSize == 1 { // each source is one channel of a value
		return min(o.DwordsPerReg(), len(sources))
	}
	for i := 1; i < len(sources); i++ {
		src := sources[i]
		sameOrigin := src.File == sources[0].File && o.origin(src) == o.origin(sources[0])
		if src.File != eu.None && !sameOrigin {
			return i
		}
	}
	return len(sources)
}

// origin numbers the thing that a value is part of, within its file: a register,
// a pushed range, a vertex attribute, a plane, or for an immediate its bits.
func (o *optimizer) origin(r eu.Reg) int32 {
	byUnits := o.Release.Optimizer.Lowerings.Origins == platform.UnitsAndFiles
	switch {
	case r.File == eu.Uniform && byUnits:
		return r.Unit()
	case r.File == eu.Attr && byUnits && o.Stage != ir.Fragment:
		return 0
	case r.File == eu.Uniform:
		var start int32
		for _, pushed := range o.Push {
			if r.Offset < start+pushed.Size {
				break
			}
			start += pushed.Size
		}
		return start
	case r.File == eu.Attr && o.Stage == ir.Vertex:
		return o.RegOf(&r) / ir.MaxComps
	case r.File == eu.Attr && o.Stage == ir.Fragment:
		return o.PlaneAt(r.Offset)
	case r.File == eu.Attr, r.File == eu.GRF:
		return o.RegOf(&r)
	}
	return r.Nr
}

// gatherApart gathers values into a register of their own, and returns it and its size.
func gatherApart(b eu.Builder, t eu.Type, header int, values []eu.Reg) (eu.Reg, uint8) {
	dst := b.Program.NewVGRF(0, t)
	regs := b.Program.RegsWritten(b.LoadPayload(dst, header, values...))
	b.Program.VGRFSize[dst.Nr] = int32(regs)
	return dst, uint8(regs)
}
