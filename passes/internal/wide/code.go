package wide

import "nirlab/internal/ir"

// code emits scalar instructions. Its integer ops work at the size of their operands, booleans included.
type code struct {
	ir.Builder
	options *ir.Options
}

func (c *code) word(n int64) value { return c.Const(32, uint64(n)) }

func (c *code) long(n uint64) value { return c.Const(64, n) }

func (c *code) double(x float64) value { return c.FloatOf(64, x) }

// like returns a constant of the size of x.
func (c *code) like(x value, n int64) value { return c.Const(c.S.Bits(x), uint64(n)) }

func (c *code) join(low, high value) value { return c.ALU(ir.OpPack64From2x32Split, low, high) }

func (c *code) low(x value) value { return c.half(x, 0) }

func (c *code) high(x value) value { return c.half(x, 1) }

// half looks through a pack or a constant, which spares the later passes much of their work.
func (c *code) half(x value, which int) value {
	if bits, isConstant := c.S.ConstScalar(x); isConstant {
		return c.Const(32, bits>>(32*which))
	}
	if c.S.Op(x) == ir.OpPack64From2x32Split {
		return c.Read(c.S.Srcs(x)[which], 1)
	}
	return c.ALU(ir.OpUnpack64To2x32SplitX+ir.Op(which), x)
}

// chain applies an op from left to right.
func (c *code) chain(op ir.Op, terms []value) value {
	result := terms[0]
	for _, term := range terms[1:] {
		result = c.ALU(op, result, term)
	}
	return result
}

func (c *code) and(terms ...value) value { return c.chain(ir.OpIAnd, terms) }

func (c *code) or(terms ...value) value { return c.chain(ir.OpIOr, terms) }

func (c *code) add(terms ...value) value { return c.chain(ir.OpIAdd, terms) }

func (c *code) xor(x, y value) value { return c.ALU(ir.OpIXor, x, y) }

func (c *code) not(x value) value { return c.ALU(ir.OpINot, x) }

func (c *code) neg(x value) value { return c.ALU(ir.OpINeg, x) }

// sub leaves a 64-bit difference whole if it is to be lowered, which takes less than a negation and a sum.
func (c *code) sub(x, y value) value {
	if c.S.Bits(x) == 64 && c.options.LowerInt64 {
		return c.ALU(ir.OpISub, x, y)
	}
	return c.add(x, c.neg(y))
}

func (c *code) plus(x value, n int64) value { return c.add(x, c.like(x, n)) }

func (c *code) mask(x value, bits int64) value { return c.and(x, c.like(x, bits)) }

func (c *code) left(x value, count int64) value { return c.ALU(ir.OpIShl, x, c.word(count)) }

func (c *code) right(x value, count int64) value { return c.ALU(ir.OpUShr, x, c.word(count)) }

// signs returns a word with the sign of another in every bit.
func (c *code) signs(word value) value { return c.ALU(ir.OpIShr, word, c.word(31)) }

func (c *code) is(x value, n int64) value { return c.ALU(ir.OpIEq, x, c.like(x, n)) }

func (c *code) hasBits(x value) value { return c.ALU(ir.OpINe, x, c.like(x, 0)) }

// under compares as signed.
func (c *code) under(x value, n int64) value { return c.ALU(ir.OpILt, x, c.like(x, n)) }

// atLeast compares as signed.
func (c *code) atLeast(x value, n int64) value { return c.ALU(ir.OpIGe, x, c.like(x, n)) }

// isNegative reads the top bit of a 64-bit value.
func (c *code) isNegative(x value) value { return c.under(c.high(x), 0) }

// oneIf returns a word of 1 or 0.
func (c *code) oneIf(condition value) value { return c.ALU(ir.OpB2I32, condition) }

// extended returns a word as an unsigned 64-bit integer.
func (c *code) extended(word value) value { return c.join(word, c.word(0)) }

func (c *code) pick(condition, then, otherwise value) value {
	return c.ALU(ir.OpBcsel, condition, then, otherwise)
}

func (c *code) negatedIf(condition, x value) value { return c.pick(condition, c.neg(x), x) }

// branch is pick with a real if, for an arm that is long or seldom taken.
func (c *code) branch(condition value, then, otherwise func() value) value {
	one := func(arm func() value) func() []value {
		return func() []value { return []value{arm()} }
	}
	return c.branchAll(condition, one(then), one(otherwise))[0]
}

// branchAll is branch with several results.
func (c *code) branchAll(condition value, then, otherwise func() []value) []value {
	marker := c.If(condition)
	results := then()
	c.Else(marker)
	for i, other := range otherwise() {
		results[i] = c.IfPhi(marker, results[i], other)
	}
	c.Leave(marker)
	return results
}

// just returns an arm that emits nothing.
func just[T any](result T) func() T { return func() T { return result } }
