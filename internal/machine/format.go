package machine

import (
	"bytes"
	"fmt"
	"math"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
)

// Encoding is how the bits of a channel stand for a number.
type Encoding uint8

// The encodings.
const (
	Floating Encoding = iota
	Unorm             // 0 to 1
	Snorm             // -1 to 1
	Uint
	Sint
)

const wordBits = 8 * WordBytes

// Format is what a texture keeps of a texel. The zero Format keeps every bit.
type Format struct {
	Encoding Encoding
	Bits     [ir.MaxComps]uint8 // of each channel; 0 for one that is absent
}

// Formats holds the formats by their names in GLSL's layout qualifiers, such as
// rgba8_snorm. Those of three channels, which no image can have, are named alike.
var Formats = namedFormats()

func namedFormats() map[string]Format {
	formats := map[string]Format{
		"r11f_g11f_b10f": {Floating, [...]uint8{11, 11, 10, 0}},
		"rgb10_a2":       {Unorm, [...]uint8{10, 10, 10, 2}},
		"rgb10_a2ui":     {Uint, [...]uint8{10, 10, 10, 2}},
	}
	for _, family := range []struct {
		suffix   string
		encoding Encoding
		sizes    []uint8
	}{
		{"f", Floating, []uint8{16, 32}},
		{"", Unorm, []uint8{8, 16}},
		{"_snorm", Snorm, []uint8{8, 16}},
		{"ui", Uint, []uint8{8, 16, 32}},
		{"i", Sint, []uint8{8, 16, 32}},
	} {
		for _, size := range family.sizes {
			format := Format{Encoding: family.encoding}
			for c := range ir.MaxComps {
				format.Bits[c] = size
				formats[fmt.Sprintf("%s%d%s", "rgba"[:c+1], size, family.suffix)] = format
			}
		}
	}
	return formats
}

// IsInteger reports whether shaders see the channels as integers.
func (f Format) IsInteger() bool { return f.Encoding == Uint || f.Encoding == Sint }

// TexelBits returns the size of a texel.
func (f Format) TexelBits() (total int) {
	for _, size := range f.Bits {
		total += int(size)
	}
	return total
}

// Channels returns how many a texel has.
func (f Format) Channels() int { return len(f.Bits) - bytes.Count(f.Bits[:], []byte{0}) }

// Step returns how far apart the values are that a channel can hold near a float, or 0 if it holds any.
func (f Format) Step(channel int, word uint32) float64 {
	size := f.Bits[channel]
	switch {
	case size == 0 || size == wordBits || f.IsInteger():
		return 0
	case f.Encoding == Floating:
		magnitude := math.Abs(float64(math.Float32frombits(word)))
		return math.Ldexp(max(magnitude, math.Ldexp(1, leastExponent)), smallExponentBits-int(min(size, halfBits-1)))
	}
	return 2 / float64(ir.Mask(size))
}

// IsPortable reports whether all ways of storing a value in a channel agree. They need not for a NaN, or for a
// number that only a larger float holds.
func (f Format) IsPortable(channel int, word uint32) bool {
	const beyondHalves = 65520
	size := f.Bits[channel]
	x := float64(math.Float32frombits(word))
	switch {
	case size == 0 || size == wordBits || f.IsInteger():
		return true
	case f.Encoding == Floating && size < halfBits:
		return x < beyondHalves
	}
	return !math.IsNaN(x)
}

// Keep returns what is read after a texel is written.
func (f Format) Keep(texel Texel) Texel {
	if f == (Format{}) {
		return texel
	}
	return f.unpack(f.pack(texel))
}

// pack returns a texel as it lies in memory, with the first channel in the lowest bits.
func (f Format) pack(texel Texel) (words [ir.MaxComps]uint32) {
	at := 0
	for c, size := range f.Bits {
		if size != 0 {
			field := f.Encoding.encode(size, texel[c]) & uint32(ir.Mask(size))
			words[at/wordBits] |= field << (at % wordBits)
			at += int(size)
		}
	}
	return words
}

// unpack undoes pack. An absent colour is 0, and an absent alpha is 1.
func (f Format) unpack(words [ir.MaxComps]uint32) Texel {
	texel := FloatTexel([4]float32{0, 0, 0, 1})
	if f.IsInteger() {
		texel = Texel{0, 0, 0, 1}
	}
	at := 0
	for c, size := range f.Bits {
		if size != 0 {
			field := words[at/wordBits] >> (at % wordBits) & uint32(ir.Mask(size))
			texel[c] = f.Encoding.decode(size, field)
			at += int(size)
		}
	}
	return texel
}

// encode converts a shader's value to a channel of some size, as OpenGL 4.6 says
// in 2.3.4, 2.3.5 and 8.5: it is clamped, and rounded to the nearest.
func (e Encoding) encode(size uint8, word uint32) uint32 {
	if size == wordBits {
		return word
	}
	highest := uint32(ir.Mask(size))
	x := float64(math.Float32frombits(word))
	switch e {
	case Uint:
		return min(word, highest)
	case Sint:
		limit := int32(highest / 2)
		return uint32(min(max(int32(word), -limit-1), limit))
	case Unorm:
		return uint32(nearestStep(fp.Saturate(x), highest))
	case Snorm:
		if math.IsNaN(x) {
			return 0
		}
		return uint32(nearestStep(min(max(x, -1), 1), highest/2))
	}
	if size == halfBits {
		return uint32(fp.Encode(halfBits, x))
	}
	return encodeSmallFloat(size, x)
}

func nearestStep(fraction float64, steps uint32) int32 {
	return int32(math.RoundToEven(float64(float32(fraction) * float32(steps))))
}

// decode converts a channel to a shader's value. It multiplies by a reciprocal, as a shader that does it would.
func (e Encoding) decode(size uint8, field uint32) uint32 {
	if size == wordBits {
		return field
	}
	highest := uint32(ir.Mask(size))
	switch e {
	case Uint:
		return field
	case Sint:
		return uint32(ir.Signed(size, uint64(field)))
	case Unorm:
		return math.Float32bits(float32(field) * (1 / float32(highest)))
	case Snorm:
		return math.Float32bits(max(float32(ir.Signed(size, uint64(field)))*(1/float32(highest/2)), -1))
	}
	if size < halfBits {
		field <<= halfBits - 1 - size
	}
	return uint32(fp.Encode(wordBits, fp.Decode(halfBits, uint64(field))))
}

// A float of 10 or 11 bits is a half float without its sign and its lowest bits.
const (
	halfBits          = 16
	smallExponentBits = 5
	leastExponent     = -14
)

// encodeSmallFloat cuts the nearest half short, as OpenGL allows.
// It gives 0 for a negative number, and keeps a finite one finite.
func encodeSmallFloat(size uint8, x float64) uint32 {
	fractionBits := int(size) - smallExponentBits
	infinity := uint32(ir.Mask(smallExponentBits)) << fractionBits
	switch {
	case math.IsNaN(x):
		return uint32(ir.Mask(size))
	case x <= 0:
		return 0
	case math.IsInf(x, 1):
		return infinity
	}
	return min(uint32(fp.Encode(halfBits, x))>>(halfBits-1-size), infinity-1)
}
