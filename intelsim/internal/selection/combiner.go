package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// combiner is how two values combine, in a scan or as the operands of an atomic.
type combiner struct {
	op       eu.Op
	cond     eu.Cond
	identity eu.Reg // its type is the operation's
	byHalves bool   // the chip has no instruction for these quadwords
}

// combinerOf returns the one for an op of ir.Reductions.
func (s *selector) combinerOf(op ir.Op, bits uint8) combiner {
	f := forms[op]
	kind := op.Info().Out.Kind
	if f.op.Is(eu.Logic) {
		kind = ir.Uint
	}
	t := typeOf(kind, bits)
	identity := ir.Signed(bits, ir.Combiner{Op: op}.Identity(bits)) // a true boolean is all ones
	byHalves := t.IsLong() && !t.IsFloat() && (f.op == eu.Mul || !s.program.HasType(t) || s.Hardware.Regions.Aligned)
	return combiner{op: f.op, cond: f.cond, identity: eu.ImmOf(t, uint64(identity)), byHalves: byHalves}
}

// emit combines x and y. dst may be either.
func (c combiner) emit(b eu.Builder, dst, x, y eu.Reg) {
	if !c.byHalves {
		b.Emit(c.op, dst, x, y).Cond = c.cond
		return
	}
	result := c.combineHalves(b, halvesOf(x), halvesOf(y))
	b.Mov(dst.Subscript(eu.UD, 0), result.low)
	b.Mov(dst.Subscript(eu.UD, 1), result.high.As(eu.UD))
}

// halves is a quadword as two dwords. The high one has its sign.
type halves struct{ low, high eu.Reg }

func halvesOf(r eu.Reg) halves {
	return halves{r.Subscript(eu.UD, 0), r.Subscript(dwordLike(r.Type), 1)}
}

func (c combiner) combineHalves(b eu.Builder, x, y halves) halves {
	value := func(op eu.Op, first, second eu.Reg) eu.Reg {
		result := b.Fresh(eu.UD)
		b.Emit(op, result, first.As(eu.UD), second.As(eu.UD))
		return result
	}
	switch c.op {
	case eu.Add:
		sum := halves{value(eu.Add, x.low, y.low), value(eu.Add, x.high, y.high)}
		b.Cmp(eu.Null(eu.UD), sum.low, x.low, eu.CondL)
		b.Emit(eu.Add, sum.high, sum.high, eu.ImmUD(1)).Predicate(false)
		return sum
	case eu.Mul:
		// Packed factors keep the products within the regions that every multiplier takes.
		for _, factor := range [...]*eu.Reg{&x.low, &x.high, &y.low, &y.high} {
			packed := b.Fresh(eu.UD)
			b.Mov(packed, factor.As(eu.UD))
			*factor = packed
		}
		crossed := value(eu.Add, value(eu.Mul, x.low, y.high), value(eu.Mul, x.high, y.low))
		return halves{value(eu.Mul, x.low, y.low), value(eu.Add, value(eu.MulHigh, x.low, y.low), crossed)}
	case eu.Sel:
		// The low halves decide if they favour x and the high ones are equal. Otherwise the high ones do.
		favoursX := eu.CondL
		if c.cond != eu.CondL {
			favoursX = eu.CondG
		}
		b.Cmp(eu.Null(eu.UD), x.low, y.low, favoursX)
		b.Cmp(eu.Null(eu.UD), x.high, y.high, eu.CondZ).Predicate(false)
		b.Cmp(eu.Null(eu.UD), x.high, y.high, favoursX).Predicate(true)
		chosen := halves{b.Fresh(eu.UD), b.Fresh(x.high.Type)}
		b.Emit(eu.Sel, chosen.low, x.low, y.low).Predicate(false)
		b.Emit(eu.Sel, chosen.high, x.high, y.high).Predicate(false)
		return chosen
	}
	return halves{value(c.op, x.low, y.low), value(c.op, x.high, y.high)}
}
