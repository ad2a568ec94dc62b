// Package fp is the floating-point arithmetic that constant folding and both
// executors share. Every function gives the same bits on every processor and
// in WebAssembly, which Go's own conversions and math functions do not.
package fp

import (
	"math"

	"github.com/x448/float16"
)

// The NaN that every operation returns, at each size.
const (
	NaN16 = 0x7e00
	NaN32 = 0x7fc00000
	NaN64 = 0x7ff8000000000000
)

// Decode returns the value of a 16-, 32- or 64-bit float.
func Decode(size uint8, bits uint64) float64 {
	switch size {
	case 32:
		return float64(math.Float32frombits(uint32(bits)))
	case 16:
		return float64(float16.Frombits(uint16(bits)).Float32())
	default:
		return math.Float64frombits(bits)
	}
}

// Encode rounds x to a 16-, 32- or 64-bit float, and makes a NaN canonical.
func Encode(size uint8, x float64) uint64 {
	switch size {
	case 32:
		return uint64(Bits(float32(x)))
	case 16:
		if math.IsNaN(x) {
			return NaN16
		}
		return uint64(float16.Fromfloat32(narrowToOdd(x)).Bits())
	default:
		if math.IsNaN(x) {
			return NaN64
		}
		return math.Float64bits(x)
	}
}

// narrowToOdd returns x if a float32 holds it, and otherwise its odd neighbour.
// Rounding that to fewer bits gives the same as rounding x itself.
func narrowToOdd(x float64) float32 {
	near := float32(x)
	if float64(near) == x || math.Float32bits(near)&1 == 1 {
		return near
	}
	if float64(near) < x {
		return math.Nextafter32(near, float32(math.Inf(1)))
	}
	return math.Nextafter32(near, float32(math.Inf(-1)))
}

// FromUint rounds an integer to a 16-, 32- or 64-bit float, once.
func FromUint(size uint8, n uint64) uint64 {
	const exactBits, spareBits = 53, 64 - 53
	if size < 64 && n>>exactBits != 0 && n%(1<<spareBits) != 0 {
		// A float64 cannot hold the lowest bits. One sticky bit stands for them.
		n = n>>spareBits<<spareBits | 1<<spareBits
	}
	return Encode(size, float64(n))
}

// Bits is math.Float32bits for the result of an operation: a NaN is canonical,
// and a denormal becomes a zero of its sign, as it does on GPUs.
func Bits(x float32) uint32 {
	bits := math.Float32bits(x)
	switch {
	case x != x:
		return NaN32
	case IsDenormal(bits):
		return bits &^ math.MaxInt32
	}
	return bits
}

// IsDenormal reports whether a 32-bit float is one that no operation returns.
func IsDenormal(bits uint32) bool {
	const leastNormal = 1 << 23
	return bits&math.MaxInt32-1 < leastNormal-1
}

// FMA returns a*b + c, rounded once.
func FMA(a, b, c float32) float32 {
	product := float64(float64(a) * float64(b)) // exact
	// Rounding the sum to odd keeps the second rounding from being a double one.
	sum, lost := twoSum(product, float64(c))
	bits := math.Float64bits(sum)
	if bits&1 == 0 && (lost > 0 || lost < 0) {
		if (lost > 0) == (sum > 0) {
			bits++
		} else {
			bits--
		}
	}
	return float32(math.Float64frombits(bits))
}

// Min returns the operand that is a number if only one is, and puts -0 below +0.
func Min(a, b float64) float64 {
	switch {
	case math.IsNaN(a):
		return b
	case math.IsNaN(b):
		return a
	}
	return min(a, b)
}

// Max is the counterpart of Min.
func Max(a, b float64) float64 { return -Min(-a, -b) }

// Saturate clamps x to [0, 1]. NaN and -0 give +0.
func Saturate(x float64) float64 {
	if x > 0 {
		return min(x, 1)
	}
	return 0
}

// ToInt truncates x to a signed integer of the given size. It saturates, and NaN gives 0.
func ToInt(size uint8, x float64) int64 {
	highest := int64(math.MaxInt64) >> (64 - size)
	switch limit := float64(uint64(1) << (size - 1)); {
	case math.IsNaN(x):
		return 0
	case x >= limit:
		return highest
	case x <= -limit:
		return -highest - 1
	}
	return int64(x)
}

// ToUint truncates x to an unsigned integer of the given size. It saturates, and NaN gives 0.
func ToUint(size uint8, x float64) uint64 {
	switch {
	case x >= 2*float64(uint64(1)<<(size-1)):
		return uint64(math.MaxUint64) >> (64 - size)
	case x > 0:
		return uint64(x)
	}
	return 0
}
