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
	a.budget, a.tables = reach, transfers()
	return a.scalar(src.Chan(channel))
}

func (a *Analysis) scalar(src ir.Src) Facts {
	s := a.s
	src = s.Chase(src)
	v := src.Value
	if bits, constant := s.ConstChan(src, 0); constant {
		return Of(fp.Decode(s.Bits(v), bits))
	}
	if m := a.known[v]; uint64(m>>8) == a.epoch {
		return Facts(m)
	}
	if a.budget--; a.budget < 0 || s.Op(v).Class() != ir.ClassALU {
		return Anything
	}
	facts := a.compute(v, int(src.Swizzle[0]))
	if s.Comps(v) == 1 {
		a.known[v] = memo(a.epoch<<8) | memo(facts)
	}
	return facts
}

func (a *Analysis) compute(v ir.Value, channel int) Facts {
	s, tables := a.s, a.tables
	op, srcs := s.Op(v), s.Srcs(v)
	source := func(i int) Facts { return a.scalar(srcs[i].Chan(channel)) }
	firstTwo := func(t *transfer) Facts {
		first := source(0)
		if len(srcs) == 1 || srcs[0].Chan(channel) == srcs[1].Chan(channel) {
			return t.apply(first, first, true)
		}
		return t.apply(first, source(1), false)
	}
	// Only at 32 bits are there no denormals, whose reciprocal overflows.
	if t := tables[op]; t != nil && (op != ir.OpFRcp || s.Bits(v) == 32) {
		return firstTwo(t)
	}
	switch op {
	case ir.OpBcsel:
		return source(1) | source(2)
	case ir.OpFFma:
		// The product is not rounded, so one that underflows keeps its sign in a sum with zero.
		product := firstTwo(tables[ir.OpFMul])
		sum := tables[ir.OpFAdd].apply(product, source(2), false)
		if sum&PositiveZero != 0 {
			sum |= product & NegativeZero
		}
		return sum
	case ir.OpFPow:
		return Anything &^ (BelowZero | NegativeZero)
	case ir.OpB2F16, ir.OpB2F32, ir.OpB2F64, ir.OpU2F32, ir.OpU2F64:
		return PositiveZero | Positive
	case ir.OpI2F32, ir.OpI2F64:
		return Negative | PositiveZero | Positive
	}
	return Anything
}
