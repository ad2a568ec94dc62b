package eu

import "nirlab/intelsim/internal/platform"

// Type is the data type of an operand.
type Type uint8

// The types. V and UV are immediates of eight 4-bit integers, which repeat across
// the channels. VF, one of four small floats, is only how a zero compacts.
const (
	UD Type = iota
	D
	F
	UW
	W
	HF
	UB
	B
	UQ
	Q
	DF
	V
	UV
	VF
)

var types = [...]struct {
	name   string
	size   int
	signed bool
}{
	UD: {"UD", 4, false}, D: {"D", 4, true}, F: {"F", 4, true},
	UW: {"UW", 2, false}, W: {"W", 2, true}, HF: {"HF", 2, true},
	UB: {"UB", 1, false}, B: {"B", 1, true}, UQ: {"UQ", 8, false}, Q: {"Q", 8, true},
	DF: {"DF", 8, true}, V: {"V", 2, true}, UV: {"UV", 2, false}, VF: {"VF", 4, true},
}

func (t Type) String() string { return types[t].name }

// Size returns the bytes of one element.
func (t Type) Size() int { return types[t].size }

// IsFloat reports whether t is a floating-point type.
func (t Type) IsFloat() bool { return t == F || t == HF || t == DF }

// Bits returns the bits of one element.
func (t Type) Bits() uint8 { return uint8(8 * t.Size()) }

// IsLong reports whether t has 64 bits.
func (t Type) IsLong() bool { return t >= UQ && t <= DF }

// Raw returns the unsigned type of t's size.
func (t Type) Raw() Type { return IntType(t.Size(), false) }

// IsSigned reports whether t has negative values.
func (t Type) IsSigned() bool { return types[t].signed }

// IntType returns the integer type of the given size in bytes.
func IntType(size int, signed bool) Type {
	t := UD
	switch size {
	case 1:
		t = UB
	case 2:
		t = UW
	case 8:
		t = UQ
	}
	if signed {
		t++
	}
	return t
}

// FloatType returns the float type of 2, 4 or 8 bytes.
func FloatType(size int) Type {
	switch size {
	case 2:
		return HF
	case 8:
		return DF
	}
	return F
}

// HasType reports whether the chip's instructions can name a type. Virtual ones can name any.
func (p *Program) HasType(t Type) bool {
	switch alu := &p.Hardware.ALU; t {
	case HF:
		return alu.Halves == platform.HalfType
	case DF:
		return alu.Float64
	case Q, UQ:
		return alu.Int64
	}
	return true
}
