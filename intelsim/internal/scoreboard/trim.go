package scoreboard

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
)

// A token stands for all the registers of its holder. So once a block has waited for one, it need not again:
//
//	send g8 g4 { $0 };  mov g2 g8 { $0.dst };  mov g3 g9 { $0.dst }   =>  the last wait is dropped
//
// A fused EU may drop a masked instruction with its wait, so that wait helps only other masked ones,
// and only if it was for a masked holder.

// awaited is what the current block has waited for.
type awaited struct {
	block  int32
	tokens []settled // by the first of the instructions that share a token
}

// settled is the roles of a token's registers that are safe to touch.
type settled struct {
	block             int32 // of which this is known
	forMasked, forAll role
}

func (w *awaited) reset(p *eu.Program) {
	w.block = 1
	w.tokens = buffer.Zeroed(w.tokens, len(p.Insts))
}

func (w *awaited) of(first int32) *settled {
	s := &w.tokens[first]
	if s.block != w.block {
		*s = settled{block: w.block}
	}
	return s
}

// trim drops from an instruction's need what its block has already waited for. Call it for each in turn.
func (a *Annotator) trim(at int, insts []eu.Inst) {
	in := &insts[at]
	if startsBlock(insts, at) {
		a.awaited.block++
	}
	alwaysWaits := in.NoMask || !a.program.Hardware.Threads.Fused
	n := &a.needs[at]
	kept := a.holders[n.first:n.first]
	for _, h := range a.holders[n.first:n.end] {
		s := a.awaited.of(a.tokens.first(h.at))
		safe := s.forMasked
		if alwaysWaits {
			safe = s.forAll
		}
		if h.as&^safe != 0 {
			kept = append(kept, h)
		}
	}
	n.end = n.first + int32(len(kept))

	for _, h := range kept {
		s := a.awaited.of(a.tokens.first(h.at))
		roles := h.as | source // to wait for the result is to wait for the sources too
		if alwaysWaits {
			s.forAll |= roles
		}
		if alwaysWaits || !h.unmasked {
			s.forMasked |= roles
		}
	}
	if takesToken(a.program, in) {
		a.awaited.tokens[a.tokens.first(int32(at))] = settled{}
	}
}
