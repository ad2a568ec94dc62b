package eu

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
	V: {"V", 2, true}, UV: {"UV", 2, false}, VF: {"VF", 4, true},
}

func (t Type) String() string { return types[t].name }

// Size returns the bytes of one element.
func (t Type) Size() int { return types[t].size }

// IsFloat reports whether t is a floating-point type.
func (t Type) IsFloat() bool { return t == F || t == HF }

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
