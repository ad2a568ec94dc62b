package scoreboard

import "nirlab/intelsim/internal/flow"

// findNeed lists what must be over before the instruction whose footprint is at hand.
func (a *Annotator) findNeed(u user) need {
	s := search{need: need{first: int32(len(a.holders))}, user: u, tied: flow.None}
	for _, run := range a.footprint.Reads {
		a.search(&s, run, false)
	}
	for _, run := range a.footprint.Writes {
		a.search(&s, run, true)
	}
	s.end = int32(len(a.holders))
	if s.tied != flow.None {
		a.tie(&s.need, s.tied)
	}
	return s.need
}

// search is the way through one instruction's registers.
type search struct {
	need
	user       user
	hasInOrder bool
	tied       int32 // the holder of the first register that has in-order users to wait for, or flow.None
}

func (a *Annotator) search(s *search, run flow.Run, writes bool) {
	for slot := run.First; slot < run.End; slot++ {
		r := &a.board.registers[slot]
		// Even a reader waits for a holder that only reads, so a register never has more than one. [observed]
		isHeld := r.holder.as != 0 && run.Role != flow.Flags
		if isHeld {
			a.holders = append(a.holders, hold{at: r.holder.at, as: r.holder.as, unmasked: r.unmasked})
		}
		if !r.inOrder.holdsBack(s.user, run, writes) {
			continue
		}
		if isHeld && !s.hasInOrder {
			s.tied = r.holder.at
		}
		s.hasInOrder = true
		// A NoMask user has its effect even when it has long finished. [observed]
		s.inOrder.unmasked = s.inOrder.unmasked || r.unmasked
		a.board.await(&s.inOrder, &r.inOrder)
	}
}

// tie makes the wait for a holder and the in-order one both waits for a
// NoMask instruction, if either is. Mesa keeps the two in one record. [Mesa]
func (a *Annotator) tie(n *need, holder int32) {
	holders := a.holders[n.first:n.end]
	for _, h := range holders {
		n.inOrder.unmasked = n.inOrder.unmasked || h.at == holder && h.unmasked
	}
	for i := range holders {
		if holders[i].at == holder {
			holders[i].unmasked = n.inOrder.unmasked
		}
	}
}
