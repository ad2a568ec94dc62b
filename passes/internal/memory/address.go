package memory

import (
	"cmp"
	"slices"

	"nirlab/internal/ir"
)

// To tell how far apart two addresses are, each is written as a sum of terms and a constant.
//
//	(i + 1) << 2   =>  4*i + 4

// mostTerms bounds how far a sum is taken apart.
const mostTerms = 8

// term is a value times a constant.
type term struct {
	value  ir.Src
	factor uint64
}

// linear is an integer as a sum of terms and a constant. Two with the same terms are a known distance apart.
type linear struct {
	terms    [mostTerms]term // in order of value; the unused ones are zero
	constant uint64
}

// linearOf looks through additions, and through multiplications and shifts by constants.
func linearOf(s *ir.Shader, v ir.Value) (sum linear) {
	const mostSteps = 64 // a long chain of additions stays one term
	sum.terms[0] = term{ir.Chan(v, 0), 1}
	n := 1
	for i, steps := 0, 0; i < n; steps++ {
		t := &sum.terms[i]
		t.value = s.Chase(t.value)
		if constant, ok := s.ConstChan(t.value, 0); ok {
			sum.constant = (sum.constant + constant*t.factor) & ir.Mask(s.Bits(v))
			n--
			*t = sum.terms[n]
			sum.terms[n] = term{}
			continue
		}
		switch op := s.Op(t.value.Value); {
		case steps >= mostSteps:
			i++
		case op == ir.OpIAdd && n < mostTerms:
			sum.terms[n] = term{s.Operand(t.value, 1), t.factor}
			t.value = s.Operand(t.value, 0)
			n++
		case !t.scale(s):
			i++
		}
	}
	slices.SortFunc(sum.terms[:n], func(a, b term) int {
		return cmp.Or(
			cmp.Compare(a.value.Value, b.value.Value),
			cmp.Compare(a.value.Comp(), b.value.Comp()),
			cmp.Compare(a.factor, b.factor))
	})
	return sum
}

// scale moves a constant multiplier into the factor, and reports whether there was one.
func (t *term) scale(s *ir.Shader) bool {
	op := s.Op(t.value.Value)
	if op != ir.OpIMul && op != ir.OpIShl {
		return false
	}
	x, y := s.Operand(t.value, 0), s.Operand(t.value, 1)
	if op == ir.OpIMul && s.Op(x.Value) == ir.OpConst {
		x, y = y, x
	}
	constant, ok := s.ConstChan(y, 0)
	if ok {
		t.value = x
		t.factor = op.EvalScalar(s.Bits(x.Value), ir.Args{t.factor, constant})
	}
	return ok
}
