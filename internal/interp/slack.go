package interp

import (
	"fmt"
	"math"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
)

// Slack says how far another correct form of the program may stray from a value.
//
// A positive slack bounds what inexact transformations can do to a float: it is
// a running error bound that charges each operation several roundings. A
// negative one marks a value that the language leaves undefined, and encodes why.
type Slack float32

// Exact is the slack of a value that every form of the program must reproduce.
const Exact Slack = 0

// Unbounded is the slack of a value that an inexact transformation may change
// at will: it hangs on a NaN, an infinity, or a comparison that is nearly a tie.
var Unbounded = Slack(math.Inf(1))

// NeverWritten is the slack of an output or of memory that nothing has stored to.
var NeverWritten = undefined(Unwritten, 0)

// Cause is why a value is undefined. Of two causes, the later one is kept.
type Cause int32

// The causes.
const (
	Defined   Cause = iota
	Unwritten       // an output or memory that nothing has stored to
	LooseBits       // the sign or payload of a computed NaN, or a denormal
	Divergent       // a derivative in a quad that is not all running
	Grouped         // it hangs on which invocations share a subgroup
	Resampled       // it is interpolated at an offset, with a precision that the language leaves open
	Uninitialized
	OutOfRange
	Misaligned
	Race
)

var causeTexts = [...]string{
	Defined: "is defined", Unwritten: "writes nothing", LooseBits: "computes with a denormal or the bits of a NaN",
	Divergent: "takes a derivative in divergent control flow", Uninitialized: "reads something uninitialized",
	OutOfRange: "indexes out of range", Race: "races", Grouped: "depends on how invocations form subgroups",
	Misaligned: "follows a misaligned pointer", Resampled: "interpolates at an offset",
}

func (c Cause) String() string { return causeTexts[c] }

// lineBits is the room for a source line, below the cause, in the integers that a float32 holds.
const lineBits = 20

func undefined(cause Cause, line int32) Slack {
	return -Slack(int32(cause)<<lineBits | min(line, 1<<lineBits-1))
}

func (in *Interpreter) undefined(cause Cause, v ir.Value) Slack {
	if in.Watch == nil {
		return Exact
	}
	return undefined(cause, in.s.At(v).Line)
}

// Cause returns why the value is undefined, or Defined.
func (s Slack) Cause() Cause { return Cause(int32(max(-s, 0)) >> lineBits) }

// Why describes an undefined value's cause and place.
func (s Slack) Why() string {
	if line := int32(-s) & (1<<lineBits - 1); line > 0 {
		return fmt.Sprintf("%s at line %d", s.Cause(), line)
	}
	return s.Cause().String()
}

// Join returns the slack of a value that has both.
func (s Slack) Join(t Slack) Slack {
	if s < 0 || t < 0 {
		return min(s, t)
	}
	return s + t
}

// Worse returns the slack of a value that has either.
func (s Slack) Worse(t Slack) Slack {
	if s < 0 || t < 0 {
		return min(s, t)
	}
	return max(s, t)
}

// discrete returns the slack of something that does not move a little when the value does.
func (s Slack) discrete() Slack {
	if s > 0 {
		return Unbounded
	}
	return s
}

// Allows reports whether inexact transformations can turn one float of some size into another.
func (s Slack) Allows(size uint8, from, to uint64) bool {
	const margin = 4 // the bound is of first order only
	if s < 0 || s == Unbounded {
		return true
	}
	return size > 8 && math.Abs(fp.Decode(size, from)-fp.Decode(size, to)) <= margin*float64(s)
}

const (
	// rounding is charged for an arithmetic operation, relative to its operands: 16 roundings of a float32.
	rounding = 0x1p-20
	// roughRounding is charged where a logarithm's error is magnified.
	roughRounding = 0x1p-15
	// signOfZero is the slack of a computed zero, whose sign may change.
	// Comparisons ignore all slack below negligible, since they ignore that sign.
	signOfZero, negligible = math.SmallestNonzeroFloat32, 0x1p-100
)

// bounded converts an error bound, which may have become NaN.
func bounded(bound float64) Slack {
	if bound <= math.MaxFloat32 {
		return Slack(bound)
	}
	return Unbounded
}
