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
	epoch  uint64
	budget int
	tables *[ir.OpCount]*transfer
}

// memo holds Facts in its low byte and the epoch that found them above it.
type memo uint64

// Reset forgets all answers, in constant time. Call it after changing the shader.
func (a *Analysis) Reset(s *ir.Shader) {
	a.s = s
	a.epoch++
}

// At returns the facts of one channel of a source, read as a float.
func (a *Analysis) At(src ir.Src, channel int) Facts {
	if missing := a.s.NumValues() - len(a.known); missing > 0 {
		a.known = append(a.known, make([]memo, missing)...)
	}
	a.budget = reach
	a.tables = transfers()
	return a.scalar(src.Value, src.Swizzle.At(channel))
}

func (a *Analysis) scalar(v ir.Value, channel int) Facts {
	s := a.s
	if m := a.known[v]; uint64(m>>8) == a.epoch {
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
	if s.Comps(v) == 1 {
		a.known[v] = memo(a.epoch<<8) | memo(facts)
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
	if t := tables[op]; t != nil && (op != ir.OpFRcp || s.Bits(v) == 32) {
		return a.firstTwo(t, srcs, channel)
	}
	switch op {
	case ir.OpConst:
		return Of(fp.Decode(s.Bits(v), s.Const(v)[channel]))
	case ir.OpBcsel:
		return a.source(&srcs[1], channel) | a.source(&srcs[2], channel)
	case ir.OpFFma:
		// The product is not rounded, so one that underflows keeps its sign in a sum with zero.
		product := a.firstTwo(tables[ir.OpFMul], srcs, channel)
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
	case ir.OpB2F16, ir.OpB2F32, ir.OpB2F64, ir.OpU2F32, ir.OpU2F64:
		return PositiveZero | Positive
	case ir.OpI2F32, ir.OpI2F64:
		return Negative | PositiveZero | Positive
	}
	return Anything
}
