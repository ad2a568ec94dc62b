package regalloc

import (
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
	"nirlab/intelsim/internal/platform"
)

// constrain adds what the hardware demands of places, beyond keeping live
// values apart. The last reserved registers are given to nothing.
func (g *graph) constrain(p *eu.Program, l *lives, reserved int) {
	top := p.RegCount() - int32(reserved)
	g.avoidPayload(l.payload, run(top, int32(reserved)))
	for at := range p.Insts {
		in := &p.Insts[at]
		all := overwritesSources(p, in)
		for _, src := range p.Sources(in) {
			if all || p.Release.Allocation.HazardPerSource && isReadTwice(p, in, src) {
				g.separate(in.Dst, src)
			}
		}
		switch {
		case in.Op == eu.Pln && p.Hardware.ALU.Planes == platform.EvenPLN && in.Src[1].File == eu.VGRF:
			g.node(in.Src[1]).even = true
		case in.Op == eu.Send:
			g.constrainSend(p, in, top)
		}
	}
}

func (g *graph) node(r eu.Reg) *node { return &g.nodes[g.nodeOf[r.Nr]] }

// avoidPayload keeps each node out of the starting registers that are still needed.
func (g *graph) avoidPayload(lastUses []int32, forbidden regSet) {
	var needed regSet
	for reg := range lastUses {
		needed = needed.with(run(int32(reg), 1))
	}
	expiry := flow.None
	for n := range g.nodes {
		if start := g.extents[n].start; start > expiry {
			needed, expiry = stillNeeded(needed, lastUses, start)
		}
		g.nodes[n].forbidden = forbidden.with(needed)
	}
}

// stillNeeded drops the registers that are dead at an instruction, and returns
// until when the rest all live.
func stillNeeded(regs regSet, lastUses []int32, at int32) (regSet, int32) {
	expiry := flow.Never.Start
	for reg, last := range lastUses {
		if last >= at {
			expiry = min(expiry, last)
		} else {
			regs = regs.without(run(int32(reg), 1))
		}
	}
	return regs, expiry
}

// overwritesSources reports whether an instruction writes part of its result
// before it has read all of its sources.
func overwritesSources(p *eu.Program, in *eu.Inst) bool {
	if p.IsCompressed(in) || in.Op == eu.PackHalf || in.Op == eu.SelectEnabled {
		return true
	}
	if (in.Op == eu.Broadcast || in.Op == eu.MovIndirect) && in.Dst.Type.IsLong() {
		return true // it may go by halves
	}
	if p.Release.Allocation.HazardPerSource || int(in.ExecSize) != 2*p.DwordsPerReg() {
		return false
	}
	return slices.ContainsFunc(in.Src[:], func(src eu.Reg) bool { return isReadTwice(p, in, src) })
}

// isReadTwice reports whether the second half of an instruction may read a source's
// register after the first half has written: that of a scalar, or of narrow values.
func isReadTwice(p *eu.Program, in *eu.Inst, src eu.Reg) bool {
	hasHalves := int(in.ExecSize) > p.DwordsPerReg()
	return hasHalves && src.File == eu.VGRF && (src.IsScalar() || src.Type.Size() < eu.DwordSize)
}

func (g *graph) constrainSend(p *eu.Program, in *eu.Inst, top int32) {
	payloads := in.Src[:eu.SendDescriptor]
	g.separate(payloads[0], payloads[1])
	if p.Release.Allocation.SparesLast {
		// Mesa keeps these responses out of it, whether they overlap their payloads or not.
		if in.Dst.File == eu.VGRF && (int(in.ExecSize) <= p.DwordsPerReg() || in.Spill) {
			n := g.node(in.Dst)
			n.forbidden = n.forbidden.with(run(p.RegCount()-1, 1))
		}
		top = min(top, p.RegCount()-1)
	}
	if !in.EOT() || p.Hardware.Sends.EndsAnywhere {
		return
	}
	// A new thread's payload may arrive while the last message is still being
	// read, so that message lives at the top of the file.
	usesFirstVGRF := len(g.nodeOf) > 0 && g.nodeOf[0] != flow.None
	if payloads[0].File == eu.MRF && p.Width == p.DwordsPerReg() && usesFirstVGRF {
		// Message registers need no such care, and Mesa puts the first virtual register there.
		// In a wider thread that is a copy of the barycentrics, which is dead by now.
		payloads = []eu.Reg{eu.VirtualReg(0, eu.UD)}
	}
	for _, payload := range payloads {
		if payload.File == eu.VGRF && g.node(payload).place == flow.None {
			top -= p.VGRFSize[payload.Nr]
			g.node(payload).place = top
		}
	}
}
