package wide

import (
	"math"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// Int64 gives exact results throughout.
var Int64 = pass.Lowering("lower_int64",
	"Builds the 64-bit integer ops that the hardware lacks from 32-bit ones.",
	func(c *pass.Context) bool { return lowerAll(c, integerLowering) })

func integerLowering(s *ir.Shader, v value, options *ir.Options) lowering {
	if !has64(s, v, false) {
		return nil
	}
	if lower := rareOps[s.Op(v)]; lower != nil && (options.LowerIMul64 || options.LowerInt64) {
		return lower
	}
	if lower := logicOps[s.Op(v)]; lower != nil && (options.LowerInt64Logic || options.LowerInt64) {
		return lower
	}
	if !options.LowerInt64 {
		return nil
	}
	if lower := softConversions[s.Op(v)]; lower != nil && has64(s, v, true) {
		return lower // the chip has doubles, but cannot convert them to or from what it lacks
	}
	return basicOps[s.Op(v)]
}

// rareOps are those that even a chip with 64-bit integers may lack.
var rareOps = map[ir.Op]lowering{
	ir.OpIMul:     binary((*code).lowProduct),
	ir.OpUMulHigh: binary((*code).highProduct),
	ir.OpIMulHigh: binary((*code).signedHighProduct),
	ir.OpUDiv:     divide,
	ir.OpUMod:     divide,
	ir.OpIDiv:     divide,
	ir.OpIRem:     divide,
	ir.OpIMod:     divide,
	ir.OpURol:     rotation(ir.OpIShl, ir.OpUShr),
	ir.OpURor:     rotation(ir.OpUShr, ir.OpIShl),
	ir.OpBitCount: unary((*code).countBits),
	ir.OpUFindMsb: unary((*code).highestBit),
	ir.OpFindLsb:  unary((*code).lowestBit),
	ir.OpIAdd3:    func(c *code, in operation) value { return c.add(in.x, in.y, in.z) },
	ir.OpUSubSat:  binary(func(c *code, x, y value) value { return c.sub(x, c.ALU(ir.OpUMin, x, y)) }),
	ir.OpUAddSat:  binary(func(c *code, x, y value) value { return c.add(x, c.ALU(ir.OpUMin, c.not(x), y)) }),
	ir.OpIAddSat:  binary(func(c *code, x, y value) value { return c.saturated(x, y, c.add(x, y)) }),
	ir.OpISubSat:  binary(func(c *code, x, y value) value { return c.saturated(x, c.not(y), c.sub(x, y)) }),
}

// logicOps are those that a chip may lack though it adds and shifts 64 bits.
var logicOps = map[ir.Op]lowering{
	ir.OpIAnd:  onEachHalf,
	ir.OpIOr:   onEachHalf,
	ir.OpIXor:  onEachHalf,
	ir.OpINot:  unary(func(c *code, x value) value { return c.join(c.not(c.low(x)), c.not(c.high(x))) }),
	ir.OpBcsel: pickHalves,

	ir.OpIEq:  equality(ir.OpIAnd),
	ir.OpINe:  equality(ir.OpIOr),
	ir.OpILt:  less,
	ir.OpULt:  less,
	ir.OpIGe:  binary(func(c *code, x, y value) value { return c.not(c.ALU(ir.OpILt, x, y)) }),
	ir.OpUGe:  binary(func(c *code, x, y value) value { return c.not(c.ALU(ir.OpULt, x, y)) }),
	ir.OpIMin: binary(func(c *code, x, y value) value { return c.pick(c.ALU(ir.OpILt, x, y), x, y) }),
	ir.OpIMax: binary(func(c *code, x, y value) value { return c.pick(c.ALU(ir.OpILt, x, y), y, x) }),
	ir.OpUMin: binary(func(c *code, x, y value) value { return c.pick(c.ALU(ir.OpULt, x, y), x, y) }),
	ir.OpUMax: binary(func(c *code, x, y value) value { return c.pick(c.ALU(ir.OpULt, x, y), y, x) }),

	ir.OpUMul2x32To64: wholeProduct(ir.OpUMulHigh),
	ir.OpIMul2x32To64: wholeProduct(ir.OpIMulHigh),

	ir.OpExtractU8:  extract(8, ir.Uint),
	ir.OpExtractI8:  extract(8, ir.Int),
	ir.OpExtractU16: extract(16, ir.Uint),
	ir.OpExtractI16: extract(16, ir.Int),
}

var basicOps = map[ir.Op]lowering{
	ir.OpIAdd: binary((*code).sum),
	ir.OpISub: binary((*code).difference),
	ir.OpINeg: unary(func(c *code, x value) value { return c.difference(c.long(0), x) }),
	ir.OpIAbs: unary(func(c *code, x value) value { return c.negatedIf(c.isNegative(x), x) }),

	ir.OpIShl: shift,
	ir.OpIShr: shift,
	ir.OpUShr: shift,

	ir.OpB2I64: unary(func(c *code, x value) value { return c.extended(c.oneIf(x)) }),
	ir.OpI2I64: widen(ir.Int),
	ir.OpU2U64: widen(ir.Uint),
	ir.OpI2I8:  narrow,
	ir.OpI2I16: narrow,
	ir.OpI2I32: narrow,
	ir.OpU2U8:  narrow,
	ir.OpU2U16: narrow,
	ir.OpU2U32: narrow,
	ir.OpI2F16: signedToFloat,
	ir.OpI2F32: signedToFloat,
	ir.OpU2F16: unsignedToFloat,
	ir.OpU2F32: unsignedToFloat,
	ir.OpF2I64: unary((*code).floatToSigned),
	ir.OpF2U64: unary((*code).floatToUnsigned),
}

func onEachHalf(c *code, in operation) value {
	low := c.ALU(in.op, c.low(in.x), c.low(in.y))
	high := c.ALU(in.op, c.high(in.x), c.high(in.y))
	return c.join(low, high)
}

func pickHalves(c *code, in operation) value {
	low := c.pick(in.x, c.low(in.y), c.low(in.z))
	high := c.pick(in.x, c.high(in.y), c.high(in.z))
	return c.join(low, high)
}

// sum finds the carry by a comparison: a sum that wraps ends up below its terms.
func (c *code) sum(x, y value) value {
	lowX := c.low(x)
	low := c.add(lowX, c.low(y))
	carry := c.oneIf(c.ALU(ir.OpULt, low, lowX))
	return c.join(low, c.add(carry, c.add(c.high(x), c.high(y))))
}

func (c *code) difference(x, y value) value {
	lowX, lowY := c.low(x), c.low(y)
	low := c.sub(lowX, lowY)
	borrow := c.oneIf(c.ALU(ir.OpULt, lowX, lowY))
	return c.join(low, c.sub(c.sub(c.high(x), c.high(y)), borrow))
}

// saturated returns a signed sum, or the limit that it passed: it did if its sign is that of neither term.
func (c *code) saturated(x, y, sum value) value {
	overflows := c.isNegative(c.and(c.xor(x, sum), c.xor(y, sum)))
	return c.pick(overflows, c.signedLimit(c.isNegative(x)), sum)
}

// signedLimit returns the least or the greatest 64-bit integer.
func (c *code) signedLimit(isLeast value) value {
	return c.pick(isLeast, c.long(1<<63), c.long(math.MaxInt64))
}

func equality(both ir.Op) lowering {
	return func(c *code, in operation) value {
		return c.ALU(both, c.ALU(in.op, c.low(in.x), c.low(in.y)), c.ALU(in.op, c.high(in.x), c.high(in.y)))
	}
}

// less lets the low words, which have no sign, decide a tie.
func less(c *code, in operation) value {
	highX, highY := c.high(in.x), c.high(in.y)
	isLess := c.ALU(in.op, highX, highY)
	isTied := c.ALU(ir.OpIEq, highX, highY)
	return c.or(isLess, c.and(isTied, c.ALU(ir.OpULt, c.low(in.x), c.low(in.y))))
}

func (c *code) countBits(x value) value {
	return c.add(c.ALU(ir.OpBitCount, c.low(x)), c.ALU(ir.OpBitCount, c.high(x)))
}

func (c *code) highestBit(x value) value {
	high := c.high(x)
	return c.pick(c.hasBits(high), c.plus(c.ALU(ir.OpUFindMsb, high), 32), c.ALU(ir.OpUFindMsb, c.low(x)))
}

// lowestBit counts on -1, for no bit, being the greatest unsigned word.
func (c *code) lowestBit(x value) value {
	inHigh := c.or(c.ALU(ir.OpFindLsb, c.high(x)), c.word(32))
	return c.ALU(ir.OpUMin, c.ALU(ir.OpFindLsb, c.low(x)), inHigh)
}
