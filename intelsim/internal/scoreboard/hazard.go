package scoreboard

import (
	"math"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
	"nirlab/intelsim/internal/platform"
)

// access is the ways in which an unfinished instruction uses a register.
type access uint8

const (
	reading access = 1 << iota
	writing
	holding // of a token: the instruction takes it
)

// The in-order pipes. Until they are counted apart, everything is in the first.
const (
	floatPipe = iota
	intPipe
	pipes
	noPipe = -1
)

// clock counts the instructions that each in-order pipe has been given.
type clock [pipes]int32

const longAgo = math.MinInt32

var never = clock{longAgo, longAgo}

func (c clock) latest(o clock) clock { return clock{max(c[0], o[0]), max(c[1], o[1])} }

// onlyIn reports whether c names no instruction outside a pipe.
func (c clock) onlyIn(pipe int) bool {
	for q, at := range c {
		if q != pipe && at != longAgo {
			return false
		}
	}
	return true
}

// hazard is what may still be happening to a register: uses by in-order
// instructions, of which the last was issued at a time, and by the holder of a token.
type hazard struct {
	at                  clock
	holder              int32 // an instruction; see tokens
	inOrder, outOfOrder access
	// noMask says that the user ran even with every channel off. A masked
	// instruction may be skipped, annotation and all, so it cannot wait for that.
	noMask bool
}

// board is the hazards of the registers before the flags, which the hardware tracks itself.
type board [flow.SlotFlag]hazard

// calm is the board without hazards.
var calm = func() (b board) {
	for i := range b {
		b[i].at = never
	}
	return b
}()

// delay moves the hazards to a path whose clock is ahead by lag.
func (b *board) delay(lag clock) {
	for i := range b {
		for q := range pipes {
			if at := &b[i].at[q]; *at != longAgo {
				*at += lag[q]
			}
		}
	}
}

// join adds the hazards of another path, whose clock is behind by lag, and
// reports whether that added any.
func (b *board) join(other *board, lag clock, t tokens) (changed bool) {
	for i := range b {
		h, o := &b[i], &other[i]
		if o.inOrder|o.outOfOrder == 0 {
			continue
		}
		for q := range pipes {
			if o.at[q] != longAgo && o.at[q]+lag[q] > h.at[q] {
				h.at[q], changed = o.at[q]+lag[q], true
			}
		}
		switch {
		case o.outOfOrder == 0:
		case h.outOfOrder == 0:
			h.holder = o.holder
		case h.holder != o.holder:
			t.share(h.holder, o.holder)
		}
		if o.inOrder&^h.inOrder|o.outOfOrder&^h.outOfOrder != 0 || o.noMask && !h.noMask {
			h.inOrder, h.outOfOrder, h.noMask = h.inOrder|o.inOrder, h.outOfOrder|o.outOfOrder, h.noMask || o.noMask
			changed = true
		}
	}
	return changed
}

// tokens is a union-find over instructions. Where paths meet, one annotation
// must wait for the holder on either, so they share a token.
type tokens []int32

func (t tokens) find(holder int32) int32 {
	for t[holder] != holder {
		t[holder] = t[t[holder]]
		holder = t[holder]
	}
	return holder
}

func (t tokens) share(a, b int32) { t[t.find(b)] = t.find(a) }

// isOutOfOrder reports whether an instruction finishes in its own time, and so takes a token.
func isOutOfOrder(in *eu.Inst) bool { return in.Op == eu.Send || in.Op.Is(eu.Math) }

// pipeOf returns the in-order pipe that would run an instruction.
func pipeOf(p *eu.Program, in *eu.Inst) int {
	switch {
	case isOutOfOrder(in):
		return noPipe
	case p.Hardware.Scoreboard != platform.SeparatePipes || in.Op == eu.PackHalf:
		return floatPipe
	case in.Op == eu.MovIndirect || in.Op == eu.Broadcast || !in.Dst.Type.IsFloat():
		return intPipe
	}
	return floatPipe
}

// ticks reports whether an instruction moves its pipe's clock on.
func ticks(in *eu.Inst) bool {
	switch in.Op {
	case eu.Sync, eu.Do, eu.Undef, eu.HaltTarget, eu.SchedulingFence:
		return false
	}
	return !isOutOfOrder(in)
}
