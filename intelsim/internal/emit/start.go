package emit

import (
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// Start adds what a thread must begin with, before scheduling.
func Start(p *eu.Program) {
	if p.Stage == ir.Compute && p.Release.Selection.IdlePushAddress {
		findPushConstants(p)
	}
	first := &p.Insts[0]
	if !p.Hardware.Errata.WholeFirstMask || first.NoMask || int(first.ExecSize) == p.Width {
		return
	}
	var filler []eu.Inst
	p.BuilderLike(first, &filler).Unmasked(8).Mov(eu.Null(eu.UD), eu.ImmUD(0))
	p.Insts = slices.Insert(p.Insts, 0, filler...)
}

// findPushConstants takes their address from g0, since such a thread must load them by itself.
// Mesa does so after its last clean-up, so the instruction stays when there are none, as here.
func findPushConstants(p *eu.Program) {
	const addressMask = 0xffffffc0
	var prologue []eu.Inst
	b := p.BuilderLike(&p.Insts[0], &prologue).Unmasked(1)
	b.Emit(eu.And, b.Temp(eu.UD), eu.G0(eu.UD).Component(0), eu.ImmUD(addressMask))
	p.Insts = slices.Insert(p.Insts, 0, prologue...)
}
