package lower

import (
	"math"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// FLrp expands flrp(a, b, t) where the hardware has no instruction for it.
var FLrp = pass.Lowering("lower_flrp", "Expands flrp into the cheapest form for its operands, where the hardware lacks it.", lowerFLrp)

// lerpForm is a way to compute flrp(a, b, t).
type lerpForm uint8

const (
	weighted     lerpForm = iota // a*(1-t) + b*t, the definition
	difference                   // a + t*(b-a), which loses b when a is far larger
	nestedFma                    // b*t + (a - a*t), which shares its inner part among equal a and t
	weightedFma                  // as weighted, but fused, which shares b*t
	fromPlusOne                  // (a-t) + b*t, for a = 1
	fromMinusOne                 // (a+t) + b*t, for a = -1
)

// lerpEnd is one end of an interpolation, with its t.
type lerpEnd struct {
	end    int
	src, t ir.Src
}

func endOf(s *ir.Shader, v ir.Value, end int) lerpEnd {
	return lerpEnd{end, s.Srcs(v)[end].Chan(0), s.Srcs(v)[2].Chan(0)}
}

func lowerFLrp(c *pass.Context) bool {
	s := c.S
	if !c.Options.LowerFLrp32 || !s.Contains(ir.OpFLrp) {
		return false
	}
	var lerps []ir.Value
	for v := range s.All() {
		if s.Op(v) == ir.OpFLrp {
			lerps = append(lerps, v)
		}
	}
	sharers := make(map[lerpEnd]int, 2*len(lerps))
	for _, v := range lerps {
		sharers[endOf(s, v, 0)]++
		sharers[endOf(s, v, 1)]++
	}
	// Choose all the forms first, since expanding one renames the sources of others.
	forms := make([]lerpForm, len(lerps))
	for i, v := range lerps {
		forms[i] = chooseLerpForm(c, v, sharers)
	}
	for i, v := range lerps {
		s.Replace(v, expandLerp(s, v, forms[i]))
	}
	return true
}

func chooseLerpForm(c *pass.Context, v ir.Value, sharers map[lerpEnd]int) lerpForm {
	s := c.S
	constant := func(i int) (float64, bool) {
		bits, ok := s.ConstChan(s.Srcs(v)[i], 0)
		return fp.Decode(s.Bits(v), bits), ok
	}
	a, constA := constant(0)
	b, constB := constant(1)
	_, constT := constant(2)
	switch {
	case c.Exact || s.Comps(v) > 1:
		return weighted
	case c.IsExact(v):
		return nestedFma
	case constA && constB && similarMagnitudes(a, b):
		return difference
	case constA && a == 1:
		return fromPlusOne
	case constA && a == -1:
		return fromMinusOne
	case constB && math.Abs(b) == 1:
		return weighted
	case sharers[endOf(s, v, 0)] > 1:
		return nestedFma
	case sharers[endOf(s, v, 1)] > 1:
		return weightedFma
	case constT:
		return weighted
	}
	return difference
}

// similarMagnitudes reports whether b-a keeps at least half the bits of both.
func similarMagnitudes(a, b float64) bool {
	const halfSignificand = 11
	_, exponentA := math.Frexp(a)
	_, exponentB := math.Frexp(b)
	return max(exponentA-exponentB, exponentB-exponentA) <= halfSignificand
}

func expandLerp(s *ir.Shader, v ir.Value, form lerpForm) ir.Value {
	at := s.Before(v)
	read := func(i int) ir.Value { return at.Read(s.Srcs(v)[i], s.Comps(v)) }
	a, b, t := read(0), read(1), read(2)
	rest := func() ir.Value { return subtract(&at, at.Const(s.Bits(v), fp.Encode(s.Bits(v), 1)), t) }
	switch form {
	case difference:
		return at.ALU(ir.OpFAdd, a, at.ALU(ir.OpFMul, t, subtract(&at, b, a)))
	case nestedFma:
		return at.ALU(ir.OpFFma, b, t, at.ALU(ir.OpFFma, at.ALU(ir.OpFNeg, a), t, a))
	case weightedFma:
		return at.ALU(ir.OpFFma, a, rest(), at.ALU(ir.OpFMul, b, t))
	case fromPlusOne:
		product := at.ALU(ir.OpFMul, b, t)
		return at.ALU(ir.OpFAdd, subtract(&at, a, t), product)
	case fromMinusOne:
		product := at.ALU(ir.OpFMul, b, t)
		return at.ALU(ir.OpFAdd, at.ALU(ir.OpFAdd, a, t), product)
	}
	return at.ALU(ir.OpFAdd, at.ALU(ir.OpFMul, a, rest()), at.ALU(ir.OpFMul, b, t))
}
