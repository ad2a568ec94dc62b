package execute

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// The messages to the units around the fragment stage: the render cache and the pixel interpolator.

// pixelOf returns the quad and lane of one of the message's channels.
func (m *message) pixelOf(c int) (*machine.Quad, int) { return m.pixel(int(m.Group) + c) }

func (m *message) renderWrite() {
	const colorValues = 4
	livePixelsDword := m.DwordsPerReg() + 7
	inField := int(m.Group) % (2 * m.DwordsPerReg())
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
