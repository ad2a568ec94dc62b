package opt

import "nirlab/intelsim/internal/eu"

// splitSends cuts the payload that is gathered just before a send in two: after
// its header, or else where its values start to come from another register. A part
// that is already in place then needs no copy.
func (o *optimizer) splitSends() bool {
	if !o.Platform.SplitSends {
		return false
	}
	live := o.liveness()
	return o.Rewrite(func(b eu.Builder, at int, gather *eu.Inst) {
		if gather.Op != eu.LoadPayload || gather.Dst.File != eu.VGRF || at+1 == len(o.Insts) {
			return
		}
		send, sources := &o.Insts[at+1], o.Sources(gather)
		payload := send.Src[eu.SendPayload]
		if send.Op != eu.Send || send.Msg.Length2 > 0 || payload != gather.Dst.As(payload.Type) ||
			int(send.Msg.Length) != gather.RegsWritten() || int(live.VGRFSpan(payload.Nr).End) > at+1 {
			return
		}
		if cut := payloadCut(gather, sources); cut < len(sources) {
			send.Src[eu.SendPayload], send.Msg.Length = gatherApart(b, gather.Dst.Type, int(gather.Header), sources[:cut])
			send.Src[eu.SendPayload2], send.Msg.Length2 = gatherApart(b, gather.Dst.Type, 0, sources[cut:])
		}
	})
}

func payloadCut(gather *eu.Inst, sources []eu.Reg) int {
	if gather.Header > 0 {
		return int(gather.Header)
	}
	for i := 1; i < len(sources); i++ {
		if sources[i].File != eu.None && !sameOrigin(sources[0], sources[i]) {
			return i
		}
	}
	return len(sources)
}

// sameOrigin reports whether two values come from one register, or are both immediates.
func sameOrigin(a, b eu.Reg) bool {
	const uniformSize = 4
	switch {
	case a.File != b.File:
		return false
	case a.File == eu.Uniform:
		return a.Offset/uniformSize == b.Offset/uniformSize
	}
	return a.File == eu.Imm || a.Nr == b.Nr
}

// gatherApart gathers values into a register of their own, and returns it and its size.
func gatherApart(b eu.Builder, t eu.Type, header int, values []eu.Reg) (eu.Reg, uint8) {
	dst := b.Program.NewVGRF(0, t)
	regs := b.LoadPayload(dst, header, values...).RegsWritten()
	b.Program.VGRFSize[dst.Nr] = int32(regs)
	return dst, uint8(regs)
}
