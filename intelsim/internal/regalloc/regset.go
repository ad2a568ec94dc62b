package regalloc

import (
	"math"
	"math/bits"

	"nirlab/intelsim/internal/platform"
)

// regSet has a bit for each of the platform.MaxRegisters general registers, the lowest in a.
// It is no array, since the compiler keeps only a struct in machine registers.
type regSet struct{ a, b, c, d uint64 }

const (
	wordBits = 64
	// noReg is past the last register that a set can hold.
	noReg   = 4 * wordBits
	oddBits = 0xaaaaaaaaaaaaaaaa
)

var oddRegs = regSet{oddBits, oddBits, oddBits, oddBits}

// prefixes has the result of below for each end.
var prefixes = func() (sets [platform.MaxRegisters + 1]regSet) {
	lowBits := func(n int) uint64 { return ^(math.MaxUint64 << max(n, 0)) }
	for end := range sets {
		sets[end] = regSet{lowBits(end), lowBits(end - wordBits), lowBits(end - 2*wordBits), lowBits(end - 3*wordBits)}
	}
	return sets
}()

// below returns the registers before end.
func below(end int32) regSet { return prefixes[min(max(end, 0), platform.MaxRegisters)] }

func run(first, size int32) regSet { return below(first + size).without(below(first)) }

func (s regSet) with(o regSet) regSet { return regSet{s.a | o.a, s.b | o.b, s.c | o.c, s.d | o.d} }
func (s regSet) without(o regSet) regSet {
	return regSet{s.a &^ o.a, s.b &^ o.b, s.c &^ o.c, s.d &^ o.d}
}
func (s regSet) meets(o regSet) bool { return s.a&o.a|s.b&o.b|s.c&o.c|s.d&o.d != 0 }
func (s regSet) has(nr int32) bool   { return s.meets(run(nr, 1)) }

func (s regSet) count() int32 {
	return int32(bits.OnesCount64(s.a) + bits.OnesCount64(s.b) + bits.OnesCount64(s.c) + bits.OnesCount64(s.d))
}

// first returns the lowest register, or noReg.
func (s regSet) first() int32 {
	switch {
	case s.a != 0:
		return int32(bits.TrailingZeros64(s.a))
	case s.b != 0:
		return int32(wordBits + bits.TrailingZeros64(s.b))
	case s.c != 0:
		return int32(2*wordBits + bits.TrailingZeros64(s.c))
	}
	return int32(3*wordBits + bits.TrailingZeros64(s.d))
}

// widened returns the registers at which a value of the given size would overlap s.
func (s regSet) widened(size int32) regSet {
	const carry = wordBits - 1
	for range size - 1 {
		oneLower := regSet{s.a>>1 | s.b<<carry, s.b>>1 | s.c<<carry, s.c>>1 | s.d<<carry, s.d >> 1}
		s = s.with(oneLower)
	}
	return s
}
