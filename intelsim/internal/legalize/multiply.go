package legalize

import (
	"math"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

// Most multipliers take a dword and a word. With b = b0 + 2¹⁶b1, the low half of a product is
//
//	a·b = a·b0 + 2¹⁶(a·b1 mod 2¹⁶)   modulo 2³²
//
// The second term changes only the upper word, so an addition of words does the shift too:
//
//	mul d a b   =>   mul d a b.low
//	                 mul t a b.high
//	                 add d.high d.high t.low
//
// The high half comes from MACH, which goes on from a·b0 in the accumulator. What each
// multiplier takes is in package platform, with its source; the sequences are [observed].

// Multiplies rewrites the products of dwords that the hardware has no one instruction for.
func Multiplies(p *eu.Program) bool {
	wanted := func(in *eu.Inst) bool { return in.Op == eu.MulHigh || isTooWideProduct(p, in) }
	return p.Rewrite(wanted, func(b eu.Builder, _ int, in *eu.Inst) {
		if in.Op == eu.MulHigh {
			emitHighProduct(b, in)
		} else {
			emitLowProduct(b, in)
		}
	})
}

func isTooWideProduct(p *eu.Program, in *eu.Inst) bool {
	if in.Op != eu.Mul || p.Hardware.ALU.Multiplier == platform.TwoDwords || in.Dst.IsArch(eu.ARFAccumulator) {
		return false
	}
	_, narrow := factors(p, in)
	return !narrow.Type.IsFloat() && narrow.Type.Size() == eu.DwordSize
}

func wordComesFirst(p *eu.Program) bool { return p.Hardware.ALU.Multiplier == platform.WordInSource0 }

// factors returns the source that the multiplier reads whole, and the one of which it reads a word.
func factors(p *eu.Program, in *eu.Inst) (whole, narrow eu.Reg) {
	if wordComesFirst(p) {
		return in.Src[1], in.Src[0]
	}
	return in.Src[0], in.Src[1]
}

// emitWordProduct adds a MUL with its factors where the multiplier wants them.
func emitWordProduct(b eu.Builder, dst, whole, word eu.Reg) *eu.Inst {
	if wordComesFirst(b.Program) {
		return b.Emit(eu.Mul, dst, word, whole)
	}
	return b.Emit(eu.Mul, dst, whole, word)
}

func lowWord(r eu.Reg) eu.Reg  { return r.Subscript(eu.UW, 0) }
func highWord(r eu.Reg) eu.Reg { return r.Subscript(eu.UW, 1) }

// asWord returns an immediate in 16 bits, if they hold it. Only its low dword matters to a product, so any
// sign would do, but a release may insist on the one that it has.
func asWord(p *eu.Program, r eu.Reg) (word eu.Reg, ok bool) {
	if r.File == eu.Imm && p.Release.Optimizer.Lowerings.CheapFactors {
		r = r.As(eu.IntType(eu.DwordSize, int32(r.Bits()) < 0))
	}
	switch n := r.Int(); {
	case r.File != eu.Imm:
		return r, false
	case r.Type.IsSigned():
		return eu.ImmW(int16(n)), math.MinInt16 <= n && n <= math.MaxInt16
	default:
		return eu.ImmUW(uint16(n)), n <= math.MaxUint16
	}
}

func emitLowProduct(b eu.Builder, in *eu.Inst) {
	p := b.Program
	whole, narrow := factors(p, in)
	word, isShort := asWord(p, narrow)
	// A condition is about the low half alone, so a move of that half sets it. [ours]
	if isShort && in.Cond == eu.CondNone {
		inherit(emitWordProduct(b, in.Dst, whole, word), in)
		return
	}
	_, isWholeShort := asWord(p, whole)
	if isWholeShort && wordComesFirst(p) {
		// An immediate cannot be source 0. It is loaded, and then split as any other factor is. [observed]
		loaded := b.Value(eu.Mov, whole.Type, whole)
		whole, narrow = narrow, loaded
	}

	sum := in.Dst
	if !canSumInPlace(p, in) {
		sum = stridedTemp(b, in.Dst.Type, 1)
	}
	upper := stridedTemp(b, in.Dst.Type, 1)
	// A sign distributes over the words, where the multiplier takes it. An absolute value does not.
	if narrow.Abs || narrow.Negate && p.Hardware.Errata.PlainWordMul {
		narrow = resolveModifiers(b, narrow)
	}
	if first, second, found := wordFactors(p, narrow); found {
		emitWordProduct(b, sum, whole, first)
		emitWordProduct(b, sum, sum, second)
	} else {
		emitWordProduct(b, sum, whole, lowWord(narrow))
		emitWordProduct(b, upper, whole, highWord(narrow))
		b.Emit(eu.Add, highWord(sum), highWord(sum), lowWord(upper))
	}
	if sum != in.Dst {
		inherit(b.Mov(in.Dst, sum), in)
	}
}

// wordFactors returns two words whose product is a constant, so that two instructions do the work of three. A constant
// with a word of 0 or 1 is as cheap without. Of the divisors that would do, Mesa finds the least multiple of the
// greatest small prime.
func wordFactors(p *eu.Program, constant eu.Reg) (first, second eu.Reg, found bool) {
	const greatestPrime = 1619
	n := uint32(constant.Bits())
	if constant.File != eu.Imm || !p.Release.Optimizer.Lowerings.CheapFactors || min(n>>16, n&math.MaxUint16) <= 1 {
		return first, second, false
	}
	var prime uint32
	for rest, divisor := n, uint32(2); divisor <= greatestPrime; divisor++ {
		for ; rest%divisor == 0; rest /= divisor {
			prime = divisor
		}
	}
	for divisor := prime; prime != 0 && divisor <= math.MaxUint16; divisor += prime {
		if n%divisor == 0 && n/divisor <= math.MaxUint16 {
			return eu.ImmUW(uint16(n / divisor)), eu.ImmUW(uint16(divisor)), true
		}
	}
	return first, second, false
}

// canSumInPlace reports whether a product's destination may hold the first partial product.
func canSumInPlace(p *eu.Program, in *eu.Inst) bool {
	const maxStride = 2 // its words are twice as far apart, and no destination's stride is above 4
	isReadable := in.Dst.File == eu.VGRF || in.Dst.File == eu.GRF
	isPlain := in.Pred == eu.PredNone && in.Cond == eu.CondNone
	return isReadable && isPlain && in.Dst.Stride <= maxStride && !p.ReadsDestination(in)
}

func emitHighProduct(b eu.Builder, in *eu.Inst) {
	p := b.Program
	x, y := in.Src[0], in.Src[1]
	partial := y
	if p.Hardware.ALU.MachAfterWord {
		if y.HasModifiers() {
			y = resolveModifiers(b, y)
		}
		partial = lowWord(y)
	}
	b.Emit(eu.Mul, eu.Arch(eu.ARFAccumulator, in.Dst.Type), x, partial)
	if b.Group == 0 || !p.Hardware.Errata.SingleAccumulator {
		inherit(b.Emit(eu.Mach, in.Dst, x, y), in)
		return
	}
	// MACH must pose as the first channels, whose mask is not ours. A move applies the right one.
	high := b.Unmasked(b.ExecSize).Value(eu.Mach, in.Dst.Type, x, y)
	inherit(b.Mov(in.Dst, high), in)
}

// inherit gives the instruction that writes the result the predicate and the condition of the product.
func inherit(last, product *eu.Inst) {
	last.Pred, last.Invert = product.Pred, product.Invert
	last.Cond = product.Cond
	last.FlagSub = product.FlagSub
}
