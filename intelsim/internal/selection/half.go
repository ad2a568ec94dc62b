package selection

import (
	"math"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

// The half-float format, and how it sits in a float.
const (
	halfSign          = 0x8000
	halfInfinity      = 0x7c00
	halfNaN           = 0x7e00
	halfSmallest      = 0x0400 // the least normal magnitude
	halfUnitsPerOne   = 1 << 24
	halfBits          = 16
	droppedBits       = 13
	exponentRebias    = (127 - 15) << 23
	floatSmallestHalf = exponentRebias + halfSmallest<<droppedBits
)

func (s *selector) packHalves(dst, low, high eu.Reg) {
	if s.Hardware.ALU.Halves == platform.NoHalves {
		shifted := s.b.Value(eu.Shl, eu.UD, s.computeHalf(high), eu.ImmUD(halfBits))
		s.b.Emit(eu.Or, dst, s.computeHalf(low), shifted)
		return
	}
	// It writes one half before it reads the other source.
	s.b.Mov(dst, s.b.Value(eu.PackHalf, eu.UD, low, high))
}

func (s *selector) unpackHalf(dst, packed eu.Reg, half int) {
	switch {
	case s.Hardware.ALU.Halves == platform.HalfType:
		s.b.Mov(dst, packed.Subscript(eu.HF, half))
	case s.Hardware.ALU.Halves != platform.NoHalves:
		s.b.Emit(eu.F16To32, dst, packed.Subscript(eu.UW, half))
	default:
		s.computeFloat(dst, s.b.Value(eu.Shr, eu.UD, packed, eu.ImmUD(uint32(half*halfBits))))
	}
}

// withConstant returns an operation on an unsigned value and a constant.
func (s *selector) withConstant(op eu.Op, x eu.Reg, k uint32) eu.Reg {
	return s.b.Value(op, eu.UD, x.As(eu.UD), eu.ImmUD(k))
}

// ifBelow returns below where x is less than limit, and otherwise rest.
func (s *selector) ifBelow(x eu.Reg, limit uint32, below, rest eu.Reg) eu.Reg {
	result := s.b.Temp(eu.UD)
	s.b.Cmp(eu.Null(eu.UD), x, eu.ImmUD(limit), eu.CondL)
	s.b.Emit(eu.Sel, result, below.As(eu.UD), rest.As(eu.UD)).Predicate(false)
	return result
}

// computeHalf rounds a float to a half with integer instructions, ties to even.
func (s *selector) computeHalf(x eu.Reg) eu.Reg {
	const (
		justUnderHalf  = 1<<(droppedBits-1) - 1
		rebiasAndRound = 1<<32 - exponentRebias + justUnderHalf
		floatInfinity  = 0x7f80_0000
	)
	b := s.b
	with := s.withConstant
	magnitude := with(eu.And, x, math.MaxInt32)

	// A normal half is the float's upper bits. Adding the last of them sends a tie to the even side.
	kept := with(eu.Shr, magnitude, droppedBits)
	odd := with(eu.And, kept, 1)
	nudged := b.Value(eu.Add, eu.UD, magnitude, odd)
	rounded := with(eu.Add, nudged, rebiasAndRound)
	normal := with(eu.Shr, rounded, droppedBits)
	normal = s.ifBelow(normal, halfInfinity, normal, eu.ImmUD(halfInfinity))

	// A denormal one counts units.
	units := b.Value(eu.Mul, eu.F, x.Absolute(), eu.ImmF(halfUnitsPerOne))
	wholeUnits := b.Value(eu.Rnde, eu.F, units)
	denormal := b.Value(eu.Mov, eu.UD, wholeUnits)
	half := s.ifBelow(magnitude, floatSmallestHalf, denormal, normal)

	upperWord := with(eu.Shr, x, halfBits)
	sign := with(eu.And, upperWord, halfSign)
	half = b.Value(eu.Or, eu.UD, half, sign)
	return s.ifBelow(magnitude, floatInfinity+1, half, eu.ImmUD(halfNaN))
}

// computeFloat widens the half in the low word of x with integer instructions.
func (s *selector) computeFloat(dst, x eu.Reg) {
	b := s.b
	with := s.withConstant
	magnitude := with(eu.And, x, halfSign-1)
	shifted := with(eu.Shl, magnitude, droppedBits)
	normal := with(eu.Add, shifted, exponentRebias)
	special := with(eu.Add, normal, exponentRebias) // the highest exponent stays the highest
	wide := s.ifBelow(magnitude, halfInfinity, normal, special)

	units := b.Value(eu.Mov, eu.F, magnitude)
	denormal := b.Value(eu.Mul, eu.F, units, eu.ImmF(1.0/halfUnitsPerOne))
	wide = s.ifBelow(magnitude, halfSmallest, denormal, wide)

	sign := with(eu.And, x, halfSign)
	sign = with(eu.Shl, sign, halfBits)
	b.Emit(eu.Or, dst.As(eu.UD), wide, sign)
}

// quantize rounds a float to the precision of a half, and what is less than a normal one to a zero of its sign.
func (s *selector) quantize(dst, x eu.Reg) {
	b := s.b
	rounded := b.Temp(eu.F)
	if s.program.HasType(eu.HF) {
		half := b.Fresh(eu.UD).Subscript(eu.HF, 0)
		b.Mov(half, x)
		b.Mov(rounded, half)
	} else {
		pair := b.Temp(eu.UD)
		s.packHalves(pair, x, x)
		s.unpackHalf(rounded, pair, 0)
	}
	sign := s.withConstant(eu.And, x, 1<<topBit)
	b.Cmp(eu.Null(eu.F), x.Absolute(), eu.ImmOf(eu.F, floatSmallestHalf), eu.CondL)
	b.Emit(eu.Sel, dst.As(eu.UD), sign, rounded.As(eu.UD)).Predicate(false)
}
