package regalloc

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
	"nirlab/intelsim/internal/rank"
)

// spiller chooses values to keep in scratch memory, and rewrites their accesses.
type spiller struct {
	program *eu.Program
	lives   lives
	spilled bool
	header  eu.Reg // of every scratch message, where one serves all

	// cost is by virtual register, without those that carry spills.
	cost, worth, weights []float32
	loopsBefore          []int32 // by instruction
	candidates           rank.Queue
	returning            []int32 // by time: the victims' registers whose lives end there
	victims              []int32
	address              []int32 // by virtual register: where it is in scratch, or flow.None
}

func (s *spiller) start(p *eu.Program, l lives) {
	s.program = p
	s.spilled = false
	s.price(l.vgrf)
	s.lives.double(l)
	if len(l.payload) > 0 {
		s.lives.payload[0] = int32(s.lives.end - 2) // g0 says where scratch memory is
	}
}

// spill gives each victim a home in scratch. Every read then fills a short-lived
// register from there, and every write is stored at once.
func (s *spiller) spill(victims []int32) {
	p := s.program
	s.address = buffer.Filled(s.address, len(p.VGRFSize), flow.None)
	for _, nr := range victims {
		s.address[nr] = int32(p.RegsFor(p.ScratchSize) * p.RegSize())
		p.ScratchSize = int(s.address[nr] + p.BytesIn(p.VGRFSize[nr]))
		s.cost[nr] = unspillable
		s.lives.vgrf[nr] = s.lives.outside()
	}
	old := p.Restart()
	if !s.spilled {
		s.prepareScratch(p.Builder())
		s.holdNewRegisters(flow.Interval{End: s.lives.outside().Start})
		s.spilled = true
	}
	var position int32
	for at := range old {
		s.rewrite(&old[at])
		if !old[at].Spill {
			s.holdNewRegisters(around(position))
			position++
		}
	}
}

func (s *spiller) holdNewRegisters(life flow.Interval) {
	for len(s.lives.vgrf) < len(s.program.VGRFSize) {
		s.lives.vgrf = append(s.lives.vgrf, life)
	}
}

func (s *spiller) isVictim(r eu.Reg) bool { return r.File == eu.VGRF && s.address[r.Nr] != flow.None }

// transfer moves a whole register to or from scratch, in blocks of b's width.
func (s *spiller) transfer(move func(eu.Builder, eu.Reg, int), b eu.Builder, temp eu.Reg, address int) {
	p := s.program
	first := len(p.Insts)
	for offset := 0; offset < int(p.VGRFSize[temp.Nr])*s.program.RegSize(); offset += temp.Span(b.ExecSize) {
		move(b, temp.Plus(offset), address+offset)
		p.Insts[len(p.Insts)-1].Msg.Home = int32(address + offset)
	}
	for at := range p.Insts[first:] {
		p.Insts[first+at].Spill = true
	}
}
