package interp

import (
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// A watch follows memory word by word, which is all that most shaders need. The first access to a word
// that is anything but the whole of it splits the word, and from then on each byte is followed by itself.
// Two lanes can then write the halves of a word without a race, and each half has a slack of its own.

// byteState is what a watch knows of a byte of a split word.
type byteState struct {
	slack Slack // of the scalar that was last stored here
	// size is that scalar's, or 0 while the word is whole. This is its byte number place.
	size, place uint8
	access      access
}

func (m *memory) isSplit(word uint32) bool {
	return len(m.bytes) > 0 && m.bytes[word*machine.WordBytes].size != 0
}

// isWholeWord reports whether a scalar at a byte is a word that is not split.
func (m *memory) isWholeWord(at uint32, size uint8) bool {
	return size == 32 && at%machine.WordBytes == 0 && !m.isSplit(at/machine.WordBytes)
}

// byteAt returns the state of a byte, after splitting its word.
func (m *memory) byteAt(at uint32) *byteState {
	if len(m.bytes) == 0 {
		m.bytes = zeroed(m.bytes, len(m.words)*machine.WordBytes)
	}
	if word := at / machine.WordBytes; !m.isSplit(word) {
		for place := range uint32(machine.WordBytes) {
			state := byteState{slack: m.slacks[word], size: 32, place: uint8(place)}
			if len(m.accesses) > 0 {
				state.access = m.accesses[word]
			}
			m.bytes[word*machine.WordBytes+place] = state
		}
	}
	return &m.bytes[at]
}

// slackAt returns the slack of a scalar. A bound on a float says nothing of other bits than just that float's.
func (m *memory) slackAt(at uint32, size uint8) Slack {
	if m.isWholeWord(at, size) {
		return m.slacks[at/machine.WordBytes]
	}
	var worst Slack
	for place := range size / 8 {
		state := m.byteAt(at + uint32(place))
		slack := state.slack
		if state.size != size || state.place != place {
			slack = slack.discrete()
		}
		worst = worst.Worse(slack)
	}
	return worst
}

// setSlack notes the slack of a scalar that was stored. That of a split word sums up its bytes.
func (m *memory) setSlack(at uint32, size uint8, slack Slack) {
	if m.isWholeWord(at, size) {
		m.slacks[at/machine.WordBytes] = slack
		return
	}
	for place := range size / 8 {
		state := m.byteAt(at + uint32(place))
		state.slack = slack
		state.size, state.place = size, place
	}
	for word := at / machine.WordBytes; word*machine.WordBytes < at+uint32(size/8); word++ {
		m.slacks[word] = m.slackAt(word*machine.WordBytes, 32)
	}
}

// copySlacks takes those of another memory, as far as both reach, and adds one to them all.
func (m *memory) copySlacks(from *memory, added Slack) {
	for word := range uint32(min(len(m.slacks), len(from.slacks))) {
		m.slacks[word] = from.slacks[word].Join(added)
		for at := word * machine.WordBytes; from.isSplit(word) && at/machine.WordBytes == word; at++ {
			state := from.bytes[at]
			*m.byteAt(at) = byteState{slack: state.slack.Join(added), size: state.size, place: state.place}
		}
	}
}

// touchScalar notes an access to memory that invocations share. See touch.
func (in *Interpreter) touchScalar(v ir.Value, lane int32, at scalarAt, kind accessKinds, changes bool) {
	m := at.memory
	switch {
	case len(m.accesses) == 0:
	case m.isWholeWord(at.offset, at.size):
		in.touch(v, lane, &m.accesses[at.offset/machine.WordBytes], kind, changes)
	default:
		for place := range uint32(at.size / 8) {
			in.touch(v, lane, &m.byteAt(at.offset+place).access, kind, changes)
		}
	}
}

// Touched returns a test of whether any shader has reached a word of a storage buffer.
func (w *Watch) Touched(buffer *machine.Buffer) func(word uint32) bool {
	m := w.buffers[buffer]
	return func(word uint32) bool { return m != nil && (m.accesses[word] != access{} || m.isSplit(word)) }
}

// SizeAt returns the size of the scalar that was last stored from a byte of a storage buffer on. What was never
// stored counts as words, and what is left of a scalar that was overwritten in part as bytes.
func (w *Watch) SizeAt(buffer *machine.Buffer, at uint32) uint8 {
	m := w.buffers[buffer]
	if m == nil || !m.isSplit(at/machine.WordBytes) {
		return 32
	}
	size := m.bytes[at].size
	if m.bytes[at].place != 0 {
		return 8
	}
	for place := range size / 8 {
		if other := m.byteAt(at + uint32(place)); other.size != size || other.place != place {
			return 8
		}
	}
	return size
}

// scalarSlack is the slack of a word, or of the 64-bit scalar that it is half of.
func (m *memory) scalarSlack(word uint32) Slack {
	if at := word * machine.WordBytes; m.isSplit(word) && m.bytes[at].size == 64 {
		return m.slackAt(at-uint32(m.bytes[at].place), 64)
	}
	return m.slacks[word]
}
