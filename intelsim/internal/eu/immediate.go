package eu

import "math"

// CountToSeven is the bits of the vector immediate whose element i is i.
const CountToSeven = 0x76543210

// ImmOf returns an immediate with the given bits, cut to the type's size.
func ImmOf(t Type, bits uint64) Reg {
	switch {
	case t == V, t == UV:
		bits &= math.MaxUint32
	case t.Size() < 8:
		bits &= 1<<(8*t.Size()) - 1
	}
	return Reg{File: Imm, Type: t, Nr: int32(bits), Offset: int32(bits >> 32)}
}

// ImmF returns a float immediate.
func ImmF(f float32) Reg { return ImmOf(F, uint64(math.Float32bits(f))) }

// ImmD returns a signed immediate.
func ImmD(n int32) Reg { return ImmOf(D, uint64(n)) }

// ImmUD returns an unsigned immediate.
func ImmUD(n uint32) Reg { return ImmOf(UD, uint64(n)) }

// ImmW returns a signed 16-bit immediate.
func ImmW(n int16) Reg { return ImmOf(W, uint64(n)) }

// ImmUW returns an unsigned 16-bit immediate.
func ImmUW(n uint16) Reg { return ImmOf(UW, uint64(n)) }

// Bits returns an immediate's bits, zero-extended.
func (r *Reg) Bits() uint64 { return uint64(uint32(r.Nr)) | uint64(uint32(r.Offset))<<32 }

// Int returns an integer immediate's value, extended as its type says.
func (r Reg) Int() int64 {
	if !r.Type.IsSigned() {
		return int64(r.Bits())
	}
	unused := 64 - 8*r.Type.Size()
	return int64(r.Bits()) << unused >> unused
}

// Float returns the value of an immediate of type F.
func (r Reg) Float() float32 { return math.Float32frombits(uint32(r.Nr)) }

// IsZero reports whether r is an immediate with no bit set.
func (r *Reg) IsZero() bool { return r.File == Imm && r.Bits() == 0 }
