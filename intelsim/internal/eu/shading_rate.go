package eu

import (
	"math/bits"

	"nirlab/internal/fp"
)

// The IR's shading rate has the logarithms of a width and a height in pixels. A header has the two themselves,
// as half floats, with the width in the low word. [Mesa]
//
//	rate 4*1 + 2   =>  0x4400_4000, which is 2 by 4

// The fields of the IR's form.
const (
	RateWidthShift = 2
	RateMask       = 3
)

const halfBits = 16

// RateInHeader returns the header's form of a shading rate.
func RateInHeader(rate uint32) uint32 {
	pixels := func(log2 uint32) uint32 { return uint32(fp.Encode(halfBits, float64(int(1)<<(log2&RateMask)))) }
	return pixels(rate>>RateWidthShift) | pixels(rate)<<halfBits
}

// RateOfHeader is its inverse. A cleared header asks for one pixel.
func RateOfHeader(dword uint32) uint32 {
	log2 := func(half uint32) uint32 {
		pixels := fp.ToUint(halfBits, fp.Decode(halfBits, uint64(uint16(half))))
		return uint32(bits.Len64(pixels >> 1))
	}
	return log2(dword)<<RateWidthShift | log2(dword>>halfBits)
}
