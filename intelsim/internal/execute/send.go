package execute

import (
	"errors"
	"iter"
	"math/bits"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
	"nirlab/internal/ir"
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

func (t *thread) send(s *step) error {
	var payload [maxMessageDwords]uint32
	words := payload[:0]
	for i, regs := range [...]uint8{s.Msg.Length, s.Msg.Length2} {
		for at := range int(regs) * t.DwordsPerReg() {
			words = append(words, t.regs.dword(s.src[i].base+at*eu.DwordSize))
		}
	}
	header := min(int(s.Header)*t.DwordsPerReg(), len(words))
	m := message{t, s, words[:header], words[header:], t.active(s) & t.predicate(s), uint32(s.Msg.Surface)}
	if s.Msg.Space != eu.SpaceScratch && s.Msg.Kind != eu.Interpolate {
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
	m.fetch(source, span{0, 1}, &m.bits)
	return m.bits[0]
}

func (m *message) descriptorSurface() uint32 {
	const lscShift = 24
	if m.Msg.Unit.IsLSC() {
		return m.descriptor() >> lscShift
	}
	return m.descriptor() & 0xff
}

// each yields the channels that the message acts for.
func (m *message) each() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := m.channels; rest != 0 && yield(bits.TrailingZeros32(rest)); rest &= rest - 1 {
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

// respond returns values to channel c, as far as the response has room.
func (m *message) respond(c int, values ...uint32) {
	for n, value := range values {
		if at := (n*m.valueDwords() + c) * eu.DwordSize; at < int(m.Written) && !m.Dst.IsNull() {
			m.regs.setDword(m.dst.base+at, value)
		}
	}
}

// pixelOf returns the quad and lane of one of the message's channels.
func (m *message) pixelOf(c int) (*machine.Quad, int) { return m.pixel(int(m.Group) + c) }

func (m *message) renderWrite() {
	const colorValues = 4
	livePixelsDword := m.DwordsPerReg() + 7
	inField := int(m.Group) % eu.FieldWidth
	if len(m.header) > livePixelsDword {
		m.channels &= m.header[livePixelsDword] >> inField
	}
	var masks []uint32
	if m.Msg.SampleMask {
		masks = m.body[:m.DwordsPerReg()]
		m.body = m.body[m.DwordsPerReg():]
	}
	m.rendered |= m.channels << m.Group
	for c := range m.each() {
		quad, lane := m.pixelOf(c)
		out := &quad.Out[lane]
		next := colorValues
		if !m.Msg.Null {
			out[ir.ResultData0+m.surface] = m.values(0, colorValues, c)
		}
		if m.Msg.DualSource {
			out[ir.ResultDualSource] = m.values(next, colorValues, c)
			next = next + colorValues
		}
		if m.Msg.Depth {
			out[ir.ResultDepth][0] = m.value(next, c)
		}
		if word := inField + c; masks != nil {
			out[ir.ResultSampleMask][0] = uint32(uint16(masks[word/2] >> (word % 2 * 16)))
		}
	}
}

func (m *message) renderRead() {
	for c := range m.each() {
		quad, lane := m.pixelOf(c)
		m.respond(c, quad.Framebuffer[lane][:]...)
	}
}

func (m *message) interpolate() {
	shared := uint32(m.Msg.Offset)
	for c := range m.each() {
		x, y := signedNibble(shared, 0), signedNibble(shared, 4)
		if m.Msg.PerChannel {
			x = signedNibble(m.value(0, c), 0)
			y = signedNibble(m.value(1, c), 0)
		}
		quad, lane := m.pixelOf(c)
		m.setBarycentric(m.dst.base, c, quad.BarycentricAtOffset(barycentricKind(m.Msg.Linear), lane, x, y))
	}
}

func signedNibble(word uint32, shift int) int32 { return int32(word>>shift) << 28 >> 28 }

// firstURBHandle is the handle of a thread's first vertex; the others follow it.
const firstURBHandle = 0x5100

// headerSlots says which outputs the components of the vertex header are, after the first.
var headerSlots = [...]int{ir.SlotLayer, ir.SlotViewport, ir.SlotPointSize}

func (m *message) urbWrite() error {
	const slotValues = 4
	slots := len(m.body) / m.valueDwords() / slotValues
	for c := range m.each() {
		vertex := m.header[c] - firstURBHandle
		if vertex >= uint32(len(m.vertices)) {
			return errors.New("its header holds no URB handle")
		}
		out := &m.vertices[vertex].Out
		for n, location := range m.Outputs[m.Msg.Offset:min(int(m.Msg.Offset)+slots, len(m.Outputs))] {
			values := m.values(n*slotValues, slotValues, c)
			switch {
			case location == eu.SlotHeader:
				for i, slot := range headerSlots {
					out[slot][0] = values[1+i]
				}
			case location >= 0:
				out[location] = values
			}
		}
	}
	return nil
}
