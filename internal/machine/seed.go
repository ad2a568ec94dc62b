package machine

import (
	"math"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
)

// Seed is a position in a tree of pseudo-random numbers. A value depends only
// on the path that leads to it, never on what else was drawn, so two forms of
// a program see the same inputs whatever each of them reads.
type Seed uint64

// At returns the child of s with that number. The mixer is SplitMix64's.
func (s Seed) At(n uint64) Seed {
	x := uint64(s) + (n+1)*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return Seed(x ^ x>>31)
}

// Named returns the child of s with that name.
func (s Seed) Named(name string) Seed {
	for i := range len(name) {
		s = s.At(uint64(name[i]))
	}
	return s
}

// Below returns a number from 0 to n-1.
func (s Seed) Below(n int) int { return int(uint64(s) >> 32 % uint64(n)) }

// Unit returns a number from 0 up to 1.
func (s Seed) Unit() float32 { return float32(s&(1<<24-1)) / (1 << 24) }

// Spread says how wild seeded values are.
type Spread uint8

// The spreads. Those before Wide keep most shaders within their arrays.
const (
	Tame    Spread = iota // floats between 0 and 1, integers from 0 to 3
	Signed                // floats up to 4 either way, some of them whole; integers of a few bits
	Strides               // as Signed, with integers from 16 to 128 that keep invocations apart in memory
	Wide                  // as Signed, with integers of any size
	Edges                 // as Wide, with zeros, infinities, NaN and the extremes
	// The rest are as Signed, with a third of the floats of one sort, so that two often meet.
	NaNs
	Zeros // and a third of the integers
	Infinities
	NumSpreads
)

const (
	signBit  = 1 << 31
	infinity = 0x7f800000
)

var (
	// specialFloats are those that a spread mixes in.
	specialFloats = [NumSpreads][]uint32{
		NaNs: {fp.NaN32}, Zeros: {0, signBit}, Infinities: {infinity, signBit | infinity},
		Edges: {
			0, signBit, infinity, signBit | infinity, fp.NaN32,
			0x3f800000, 0xbf800000, 0x3f000000, 0x40000000, // 1, -1, 0.5, 2
			0x7f7fffff, 0xff7fffff, 0x00800000, // the largest and the least normal
			0x4f000000, 0xcf000000, 0x4f800000, 0x4b800000, // 2^31, -2^31, 2^32, 2^24
		},
	}
	specialInts = [NumSpreads][]uint32{
		Zeros: {0},
		Edges: {0, 1, 31, 32, 33, 0xff, 0x8000, 0xffff, math.MaxInt32, signBit, math.MaxUint32 - 1, math.MaxUint32},
	}
)

// Value returns the bits of a 32-bit value of a kind.
func (s Seed) Value(kind ir.Kind, spread Spread) uint32 {
	switch kind {
	case ir.Float:
		return s.float(spread)
	case ir.Bool:
		return uint32(s.Below(2))
	}
	return s.integer(spread, kind == ir.Int)
}

// special returns one of a list for a third of the seeds.
func (s Seed) special(list []uint32) (uint32, bool) {
	if list == nil || s.At(1).Below(3) != 0 {
		return 0, false
	}
	return list[s.Below(len(list))], true
}

func (s Seed) float(spread Spread) uint32 {
	if bits, ok := s.special(specialFloats[spread]); ok {
		return bits
	}
	switch {
	case spread == Tame:
		return math.Float32bits(s.Unit())
	case s.At(0).Below(4) == 0:
		return math.Float32bits(float32(s.Below(5) - 2))
	}
	return math.Float32bits(float32(s.Unit()*8) - 4)
}

// integer stays small, as loop bounds and indices must, unless the spread asks for any size.
func (s Seed) integer(spread Spread, signed bool) uint32 {
	if bits, ok := s.special(specialInts[spread]); ok {
		return bits
	}
	switch choice := s.At(0).Below(4); {
	case spread == Tame:
		return uint32(s.Below(4))
	case spread == Strides:
		return 16 << choice
	case (spread == Wide || spread == Edges) && choice < 2:
		return uint32(s)
	case signed && choice == 2:
		return -uint32(s.Below(16))
	}
	return uint32(s.Below(16))
}
