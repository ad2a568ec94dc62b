package legalize

import (
	"math"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

// Multiplies builds 32-bit products, and their high halves, from the 32 by
// 16-bit multiplier that most platforms have.
func Multiplies(p *eu.Program) bool {
	isTooWide := func(in *eu.Inst) bool {
		return in.Op == eu.MulHigh || in.Op == eu.Mul && isDwordInt(in.Src[0].Type) && isDwordInt(in.Src[1].Type) &&
			p.Hardware.ALU.Multiplier != platform.TwoDwords && !in.Dst.IsArch(eu.ARFAccumulator)
	}
	return p.Rewrite(isTooWide, func(b eu.Builder, _ int, in *eu.Inst) {
		if in.Op == eu.MulHigh {
			multiplyHigh(b, in)
		} else {
			multiplyLow(b, in)
		}
	})
}

func isDwordInt(t eu.Type) bool { return t == eu.D || t == eu.UD }

func multiplyLow(b eu.Builder, in *eu.Inst) {
	x, y := in.Src[0], in.Src[1]
	if word, fits := asWord(y); fits {
		if b.Program.Hardware.ALU.Multiplier == platform.WordInSource0 {
			word = b.Value(eu.Mov, y.Type, y).Subscript(word.Type, 0)
		}
		multiplyByWord(b, in.Dst, x, word)
		copyControls(&(*b.Out)[len(*b.Out)-1], in)
		return
	}
	if b.Program.Hardware.ALU.Multiplier == platform.WordInSource0 {
		x, y = y, x
	}
	if y.Abs || y.Negate && b.Program.Hardware.Errata.PlainWordMul {
		y = b.Value(eu.Mov, y.Type, y)
	}

	// x*y = x*y.low + (x*y.high << 16), and only the high word needs the addition.
	low := in.Dst
	direct := low.File == eu.VGRF && low.Stride == 1 && in.Pred == eu.PredNone && !overlapsSource(b.Program, in)
	if !direct {
		low = b.Temp(in.Dst.Type)
	}
	high := b.Temp(in.Dst.Type)
	multiplyByWord(b, low, x, y.Subscript(eu.UW, 0))
	multiplyByWord(b, high, x, y.Subscript(eu.UW, 1))
	b.Emit(eu.Add, low.Subscript(eu.UW, 1), low.Subscript(eu.UW, 1), high.Subscript(eu.UW, 0))
	if !direct || in.Cond != eu.CondNone {
		copyControls(b.Mov(in.Dst, low), in)
	}
}

// asWord returns an immediate as a 16-bit one, if it fits.
func asWord(r eu.Reg) (word eu.Reg, fits bool) {
	switch n := r.Int(); {
	case r.File != eu.Imm:
		return r, false
	case r.Type == eu.D:
		return eu.ImmW(int16(n)), n >= math.MinInt16 && n <= math.MaxInt16
	default:
		return eu.ImmUW(uint16(n)), n <= math.MaxUint16
	}
}

func multiplyByWord(b eu.Builder, dst, dword, word eu.Reg) {
	if b.Program.Hardware.ALU.Multiplier == platform.WordInSource0 {
		dword, word = word, dword
	}
	b.Emit(eu.Mul, dst, dword, word)
}

func copyControls(to, from *eu.Inst) {
	to.Cond, to.Pred, to.Invert, to.FlagSub = from.Cond, from.Pred, from.Invert, from.FlagSub
}

func overlapsSource(p *eu.Program, in *eu.Inst) bool {
	for i, src := range p.Sources(in) {
		if eu.Overlaps(in.Dst, int(in.Written), src, p.SizeRead(in, i)) {
			return true
		}
	}
	return false
}

// multiplyHigh leaves a partial product in the accumulator for MACH to finish.
func multiplyHigh(b eu.Builder, in *eu.Inst) {
	x, y := in.Src[0], in.Src[1]
	if x.File == eu.Imm || x.HasModifiers() {
		x = b.Value(eu.Mov, x.Type, x)
	}
	if y.HasModifiers() {
		y = b.Value(eu.Mov, y.Type, y)
	}
	accumulator := eu.Arch(eu.ARFAccumulator, in.Dst.Type)
	if b.Program.Hardware.ALU.Multiplier == platform.WordInSource0 {
		b.Emit(eu.Mul, accumulator, x.Subscript(eu.UW, 0), y)
	} else {
		b.Emit(eu.Mul, accumulator, x, y.Subscript(eu.UW, 0))
	}
	if b.Program.Hardware.Errata.SingleAccumulator && b.Group > 0 {
		b.Mov(in.Dst, b.Unmasked(b.ExecSize).Value(eu.Mach, in.Dst.Type, x, y))
	} else {
		b.Emit(eu.Mach, in.Dst, x, y)
	}
}
