package execute

import (
	"math"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/fp"
)

func (t *thread) computeFloats(s *step, channels span, chosen uint32) (holds uint32) {
	x, y, z := &t.floats[0], &t.floats[1], &t.floats[2]
	if s.Op != eu.Pln { // which reads its own
		for i := range int(s.NumSrc) {
			t.readFloats(s, i, channels)
		}
	}
	// A move keeps the bits of a NaN; arithmetic makes it the canonical one.
	moves := s.Op == eu.Mov || s.Op == eu.Cmp || s.Op == eu.Sel && s.Cond == eu.CondNone
	if moves {
		holds = choose(s, channels, chosen, x, y)
	}
	for c := channels.first; c < channels.end; c++ {
		result := x[c]
		switch {
		case s.Op == eu.Pln:
			result = t.plane(s, c)
		case !moves:
			result = floatResult(s.Inst, x[c], y[c], z[c])
		}
		if moves && s.dst.Type == eu.F && !s.Saturate {
			t.bits[c] = math.Float32bits(result)
		} else {
			t.bits[c] = fromFloat(s, result)
		}
	}
	return holds
}

// plane evaluates PLN, whose second source has registers of i and of j in turn.
func (t *thread) plane(s *step, c int) float32 {
	perReg := t.DwordsPerReg()
	at := func(base, dword int) float32 { return math.Float32frombits(t.regs.dword(base + dword*eu.DwordSize)) }
	equation, barycentrics := s.src[0].base, s.src[1].base
	place := c/perReg*2*perReg + c%perReg
	i := at(barycentrics, place)
	j := at(barycentrics, place+perReg)
	return fp.FMA(i, at(equation, 0), fp.FMA(j, at(equation, 1), at(equation, 3)))
}

var floatFunctions = [eu.OpCount]func(float64) float64{
	eu.Rndd: math.Floor, eu.Rnde: math.RoundToEven, eu.Rndz: math.Trunc,
	eu.Sqrt: math.Sqrt, eu.Exp2: fp.Exp2, eu.Log2: fp.Log2, eu.Sin: fp.Sin, eu.Cos: fp.Cos,
	eu.Frc: func(x float64) float64 { return x - math.Floor(x) },
	eu.Rcp: func(x float64) float64 { return 1 / x },
	eu.Rsq: func(x float64) float64 { return 1 / math.Sqrt(x) },
}

func floatResult(in *eu.Inst, x, y, z float32) float32 {
	switch in.Op {
	case eu.Add:
		return x + y
	case eu.Mul:
		return x * y
	case eu.Mad:
		return fp.FMA(y, z, x)
	case eu.Lrp:
		// Each product is a result of its own, and so is never a denormal.
		return math.Float32frombits(fp.Bits(x*y)) + math.Float32frombits(fp.Bits((1-x)*z))
	case eu.Pow:
		return float32(fp.Pow(float64(x), float64(y)))
	case eu.F16To32, eu.F32To16:
		return x
	case eu.Sel:
		if in.Cond == eu.CondL || in.Cond == eu.CondLE {
			return float32(fp.Min(float64(x), float64(y)))
		}
		return float32(fp.Max(float64(x), float64(y)))
	}
	return float32(floatFunctions[in.Op](float64(x)))
}

// fromFloat saturates a result if asked, and converts it to the destination's type.
func fromFloat(s *step, result float32) uint32 {
	t := s.dst.Type
	if s.Saturate && t.IsFloat() {
		result = float32(fp.Saturate(float64(result)))
	}
	switch size := uint8(8 * t.Size()); {
	case t == eu.F:
		return fp.Bits(result)
	case t == eu.HF:
		return uint32(fp.Encode(size, float64(result)))
	case t.IsSigned():
		return uint32(fp.ToInt(size, float64(result)))
	default:
		return uint32(fp.ToUint(size, float64(result)))
	}
}
