// Package ranges finds what a float value may be: its sign, and whether it may
// be NaN, infinite or fractional. Every answer is sound, for overflow,
// underflow and signed zero too.
package ranges

import (
	"math"
	"math/bits"
	"sync"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
)

// Facts is the set of things that a float may be.
type Facts uint8

// Each float is in exactly one of the classes up to NaN.
const (
	NegativeInf Facts = 1 << iota
	Negative          // and finite
	NegativeZero
	PositiveZero
	Positive // and finite
	PositiveInf
	NaN
	Fraction // rounding to an integer changes it

	Zero      = NegativeZero | PositiveZero
	BelowZero = NegativeInf | Negative
	AboveZero = Positive | PositiveInf
	Infinite  = NegativeInf | PositiveInf
	Anything  = ^Facts(0)
)

const numClasses = 7

// Of returns the facts of one number.
func Of(x float64) Facts {
	var facts Facts
	if x != math.Floor(x) {
		facts = Fraction
	}
	switch {
	case math.IsNaN(x):
		return NaN
	case math.IsInf(x, -1):
		return NegativeInf
	case math.IsInf(x, 1):
		return PositiveInf
	case x < 0:
		return facts | Negative
	case x > 0:
		return facts | Positive
	case math.Signbit(x):
		return NegativeZero
	}
	return PositiveZero
}

// classEnds holds the ends of each class, as 32-bit floats. Beside the least
// normal number stands its neighbour, because their difference underflows.
var classEnds = [numClasses][]uint64{
	{0xff800000}, {0xff7fffff, 0x80800001, 0x80800000}, {0x80000000},
	{0}, {0x00800000, 0x00800001, 0x7f7fffff}, {0x7f800000}, {0x7fc00000, 0xffc00000},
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
	results  [numClasses][1 << numClasses]Facts // by the first source's class, and the second's set of them
}

// transfers has a table for each op that is monotonic within a class. Such an
// op reaches every class that it can at the ends of its sources' classes, so
// the tables come from the evaluator, and cannot disagree with it.
var transfers = sync.OnceValue(func() *[ir.OpCount]*transfer {
	var tables [ir.OpCount]*transfer
	for integral, ops := range [...][]ir.Op{
		never:        {ir.OpFRcp, ir.OpFSqrt, ir.OpFRsq, ir.OpFExp2},
		ifSourcesAre: {ir.OpFNeg, ir.OpFAbs, ir.OpFSat, ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFMin, ir.OpFMax},
		always:       {ir.OpFSign, ir.OpFFloor, ir.OpFCeil, ir.OpFTrunc, ir.OpFRoundEven},
	} {
		for _, op := range ops {
			tables[op] = &transfer{integral: integrality(integral)}
			for i, left := range classEnds {
				row := &tables[op].results[i]
				for j, right := range classEnds {
					facts := reached(op, left, right)
					for lower := range 1 << j {
						row[1<<j|lower] = facts | row[lower]
					}
				}
			}
		}
	}
	return &tables
})

func reached(op ir.Op, left, right []uint64) (facts Facts) {
	for _, a := range left {
		for _, b := range right {
			facts |= Of(fp.Decode(32, op.EvalScalar(32, ir.Args{a, b})))
		}
	}
	return facts &^ Fraction
}

// apply returns the facts of the result. If the two sources are one value, or
// there is only one, they are always in the same class.
func (t *transfer) apply(a, b Facts, oneValue bool) (facts Facts) {
	for left := a &^ Fraction; left != 0; left &= left - 1 {
		i := bits.TrailingZeros8(uint8(left))
		if oneValue {
			facts |= t.results[i][1<<i]
		} else {
			facts |= t.results[i][b&^Fraction]
		}
	}
	if t.integral == never || t.integral == ifSourcesAre && (a|b)&Fraction != 0 {
		facts |= Fraction
	}
	return facts
}
