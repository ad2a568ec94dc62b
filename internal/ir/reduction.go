package ir

import "math"

// Combiner is an op that combines the words of a subgroup's lanes, with the word that changes nothing.
type Combiner struct {
	Op       Op
	Identity uint32
}

const floatOne, floatInfinity, floatSign = 0x3f800000, 0x7f800000, 1 << 31

// Reductions are the values of the index Reduction.
var Reductions = []Combiner{
	{OpIAdd, 0}, {OpIMul, 1}, {OpIMin, math.MaxInt32}, {OpUMin, math.MaxUint32}, {OpIMax, 1 << 31}, {OpUMax, 0},
	{OpIAnd, math.MaxUint32}, {OpIOr, 0}, {OpIXor, 0},
	{OpFAdd, 0}, {OpFMul, floatOne}, {OpFMin, floatInfinity}, {OpFMax, floatSign | floatInfinity},
}

var reductionNames = []string{
	"iadd", "imul", "imin", "umin", "imax", "umax", "iand", "ior", "ixor", "fadd", "fmul", "fmin", "fmax",
}
