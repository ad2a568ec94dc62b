package scoreboard

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// Mesa sums a block up by its last use of each register, and lays that over what came in. If both are
// reads, the earlier readers stay, even though a write between has waited for them. It costs a needless
// wait now and then, in a later block. [Mesa]

// inherited is the registers that the current block has touched, and the readers that they came with.
type inherited struct {
	isTouched []bool // by slot
	touched   []inheritance
}

type inheritance struct {
	slot    int32
	readers [pipes]int32
}

// startsBlock reports whether an instruction is the first of a block, as package flow has them.
func startsBlock(insts []eu.Inst, at int) bool {
	followsBranch := at > 0 && insts[at-1].Op.Is(eu.ControlFlow) && insts[at-1].Op != eu.EndIf
	return followsBranch || insts[at].Op == eu.EndIf || insts[at].Op == eu.Do
}

// note comes before the registers of some runs get a new user.
func (h *inherited) note(b *board, runs []flow.Run) {
	for _, run := range runs {
		for slot := run.First; slot < run.End; slot++ {
			if h.isTouched[slot] {
				continue
			}
			h.isTouched[slot] = true
			entry := inheritance{slot: slot}
			if use := &b.registers[slot].inOrder; !use.writes {
				entry.readers = use.number
			}
			h.touched = append(h.touched, entry)
		}
	}
}

// endBlock puts the readers back, where the block's last use was a read.
func (h *inherited) endBlock(b *board) {
	for _, entry := range h.touched {
		h.isTouched[entry.slot] = false
		r := &b.registers[entry.slot]
		if r.inOrder.writes || r.holder.as == result {
			continue
		}
		for pipe, number := range entry.readers {
			r.inOrder.number[pipe] = max(r.inOrder.number[pipe], number)
		}
	}
	h.touched = h.touched[:0]
}
