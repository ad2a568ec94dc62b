package regalloc

import (
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/fault"
)

// Plant spoils an allocation that is not yet assigned. A program that offers no
// place for a mistake stays correct.
func (a *Allocator) Plant(p *eu.Program, planted fault.Planted) {
	if planted.RegisterClash {
		if at := lastIndex(p, func(in *eu.Inst) bool { return readsTwoValues(p, in) }); at >= 0 {
			sources := p.Insts[at].Src
			a.place[sources[1].Nr] = a.place[sources[0].Nr]
		}
	}
	if planted.DroppedFill {
		if at := lastIndex(p, isFill); at >= 0 {
			p.Insts = slices.Delete(p.Insts, at, at+1)
		}
	}
}

func lastIndex(p *eu.Program, wanted func(*eu.Inst) bool) int {
	at := len(p.Insts) - 1
	for at >= 0 && !wanted(&p.Insts[at]) {
		at--
	}
	return at
}

func readsTwoValues(p *eu.Program, in *eu.Inst) bool {
	x, y := in.Src[0], in.Src[1]
	twoVirtual := x.File == eu.VGRF && y.File == eu.VGRF && x.Nr != y.Nr
	return !in.IsSend() && twoVirtual && p.VGRFSize[x.Nr] == p.VGRFSize[y.Nr]
}

func isFill(in *eu.Inst) bool { return in.Spill && in.IsVolatile() }
