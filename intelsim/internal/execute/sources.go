package execute

import "nirlab/intelsim/internal/eu"

// elements holds an operand's bits for each channel.
type elements [maxChannels]uint64

// span is the channels of an instruction that run together.
type span struct{ first, end int }

// fetch reads the bits of a source's elements.
func (t *thread) fetch(o *operand, channels span, out *elements) {
	size := o.Type.Size()
	switch {
	case o.File == eu.Imm:
		for c := channels.first; c < channels.end; c++ {
			out[c] = immediateElement(o.Reg, c)
		}
	case o.IsIndirect():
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
func immediateElement(r eu.Reg, c int) uint64 {
	bits := r.Bits()
	switch r.Type {
	case eu.UV:
		return bits >> (c % 8 * 4) & 0xf
	case eu.V:
		return uint64(signedNibble(uint32(bits), c%8*4))
	}
	return bits
}

// extend returns the value of an integer element. That of a UQ may wrap.
func extend(bits uint64, t eu.Type) int64 {
	unused := 64 - t.Bits()
	if t.IsSigned() {
		return int64(bits) << unused >> unused
	}
	return int64(bits << unused >> unused)
}

// readInts reads a source of an integer instruction, extended to 64 bits. Its modifiers wrap at the
// size of the widest source.
func (t *thread) readInts(s *step, i int, channels span) {
	o := &s.src[i]
	out := &t.sources[i]
	t.fetch(o, channels, out)
	complement := s.Op.Is(eu.Logic) && t.Hardware.ALU.LogicalNegate
	size := 0
	for _, src := range s.Src[:s.NumSrc] {
		size = max(size, src.Type.Size())
	}
	wrapped := eu.IntType(size, o.Type.IsSigned())
	for c := channels.first; c < channels.end; c++ {
		value := extend(out[c], o.Type)
		if o.Abs && o.Type.IsSigned() && value < 0 {
			value = -value
		}
		if o.Negate && complement {
			value = ^value
		} else if o.Negate {
			value = -value
		}
		out[c] = uint64(extend(uint64(value), wrapped))
	}
}

// readFloats reads the bits of a float source. Its modifiers change only the sign.
func (t *thread) readFloats(s *step, i int, channels span) {
	o := &s.src[i]
	out := &t.sources[i]
	t.fetch(o, channels, out)
	sign := uint64(1) << (o.Type.Bits() - 1)
	for c := channels.first; c < channels.end && o.HasModifiers(); c++ {
		if o.Abs {
			out[c] &^= sign
		}
		if o.Negate {
			out[c] ^= sign
		}
	}
}
