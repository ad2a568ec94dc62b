package wide

import (
	"slices"

	"nirlab/internal/ir"
)

func isDivision(op ir.Op) bool { return slices.Contains(ir.Divisions, op) }

// divide takes a signed op through the magnitudes. Each op computes both results, and dce drops one.
func divide(c *code, in operation) value {
	n, d := in.x, in.y
	if in.op != ir.OpUDiv && in.op != ir.OpUMod {
		n, d = c.ALU(ir.OpIAbs, n), c.ALU(ir.OpIAbs, d)
	}
	quotient, remainder := c.divideUnsigned(n, d)
	signsDiffer := c.xor(c.isNegative(in.x), c.isNegative(in.y))
	var result value
	switch in.op {
	case ir.OpUDiv:
		result = quotient
	case ir.OpUMod:
		result = remainder
	case ir.OpIDiv:
		result = c.negatedIf(signsDiffer, quotient)
	default:
		result = c.negatedIf(c.isNegative(in.x), remainder)
	}
	if in.op == ir.OpIMod {
		// A modulus belongs to the quotient rounded down, which is one less where it is negative and not whole.
		result = c.pick(c.and(signsDiffer, c.hasBits(remainder)), c.add(result, in.y), result)
	}
	return c.pick(c.is(in.y, 0), c.long(0), result) // as the IR defines it
}

// divideUnsigned is long division in base 2, one word of the quotient at a time.
//
// The quotient has a high word only if d·2^32 ≤ n. Then d is a single word, and only n's high word takes part.
// That this half is done in 32 bits and behind a branch was observed in Mesa's output.
func (c *code) divideUnsigned(n, d value) (quotient, remainder value) {
	hasHighWord := c.and(c.is(c.high(d), 0), c.ALU(ir.OpUGe, c.high(n), c.low(d)))
	upper := c.branchAll(hasHighWord, func() []value {
		digits, rest := c.longDivision(c.high(n), c.low(d))
		return []value{digits, rest}
	}, just([]value{c.word(0), c.high(n)}))
	digits, rest := c.longDivision(c.join(c.low(n), upper[1]), d)
	return c.join(digits, upper[0]), rest
}

// longDivision divides two integers of one size, whose quotient fits a word. Before the step for each place,
// rest < 2·d·2^place, so d·2^place goes into it once or not at all.
//
// A multiple that overflows is greater than any rest. Telling that from d's leading one, and selecting both
// results at each place, are chosen because they were observed in Mesa's output.
func (c *code) longDivision(n, d value) (digits, rest value) {
	leadingWord := d
	if c.S.Bits(d) == 64 {
		leadingWord = c.high(d)
	}
	leadingOne := c.ALU(ir.OpUFindMsb, leadingWord) // -1 if there is none
	digits, rest = c.word(0), n
	for place := int64(31); place >= 0; place-- {
		multiple := c.left(d, place)
		goesIn := c.ALU(ir.OpUGe, rest, multiple)
		if place > 0 {
			goesIn = c.and(goesIn, c.ALU(ir.OpIGe, c.word(31-place), leadingOne))
		}
		rest = c.pick(goesIn, c.sub(rest, multiple), rest)
		digits = c.pick(goesIn, c.or(digits, c.word(1<<place)), digits)
	}
	return digits, rest
}
