package wide

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// Doubles comes before Int64, since software doubles are made of 64-bit integers.
var Doubles = pass.Lowering("lower_doubles",

	"Builds the ops on doubles that the hardware lacks from those that it has, or from integers.",
	func(c *pass.Context) bool { return lowerAll(c, doubleLowering) })

func doubleLowering(s *ir.Shader, v value, options *ir.Options) lowering {
	if !has64(s, v, true) || !options.LowerDoubles && !options.SoftDoubles {
		return nil
	}
	if lower := softLowering(s.Op(v)); lower != nil && options.SoftDoubles {
		return lower
	}
	return derivedOps[s.Op(v)]
}

// derivedOps are built from sums, products, comparisons and conversions of doubles.
var derivedOps = map[ir.Op]lowering{
	ir.OpFRcp:       unary((*code).reciprocal),
	ir.OpFSqrt:      unary((*code).squareRoot),
	ir.OpFRsq:       unary((*code).reciprocalRoot),
	ir.OpLdexp:      binary((*code).scaled),
	ir.OpFrexpSig:   unary((*code).significand),
	ir.OpFrexpExp:   unary((*code).exponent),
	ir.OpFTrunc:     unary((*code).truncateByFloor),
	ir.OpFFloor:     unary(func(c *code, x value) value { return c.roundAway(x, -1) }),
	ir.OpFCeil:      unary(func(c *code, x value) value { return c.roundAway(x, 1) }),
	ir.OpFFract:     unary(func(c *code, x value) value { return c.ALU(ir.OpFAdd, x, c.minus(c.ALU(ir.OpFFloor, x))) }),
	ir.OpFRoundEven: unary((*code).roundByAdding),
}

func (c *code) minus(x value) value { return c.ALU(ir.OpFNeg, x) }

func (c *code) times(x, y value) value { return c.ALU(ir.OpFMul, x, y) }

// leastNormal is the least magnitude that the derived ops tell from zero, as GLSL allows.
const leastNormal = 0x1p-1022

func (c *code) isTiny(x value) value {
	return c.ALU(ir.OpFLt, c.ALU(ir.OpFAbs, x), c.double(leastNormal))
}
