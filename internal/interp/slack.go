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

// Cause is why a value is undefined. Of two causes, the later one is kept.
type Cause int32

// The causes.
const (
	Defined   Cause = iota
	Unwritten       // an output or memory that nothing has stored to
	LooseBits       // the sign or payload of a computed NaN, or a denormal
	Divergent       // a derivative in a quad that is not all running
	Grouped         // it hangs on which invocations share a subgroup
	Uninitialized
	OutOfRange
	Race
)

var causeTexts = [...]string{
	Defined: "is defined", Unwritten: "writes nothing", LooseBits: "computes with a denormal or the bits of a NaN",
	Divergent: "takes a derivative in divergent control flow", Uninitialized: "reads something uninitialized",
	OutOfRange: "indexes out of range", Race: "races", Grouped: "depends on how invocations form subgroups",
}

func (c Cause) String() string { return causeTexts[c] }

// lineBits is the room for a source line, below the cause, in the integers that a float32 holds.
const lineBits = 21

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

// discrete returns the slack of something that does not move a little when the value does.
func (s Slack) discrete() Slack {
	if s > 0 {
		return Unbounded
	}
	return s
}

// Allows reports whether inexact transformations can turn one 32-bit value into another.
func (s Slack) Allows(from, to uint32) bool {
	const margin = 4 // the bound is of first order only
	distance := math.Abs(fp.Decode(32, uint64(from)) - fp.Decode(32, uint64(to)))
	return s < 0 || s == Unbounded || distance <= margin*float64(s)
}

