package machine

import (
	"math"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
)

// Scalar returns the bits of a value of any size. It is drawn as Value draws one of 32 bits.
func (s Seed) Scalar(t ir.Scalar, spread Spread) uint64 {
	word := s.Value(t.Kind, spread)
	switch {
	case t.Bits == 32 || t.Kind == ir.Bool:
		return uint64(word)
	case spread == Edges && s.At(2).Below(4) == 0:
		return s.edge(t)
	case t.Kind == ir.Float:
		return s.resizedFloat(t.Bits, fp.Decode(32, uint64(word)))
	case (spread == Wide || spread == Edges) && s.At(3).Below(2) == 0:
		return uint64(s) & ir.Mask(t.Bits)
	case t.Kind == ir.Int:
		return uint64(int32(word)) & ir.Mask(t.Bits)
	}
	return uint64(word) & ir.Mask(t.Bits)
}

// edge returns an extreme of the type, of either sign: for a float, the largest or the least normal.
func (s Seed) edge(t ir.Scalar) uint64 {
	edges := [...]uint64{0, ir.SignBit(t.Bits) - 1}
	if t.Kind == ir.Float {
		edges = [...]uint64{1 << fp.FractionBits(t.Bits), fp.Encode(t.Bits, math.Inf(1)) - 1}
	}
	return edges[s.Below(2)] | uint64(s.At(0).Below(2))*ir.SignBit(t.Bits)
}

// resizedFloat fills the low word of a double that has a fraction, which would otherwise be nearly empty.
func (s Seed) resizedFloat(size uint8, x float64) uint64 {
	const spareBits = 52 - 23
	bits := fp.Encode(size, x)
	if size == 64 && math.Abs(x-math.Trunc(x)) > 0 {
		bits |= uint64(s.At(4)) & ir.Mask(spareBits)
	}
	return bits
}

// seeded returns a scalar of a buffer or a uniform. Nothing tells a pointer from another 64-bit
// unsigned integer, so in a shader that uses device addresses all of those are pointers.
func (r *Resources) seeded(seed Seed, t ir.Scalar, hasAddresses bool) uint64 {
	if hasAddresses && t == (ir.Scalar{Kind: ir.Uint, Bits: 64}) {
		return seed.address()
	}
	return seed.Scalar(t, r.Spread)
}
