package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/machine"
)

// With platform.Pixels.QuadsInHeader, each 16 channels have a header of their own. What it says of the
// primitive, it says for each 8 channels, since a thread could be given pixels of several.

// polygonChannels is how many channels share a word about their primitive. [Mesa]
const polygonChannels = 8

// layOutQuads places the description of each half's quads.
func (s *selector) layOutQuads() {
	l := &s.program.Layout
	if !s.Hardware.Pixels.QuadsInHeader {
		for g := range s.fieldGroups() {
			s.addField(eu.PixelQuads, 0, g*eu.FieldWidth, 1)
		}
		return
	}
	l.PushStart = 0 // g0 is the first of them
	for g := range s.fieldGroups() {
		s.addField(eu.PixelQuads, 0, g*eu.FieldWidth, 1)
		l.Fields[len(l.Fields)-1].Byte = eu.QuadsByte
	}
}

// polygonWords returns the words about the primitive, for the channels of a half.
func (s *selector) polygonWords(half eu.Builder) eu.Reg {
	quads := s.program.Field(eu.PixelQuads, 0, half.Group, eu.UW)
	return quads.FromChannel(eu.PolygonWord).Region(1, polygonChannels, 0)
}

func (s *selector) frontFaceOfHalves(dst eu.Reg) {
	back := s.b.Fresh(eu.UW)
	for g := range s.fieldGroups() {
		half := s.fieldBuilder(g)
		half.Emit(eu.And, half.Nth(back, g), s.polygonWords(half).Component(0), eu.ImmUW(1<<eu.BackFacingBit))
	}
	front := s.b.Temp(eu.UD)
	s.b.Emit(eu.Cmp, front, back, eu.ImmUW(0)).Cond = eu.CondZ
	s.b.Mov(dst, front.As(dst.Type))
}

// facingSigns returns words that are negative for a back face.
func (s *selector) facingSigns() eu.Reg {
	const signBit = 15
	if !s.Hardware.Pixels.QuadsInHeader {
		return s.facingWord()
	}
	signs := s.b.Fresh(eu.UW)
	for g := range s.fieldGroups() {
		half := s.fieldBuilder(g)
		half.Emit(eu.Shl, half.Nth(signs, g), s.polygonWords(half), eu.ImmUD(signBit-eu.BackFacingBit))
	}
	return signs
}

// findLayer writes the layer of the render targets that the primitive goes to.
func (s *selector) findLayer(dst eu.Reg) {
	if !s.Hardware.Pixels.QuadsInHeader {
		nextWord := s.facingWord().As(eu.UW).Plus(eu.UW.Size())
		s.b.Emit(eu.And, dst, nextWord, eu.ImmUW(machine.LastLayer))
		return
	}
	for g := range s.fieldGroups() {
		half := s.fieldBuilder(g)
		half.Emit(eu.And, half.Nth(dst, g), s.polygonWords(half), eu.ImmUW(machine.LastLayer))
	}
}

func (s *selector) loadLayer(dst eu.Reg) {
	layer := s.b.Temp(eu.UD)
	s.findLayer(layer)
	s.b.Mov(dst, layer)
}
