package lower

import (
	"math"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// FLrp writes out flrp(a, b, t), which goes from a to b as t goes from 0 to 1. There are three ways:
//
//	stepped     a + t(b - a)      two instructions, but it loses b where a is far greater
//	weighted    a(1 - t) + bt     three; this is the op's definition
//	faded       (a - at) + bt     two, both ffma
//
// Constants fold some steps away, and interpolations with operands in common share others. Each
// takes the way that leaves it the least to pay for. The prices were chosen to agree with Mesa's output.
var FLrp = pass.Lowering("lower_flrp",
	"Expands flrp into the cheapest form for its operands, where the hardware lacks it.", lowerFLrp)

// The price of a step.
const (
	folded = iota // constant folding removes it
	shared        // another interpolation needs it too
	whole
)

// closeExponents is by how much the exponents of two constant ends may differ for b - a to stand in for them.
// About half of the lesser end's bits are then left. The limit for 32 bits was found by sweeping the ratio in Mesa.
func closeExponents(size uint8) int { return int(fp.FractionBits(size)) / 2 }

// lerp is one flrp, with what is known of its operands.
type lerp struct {
	v          ir.Value
	start, end weighting
	constantT  bool
	hasUnitEnd bool // an end is ±1, so that multiplying by it is free
	closeEnds  bool // both ends are constants, within closeExponents
}

// weighting is an end with the t that weighs it.
type weighting struct{ end, t ir.Src }

// lerps counts, for the steps that can be shared, the interpolations that could use each.
type lerps struct {
	all   []lerp
	fades map[weighting]int // a - at
	rises map[weighting]int // bt
}

func lowerFLrp(c *pass.Context) bool {
	s := c.S
	if !s.Contains(ir.OpFLrp) || !c.Options.LowerFLrp32 && !s.MayHaveSize(16|64) {
		return false
	}
	found := pass.Scratch[lerps](c)
	found.collect(s, c.Options.LowerFLrp32)
	for _, l := range found.all {
		write := found.cheapest(l)
		switch {
		case c.Exact:
			write = weighted
		case c.IsExact(l.v):
			write = faded // exact at both ends, and shorter than the definition
		}
		w := lerpWriter{s.Before(l.v), s.Comps(l.v)}
		srcs := s.Srcs(l.v)
		s.Replace(l.v, write(&w, srcs[0], srcs[1], srcs[2]).Value)
	}
	return len(found.all) > 0
}

// collect finds the interpolations to lower. No hardware has those of 16 or 64 bits.
func (found *lerps) collect(s *ir.Shader, of32Bits bool) {
	if found.fades == nil {
		found.fades = map[weighting]int{}
		found.rises = map[weighting]int{}
	}
	found.all = found.all[:0]
	clear(found.fades)
	clear(found.rises)
	for v := range s.All() {
		if s.Op(v) != ir.OpFLrp || s.Bits(v) == 32 && !of32Bits {
			continue
		}
		l := describeLerp(s, v)
		found.all = append(found.all, l)
		found.rises[l.end]++
		if l.mayFade() {
			found.fades[l.start]++
		}
	}
}

func describeLerp(s *ir.Shader, v ir.Value) lerp {
	srcs := [3]ir.Src(s.Srcs(v))
	for i := range srcs {
		srcs[i].Swizzle = srcs[i].Swizzle.First(s.Comps(v))
	}
	a, constantA := floatConstant(s, srcs[0])
	b, constantB := floatConstant(s, srcs[1])
	_, constantT := floatConstant(s, srcs[2])
	_, exponentA := math.Frexp(a)
	_, exponentB := math.Frexp(b)
	gap := max(exponentA, exponentB) - min(exponentA, exponentB)
	return lerp{
		v:          v,
		start:      weighting{srcs[0], srcs[2]},
		end:        weighting{srcs[1], srcs[2]},
		constantT:  constantT,
		hasUnitEnd: math.Abs(a) == 1 || math.Abs(b) == 1,
		closeEnds:  constantA && constantB && gap <= closeExponents(s.Bits(v)),
	}
}

// floatConstant returns the first channel of a constant source, and 0 for any other.
func floatConstant(s *ir.Shader, src ir.Src) (value float64, isConstant bool) {
	bits, isConstant := s.ConstChan(src, 0)
	if !isConstant {
		return 0, false
	}
	return fp.Decode(s.Bits(src.Value), bits), true
}

// mayFade is false where constant ends already make another way short. In an ffma they would need registers.
func (l lerp) mayFade() bool { return !l.hasUnitEnd && !l.closeEnds }

// cheapest prices the steps before the last, which is one MAD whichever way is taken.
func (found *lerps) cheapest(l lerp) lerpWay {
	steppedPrice := whole // b - a
	if l.closeEnds {
		steppedPrice = folded
	}

	complement, product := whole, whole // 1 - t, and bt
	if found.rises[l.end] > 1 {
		complement, product = shared, shared
	}
	if l.constantT {
		complement = folded
	}
	if l.hasUnitEnd {
		product = folded
	}
	weightedPrice := complement + product

	// Nothing beats a shared fade, and Mesa has no use for another. A tie goes to the way that keeps both ends.
	switch {
	case l.mayFade() && found.fades[l.start] > 1:
		return faded
	case weightedPrice <= steppedPrice:
		return weighted
	}
	return stepped
}

// A lerpWay emits an interpolation. What it does not fuse is left to peephole_ffma.
type lerpWay func(w *lerpWriter, a, b, t ir.Src) ir.Src

func stepped(w *lerpWriter, a, b, t ir.Src) ir.Src {
	distance := w.op(ir.OpFAdd, b, w.op(ir.OpFNeg, a))
	return w.op(ir.OpFAdd, a, w.op(ir.OpFMul, t, distance))
}

func weighted(w *lerpWriter, a, b, t ir.Src) ir.Src {
	size := w.S.Bits(t.Value)
	one := ir.Chan(w.Const(size, fp.Encode(size, 1)), 0)
	complement := w.op(ir.OpFAdd, one, w.op(ir.OpFNeg, t))
	return w.op(ir.OpFAdd, w.op(ir.OpFMul, a, complement), w.op(ir.OpFMul, b, t))
}

func faded(w *lerpWriter, a, b, t ir.Src) ir.Src {
	left := w.op(ir.OpFFma, w.op(ir.OpFNeg, a), t, a)
	return w.op(ir.OpFFma, b, t, left)
}

// lerpWriter emits instructions as wide as one flrp.
type lerpWriter struct {
	ir.Builder
	comps int
}

func (w *lerpWriter) op(op ir.Op, srcs ...ir.Src) ir.Src {
	return ir.Whole(w.Swizzled(op, w.comps, srcs...))
}
