package selection

import (
	"math"
	"math/bits"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// Each vertex of a geometry shader may have control bits. They gather in one dword for each channel, which is
// written out when the next vertex no longer fits it, and at the end.
//
//	emit emit cut emit emit emit cut   =>  cut bits 10010

const (
	dwordBits = 8 * eu.DwordSize
	slotBits  = eu.SlotDwords * dwordBits
)

// controlData returns what the shader has to say about its vertices. Mesa takes a shader that uses
// no stream at all for one that uses several.
func (s *Shader) controlData() eu.ControlData {
	const onlyStream0 = 1
	switch {
	case s.ir.Output == ir.Points && s.uses.streams != onlyStream0:
		return eu.StreamBits
	case s.ir.Output != ir.Points && s.uses.ops[ir.OpEndPrimitiveWithCounter]:
		return eu.CutBits
	}
	return eu.NoControlData
}

func (s *selector) controlBitCount() int {
	return int(s.program.Entries.Strips.Control) * int(s.ir.VerticesOut)
}

func (s *selector) verticesPerDword() uint32 {
	return dwordBits / uint32(s.program.Entries.Strips.Control)
}

// startControlBits clears them, unless there are so many that the first emit does.
func (s *selector) startControlBits() {
	count := s.controlBitCount()
	if count == 0 {
		return
	}
	s.geometry.controlBits = s.b.Temp(eu.UD)
	if count <= dwordBits {
		s.b.Mov(s.geometry.controlBits, eu.ImmUD(0))
	}
}

// noteCut ends the strip after so many vertices. A shift wraps, so it finds the bit in whichever dword.
// A cut before the first vertex sets bit 31, which is past the last vertex, or is cleared by the first.
func (s *selector) noteCut(count eu.Reg) {
	if s.program.Entries.Strips.Control != eu.CutBits || s.controlBitCount() == 0 {
		return
	}
	last := s.b.Value(eu.Add, eu.UD, count, eu.ImmUD(math.MaxUint32))
	s.addControlBits(powerOfTwo(s.b, last))
}

// noteStream gives a stream to the vertex that comes after so many.
func (s *selector) noteStream(count eu.Reg, stream int32) {
	if s.program.Entries.Strips.Control != eu.StreamBits || stream == 0 || s.controlBitCount() == 0 {
		return
	}
	number := s.b.Value(eu.Mov, eu.UD, eu.ImmUD(uint32(stream)))
	place := timesPowerOfTwo(s.b, count, int(eu.StreamBits))
	s.addControlBits(s.b.Value(eu.Shl, eu.UD, number, place))
}

func (s *selector) addControlBits(more eu.Reg) {
	s.b.Emit(eu.Or, s.geometry.controlBits, s.geometry.controlBits, more)
}

func powerOfTwo(b eu.Builder, exponent eu.Reg) eu.Reg {
	result := b.Temp(eu.UD)
	b.Emit(eu.Shl, result, b.Value(eu.Mov, eu.UD, eu.ImmUD(1)), exponent)
	return result
}

// flushFullControlBits starts a new dword, if the vertex that an emit adds after so many is the first of one.
func (s *selector) flushFullControlBits(emit ir.Value, count eu.Reg) {
	if s.controlBitCount() <= dwordBits {
		return
	}
	b, none := s.b, eu.Reg{}
	b.Emit(eu.And, eu.Null(eu.D), count, eu.ImmUD(s.verticesPerDword()-1)).Cond = eu.CondZ
	b.Emit(eu.If, none).Predicate(false)
	b.Cmp(eu.Null(eu.UD), count, eu.ImmUD(0), eu.CondNZ)
	b.Emit(eu.If, none).Predicate(false)
	s.writeControlBits(count)
	b.Emit(eu.EndIf, none)
	// Mesa always clears every channel, and so loses the bits of one that is at another vertex.
	b.Mov(s.geometry.controlBits, eu.ImmUD(0)).NoMask = s.emitsInStep(emit)
	b.Emit(eu.EndIf, none)
}

// emitsInStep reports whether all channels reach an emit together, and after as many vertices.
func (s *selector) emitsInStep(emit ir.Value) bool {
	d := s.divergence()
	return d.IsUniformAt(s.ir.Arg(emit, 0), emit) && d.IsReachedTogether(emit)
}

// writeControlBits stores the dword that holds the bits of the last of so many vertices.
func (s *selector) writeControlBits(count eu.Reg) {
	at := urbPlace{handles: s.outputHandles(), slot: s.program.Entries.Strips.ControlStart}
	total := s.controlBitCount()
	if total == 0 {
		return
	}
	if total <= dwordBits {
		at.write(s.b, unmasked, s.geometry.controlBits)
		return
	}
	dword := s.b.Temp(eu.UD)
	last := s.b.Value(eu.Add, eu.UD, count, eu.ImmUD(math.MaxUint32))
	s.b.Emit(eu.Shr, dword, last, eu.ImmUD(uint32(bits.TrailingZeros32(s.verticesPerDword()))))
	if s.Hardware.HasOnlyLSC() {
		at.plusDwords(s.b, dword).write(s.b, unmasked, s.geometry.controlBits)
		return
	}
	if total > slotBits {
		at.offsets = s.b.Value(eu.Shr, eu.UD, dword, eu.ImmUD(slotShift))
	}
	at.writeToAny(s.b, maskOfDword(s.b.WholeReg(), dword), s.geometry.controlBits)
}

// maskOfDword returns the mask that writes one dword of an entry, within its slot.
func maskOfDword(b eu.Builder, dword eu.Reg) eu.Reg {
	mask := powerOfTwo(b, b.Value(eu.And, eu.UD, dword, eu.ImmUD(eu.SlotDwords-1)))
	b.Emit(eu.Shl, mask, mask, eu.ImmUD(eu.ChannelMaskShift))
	return mask
}
