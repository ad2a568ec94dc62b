package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/phiweb"
	"nirlab/internal/ir"
)

// emitCopies emits the parallel copy before or after an instruction.
func (s *selector) emitCopies(v ir.Value, after bool) {
	n := 0
	for n < len(s.copies) && s.copies[n].At == v && s.copies[n].After == after {
		n++
	}
	if n > 0 {
		s.parallelCopy(s.copies[:n])
		s.copies = s.copies[n:]
	}
}

// parallelCopy orders copies so that no register is written before it is read.
func (s *selector) parallelCopy(copies []phiweb.Copy) {
	for i, c := range copies {
		s.shared[c.From].readers++
		s.shared[c.To].writer = int32(i) + 1
	}
	// Emitting a copy may free its source to be written, and so on down a chain.
	follow := func(web phiweb.Web, saved phiweb.Web, savedIn eu.Reg) {
		for s.shared[web].readers == 0 && s.shared[web].writer != 0 {
			c := copies[s.shared[web].writer-1]
			s.shared[web].writer = 0
			dst := s.register(&s.shared[web].vgrf, c.Value, ir.Uint)
			switch c.From {
			case 0:
				s.copyValue(dst, s.whole(c.Value, ir.Uint), c.Value)
			case saved:
				s.copyValue(dst, savedIn, c.Value)
				return
			default:
				s.copyValue(dst, s.register(&s.shared[c.From].vgrf, c.Value, ir.Uint), c.Value)
			}
			s.shared[c.From].readers--
			web = c.From
		}
	}
	for i := range copies {
		follow(copies[len(copies)-1-i].To, 0, eu.Reg{})
	}
	// What is left forms cycles, each broken by saving one register.
	for _, c := range copies {
		if web := &s.shared[c.To]; web.writer != 0 {
			saved := s.register(new(int32), c.Value, ir.Uint)
			s.copyValue(saved, s.register(&web.vgrf, c.Value, ir.Uint), c.Value)
			web.readers = 0
			follow(c.To, c.To, saved)
		}
	}
}

// webState is the register of a phiweb.Web.
type webState struct {
	vgrf      int32 // one more than its virtual register, once it has one
	lastWrite int32 // position of the latest instruction that wrote it
	// Scratch for ordering parallel copies.
	readers int32
	writer  int32 // one more than the index of the pending copy to it
}

// numberWebs makes the registers that phis share. As in Mesa they come before
// those of other values, and so are handed out first.
func (s *selector) numberWebs() {
	if !s.uses.ops[ir.OpPhi] {
		return
	}
	for v := range s.ir.All() {
		if s.webs.Of(v) != 0 {
			s.whole(v, ir.Int)
		}
	}
}
