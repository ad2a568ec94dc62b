package execute

import (
	"fmt"

	"nirlab/intelsim/internal/asm"
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
)

// Each unit of the registers has a list of the instructions that may still be using it, and no use is forgotten
// before it is over. Two uses clash if one writes, and they have a channel or a byte in common. So a register may
// hold one value for the channels of an if, and another for those of its else.
//
// Once all channels have left by a break, a continue or a halt, the thread jumps to where others wait. Mesa's
// annotations allow for the way that each channel takes, but for the rest they count on the code that is jumped over.
// So two uses by one live channel are judged by what has run, and any others as if that code had run too.

// unitSize is the bytes that the hardware watches as one, whatever the size of a register. [Mesa]
const unitSize = 32

// use is one operand of an instruction that has been issued.
type use struct {
	*step
	operand  *operand
	number   [courses]int32 // in its pipe
	channels uint32         // those that were enabled
	writes   bool
}

// The courses of a thread.
const (
	actual  = iota
	assumed // with the code that it has jumped over
	courses
)

// scoreboard is the uses that a thread has under way.
type scoreboard struct {
	progress [courses]progress
	units    [][]use
}

// reset forgets every use, in registers of so many bytes.
func (b *scoreboard) reset(bytes int) {
	b.progress = [courses]progress{}
	b.units = buffer.Sized(b.units, bytes/unitSize)
	for i := range b.units {
		b.units[i] = b.units[i][:0]
	}
}

// jumpOver notes code that no channel is left for.
func (b *scoreboard) jumpOver(steps []step) {
	for i := range steps {
		b.progress[assumed].wait(&steps[i])
		b.progress[assumed].issue(&steps[i])
	}
}

func (b *scoreboard) isOver(u *use, course int) bool {
	return b.progress[course].isOver(u, u.number[course])
}

// admit applies an instruction's annotation, checks its operands, and enters it.
func (t *thread) admit(s *step) error {
	b := &t.scoreboard
	for course := range courses {
		b.progress[course].wait(s)
	}
	u := use{step: s, channels: t.enabled}
	reads := t.reads(s)
	for _, u.operand = range reads {
		if unit, earlier := t.findClash(&u); earlier != nil {
			return fmt.Errorf("it reads %s, and does not wait for instruction %d to write it",
				t.unitName(unit), earlier.at)
		}
	}
	result := use{step: s, channels: t.enabled, operand: &s.dst, writes: true}
	if unit, earlier := t.findClash(&result); earlier != nil {
		return fmt.Errorf("it writes %s, and does not wait for instruction %d to use it", t.unitName(unit), earlier.at)
	}

	for course := range courses {
		u.number[course] = b.progress[course].issue(s)
	}
	for _, u.operand = range reads {
		if u.operand.File == eu.GRF || u.operand.IsArch(eu.ARFAccumulator) { // the others are read at once
			b.enter(&u)
		}
	}
	result.number = u.number
	b.enter(&result)
	return nil
}

// reads returns all that an instruction reads, whether it names it or not. The list is valid until the next call.
func (t *thread) reads(s *step) []*operand {
	list := t.operands[:0]
	for i := range s.NumSrc {
		src := &s.src[i]
		if !src.IsArch(eu.ARFAddress) { // the hardware waits for it, unless it is an operand's address [Mesa]
			list = append(list, src)
		}
		if src.IsIndirect() {
			list = append(list, &t.address)
		}
	}
	if s.ReadsAccumulator() {
		list = append(list, &t.accumulators)
	}
	if s.Op == eu.Send && s.Src[eu.SendPayload].IsArch(eu.ARFScalar) {
		for _, nr := range t.gatheredRegisters(s) {
			list = append(list, &t.wholeRegisters[int(nr)%len(t.wholeRegisters)])
		}
	}
	t.operands = list
	return list
}

func (b *scoreboard) enter(u *use) {
	for unit := u.operand.firstUnit; unit < u.operand.endUnit; unit++ {
		b.units[unit] = append(b.units[unit], *u)
	}
}

// findClash returns an earlier use that must be over before u, and their unit. It drops the uses that are over.
func (t *thread) findClash(u *use) (unit int, earlier *use) {
	b := &t.scoreboard
	for unit := u.operand.firstUnit; unit < u.operand.endUnit; unit++ {
		kept := b.units[unit][:0]
		for i := range b.units[unit] {
			earlier := &b.units[unit][i]
			if b.isOver(earlier, actual) {
				continue
			}
			if mustFollow(u, earlier) && t.meet(u, earlier, unit) {
				return unit, earlier
			}
			kept = append(kept, *earlier)
		}
		b.units[unit] = kept
	}
	return 0, nil
}

// mustFollow reports whether only an annotation can keep two uses of the same bytes in their order.
func mustFollow(later, earlier *use) bool {
	samePipe := later.pipe == earlier.pipe && later.pipe != outOfOrder
	switch {
	case !later.writes && !earlier.writes:
		return false
	case later.writes, later.operand.IsArch(eu.ARFAccumulator):
		return !samePipe
	}
	return true
}

// meet reports whether a use of a unit clashes with an earlier one that may not be over.
func (t *thread) meet(u, earlier *use, unit int) bool {
	shared := u.channels & earlier.channels
	switch {
	case shared&^t.halted != 0:
		return true
	case t.scoreboard.isOver(earlier, assumed):
		return false
	}
	return shared != 0 || u.NoMask || earlier.NoMask || t.bytesOf(u, unit)&t.bytesOf(earlier, unit) != 0
}

// bytesOf returns a bit for each byte of a unit that the channels of a masked use touch.
func (t *thread) bytesOf(u *use, unit int) (bytes uint32) {
	o := u.operand
	if o.IsIndirect() { // each channel reads an element of its own, which the addresses no longer tell
		return 0
	}
	size, values := o.Type.Size(), 1
	place := func(c int) int { return o.ChannelOffset(o.swizzle.Element(c)) }
	if u.Op == eu.Send {
		size = t.elementSize(u.step, o)
		values = (o.endUnit - o.firstUnit) * unitSize / (size * int(u.ExecSize))
		place = func(c int) int { return c * size }
	}
	for c := range int(u.ExecSize) {
		for n := 0; n < values && u.channels>>(int(u.Group)+c)&1 != 0; n++ {
			at := o.base + n*size*int(u.ExecSize) + place(c)
			if at/unitSize == unit {
				bytes |= lowBits(size) << (at % unitSize)
			}
		}
	}
	return bytes
}

// elementSize returns the bytes that a channel has of each value in a payload or a response.
func (t *thread) elementSize(s *step, o *operand) int {
	isAddress := o == &s.src[eu.SendPayload]
	if isAddress && s.Msg.WideAddress || !isAddress && s.Msg.Size > eu.DwordSize {
		return 2 * eu.DwordSize
	}
	return eu.DwordSize
}

func (t *thread) unitName(unit int) string {
	at := unit * unitSize
	if at >= grfBase {
		return fmt.Sprint("g", (at-grfBase)/t.RegSize())
	}
	return asm.ArchNames[at/archSize] + "0"
}
