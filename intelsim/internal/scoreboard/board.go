package scoreboard

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// user is an instruction, as far as the board cares.
type user struct {
	at       int32
	pipe     eu.Pipe
	unmasked bool
}

// board says who may still be using each register, at one point of the program.
type board struct {
	issued    [pipes]int32 // how many instructions each pipe has been given
	registers []register   // by flow's slots, up to the flags, which the hardware still watches
	depth     [pipes]int32 // an instruction further back in its pipe has finished
	tokens    *tokens
}

// register is the users of a register that nothing has waited for.
type register struct {
	inOrder inOrderUse
	holder  hold
}

// inOrderUse is the last instruction of each pipe to use a register. Where paths meet, and one
// has read it while the other has written it, both count as writers. [observed]
type inOrderUse struct {
	number   [pipes]int32 // in the count of board.issued; 0 for none
	writes   bool
	unmasked bool
}

// hold is the use of a register by an out-of-order instruction.
type hold struct {
	at       int32
	as       role // 0 for no use
	unmasked bool
}

// role is a set of the things that a register may be to an out-of-order instruction.
type role uint8

const (
	source role = 1 << iota
	result
)

// distance is a wait for in-order instructions.
type distance struct {
	back     int32 // 0 for none
	pipe     eu.Pipe
	unmasked bool // one of them is NoMask
}

// longAgo numbers an instruction that has finished, whatever the path.
const longAgo = 1

func (b *board) reset(p *eu.Program, t *tokens) {
	b.registers = buffer.Zeroed(b.registers, flow.SlotFlag)
	b.tokens = t
	for pipe := range b.issued {
		b.depth[pipe] = p.Hardware.Annotations.Depth
		if eu.Pipe(pipe) == eu.PipeLong {
			b.depth[pipe] = p.Hardware.Annotations.LongDepth
		}
		b.issued[pipe] = longAgo + b.depth[pipe]
	}
}

// watched returns the registers of a run that are on the board.
func (b *board) watched(run flow.Run) []register {
	if run.Role == flow.Flags {
		return nil
	}
	return b.registers[run.First:run.End]
}

// back returns how far an instruction of a pipe lies behind the next one.
func (b *board) back(pipe eu.Pipe, number int32) int32 { return b.issued[pipe] + 1 - number }

// awaitInOrder makes d cover the in-order users that u must wait for, to read a run or to write it.
func (b *board) awaitInOrder(d *distance, u user, run flow.Run, writes bool) {
	isAccumulator := run.First >= flow.SlotAccumulator
	registers := b.watched(run)
	for i := range registers {
		use := &registers[i].inOrder
		// A pipe's own order protects what it only reads, and its accumulator. [observed]
		isOrdered := (!use.writes || isAccumulator) && use.staysIn(u.pipe)
		if (writes || use.writes) && !isOrdered {
			b.await(d, use)
		}
	}
}

// appendHolders appends the out-of-order users of a run. Even a reader waits for
// one that only reads, so a register never has more than one. [observed]
func (b *board) appendHolders(holders []hold, run flow.Run) []hold {
	registers := b.watched(run)
	for i := range registers {
		h := registers[i].holder
		if h.as == 0 {
			continue
		}
		// With any NoMask user of the register, this is a wait for a NoMask instruction. [observed]
		h.unmasked = h.unmasked || registers[i].inOrder.unmasked
		holders = append(holders, h)
	}
	return holders
}

// staysIn reports whether no other pipe has a user.
func (use *inOrderUse) staysIn(only eu.Pipe) bool {
	for pipe := range pipes {
		if pipe != only && use.number[pipe] != 0 {
			return false
		}
	}
	return true
}

// await makes d cover a use. To wait for an instruction is to wait for all before it, so the nearest decides.
func (b *board) await(d *distance, use *inOrderUse) {
	// A NoMask user has its effect even when it has long finished. [observed]
	d.unmasked = d.unmasked || use.unmasked
	for pipe := range pipes {
		back := b.back(pipe, use.number[pipe])
		switch {
		case back > b.depth[pipe]:
		case d.back == 0:
			d.back, d.pipe = back, pipe
		case d.pipe == pipe:
			d.back = min(d.back, back)
		default:
			d.back, d.pipe = min(d.back, back), eu.PipeAll
		}
	}
}

// enter makes an instruction the user of its registers, in place of those that it waited for.
// Other registers keep their users, even those that the same wait has covered. [observed]
func (b *board) enter(u user, f *flow.Footprint) {
	for _, run := range f.Reads {
		b.enterIn(u, run, false)
	}
	for _, run := range f.Writes {
		b.enterIn(u, run, true)
	}
}

func (b *board) enterIn(u user, run flow.Run, writes bool) {
	registers := b.watched(run)
	for i := range registers {
		r := &registers[i]
		r.holder = hold{}
		if writes || r.inOrder.writes {
			r.inOrder = inOrderUse{}
		}
		switch {
		case u.pipe != outOfOrder:
			r.inOrder.number[u.pipe] = b.issued[u.pipe]
			r.inOrder.writes = writes
			r.inOrder.unmasked = r.inOrder.unmasked || u.unmasked
		case writes:
			r.holder = hold{at: u.at, as: result, unmasked: u.unmasked}
		default:
			r.holder = hold{at: u.at, as: source, unmasked: u.unmasked}
		}
	}
}

// copyFrom makes b a copy of another board, in its own storage.
func (b *board) copyFrom(other *board) {
	storage := b.registers[:0]
	*b = *other
	storage = append(storage, other.registers...)
	b.registers = storage
}

// merge adds the users on another path to the same point. It reports whether any is news.
func (b *board) merge(other *board) bool {
	grew := false
	for i := range b.registers {
		ours, theirs := &b.registers[i], &other.registers[i]
		if *theirs == (register{}) {
			continue
		}
		before := *ours
		b.mergeUse(&ours.inOrder, other, &theirs.inOrder)
		b.mergeHold(&ours.holder, theirs.holder)
		grew = grew || *ours != before
	}
	return grew
}

// mergeUse keeps the nearer user in each pipe. The paths differ in length, so theirs is numbered anew.
func (b *board) mergeUse(ours *inOrderUse, other *board, theirs *inOrderUse) {
	ours.writes = ours.writes || theirs.writes
	ours.unmasked = ours.unmasked || theirs.unmasked
	for pipe := range pipes {
		if theirs.number[pipe] == 0 {
			continue
		}
		number := int32(longAgo)
		back := other.back(pipe, theirs.number[pipe])
		if back <= b.depth[pipe] {
			number = b.issued[pipe] + 1 - back
		}
		ours.number[pipe] = max(ours.number[pipe], number)
	}
}

// mergeHold lets two holders of one register share a token, so that one wait serves either path.
func (b *board) mergeHold(ours *hold, theirs hold) {
	switch {
	case theirs.as == 0:
	case ours.as == 0:
		*ours = theirs
	default:
		b.tokens.share(ours.at, theirs.at)
		ours.as |= theirs.as
		ours.unmasked = ours.unmasked || theirs.unmasked
	}
}
