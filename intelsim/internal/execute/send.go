package execute

import (
	"iter"
	"math/bits"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
	"nirlab/internal/machine"
)

// maxMessageDwords holds the two longest payloads.
const maxMessageDwords = 2 * 16 * platform.MaxRegisterBytes / eu.DwordSize

// message is a send in progress. Its payload is a copy, so the response may land on it.
type message struct {
	*thread
	*step
	header, body []uint32
	channels     uint32 // those that it acts for
	surface      uint32
}

// gatheredRegisters returns the numbers that the scalar register lists for a send.
func (t *thread) gatheredRegisters(s *step) []byte {
	return t.regs[s.src[eu.SendPayload].base:][:s.Msg.Length]
}

// appendPayload appends the dwords of a send's registers.
func (t *thread) appendPayload(words []uint32, s *step) []uint32 {
	add := func(base, regs int) {
		for at := range regs * t.DwordsPerReg() {
			words = append(words, t.regs.dword(base+at*eu.DwordSize))
		}
	}
	if s.Src[eu.SendPayload].IsArch(eu.ARFScalar) {
		for _, nr := range t.gatheredRegisters(s) {
			add(t.grfAt(int(nr), 0), 1)
		}
		return words
	}
	add(s.src[eu.SendPayload].base, int(s.Msg.Length))
	add(s.src[eu.SendPayload2].base, int(s.Msg.Length2))
	return words
}

func (t *thread) send(s *step) error {
	var payload [maxMessageDwords]uint32
	words := t.appendPayload(payload[:0], s)
	header := min(int(s.Header)*t.DwordsPerReg(), len(words))
	if s.Msg.Unit == eu.UnitURB && t.urb.inBytes {
		header = t.DwordsPerReg() // the addresses take its place
	}
	m := message{
		thread:   t,
		step:     s,
		header:   words[:header],
		body:     words[header:],
		channels: t.active(s) & t.predicate(s),
		surface:  uint32(s.Msg.Surface),
	}
	if s.Msg.Space != eu.SpaceScratch && s.Msg.Kind != eu.Interpolate && s.Msg.Kind != eu.RenderWrite {
		m.surface += m.descriptorSurface()
	}
	t.ended = s.Msg.EOT
	if m.channels == 0 {
		return nil
	}
	switch s.Msg.Kind {
	case eu.Sample:
		m.sample()
	case eu.RenderWrite:
		m.renderWrite()
	case eu.RenderRead:
		m.renderRead()
	case eu.URBWrite:
		return m.urbWrite()
	case eu.URBRead:
		m.urbRead()
	case eu.Interpolate:
		m.interpolate()
	case eu.ImageLoad, eu.ImageStore, eu.ImageAtomic:
		m.accessImage()
	case eu.Barrier:
		t.signalled = true
	case eu.Fence, eu.EndThread:
	default:
		return m.accessBuffer()
	}
	return nil
}

func (m *message) descriptor() uint32 {
	source := &m.src[eu.SendDescriptor]
	if source.File == eu.None {
		return 0
	}
	m.fetch(source, span{0, 1}, &m.result)
	return uint32(m.result[0])
}

func (m *message) descriptorSurface() uint32 {
	const lscShift = 24
	switch {
	case m.Msg.Bindless:
		return m.descriptor() >> eu.HandleShift
	case m.Msg.Unit.IsLSC():
		return m.descriptor() >> lscShift
	}
	return (m.descriptor() - uint32(m.Msg.TableStart)) & 0xff
}

// each yields the channels that the message acts for.
func (m *message) each() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := m.channels; rest != 0; rest &= rest - 1 {
			if !yield(bits.TrailingZeros32(rest)) {
				return
			}
		}
	}
}

// valueDwords returns the dwords that one value takes, in whole registers.
func (m *message) valueDwords() int { return max(int(m.ExecSize), m.DwordsPerReg()) }

// value returns channel c of the n-th value after the header, or 0 past the payload's end.
func (m *message) value(n, c int) uint32 {
	if at := n*m.valueDwords() + c; at < len(m.body) {
		return m.body[at]
	}
	return 0
}

func (m *message) values(first, count, c int) (values machine.Texel) {
	for i := range count {
		values[i] = m.value(first+i, c)
	}
	return values
}

// respond returns values to channel c.
func (m *message) respond(c int, values ...uint32) {
	for n, value := range values {
		m.respondWith(n*m.valueDwords()+c, value)
	}
}

// respondWith writes one dword of the response, if that has room for it.
func (m *message) respondWith(dword int, value uint32) {
	if at := dword * eu.DwordSize; at < int(m.Written) && !m.Dst.IsNull() {
		m.regs.setDword(m.dst.base+at, value)
	}
}
