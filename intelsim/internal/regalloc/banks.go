package regalloc

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

// A three-source instruction loses a cycle if its last two sources are in one bank. So registers trade
// places, over the whole program, wherever a trade saves more cycles than it costs.
//
//	mad g9 g1 g4 g6   =>  mad g9 g1 g4 g7, with g6 and g7 exchanged everywhere

// banks holds the trades. Their unit is a strip: a run of registers that some operand needs side by side.
// Where there are trades, a register is one eu.UnitSize.
type banks struct {
	pinned    regSet
	joined    regSet // registers in the same strip as the one before
	strips    []strip
	stripOf   [platform.MaxRegisters]int32
	conflicts []conflict
	// movable lists the strips that may move, and losing those of them that lose cycles where they are.
	movable, losing []int
}

type strip struct {
	first, size int32
	place       int32
	movable     bool
	// cost is the cycles lost by starting in each bank, with the others where they are.
	cost [eu.Banks]float64
}

// conflict is a pair of registers that are read together, and how often.
type conflict struct {
	a, b   int32
	weight float64
}

// pin notes, before virtual registers are replaced, which registers must stay.
func (k *banks) pin(p *eu.Program) {
	const threadHeaderRegs = 2
	k.pinned = below(threadHeaderRegs)
	if p.Release.Allocation.SparesLast {
		k.pinned = k.pinned.with(run(p.RegCount()-1, 1))
	}
	if p.Spills+p.Fills > 0 {
		reserved := int32(reservedRegs(p))
		k.pinned = k.pinned.with(run(p.RegCount()-reserved, reserved))
	}
	p.ForOperands(eu.GRF, func(r *eu.Reg) { k.pinned = k.pinned.with(run(p.RegOf(r), 1)) })
}

func (k *banks) spread(p *eu.Program) (moved bool) {
	if !p.Release.Allocation.TradesBanks || !k.findConflicts(p) {
		return false
	}
	k.findStrips(p)
	k.price()
	for _, i := range k.movable {
		if other := k.bestTrade(i); other != i {
			a, b := &k.strips[i], &k.strips[other]
			a.place, b.place = b.place, a.place
			k.price()
			moved = true
		}
	}
	if moved {
		p.ForOperands(eu.GRF, func(r *eu.Reg) { r.Offset = p.BytesIn(k.renamed(p.RegOf(r))) + p.SubRegOf(r) })
	}
	return moved
}

func (k *banks) renamed(nr int32) int32 {
	s := &k.strips[k.stripOf[nr]]
	return s.place + nr - s.first
}

// findConflicts lists the pairs that could conflict, and reports whether any does.
func (k *banks) findConflicts(p *eu.Program) (found bool) {
	k.conflicts = k.conflicts[:0]
	depth := 0
	for at := range p.Insts {
		switch in := &p.Insts[at]; {
		case in.Op == eu.Do:
			depth++
		case in.Op == eu.While:
			depth--
		case p.SharesReadPort(in):
			weight := p.Iterations(depth) * float64(p.RegsWritten(in))
			k.conflicts = append(k.conflicts, conflict{p.RegOf(&in.Src[1]), p.RegOf(&in.Src[2]), weight})
			found = found || p.HasBankConflict(in)
		}
	}
	return found
}

func (k *banks) findStrips(p *eu.Program) {
	k.joined = regSet{}
	cover := func(r eu.Reg, regs int, pin bool) {
		if r.File != eu.GRF {
			return
		}
		if regs > 1 {
			k.joined = k.joined.with(run(p.RegOf(&r)+1, int32(regs-1)))
		}
		if pin {
			k.pinned = k.pinned.with(run(p.RegOf(&r), 1))
		}
	}
	for at := range p.Insts {
		in := &p.Insts[at]
		cover(in.Dst, p.RegsWritten(in), false)
		for i, src := range p.Sources(in) {
			needsEven := in.Op == eu.Pln && p.Hardware.ALU.Planes == platform.EvenPLN
			cover(src, p.RegsRead(in, i), in.EOT() || needsEven)
		}
	}
	k.strips = k.strips[:0]
	for nr := range p.RegCount() {
		if !k.joined.has(nr) {
			k.strips = append(k.strips, strip{first: nr, place: nr, movable: true})
		}
		s := &k.strips[len(k.strips)-1]
		s.size++
		s.movable = s.movable && !k.pinned.has(nr)
		k.stripOf[nr] = int32(len(k.strips) - 1)
	}
	k.movable = k.movable[:0]
	for i := range k.strips {
		if k.strips[i].movable {
			k.movable = append(k.movable, i)
		}
	}
}

// price works out the costs of every strip, with all where they are now.
func (k *banks) price() {
	for i := range k.strips {
		clear(k.strips[i].cost[:])
	}
	charge := func(nr, other int32, weight float64) {
		s := &k.strips[k.stripOf[nr]]
		t := &k.strips[k.stripOf[other]]
		// An odd register of a strip is in the other bank than its start.
		parity := int(nr-s.first+other-t.first) & 1
		s.cost[eu.Bank(t.place)^parity] += weight
	}
	for _, c := range k.conflicts {
		if k.stripOf[c.a] != k.stripOf[c.b] {
			charge(c.a, c.b, c.weight)
			charge(c.b, c.a, c.weight)
		}
	}
	k.losing = k.losing[:0]
	for _, i := range k.movable {
		if s := &k.strips[i]; s.cost[eu.Bank(s.place)] > 0 {
			k.losing = append(k.losing, i)
		}
	}
}

// bestTrade returns the strip with which strip i gains most by trading places, or i.
func (k *banks) bestTrade(i int) int {
	s := &k.strips[i]
	best := i
	bestGain := 0.0
	here := eu.Bank(s.place)
	partners := k.movable
	if s.cost[here] == 0 {
		partners = k.losing // one of the two must have something to gain
	}
	for _, j := range partners {
		if other := &k.strips[j]; other.size == s.size {
			there := eu.Bank(other.place)
			if gain := s.cost[here] - s.cost[there] + other.cost[there] - other.cost[here]; gain > bestGain {
				best, bestGain = j, gain
			}
		}
	}
	return best
}
