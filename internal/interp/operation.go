package interp

import (
	"math"
	"slices"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
)

// The slack of a result follows from that of its operands, as in a running error analysis.
// Sums and products have a formula. Other ops are probed: computed again with each operand
// at each end of its slack.
//
//	fmul (2 ± e), 3    =>  6 ± (3e + a rounding)
//	flt (2 ± e), 3     =>  exact, unless e reaches the tie

// operation is one scalar ALU operation that has been computed.
type operation struct {
	op       ir.Op
	controls ir.FloatControls
	// isMediump says that it may be computed with halves.
	isMediump bool
	size      uint8
	line      int32
	args      ir.Args
	slacks    [ir.MaxOperands]Slack
	result    uint64
}

func (o *operation) slack() Slack {
	if o.op == ir.OpBcsel {
		return o.slacks[0].discrete().Join(o.slacks[2-o.args[0]])
	}
	if o.isMediump {
		o.roundOperands()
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
	var x [ir.MaxOperands]float64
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

// roundOperands charges for their conversion to halves.
func (o *operation) roundOperands() {
	for i := range o.op.Info().In {
		x := math.Abs(fp.Decode(o.size, o.args[i]))
		moved := bounded(halves.rounding*x + halves.underflow)
		if halves.isExtreme(x) {
			moved = Unbounded
		}
		o.slacks[i] = o.slacks[i].Join(moved)
	}
}

// precision returns that of floats of a size, as the instruction may compute them.
func (o *operation) precision(size uint8) *precision {
	if o.isMediump {
		return &halves
	}
	return precisionOf(size)
}

// wholeNumberSlack is for an integer that became a float: exact, unless it is too long for one.
func (o *operation) wholeNumberSlack() Slack {
	size := o.op.Info().Out.Bits
	p := o.precision(size)
	if magnitude := math.Abs(fp.Decode(size, o.result)); magnitude >= p.exactBelow {
		return bounded(p.rounding * magnitude)
	}
	return Exact
}

// readsLooseBits reports whether the result shows what even exact
// transformations may change: the sign or the payload of a NaN, or whether a denormal is flushed.
func (o *operation) readsLooseBits() bool {
	for i, in := range o.op.Info().In {
		isFloat, size := in.Kind == ir.Float, OperandBits(o.op, o.size, i)
		isDenormal := isFloat && isFlushed(o.controls.Format(size), o.args[i])
		takesSignOfNaN := o.op == ir.OpFSign && math.IsNaN(fp.Decode(o.size, o.args[i]))
		readsBitsOfNaN := !isFloat && o.slacks[i] == Unbounded && isCanonicalNaN(size, o.args[i])
		if isDenormal || takesSignOfNaN || readsBitsOfNaN {
			return true
		}
	}
	return false
}

// discreteSlack is for a comparison of finite floats, or their conversion to integers.
func (o *operation) discreteSlack(x [ir.MaxOperands]float64, all Slack) Slack {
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
func (o *operation) probe(x [ir.MaxOperands]float64, visit func(operand int, result uint64)) {
	for i, slack := range o.slacks {
		if slack == Exact {
			continue
		}
		for _, moved := range [...]float64{x[i] - float64(slack), x[i] + float64(slack)} {
			args := o.args
			args[i] = fp.Encode(o.size, moved)
			visit(i, o.controls.EvalScalar(o.op, o.size, args))
		}
	}
}

// floatError bounds the error of a float result: what the operands bring, and the op's own rounding.
func (o *operation) floatError(x [ir.MaxOperands]float64, result float64) float64 {
	switch o.op {
	case ir.OpFMin, ir.OpFMax, ir.OpFSat, ir.OpFFloor, ir.OpFCeil, ir.OpFTrunc, ir.OpFRoundEven, ir.OpFSign,
		ir.OpFQuantize2F16:
		return o.probedError(x, result)
	}
	in, out := o.precision(o.size), o.precision(o.op.Info().ResultBits(o.size))
	isExtreme := slices.ContainsFunc(x[:], in.isExtreme) || out.isExtreme(result)
	if isExtreme || o.isUnstable(x) {
		return math.Inf(1)
	}
	return o.roundedError(x, result, out.rounding) + out.underflow
}

// roundedError is floatError for an op that rounds, by at most a unit, and is well away from trouble.
func (o *operation) roundedError(x [ir.MaxOperands]float64, result, unit float64) float64 {
	// The magnitudes of the operands and the result, and how far each operand may be off.
	a, da := math.Abs(x[0]), float64(o.slacks[0])
	b, db := math.Abs(x[1]), float64(o.slacks[1])
	c, dc := math.Abs(x[2]), float64(o.slacks[2])
	r := math.Abs(result)
	switch o.op {
	case ir.OpFAdd, ir.OpFSub:
		return da + db + unit*(a+b)
	case ir.OpFMul, ir.OpFFma:
		return a*db + b*da + da*db + dc + unit*(a*b+c)
	case ir.OpFLrp:
		return (da+db+unit*(a+b))*(1+c+dc) + dc*(a+b)
	case ir.OpFMod, ir.OpFRem, ir.OpFFract:
		return o.probedError(x, result) + unit*(a+b+r)
	case ir.OpFExp2, ir.OpFPow:
		return o.probedError(x, result) + max(unit, roughRounding)*r
	case ir.OpFLog2, ir.OpFSin, ir.OpFCos:
		return o.probedError(x, result) + max(unit, roughRounding)*(1+r)
	}
	return o.probedError(x, result) + unit*r
}

// isUnstable reports whether the operands' slack may hold a pole or a jump, or
// so much of a period that its two ends say nothing about what lies between.
func (o *operation) isUnstable(x [ir.MaxOperands]float64) bool {
	const partOfPeriod = 0.25
	da, db := float64(o.slacks[0]), float64(o.slacks[1])
	switch o.op {
	case ir.OpFPow: // by way of a logarithm, a negative base gives NaN
		return 2*da >= x[0]
	case ir.OpFRcp, ir.OpFRsq, ir.OpFLog2, ir.OpFrexpSig:
		return 2*da >= math.Abs(x[0])
	case ir.OpFDiv:
		return 2*db >= math.Abs(x[1])
	case ir.OpFSin, ir.OpFCos, ir.OpFFract:
		return da > partOfPeriod
	case ir.OpFMod, ir.OpFRem:
		quotient := x[0] / x[1]
		moves := (da+math.Abs(quotient)*db)/math.Abs(x[1]) + o.precision(o.size).rounding*math.Abs(quotient)
		return math.Floor(quotient-2*moves) != math.Floor(quotient+2*moves)
	}
	return false
}

func (o *operation) probedError(x [ir.MaxOperands]float64, result float64) float64 {
	var worst [ir.MaxOperands]float64
	size := o.op.Info().ResultBits(o.size)
	o.probe(x, func(operand int, moved uint64) {
		worst[operand] = max(worst[operand], math.Abs(fp.Decode(size, moved)-result))
	})
	return worst[0] + worst[1] + worst[2]
}
