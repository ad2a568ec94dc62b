package eu

import "slices"

// Rewrite calls expand for each instruction in turn, with a builder like it.
// Whatever expand emits replaces the instruction; if it emits nothing, the
// instruction stays. Rewrite reports whether any was replaced.
func (p *Program) Rewrite(expand func(b Builder, at int, in *Inst)) bool {
	const headroom = 4 // room for a quarter more instructions
	var emitted []Inst
	out, copied := p.spare[:0], 0
	for at := range p.Insts {
		in := &p.Insts[at]
		expand(p.BuilderLike(in, &emitted), at, in)
		if len(emitted) == 0 {
			continue
		}
		if cap(out) == 0 {
			out = NewInsts(0)
		}
		if copied == 0 {
			out = slices.Grow(out, len(p.Insts)+len(p.Insts)/headroom)
		}
		out = append(append(out, p.Insts[copied:at]...), emitted...)
		emitted, copied = emitted[:0], at+1
	}
	if copied == 0 {
		return false
	}
	p.Insts, p.spare = append(out, p.Insts[copied:]...), p.Insts
	return true
}
