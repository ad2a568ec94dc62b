package lower

import (
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// The channels of a format are fields of the texel's bits, from the lowest on, and so are those of its view.
// A number is converted as OpenGL 4.6 says in 2.3.4 and 2.3.5. The steps are those of Mesa's output.

const (
	wordBits = 32
	// halfMagnitude is the bits of a half below its sign. A smaller float has the highest of them.
	halfMagnitude = 15
)

func (t *texelConverter) with(op ir.Op, v ir.Value, n int) ir.Value {
	return t.ALU(op, v, t.Int(int32(n)))
}

// shiftedLeft takes a negative count for a shift to the right.
func (t *texelConverter) shiftedLeft(v ir.Value, count int) ir.Value {
	if count < 0 {
		return t.with(ir.OpUShr, v, -count)
	}
	return t.with(ir.OpIShl, v, count)
}

func ones(count int) int { return 1<<count - 1 }

// unpacked returns the format's channels, given those of the view.
func (t *texelConverter) unpacked(loaded ir.Value) (channels []ir.Src) {
	room, at := int(t.view.Bits[0]), 0
	for _, bits := range t.format.Bits[:t.format.Channels()] {
		size := int(bits)
		value := t.Channel(loaded, at/room)
		if size > room {
			value = t.ALU(ir.OpIOr, value, t.shiftedLeft(t.Channel(loaded, at/room+1), room))
		} else {
			value = t.decoded(value, at%room, size)
		}
		channels = append(channels, ir.Chan(value, 0))
		at += size
	}
	return channels
}

// decoded returns the number in a field of one of the view's channels.
func (t *texelConverter) decoded(word ir.Value, at, size int) ir.Value {
	encoding := t.format.Encoding
	atTop := func() ir.Value { return t.shiftedLeft(word, wordBits-at-size) }
	switch {
	case encoding == machine.Floating && size < halfMagnitude:
		word = t.shiftedLeft(t.with(ir.OpIAnd, word, ones(size)<<at), halfMagnitude-size-at)
	case encoding == machine.Snorm || encoding == machine.Sint:
		word = t.with(ir.OpIShr, atTop(), wordBits-size)
	case size < int(t.view.Bits[0]):
		word = t.with(ir.OpUShr, atTop(), wordBits-size)
	}
	switch encoding {
	case machine.Floating:
		return t.ALU(ir.OpUnpackHalf2x16SplitX, word)
	case machine.Unorm:
		return t.ALU(ir.OpFMul, t.ALU(ir.OpU2F32, word), t.Float(1/float32(ones(size))))
	case machine.Snorm:
		fraction := t.ALU(ir.OpFMul, t.ALU(ir.OpI2F32, word), t.Float(1/float32(ones(size-1))))
		return t.ALU(ir.OpFMax, fraction, t.Float(-1))
	}
	return word
}

// packed returns the view's channels, given those of the format.
func (t *texelConverter) packed(channels []ir.Src) (words []ir.Src) {
	if t.format.Encoding == machine.Floating && t.format.Bits[0] < halfMagnitude {
		return []ir.Src{ir.Chan(t.packedSmallFloats(channels), 0)}
	}
	room, at := int(t.view.Bits[0]), 0
	for c, channel := range channels {
		size := int(t.format.Bits[c])
		value := t.Read(channel, 1)
		switch {
		case size > room:
			low := t.with(ir.OpIAnd, value, ones(room))
			words = append(words, ir.Chan(low, 0), ir.Chan(t.shiftedLeft(value, -room), 0))
		case at%room == 0:
			words = append(words, ir.Chan(t.encoded(value, 0, size), 0))
		default:
			last := &words[len(words)-1]
			last.Value = t.ALU(ir.OpIOr, last.Value, t.encoded(value, at%room, size))
		}
		at += size
	}
	return words
}

// packedSmallFloats cuts three floats without a sign out of two pairs of halves.
func (t *texelConverter) packedSmallFloats(channels []ir.Src) ir.Value {
	const halfBits = halfMagnitude + 1
	zero := t.Float(0)
	raised := func(c int) ir.Value { return t.ALU(ir.OpFMax, t.Read(channels[c], 1), zero) }
	pairs := [...]ir.Value{
		t.ALU(ir.OpPackHalf2x16Split, raised(0), raised(1)),
		t.ALU(ir.OpPackHalf2x16Split, raised(2), zero),
	}
	word, at := t.Int(0), 0
	for c := range channels {
		size := int(t.format.Bits[c])
		from := c%2*halfBits + halfMagnitude - size
		word = t.ALU(ir.OpIOr, word, t.shiftedLeft(t.with(ir.OpIAnd, pairs[c/2], ones(size)<<from), at-from))
		at += size
	}
	return word
}

// encoded returns a word that has a number in one field, and zeros in the rest.
func (t *texelConverter) encoded(value ir.Value, at, size int) ir.Value {
	steps := func(fraction ir.Value, count int) ir.Value {
		return t.ALU(ir.OpFRoundEven, t.ALU(ir.OpFMul, fraction, t.Float(float32(count))))
	}
	switch t.format.Encoding {
	case machine.Floating:
		return t.shiftedLeft(t.ALU(ir.OpPackHalf2x16Split, value, t.Float(0)), at)
	case machine.Unorm:
		value = t.ALU(ir.OpF2U32, steps(t.ALU(ir.OpFSat, value), ones(size)))
	case machine.Snorm:
		clamped := t.ALU(ir.OpFMin, t.ALU(ir.OpFMax, value, t.Float(-1)), t.Float(1))
		value = t.with(ir.OpIAnd, t.ALU(ir.OpF2I32, steps(clamped, ones(size-1))), ones(size))
	case machine.Uint:
		value = t.with(ir.OpUMin, value, ones(size))
	case machine.Sint:
		clamped := t.with(ir.OpIMax, t.with(ir.OpIMin, value, ones(size-1)), ^ones(size-1))
		value = t.with(ir.OpIAnd, clamped, ones(size))
	}
	if size < int(t.view.Bits[0]) {
		value = t.with(ir.OpIAnd, value, ones(size))
	}
	return t.shiftedLeft(value, at)
}
