package execute

import (
	"errors"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// The messages to the units around a stage: the render cache, the pixel interpolator and the URB.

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
			next += colorValues
		}
		if m.Msg.Depth {
			out[ir.ResultDepth][0] = m.value(next, c)
			next++
		}
		if m.Msg.Stencil {
			out[ir.ResultStencil][0] = uint32(uint8(m.value(next, c/eu.DwordSize) >> (c % eu.DwordSize * 8)))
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
		coordinates := quad.BarycentricAtOffset(barycentricKind(m.Msg.Linear), lane, x, y)
		m.setBarycentric(m.dst.base, c, coordinates)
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
