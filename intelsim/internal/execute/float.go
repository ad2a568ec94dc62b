package execute

import (
	"math"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/fp"
)

func (t *thread) controls() eu.Controls { return eu.Controls(t.regs.dword(archAt(eu.ARFControl, 0))) }

// computeFloats leaves a result for each channel, and returns the outcomes of a CMP.
func (t *thread) computeFloats(s *step, channels span, chosen uint32) (holds uint32) {
	if s.Op != eu.Pln { // which reads its own
		for i := range int(s.NumSrc) {
			t.readFloats(s, i, channels)
		}
	}
	format := t.controls().Format(s.exec)
	for c := channels.first; c < channels.end; c++ {
		value := func(i int) float64 { return fp.Decode(s.src[i].Type.Bits(), t.sources[i][c]) }
		switch {
		case s.Op == eu.Cmp:
			if compare(s.Cond, value(0), value(1)) {
				holds |= 1 << c
			}
		case s.Op == eu.Sel && s.Cond == eu.CondNone:
			i := ^chosen >> c & 1
			t.result[c] = t.fromFloat(s, s.src[i].Type, t.sources[i][c])
		case s.Op == eu.Csel:
			i := 1
			if compare(s.Cond, value(2), 0) {
				i = 0
			}
			t.result[c] = t.fromFloat(s, s.src[i].Type, t.sources[i][c])
		case s.Op == eu.Mov, s.Op == eu.Dim, s.Op == eu.F16To32, s.Op == eu.F32To16:
			t.result[c] = t.fromFloat(s, s.src[0].Type, t.sources[0][c])
		case s.Op == eu.Pln:
			t.result[c] = t.fromFloat(s, eu.F, format.Nearest(float64(t.plane(s, c))))
		case s.Op == eu.Mac:
			sum := fp.Decode(eu.F.Bits(), uint64(t.regs.dword(archAt(eu.ARFAccumulator, c))))
			t.result[c] = t.fromFloat(s, s.exec, format.FMA(value(0), value(1), sum))
		default:
			t.result[c] = t.fromFloat(s, s.exec, floatResult(s.Inst, format, value(0), value(1), value(2)))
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

// floatResult does arithmetic, which makes a NaN the canonical one.
func floatResult(in *eu.Inst, f fp.Format, x, y, z float64) uint64 {
	switch in.Op {
	case eu.Add:
		return f.Add(x, y)
	case eu.Mul:
		return f.Mul(x, y)
	case eu.Mad:
		return f.FMA(y, z, x)
	case eu.Lrp:
		// Each step is a result of its own.
		rest := fp.Decode(f.Bits, f.Add(1, -x))
		return f.Add(fp.Decode(f.Bits, f.Mul(x, y)), fp.Decode(f.Bits, f.Mul(rest, z)))
	case eu.Pow:
		return f.Nearest(fp.Pow(x, y))
	case eu.Sel:
		if in.Cond == eu.CondL || in.Cond == eu.CondLE {
			return f.Nearest(fp.Min(x, y))
		}
		return f.Nearest(fp.Max(x, y))
	}
	return f.Nearest(floatFunctions[in.Op](x))
}

// fromFloat saturates a float if asked, and converts it to the destination's type.
// Where there is neither to do, it keeps every bit, even of a NaN or a denormal.
func (t *thread) fromFloat(s *step, from eu.Type, bits uint64) uint64 {
	to := s.dst.Type
	if to == from && !s.Saturate {
		return bits
	}
	switch x := fp.Decode(from.Bits(), bits); {
	case to.IsFloat() && s.Saturate:
		return t.controls().Format(to).Convert(fp.Saturate(x))
	case to.IsFloat():
		return t.controls().Format(to).Convert(x)
	case to.IsSigned():
		return uint64(fp.ToInt(to.Bits(), x))
	default:
		return fp.ToUint(to.Bits(), x)
	}
}
