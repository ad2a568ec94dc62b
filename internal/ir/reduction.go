package ir

import (
	"math"

	"nirlab/internal/fp"
)

// Combiner is an op that combines the values of a subgroup's lanes.
type Combiner struct{ Op Op }

// Reductions are the values of the index Reduction.
var Reductions = []Combiner{
	{OpIAdd}, {OpIMul}, {OpIMin}, {OpUMin}, {OpIMax}, {OpUMax}, {OpIAnd}, {OpIOr}, {OpIXor},
	{OpFAdd}, {OpFMul}, {OpFMin}, {OpFMax},
}

var reductionNames = []string{
	"iadd", "imul", "imin", "umin", "imax", "umax", "iand", "ior", "ixor", "fadd", "fmul", "fmin", "fmax",
}

func (c Combiner) isLogic() bool { return c.Op == OpIAnd || c.Op == OpIOr || c.Op == OpIXor }

// Identity returns the value of a size that changes nothing when it is combined with another.
func (c Combiner) Identity(size uint8) uint64 {
	switch c.Op {
	case OpIMul:
		return 1
	case OpIMin:
		return SignBit(size) - 1
	case OpIMax:
		return SignBit(size)
	case OpUMin, OpIAnd:
		return Mask(size)
	case OpFMul:
		return fp.Encode(size, 1)
	case OpFMin:
		return fp.Encode(size, math.Inf(1))
	case OpFMax:
		return fp.Encode(size, math.Inf(-1))
	}
	return 0
}
