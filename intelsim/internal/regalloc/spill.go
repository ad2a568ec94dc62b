package regalloc

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
	"nirlab/intelsim/internal/rank"
)

// spiller chooses values to keep in scratch memory, and rewrites their accesses.
type spiller struct {
	program   *eu.Program
	firstTemp int // virtual registers from here on carry spills, and cannot be spilled
	spilled   bool
	header    eu.Reg // of every scratch message, where the platform has one

	worth, weights []float64
	started, ended []tally
	byStart        graph
	candidates     rank.Queue
	returning      []int32 // by instruction: the victims' registers whose ranges end there
	victims        []int32
	address        []int32 // by virtual register: where it is in scratch, or flow.None
}

func (s *spiller) start(p *eu.Program) {
	s.program, s.firstTemp, s.spilled = p, len(p.VGRFSize), false
}

// spill gives each victim a home in scratch. Every read then fills a short-lived
// register from there, and every write is stored at once.
func (s *spiller) spill(victims []int32) {
	p := s.program
	s.address = buffer.Filled(s.address, len(p.VGRFSize), flow.None)
	for _, nr := range victims {
		s.address[nr] = int32(s.program.RegsFor(p.ScratchSize) * s.program.RegSize())
		p.ScratchSize = int(s.address[nr] + p.BytesIn(p.VGRFSize[nr]))
	}
	old := p.Restart()
	if !s.spilled {
		s.prepareScratch(p.Builder())
		s.spilled = true
	}
	for at := range old {
		s.rewrite(&old[at])
	}
}

func (s *spiller) isVictim(r eu.Reg) bool { return r.File == eu.VGRF && s.address[r.Nr] != flow.None }

// transfer moves a whole register to or from scratch, in blocks of b's width.
func (s *spiller) transfer(move func(eu.Builder, eu.Reg, int), b eu.Builder, temp eu.Reg, address int) {
	p := s.program
	first := len(p.Insts)
	for offset := 0; offset < int(p.VGRFSize[temp.Nr])*s.program.RegSize(); offset += temp.Span(b.ExecSize) {
		move(b, temp.Plus(offset), address+offset)
	}
	for at := range p.Insts[first:] {
		p.Insts[first+at].Spill = true
	}
}

// holdTemps sets the ranges of the registers that carry spills. As in Mesa, those
// of one instruction are all held from its first fill to its last store.
func (s *spiller) holdTemps(ranges *flow.Ranges) {
	p := s.program
	for first := 0; first < len(p.Insts); {
		at, end := spillSequence(p.Insts, first)
		held := flow.Interval{Start: int32(max(min(first, at-1), 0)), End: int32(max(end-1, min(at+1, len(p.Insts)-1)))}
		for ; first < end; first++ {
			if dst := p.Insts[first].Dst; dst.File == eu.VGRF && int(dst.Nr) >= s.firstTemp {
				ranges.VGRF[dst.Nr] = held
			}
		}
	}
	if s.header.File == eu.VGRF {
		ranges.VGRF[s.header.Nr] = flow.Interval{End: int32(len(p.Insts) - 1)}
	}
}

// spillSequence finds the program's own instruction after the fills that start
// at first, and the end of the stores that follow it.
func spillSequence(insts []eu.Inst, first int) (at, end int) {
	for at = first; insts[at].Spill; {
		at++
	}
	end = at + 1
	for next := end; next < len(insts) && insts[next].Spill; next++ {
		if insts[next].HasSideEffects() {
			end = next + 1
		}
	}
	return at, end
}
