package regalloc

import (
	"math"
	"math/bits"

	"nirlab/intelsim/internal/eu"
)

// regSet is a set of general registers.
type regSet struct{ low, high uint64 }

const wordBits = 64

var oddRegs = regSet{0xaaaaaaaaaaaaaaaa, 0xaaaaaaaaaaaaaaaa}

// below returns the registers before end.
func below(end int32) regSet {
	if end <= wordBits {
		return regSet{low: ^(math.MaxUint64 << uint(max(end, 0)))}
	}
	return regSet{math.MaxUint64, ^(math.MaxUint64 << uint(end-wordBits))}
}

func run(first, size int32) regSet { return below(first + size).without(below(first)) }

func (s regSet) with(o regSet) regSet    { return regSet{s.low | o.low, s.high | o.high} }
func (s regSet) without(o regSet) regSet { return regSet{s.low &^ o.low, s.high &^ o.high} }
func (s regSet) meets(o regSet) bool     { return s.low&o.low|s.high&o.high != 0 }
func (s regSet) count() int32            { return int32(bits.OnesCount64(s.low) + bits.OnesCount64(s.high)) }

func (s regSet) has(nr int32) bool {
	if nr < wordBits {
		return s.low>>uint(nr)&1 != 0
	}
	return s.high>>uint(nr-wordBits)&1 != 0
}

// first returns the lowest register, or eu.GRFCount if there is none.
func (s regSet) first() int32 {
	if s.low != 0 {
		return int32(bits.TrailingZeros64(s.low))
	}
	return int32(wordBits + bits.TrailingZeros64(s.high))
}

// gaps returns the registers at which size adjacent ones are outside s.
func (s regSet) gaps(size int32) regSet {
	for range size - 1 {
		s = s.with(regSet{s.low>>1 | s.high<<(wordBits-1), s.high >> 1})
	}
	return below(eu.GRFCount - size + 1).without(s)
}
