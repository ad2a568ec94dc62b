package regalloc

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/flow"
)

// lives is when each register is occupied. Time counts instructions, until something is spilled.
type lives struct {
	vgrf    []flow.Interval
	payload []int32 // the last time at which each starting register is needed, or flow.None
	ghosts  []ghost
	end     int // after all of them
}

// Spilling patches the lives of the program as it was, and does not find them anew. Time is then doubled.
// Instruction n is at 2n+1, and the registers that carry its fills and stores live from 2n to 2n+2. So they
// meet each other and all that is live at the instruction, but not those of its neighbours. [Mesa]

// double makes l such lives of the same registers as another.
func (l *lives) double(single lives) {
	l.ghosts = l.ghosts[:0]
	l.end = 2*single.end + 2
	l.vgrf = buffer.Sized(l.vgrf, len(single.vgrf))
	for nr, span := range single.vgrf {
		l.vgrf[nr] = span
		if span != flow.Never {
			l.vgrf[nr] = flow.Interval{Start: 2*span.Start + 1, End: 2*span.End + 1}
		}
	}
	l.payload = buffer.Sized(l.payload, len(single.payload))
	for reg, last := range single.payload {
		l.payload[reg] = last
		if last != flow.None {
			l.payload[reg] = 2*last + 2
		}
	}
}

// around returns the life of a register that serves one instruction.
func around(position int32) flow.Interval {
	return flow.Interval{Start: 2 * position, End: 2*position + 2}
}

// outside returns a life that meets no other.
func (l *lives) outside() flow.Interval {
	return flow.Interval{Start: int32(l.end - 1), End: int32(l.end - 1)}
}

// pressure returns, in storage, how many registers are occupied after each time.
func (l *lives) pressure(sizes, storage []int32) []int32 {
	change := buffer.Zeroed(storage, l.end+1)
	for nr, span := range l.vgrf {
		if span.Start < span.End {
			change[span.Start] += sizes[nr]
			change[span.End] -= sizes[nr]
		}
	}
	for _, last := range l.payload {
		change[0]++
		change[last+1]--
	}
	for at := range l.end {
		change[at+1] += change[at]
	}
	return change[:l.end]
}
