// Package ranges finds what a value may be. Of a float: its sign, its side of 1, and whether it may
// be NaN, infinite or fractional. Of an integer: its bound, its low zeros, and which bits are read.
// Every answer is sound, for overflow, underflow and signed zero too.
package ranges

import (
	"math"
	"math/bits"
	"sync"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
)

// Facts is the set of things that a float may be.
type Facts uint16

// Each float is in exactly one of the classes up to NaN, which are in rising order.
const (
	NegativeInf Facts = 1 << iota
	BelowMinusOne
	MinusOne
	SmallNegative
	NegativeZero
	PositiveZero
	SmallPositive
	One
	AboveOne
	PositiveInf
	NaN
	Fraction // rounding to an integer changes it

	Negative  = BelowMinusOne | MinusOne | SmallNegative // and finite
	Positive  = SmallPositive | One | AboveOne           // and finite
	Zero      = NegativeZero | PositiveZero
	BelowZero = NegativeInf | Negative
	AboveZero = Positive | PositiveInf
	Infinite  = NegativeInf | PositiveInf
	Anything  = Fraction<<1 - 1

	small = SmallNegative | SmallPositive
)

const numClasses = 11

// Of returns the facts of one number.
func Of(x float64) Facts {
	if math.IsNaN(x) {
		return NaN
	}
	steps := 0 // from the zero of its sign
	for _, passed := range [...]bool{x != 0, math.Abs(x) >= 1, math.Abs(x) > 1, math.IsInf(x, 0)} {
		if passed {
			steps++
		}
	}
	facts := PositiveZero << steps
	if math.Signbit(x) {
		facts = NegativeZero >> steps
	}
	if x != math.Floor(x) {
		facts |= Fraction
	}
	return facts
}

// bySign forgets on which side of 1 and -1 a number lies.
func (f Facts) bySign() Facts {
	if f&Negative != 0 {
		f |= Negative
	}
	if f&Positive != 0 {
		f |= Positive
	}
	return f
}

// filled adds the classes that lie between those of the set.
func (f Facts) filled() Facts {
	numbers := f & (NaN - 1)
	if numbers == 0 {
		return f
	}
	return f | (1<<bits.Len16(uint16(numbers)) - numbers&-numbers)
}

// classEnds holds the ends of each class, as 32-bit floats.
var classEnds = [numClasses][]uint64{
	{0xff800000}, {0xff7fffff, 0xbf800001}, {0xbf800000}, {0xbf7fffff, 0x80800000}, {0x80000000},
	{0}, {0x00800000, 0x3f7fffff}, {0x3f800000}, {0x3f800001, 0x7f7fffff}, {0x7f800000}, {0x7fc00000},
}

// integrality says when an op's result is free of a fraction.
type integrality uint8

const (
	never integrality = iota
	ifSourcesAre
	always
)

// transfer maps the classes of an op's sources to those of its result.
type transfer struct {
	integral integrality
	// results goes by the first source's class, and each half of the second's set of them.
	results [numClasses][2][1 << halfClasses]Facts
}

const halfClasses = 6

// transfers has a table for each op that is monotonic within a class. Such an op has its extremes at
// the ends of its sources' classes, so the tables come from the evaluator, and cannot disagree with it.
var transfers = sync.OnceValue(func() *[ir.OpCount]*transfer {
	var tables [ir.OpCount]*transfer
	for integral, ops := range [...][]ir.Op{
		never:        {ir.OpFRcp, ir.OpFSqrt, ir.OpFRsq, ir.OpFExp2, ir.OpFLog2},
		ifSourcesAre: {ir.OpFNeg, ir.OpFAbs, ir.OpFSat, ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFMin, ir.OpFMax},
		always:       {ir.OpFSign, ir.OpFFloor, ir.OpFCeil, ir.OpFTrunc, ir.OpFRoundEven},
	} {
		for _, op := range ops {
			tables[op] = newTransfer(op, integrality(integral))
		}
	}
	return &tables
})

func newTransfer(op ir.Op, integral integrality) *transfer {
	t := &transfer{integral: integral}
	for i, left := range classEnds {
		for j, right := range classEnds {
			facts := reached(op, left, right)
			if integral == never {
				facts = facts.nearOne()
			}
			row, bit := &t.results[i][j/halfClasses], 1<<(j%halfClasses)
			for lower := range bit {
				row[bit|lower] = facts | row[lower]
			}
		}
	}
	return t
}

// nearOne allows for an op that hardware only approximates, so that a result next to 1 or -1 may be that.
func (f Facts) nearOne() Facts {
	if f&Positive != 0 {
		f |= One
	}
	if f&Negative != 0 {
		f |= MinusOne
	}
	return f
}

func reached(op ir.Op, left, right []uint64) (facts Facts) {
	for _, a := range left {
		for _, b := range right {
			facts |= Of(fp.Decode(32, op.EvalScalar(32, ir.Args{a, b})))
		}
	}
	return facts.filled() &^ Fraction
}

// apply returns the facts of the result. If the two sources are one value, or
// there is only one, they are always in the same class.
func (t *transfer) apply(a, b Facts, oneValue bool) (facts Facts) {
	right := b &^ Fraction
	for left := a &^ Fraction; left != 0; left &= left - 1 {
		if oneValue {
			right = left & -left
		}
		row := &t.results[bits.TrailingZeros16(uint16(left))]
		facts |= row[0][right%(1<<halfClasses)] | row[1][right>>halfClasses]
	}
	if t.integral == never || t.integral == ifSourcesAre && (a|b)&Fraction != 0 {
		return facts | Fraction
	}
	return facts &^ small
}
