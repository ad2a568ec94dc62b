package rulecheck

import (
	"math"
	"slices"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/passes/internal/rules"
	"nirlab/passes/internal/ruletext"
)

// roundingError is how far, in units of the last place, one op is taken to be off.
const roundingError = 4

// excuse says which of the things that ~ permits explains why the two sides
// differ, or "" if none does. A NaN that the replacement makes out of ordinary
// numbers is no excuse.
func (e *evaluator) excuse() string {
	isInfinite := func(x float64) bool { return math.IsInf(x, 0) }
	switch {
	case anyFloat(e.cells[:e.rule.Replacement], math.IsNaN):
		return "NaN"
	case anyFloat(e.cells, isInfinite), slices.ContainsFunc(e.cells, e.overflowsInside):
		return "infinity"
	case slices.ContainsFunc(e.cells[:e.rule.Replacement], e.raisesNegativeBase):
		return "a power of a negative number"
	}
	rounded := e.roundedNodes()
	e.evaluate(dropZeroSign)
	if e.agrees() {
		return "signed zero"
	}
	if e.withinRounding(rounded) {
		return "rounding"
	}
	return ""
}

// overflowsInside reports whether a sum of products has made NaN out of numbers.
func (e *evaluator) overflowsInside(c cell) bool {
	isNaN := func(i int) bool { return anyFloat(e.cells[i:i+1], math.IsNaN) }
	sumsProducts := c.op == ir.OpFLrp || c.op.Info().Channel == ir.OpFMul
	return sumsProducts && math.IsNaN(c.float(0)) && !slices.ContainsFunc(c.Kids, isNaN)
}

// raisesNegativeBase reports whether a cell is a power that the languages leave undefined, and that hardware makes NaN.
func (e *evaluator) raisesNegativeBase(c cell) bool {
	return c.op == ir.OpFPow && e.cells[c.Kids[0]].float(0) < 0
}

// agreesButForZeros reports whether the sides differ only in signs of zero, where the rule is marked to neglect those.
func (e *evaluator) agreesButForZeros() bool {
	neglectsSign := func(n rules.Node) bool {
		return slices.Contains(n.Conditions, "nsz") ||
			slices.ContainsFunc(n.Tests, func(test *rules.Condition) bool { return test.ZerosAlike })
	}
	if !slices.ContainsFunc(e.rule.Pattern(), neglectsSign) {
		return false
	}
	e.evaluate(dropZeroSign)
	defer e.evaluate(asIs)
	return e.agrees()
}

func dropZeroSign(_ int, c *cell) {
	for channel, bits := range c.channels() {
		if c.isFloat && bits == ir.SignBit(c.size) {
			c.value[channel] = 0
		}
	}
}

// roundedNodes returns the ops that may have rounded, and their float sources:
// an op with several steps inside acts as an exact one on slightly other sources.
func (e *evaluator) roundedNodes() (nodes []int) {
	for i := range e.cells {
		if c := &e.cells[i]; c.Kind == ruletext.Operation && c.Info().Out.Kind == ir.Float && e.mayHaveRounded(i) {
			nodes = append(nodes, i)
			for _, kid := range c.Kids {
				if e.cells[kid].isFloat {
					nodes = append(nodes, kid)
				}
			}
		}
	}
	return nodes
}

func (e *evaluator) mayHaveRounded(node int) bool {
	c := &e.cells[node]
	switch c.op {
	case ir.OpFNeg, ir.OpFAbs, ir.OpFSign, ir.OpFSat, ir.OpFMin, ir.OpFMax, ir.OpFFloor, ir.OpFCeil, ir.OpFTrunc,
		ir.OpFRoundEven, ir.OpB2F16, ir.OpB2F32, ir.OpB2F64:
		return false
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFFma, ir.OpFLrp, ir.OpFFract, ir.OpI2F32, ir.OpU2F32:
		// On short numbers these are exact, which exposes a rule that is wrong only at a boundary.
		hasManyDigits := func(x float64) bool { return math.Abs(x) > 64 || x*16 != math.Floor(x*16) }
		isLong := func(i int) bool { return anyFloat(e.cells[i:i+1], hasManyDigits) }
		return c.size < 32 || isLong(node) || slices.ContainsFunc(c.Kids, isLong)
	}
	return true
}

// withinRounding nudges each rounded node in turn, and reports whether the
// results move enough, all told, to close the gap between them. For a result
// that is no float, such as a comparison, any move is enough.
func (e *evaluator) withinRounding(rounded []int) bool {
	e.evaluate(asIs)
	gap := e.gap()
	slack := 0.0
	pattern, replacement := e.sides()
	before := [2]ir.Vector{pattern.value, replacement.value}
	for _, node := range rounded {
		for _, steps := range []float64{-roundingError, roundingError} {
			e.evaluate(func(i int, c *cell) {
				if i == node {
					c.nudge(steps)
				}
			})
			if e.resultIsFloat() {
				slack += math.Abs(e.gap() - gap)
			} else if before != [2]ir.Vector{pattern.value, replacement.value} {
				return true
			}
		}
	}
	// A nudge that overflows leaves the slack unbounded.
	return e.resultIsFloat() && !math.IsNaN(gap) && (slack >= gap || math.IsNaN(slack))
}

// gap returns how far apart two float results are.
func (e *evaluator) gap() (gap float64) {
	pattern, replacement := e.sides()
	for channel := range pattern.comps {
		if e.resultIsFloat() {
			gap += math.Abs(pattern.float(channel) - replacement.float(channel))
		}
	}
	return gap
}

// nudge moves a float by some units in the last place. Near zero, a unit is the
// least number that does not underflow.
func (c *cell) nudge(steps float64) {
	least := fp.Decode(c.size, 1)
	if c.size == 32 {
		least = 0x1p-126
	}
	for channel, bits := range c.channels() {
		unit := math.Abs(c.float(channel) - fp.Decode(c.size, bits^1))
		c.value[channel] = fp.Encode(c.size, c.float(channel)+steps*max(unit, least))
	}
}
