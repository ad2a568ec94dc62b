package execute

import (
	"math"
	"math/bits"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/fp"
)

// compute runs an ALU instruction. The first half of a compressed one is written
// before the second is read, which shows up registers that overlap out of step.
func (t *thread) compute(s *step) {
	t.regs.setDword(archAt(eu.ARFChannelMask, 0), t.enabled>>s.Group)
	active := t.active(s)
	chosen := t.predicate(s)
	if s.Op != eu.Sel {
		active &= chosen
	}
	width := int(s.ExecSize)
	if t.IsCompressed(s.Inst) && width > 1 {
		width /= 2
	}
	for first := 0; first < int(s.ExecSize); first += width {
		channels := span{first, first + width}
		var holds uint32
		if s.float {
			holds = t.computeFloats(s, channels, chosen)
		} else {
			holds = t.computeInts(s, channels, chosen)
		}
		t.writeBack(s, active&(lowBits(width)<<first), holds)
	}
}

// writeBack stores the result in t.bits, and sets the flags. For a comparison,
// holds has the outcome in its place.
func (t *thread) writeBack(s *step, channels, holds uint32) {
	size := s.Dst.Type.Size()
	stride := s.Dst.ByteStride()
	for rest := channels; rest != 0; rest &= rest - 1 {
		c := bits.TrailingZeros32(rest)
		if s.Op == eu.Cmp {
			t.bits[c] = -(holds >> c & 1)
		} else if s.Cond != eu.CondNone && testsTrue(s.Cond, t.bits[c], s.dst.Type) {
			holds |= 1 << c
		}
		if !s.Dst.IsNull() {
			t.regs.store(s.dst.base+c*stride, size, t.bits[c])
		}
	}
	if s.Cond != eu.CondNone && s.Op != eu.Sel {
		t.setFlags(s, channels, holds)
	}
}

func testsTrue(cond eu.Cond, result uint32, t eu.Type) bool {
	if t.IsFloat() {
		return compare(cond, fp.Decode(uint8(8*t.Size()), uint64(result)), 0)
	}
	return compare(cond, extend(result, t), 0)
}

func compare[T int64 | float32 | float64](cond eu.Cond, x, y T) bool {
	switch cond {
	case eu.CondZ:
		return x == y
	case eu.CondNZ:
		return x != y
	case eu.CondG:
		return x > y
	case eu.CondGE:
		return x >= y
	case eu.CondL:
		return x < y
	}
	return x <= y
}

// choose runs the instructions that compare or pick their sources as they are,
// leaving a result in x. It returns the outcomes of a CMP.
func choose[T int64 | float32](s *step, channels span, chosen uint32, x, y *[maxChannels]T) (holds uint32) {
	for c := channels.first; c < channels.end; c++ {
		switch {
		case s.Op == eu.Cmp:
			if compare(s.Cond, x[c], y[c]) {
				holds |= 1 << c
			}
		case s.Op == eu.Sel && s.Cond == eu.CondNone && chosen>>c&1 == 0,
			s.Op == eu.Sel && s.Cond != eu.CondNone && !compare(s.Cond, x[c], y[c]):
			x[c] = y[c]
		}
	}
	return holds
}

func (t *thread) computeFloats(s *step, channels span, chosen uint32) (holds uint32) {
	x, y, z := &t.floats[0], &t.floats[1], &t.floats[2]
	for i := 0; i < int(s.NumSrc) && s.Op != eu.Pln; i++ {
		t.readFloats(s, i, channels)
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
	equation := s.src[0].base
	i := c/perReg*2*perReg + c%perReg
	return fp.FMA(at(s.src[1].base, i), at(equation, 0), fp.FMA(at(s.src[1].base, i+perReg), at(equation, 1), at(equation, 3)))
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
