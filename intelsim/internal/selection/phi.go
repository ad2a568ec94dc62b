package selection

import (
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/phiweb"
	"nirlab/internal/ir"
)

// The copies on one edge happen at once, but moves happen in turn. So a register is written only when
// nothing is left to read it, and a cycle is broken by saving one of its registers.
//
//	a, b, c = b, a, a   =>  mov c a; mov t a; mov a b; mov b t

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
	for _, c := range slices.Backward(copies) {
		s.copyChain(copies, c.To, eu.Reg{})
	}
	// What is left forms cycles.
	for _, c := range copies {
		if web := &s.shared[c.To]; web.writer != 0 {
			saved := s.register(new(int32), c.Value, ir.Uint)
			s.copyValue(saved, s.register(&web.vgrf, c.Value, ir.Uint), c.Value)
			web.readers = 0
			s.copyChain(copies, c.To, saved)
		}
	}
}

// copyChain emits the copy to a web that nothing still reads. That may free its source to be
// written, and so on. In a cycle, saved is what the first web held.
func (s *selector) copyChain(copies []phiweb.Copy, first phiweb.Web, saved eu.Reg) {
	for web := &s.shared[first]; web.readers == 0 && web.writer != 0; {
		c := copies[web.writer-1]
		web.writer = 0
		dst := s.register(&web.vgrf, c.Value, ir.Uint)
		web = &s.shared[c.From]
		switch c.From {
		case 0: // a constant
			s.copyValue(dst, s.copied(s.whole(c.Value, ir.Uint)), c.Value)
		case first:
			s.copyValue(dst, saved, c.Value)
			return
		default:
			s.copyValue(dst, s.register(&web.vgrf, c.Value, ir.Uint), c.Value)
		}
		web.readers--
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
	for _, member := range s.webs.Order {
		s.register(&s.shared[member.Web].vgrf, member.Value, ir.Int)
	}
}
