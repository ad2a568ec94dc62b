package ranges

import (
	"nirlab/internal/fp"
	"nirlab/internal/ir"
)

// reach is how many instructions one question may look at. It bounds the
// recursion, and keeps a pass that asks about every instruction linear.
const reach = 100

// Analysis answers questions on demand, and remembers the answers.
type Analysis struct {
	s      *ir.Shader
	known  []memo // by Value, for scalars
	bySign bool   // of the present question
	epoch  uint64
	budget int
	tables *[ir.OpCount]*transfer
}

// memo holds Facts in its low 16 bits, and above them the stamp of the question that found them.
type memo uint64

const factBits = 16

func (a *Analysis) stamp() memo {
	if a.bySign {
		return memo(2*a.epoch+1) << factBits
	}
	return memo(2*a.epoch) << factBits
}

// Reset forgets all answers, in constant time. Call it after changing the shader.
func (a *Analysis) Reset(s *ir.Shader) {
	a.s = s
	a.epoch++
}

// At returns the facts of one channel of a source, read as a float.
func (a *Analysis) At(src ir.Src, channel int) Facts {
	a.bySign = false
	return a.ask(src, channel)
}

// BySign is At for a compiler that follows only signs, as Mesa's did before 26: it knows no more than that.
func (a *Analysis) BySign(src ir.Src, channel int) Facts {
	a.bySign = true
	return a.ask(src, channel)
}

func (a *Analysis) ask(src ir.Src, channel int) Facts {
	if missing := a.s.NumValues() - len(a.known); missing > 0 {
		a.known = append(a.known, make([]memo, missing)...)
	}
	a.budget = reach
	a.tables = transfers()
	return a.scalar(src.Value, src.Swizzle.At(channel))
}

func (a *Analysis) scalar(v ir.Value, channel int) Facts {
	s := a.s
	if m := a.known[v]; m>>factBits<<factBits == a.stamp() {
		return Facts(m)
	}
	op := s.Op(v)
	if op == ir.OpMov || op.IsVec() {
		src := s.Chase(ir.Chan(v, channel))
		return a.scalar(src.Value, src.Comp())
	}
	if op != ir.OpConst {
		a.budget--
		if a.budget < 0 || op.Class() != ir.ClassALU {
			return Anything
		}
	}
	facts := a.compute(v, channel)
	if a.bySign {
		facts = facts.bySign()
	}
	if s.Comps(v) == 1 {
		a.known[v] = a.stamp() | memo(facts)
	}
	return facts
}

func (a *Analysis) source(src *ir.Src, channel int) Facts {
	return a.scalar(src.Value, src.Swizzle.At(channel))
}

// firstTwo applies a table to an instruction's only source, or its first two.
func (a *Analysis) firstTwo(t *transfer, srcs []ir.Src, channel int) Facts {
	first := a.source(&srcs[0], channel)
	if len(srcs) == 1 || srcs[0].Value == srcs[1].Value && srcs[0].Swizzle.At(channel) == srcs[1].Swizzle.At(channel) {
		return t.apply(first, first, true)
	}
	return t.apply(first, a.source(&srcs[1], channel), false)
}

func (a *Analysis) compute(v ir.Value, channel int) Facts {
	s, tables := a.s, a.tables
	op, srcs := s.Op(v), s.Srcs(v)
	const otherResults = ir.FloatDenormPreserve | ir.FloatDenormFlush | ir.FloatRoundToZero
	if op != ir.OpConst && s.FloatControls.Of(s.Bits(v))&otherResults != 0 {
		return Anything // the tables are for the usual arithmetic
	}
	// Only at 32 bits are there no denormals, whose reciprocal overflows.
	isFollowed := (op != ir.OpFRcp || s.Bits(v) == 32) && (op != ir.OpFLog2 || !a.bySign)
	if t := tables[op]; t != nil && isFollowed {
		return a.firstTwo(t, srcs, channel)
	}
	switch op {
	case ir.OpConst:
		return OfBits(s.Bits(v), s.Const(v)[channel])
	case ir.OpBcsel:
		return a.source(&srcs[1], channel) | a.source(&srcs[2], channel)
	case ir.OpFFma:
		// The product is not rounded, so one that underflows keeps its sign in a sum with zero.
		product := a.firstTwo(tables[ir.OpFMul], srcs, channel)
		if a.bySign {
			product = product.bySign()
		}
		sum := tables[ir.OpFAdd].apply(product, a.source(&srcs[2], channel), false)
		if sum&PositiveZero != 0 {
			sum |= product & NegativeZero
		}
		return sum
	case ir.OpFPow:
		// Only a base with its sign set gives such a power.
		const signSet = BelowZero | NegativeZero
		if a.source(&srcs[0], channel)&signSet == 0 {
			return Anything &^ signSet
		}
	case ir.OpB2F16, ir.OpB2F32, ir.OpB2F64:
		return PositiveZero | One
	case ir.OpU2F32, ir.OpU2F64:
		return naturals
	case ir.OpI2F32, ir.OpI2F64:
		return integers
	}
	if a.bySign {
		return Anything
	}
	return a.beyondSigns(v, channel)
}

const (
	naturals = PositiveZero | One | AboveOne
	integers = BelowMinusOne | MinusOne | naturals
)

// beyondSigns is compute for the ops that an analysis of signs passes over.
func (a *Analysis) beyondSigns(v ir.Value, channel int) Facts {
	s := a.s
	source := &s.Srcs(v)[0]
	nanUnlessFinite := func() Facts {
		if a.source(source, channel)&(Infinite|NaN) != 0 {
			return NaN
		}
		return 0
	}
	switch s.Op(v) {
	case ir.OpFSin, ir.OpFCos:
		return (MinusOne | One).filled() | Fraction | nanUnlessFinite()
	case ir.OpFFract: // that of a tiny negative number rounds to 1
		return Zero | SmallPositive | One | Fraction | nanUnlessFinite()
	case ir.OpU2F16:
		return naturals | PositiveInf
	case ir.OpI2F16:
		return integers | Infinite
	case ir.OpF2F16, ir.OpF2F16Rtne, ir.OpF2F16Rtz, ir.OpF2F32, ir.OpF2F64:
		facts := a.source(source, channel)
		if s.Bits(v) > s.Bits(source.Value) && s.FloatControls == (ir.FloatControls{}) {
			return facts
		}
		const open = BelowMinusOne | small | AboveOne // each may round to either end
		return facts | facts&open<<1 | facts&open>>1
	}
	return Anything
}

// OfBits returns the facts of a constant. Arithmetic may take a denormal of 32 bits for a zero.
func OfBits(size uint8, bits uint64) Facts {
	facts := Of(fp.Decode(size, bits))
	if size == 32 && fp.IsDenormal(uint32(bits)) {
		facts |= Of(fp.Decode(size, bits&ir.SignBit(size)))
	}
	return facts
}
