package execute

import (
	"math"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/fp"
)

// span is the channels of an instruction that run together.
type span struct{ first, end int }

// fetch reads the bits of a source's elements.
func (t *thread) fetch(o *operand, channels span, out *[maxChannels]uint32) {
	size := o.Type.Size()
	switch {
	case o.File == eu.Imm:
		for c := channels.first; c < channels.end; c++ {
			out[c] = immediateElement(o.Reg, c)
		}
	case o.Indirect:
		for c := channels.first; c < channels.end; c++ {
			word := c
			if o.IsScalar() {
				word = 0
			}
			address := int(t.regs.load(archAt(eu.ARFAddress, 0)+2*word, 2))
			out[c] = t.regs.load(grfBase+(o.base+address)%t.grfSize(), size)
		}
	case o.Width == 0 && o.swizzle == 0:
		for c, stride := channels.first, o.ByteStride(); c < channels.end; c++ {
			out[c] = t.regs.load(o.base+c*stride, size)
		}
	default:
		for c := channels.first; c < channels.end; c++ {
			out[c] = t.regs.load(o.base+o.ChannelOffset(o.swizzle.Element(c)), size)
		}
	}
}

// immediateElement returns channel c of an immediate, a vector's widened to a word.
func immediateElement(r eu.Reg, c int) uint32 {
	bits := uint32(r.Bits())
	switch r.Type {
	case eu.UV:
		return bits >> (c % 8 * 4) & 0xf
	case eu.V:
		return uint32(int32(bits>>(c%8*4)) << 28 >> 28)
	}
	return bits
}

// extend returns the value of an integer element.
func extend(bits uint32, t eu.Type) int64 {
	unused := 64 - 8*t.Size()
	if t.IsSigned() {
		return int64(bits) << unused >> unused
	}
	return int64(uint64(bits) << unused >> unused)
}

// readInts reads a source of an integer instruction, with its modifiers.
func (t *thread) readInts(s *step, i int, channels span) *[maxChannels]int64 {
	o := &s.src[i]
	out := &t.ints[i]
	t.fetch(o, channels, &t.bits)
	for c := channels.first; c < channels.end; c++ {
		out[c] = extend(t.bits[c], o.Type)
	}
	if !o.HasModifiers() {
		return out
	}
	complement := s.Op.Is(eu.Logic) && t.Hardware.ALU.LogicalNegate
	for c := channels.first; c < channels.end; c++ {
		n := out[c]
		if o.Abs {
			n = max(n, -n)
		}
		if o.Negate && complement {
			n = ^n
		} else if o.Negate {
			n = -n
		}
		if o.Type.Size() == eu.DwordSize {
			n = extend(uint32(n), o.Type)
		}
		out[c] = n
	}
	return out
}

// readFloats reads a source of a float instruction, with its modifiers.
func (t *thread) readFloats(s *step, i int, channels span) *[maxChannels]float32 {
	const sign = 1 << 31
	o := &s.src[i]
	out := &t.floats[i]
	t.fetch(o, channels, &t.bits)
	var cleared, flipped uint32
	if o.Abs {
		cleared = sign
	}
	if o.Negate {
		flipped = sign
	}
	for c := channels.first; c < channels.end; c++ {
		bits := t.bits[c]
		switch o.Type {
		case eu.F:
		case eu.HF:
			bits = fp.Bits(float32(fp.Decode(16, uint64(bits))))
		default:
			bits = math.Float32bits(float32(extend(bits, o.Type)))
		}
		out[c] = math.Float32frombits(bits&^cleared ^ flipped)
	}
	return out
}