const (
	// rounding is charged for an arithmetic operation, relative to its operands: 16 roundings of a float32.
	rounding = 0x1p-20
	// roughRounding is charged where a logarithm's error is magnified, or a half float is made.
	roughRounding = 0x1p-15
	halfRounding  = 0x1p-9
	// Beyond these magnitudes a reordered product can overflow or vanish.
	huge, minute = 0x1p60, 0x1p-60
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

// IsCanonicalNaN reports whether bits are the NaN that operations make, of either sign.
func IsCanonicalNaN(bits uint32) bool { return bits&math.MaxInt32 == fp.Bits(float32(math.NaN())) }

// operation is one scalar ALU operation that has been computed.
type operation struct {
	op     ir.Op
	size   uint8
	line   int32
	args   ir.Args
	slacks [ir.MaxComps]Slack
	result uint64
}

func (o *operation) slack() Slack {
	if o.op == ir.OpBcsel {
		return o.slacks[0].discrete().Join(o.slacks[2-o.args[0]])
	}
	all := o.slacks[0].Join(o.slacks[1]).Join(o.slacks[2].Join(o.slacks[3]))
	info := o.op.Info()
	switch {
	case all < 0 || o.op == ir.OpFNeg || o.op == ir.OpFAbs:
		return all
	case o.readsLooseBits():
		return undefined(LooseBits, o.line)
	case all == Exact && o.op.Is(ir.Conversion) && info.In[0].Kind != ir.Float && info.Out.Kind == ir.Float:
		return o.wholeNumberSlack()
	case info.In[0].Kind != ir.Float || all == Unbounded:
		return all.discrete()
	}
	var x [ir.MaxComps]float64
	for i, in := range info.In {
		if in.Kind == ir.Float {
			x[i] = fp.Decode(o.size, o.args[i])
		}
		if math.IsInf(x[i], 0) || math.IsNaN(x[i]) {
			return Unbounded
		}
	}
	if info.Out.Kind != ir.Float {
		return o.discreteSlack(x, all)
	}
	result := fp.Decode(info.ResultBits(o.size), o.result)
	slack := bounded(o.floatError(x, result))
	if result == 0 {
		return max(slack, signOfZero)
	}
	return slack
}

// wholeNumberSlack is for an integer that became a float: exact, unless it is too long for one.
func (o *operation) wholeNumberSlack() Slack {
	size := o.op.Info().Out.Bits
	unit, exactBelow := rounding, 0x1p24
	if size == 16 {
		unit, exactBelow = halfRounding, 0x1p11
	}
	if magnitude := math.Abs(fp.Decode(size, o.result)); magnitude >= exactBelow {
		return bounded(unit * magnitude)
	}
	return Exact
}

// readsLooseBits reports whether the result shows what even exact
// transformations may change: the sign or the payload of a NaN, or whether a denormal is flushed.
func (o *operation) readsLooseBits() bool {
	for i, in := range o.op.Info().In {
		if in.Kind == ir.Float && o.size == 32 && fp.IsDenormal(uint32(o.args[i])) ||
			o.op == ir.OpFSign && math.IsNaN(fp.Decode(o.size, o.args[i])) ||
			in.Kind != ir.Float && o.slacks[i] == Unbounded && IsCanonicalNaN(uint32(o.args[i])) {
			return true
		}
	}
	return false
}

// discreteSlack is for a comparison of finite floats, or their conversion to integers.
func (o *operation) discreteSlack(x [ir.MaxComps]float64, all Slack) Slack {
	var mayFlip bool
	switch {
	case o.op.Is(ir.Comparison) || o.op == ir.OpF2B1:
		oppositeZeros := x[0] == x[1] && o.args[0] != o.args[1] && (o.op == ir.OpFLt || o.op == ir.OpFGe)
		mayFlip = oppositeZeros || all > negligible && math.Abs(x[0]-x[1]) <= float64(all)
	case o.op.Is(ir.Conversion) && o.saturates(x[0]):
		mayFlip = true
	default:
		o.probe(x, func(_ int, result uint64) { mayFlip = mayFlip || result != o.result })
	}
	if mayFlip {
		return Unbounded
	}
	return Exact
}

// saturates reports whether x is out of range for a conversion to an integer,
// which lets an inexact rule take the conversion for a mere truncation.
func (o *operation) saturates(x float64) bool {
	out := o.op.Info().Out
	if out.Kind == ir.Uint {
		return x <= -1 || x >= math.Ldexp(1, int(out.Bits))
	}
	return math.Abs(x) >= math.Ldexp(1, int(out.Bits)-1)
}

// probe evaluates the operation with each float operand in turn at each end of its slack.
func (o *operation) probe(x [ir.MaxComps]float64, visit func(operand int, result uint64)) {
	for i, slack := range o.slacks {
		if slack == Exact {
			continue
		}
		for _, moved := range [...]float64{x[i] - float64(slack), x[i] + float64(slack)} {
			args := o.args
			args[i] = fp.Encode(o.size, moved)
			visit(i, o.op.EvalScalar(o.size, args))
		}
	}
}

// floatError bounds the error of a float result: what the operands bring, and the op's own rounding.
func (o *operation) floatError(x [ir.MaxComps]float64, result float64) float64 {
	a, b, c, r := math.Abs(x[0]), math.Abs(x[1]), math.Abs(x[2]), math.Abs(result)
	da, db, dc := float64(o.slacks[0]), float64(o.slacks[1]), float64(o.slacks[2])
	switch o.op {
	case ir.OpFMin, ir.OpFMax, ir.OpFSat, ir.OpFFloor, ir.OpFCeil, ir.OpFTrunc, ir.OpFRoundEven, ir.OpFSign:
		return o.probedError(x, result)
	}
	if isExtreme(a) || isExtreme(b) || isExtreme(c) || isExtreme(r) || o.isUnstable(x) {
		return math.Inf(1)
	}
	unit := rounding
	if o.op.Info().ResultBits(o.size) == 16 {
		unit = halfRounding
	}
	switch o.op {
	case ir.OpFAdd, ir.OpFSub:
		return da + db + unit*(a+b)
	case ir.OpFMul, ir.OpFFma:
		return a*db + b*da + da*db + dc + unit*(a*b+c)
	case ir.OpFLrp:
		return (da+db+unit*(a+b))*(1+c+dc) + dc*(a+b)
	case ir.OpFMod, ir.OpFFract:
		return o.probedError(x, result) + unit*(a+b+r)
	case ir.OpFExp2, ir.OpFPow:
		return o.probedError(x, result) + max(unit, roughRounding)*r
	case ir.OpFLog2, ir.OpFSin, ir.OpFCos:
		return o.probedError(x, result) + max(unit, roughRounding)*(1+r)
	}
	return o.probedError(x, result) + unit*r
}

func isExtreme(magnitude float64) bool {
	return !(magnitude < huge) || magnitude != 0 && magnitude < minute
}

// isUnstable reports whether the operands' slack may hold a pole or a jump, or
// so much of a period that its two ends say nothing about what lies between.
func (o *operation) isUnstable(x [ir.MaxComps]float64) bool {
	const partOfPeriod = 0.25
	da, db := float64(o.slacks[0]), float64(o.slacks[1])
	switch o.op {
	case ir.OpFRcp, ir.OpFRsq, ir.OpFLog2, ir.OpFPow, ir.OpFrexpSig:
		return 2*da >= math.Abs(x[0])
	case ir.OpFDiv:
		return 2*db >= math.Abs(x[1])
	case ir.OpFSin, ir.OpFCos, ir.OpFFract:
		return da > partOfPeriod
	case ir.OpFMod:
		quotient := x[0] / x[1]
		moves := (da+math.Abs(quotient)*db)/math.Abs(x[1]) + rounding*math.Abs(quotient)
		return math.Floor(quotient-2*moves) != math.Floor(quotient+2*moves)
	}
	return false
}

func (o *operation) probedError(x [ir.MaxComps]float64, result float64) float64 {
	var worst [ir.MaxComps]float64
	size := o.op.Info().ResultBits(o.size)
	o.probe(x, func(operand int, moved uint64) {
		worst[operand] = max(worst[operand], math.Abs(fp.Decode(size, moved)-result))
	})
	return worst[0] + worst[1] + worst[2]
}
