package scoreboard

import "nirlab/intelsim/internal/eu"

// separateProducts puts a move between the neighbours in a pipe that platform.Errata.AdjacentProducts forbids.
//
//	mul g4 g2 g9.1<0>; mul g5 g2 g9   =>  mul g4 g2 g9.1<0>; mov null 0; mul g5 g2 g9
func separateProducts(p *eu.Program) {
	if !p.Hardware.Errata.AdjacentProducts {
		return
	}
	isProduct := func(in *eu.Inst) bool { return productKind(in) != eu.Nop }
	p.Rewrite(isProduct, func(b eu.Builder, at int, in *eu.Inst) {
		if at > 0 && clashes(p, &p.Insts[at-1], in) {
			const channels = 8
			b.Unmasked(channels).Mov(eu.Null(eu.UD), eu.ImmUD(0))
			b.Append(*in)
		}
	})
}

// productKind returns Mul for the low half of a product, Mach for the high half, and otherwise Nop.
func productKind(in *eu.Inst) eu.Op {
	switch in.Op {
	case eu.Mul, eu.Mac:
		return eu.Mul
	case eu.Mach:
		return eu.Mach
	}
	return eu.Nop
}

func clashes(p *eu.Program, first, second *eu.Inst) bool {
	sameSource := first.NumSrc > 1 && registerNumber(p, &first.Src[1]) == registerNumber(p, &second.Src[1])
	if !sameSource || pipeOf(p, first) != pipeOf(p, second) || !isFlat(second) {
		return false
	}
	if productKind(first) == productKind(second) {
		return !isFlat(first)
	}
	return productKind(first) == eu.Nop && second.Op == eu.Mach
}

// registerNumber returns a source's register. Mesa takes the low bits of an immediate for one too.
func registerNumber(p *eu.Program, r *eu.Reg) int32 {
	if r.File == eu.Imm {
		return r.Nr
	}
	return p.RegOf(r)
}

// isFlat reports whether the second source's channels lie as the destination's do.
func isFlat(in *eu.Inst) bool {
	src := &in.Src[1]
	if src.File == eu.Imm {
		return in.Dst.Offset%eu.UnitSize == 0
	}
	return src.IsContiguous() && src.Offset%eu.UnitSize == in.Dst.Offset%eu.UnitSize
}
