package scoreboard

import (
	"math"

	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
)

// tokens says which token each out-of-order instruction takes. Any choice is correct, since
// taking a token waits for its last holder, as long as those that must share one do.
type tokens struct {
	sharesWith       []int32 // by instruction: an earlier one with the same token, or itself
	taken            []uint8 // by the first of the instructions that share it
	count, handedOut int
}

const noToken = math.MaxUint8

func (t *tokens) reset(p *eu.Program) {
	t.count = p.Hardware.Annotations.Tokens
	t.handedOut = 0
	t.taken = buffer.Filled(t.taken, len(p.Insts), noToken)
	t.sharesWith = buffer.Sized(t.sharesWith, len(p.Insts))
	for at := range t.sharesWith {
		t.sharesWith[at] = int32(at)
	}
}

// first returns the earliest instruction that shares a token with this one.
func (t *tokens) first(at int32) int32 {
	for t.sharesWith[at] != at {
		t.sharesWith[at] = t.sharesWith[t.sharesWith[at]] // shortens the way for next time
		at = t.sharesWith[at]
	}
	return at
}

func (t *tokens) share(x, y int32) {
	x, y = t.first(x), t.first(y)
	t.sharesWith[max(x, y)] = min(x, y)
}

// of returns the token of an out-of-order instruction. Tokens go round in the order in which they are
// first asked for, which at the top of a loop may be before their holders. [observed]
func (t *tokens) of(at int32) uint8 {
	first := t.first(at)
	if t.taken[first] == noToken {
		t.taken[first] = uint8(t.handedOut % t.count)
		t.handedOut++
	}
	return t.taken[first]
}
