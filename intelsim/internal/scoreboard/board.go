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
	registers []register   // by flow's slots
	depth     [pipes]int32 // an instruction further back in its pipe has finished
	tokens    *tokens
}

// register is the users of a register that nothing has waited for.
type register struct {
	inOrder  inOrderUse
	holder   hold
	unmasked bool // the last of them is NoMask, on some path
}

// inOrderUse is the last instruction of each pipe to use a register. Where paths meet, and one
// has read it while the other has written it, both count as writers. [observed]
type inOrderUse struct {
	number [pipes]int32 // in the count of board.issued; 0 for none
	writes bool
}

// hold is the use of a register by an out-of-order instruction.
type hold struct {
	at       int32
	as       role // 0 for no use
	unmasked bool // set only in the list of an instruction's needs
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
	b.registers = buffer.Zeroed(b.registers, int(flow.PhysicalSlots(p)))
	b.tokens = t
	for pipe := range b.issued {
		b.depth[pipe] = p.Hardware.Annotations.Depth
		if eu.Pipe(pipe) == eu.PipeLong {
			b.depth[pipe] = p.Hardware.Annotations.LongDepth
		}
		b.issued[pipe] = longAgo + b.depth[pipe]
	}
}

func (b *board) watched(run flow.Run) []register { return b.registers[run.First:run.End] }

// back returns how far an instruction of a pipe lies behind the next one.
func (b *board) back(pipe eu.Pipe, number int32) int32 { return b.issued[pipe] + 1 - number }

// holdsBack reports whether u must wait for the in-order users of a register, to read it or to write it.
func (use *inOrderUse) holdsBack(u user, run flow.Run, writes bool) bool {
	isImplicit := run.Role == flow.Flags || run.Role == flow.Accumulator
	isAccumulator := run.First >= flow.SlotAccumulator && run.First < flow.SlotFlag
	if !writes && !use.writes && !isImplicit || use.number == [pipes]int32{} {
		return false
	}
	// A pipe's own order protects what it only reads, its accumulator and its flags. [observed]
	isOrdered := !use.writes || isImplicit || writes && isAccumulator
	return !isOrdered || !use.staysIn(u.pipe)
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
		if writes || r.inOrder.writes || run.Role == flow.Flags {
			r.inOrder = inOrderUse{}
		}
		r.unmasked = u.unmasked
		switch {
		case u.pipe != outOfOrder:
			r.inOrder.number[u.pipe] = b.issued[u.pipe]
			r.inOrder.writes = writes
		case run.Role == flow.Flags && !writes:
		case writes:
			r.holder = hold{at: u.at, as: result}
		default:
			r.holder = hold{at: u.at, as: source}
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
		ours.unmasked = ours.unmasked || theirs.unmasked
		b.mergeUse(&ours.inOrder, other, &theirs.inOrder)
		b.mergeHold(&ours.holder, theirs.holder)
		grew = grew || *ours != before
	}
	return grew
}

// mergeUse keeps the nearer user in each pipe. The paths differ in length, so theirs is numbered anew.
func (b *board) mergeUse(ours *inOrderUse, other *board, theirs *inOrderUse) {
	ours.writes = ours.writes || theirs.writes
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
	}
}
