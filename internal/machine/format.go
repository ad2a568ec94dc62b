package machine

import (
	"fmt"
	"math"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
)

// encoding is how the bits of a channel stand for a number.
type encoding uint8

const (
	floating encoding = iota
	unorm             // 0 to 1
	snorm             // -1 to 1
	unsigned
	signed
)

const wordBits = 8 * WordBytes

// Format is what a texture keeps of a texel. The zero Format keeps every bit.
type Format struct {
	encoding encoding
	bits     [ir.MaxComps]uint8 // of each channel; 0 for one that is absent
}

// Formats holds the formats by their names in GLSL's layout qualifiers, such as
// rgba8_snorm. Those of three channels, which no image can have, are named alike.
var Formats = namedFormats()

func namedFormats() map[string]Format {
	formats := map[string]Format{
		"r11f_g11f_b10f": {floating, [...]uint8{11, 11, 10, 0}},
		"rgb10_a2":       {unorm, [...]uint8{10, 10, 10, 2}},
		"rgb10_a2ui":     {unsigned, [...]uint8{10, 10, 10, 2}},
	}
	for _, family := range []struct {
		suffix   string
		encoding encoding
		sizes    []uint8
	}{
		{"f", floating, []uint8{16, 32}},
		{"", unorm, []uint8{8, 16}},
		{"_snorm", snorm, []uint8{8, 16}},
		{"ui", unsigned, []uint8{8, 16, 32}},
		{"i", signed, []uint8{8, 16, 32}},
	} {
		for _, size := range family.sizes {
			format := Format{encoding: family.encoding}
			for c := range ir.MaxComps {
				format.bits[c] = size
				formats[fmt.Sprintf("%s%d%s", "rgba"[:c+1], size, family.suffix)] = format
			}
		}
	}
	return formats
}

// IsInteger reports whether shaders see the channels as integers.
func (f Format) IsInteger() bool { return f.encoding == unsigned || f.encoding == signed }

// texelBits returns the size of a texel.
func (f Format) texelBits() (total int) {
	for _, size := range f.bits {
		total += int(size)
	}
	return total
}

// unrounded returns the format that has the same channels, each a whole word.
func (f Format) unrounded() Format {
	if !f.IsInteger() {
		f.encoding = floating
	}
	for c, size := range f.bits {
		if size != 0 {
			f.bits[c] = wordBits
		}
	}
	return f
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
	for c, size := range f.bits {
		if size != 0 {
			field := f.encoding.encode(size, texel[c]) & uint32(ir.Mask(size))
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
	for c, size := range f.bits {
		if size != 0 {
			field := words[at/wordBits] >> (at % wordBits) & uint32(ir.Mask(size))
			texel[c] = f.encoding.decode(size, field)
			at += int(size)
		}
	}
	return texel
}

// encode converts a shader's value to a channel of some size, as OpenGL 4.6 says
// in 2.3.4, 2.3.5 and 8.5: it is clamped, and rounded to the nearest.
func (e encoding) encode(size uint8, word uint32) uint32 {
	if size == wordBits {
		return word
	}
	highest := uint32(ir.Mask(size))
	x := float64(math.Float32frombits(word))
	switch e {
	case unsigned:
		return min(word, highest)
	case signed:
		limit := int32(highest / 2)
		return uint32(min(max(int32(word), -limit-1), limit))
	case unorm:
		return uint32(nearestStep(fp.Saturate(x), highest))
	case snorm:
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
	return int32(math.Round(float64(float32(fraction) * float32(steps))))
}

// decode converts a channel to a shader's value.
func (e encoding) decode(size uint8, field uint32) uint32 {
	if size == wordBits {
		return field
	}
	highest := uint32(ir.Mask(size))
	switch e {
	case unsigned:
		return field
	case signed:
		return uint32(ir.Signed(size, uint64(field)))
	case unorm:
		return math.Float32bits(float32(field) / float32(highest))
	case snorm:
		return math.Float32bits(max(float32(ir.Signed(size, uint64(field)))/float32(highest/2), -1))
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

// encodeSmallFloat gives 0 for a negative number, and keeps a finite one finite.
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
	exponent := max(math.Ilogb(x), leastExponent)
	// The significand's leading one carries into the exponent's field.
	significand := uint32(math.RoundToEven(math.Ldexp(x, fractionBits-exponent)))
	return min(uint32(exponent-leastExponent)<<fractionBits+significand, infinity-1)
}
