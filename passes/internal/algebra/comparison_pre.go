package algebra

import (
	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// ComparisonPre finds a branch on a < b that dominates the subtraction a - b.
// It subtracts first and compares the difference with zero, which the hardware
// does in the same instruction. That is inexact: Inf - Inf is NaN.
//
//	if a < b { use a - b }   =>  d = a - b; if d < 0 { use d }
var ComparisonPre = pass.Optional("comparison_pre",
	"Compares a difference with zero, where a branch compares two values that are later subtracted.", shareDifferences)

// term is a scalar or its negation. A constant is its magnitude, with no value.
type term struct {
	src       ir.Src
	magnitude uint64
	negated   bool
}

func termOf(s *ir.Shader, src ir.Src) (t term) {
	t.src = src.Chan(0)
	for s.Op(t.src.Value) == ir.OpFNeg {
		t.src = s.Srcs(t.src.Value)[0].Chan(t.src.Comp())
		t.negated = !t.negated
	}
	if value, constant := s.ConstChan(t.src, 0); constant {
		sign := ir.SignBit(s.Bits(t.src.Value))
		return term{magnitude: value &^ sign, negated: t.negated != (value&sign != 0)}
	}
	return t
}

func (t term) negate() term {
	t.negated = !t.negated
	return t
}

func (t term) isZero() bool { return t.src.Value == ir.None && t.magnitude == 0 }

// branchTests maps a and -b to the latest comparison of a with b that decides a branch.
type branchTests struct{ bySum map[[2]term]ir.Value }

func shareDifferences(c *pass.Context) (changed bool) {
	s, tests := c.S, pass.Scratch[branchTests](c)
	if !s.Contains(ir.OpIf) {
		return false
	}
	if tests.bySum == nil {
		tests.bySum = map[[2]term]ir.Value{}
	}
	clear(tests.bySum)
	for v := range s.All() {
		switch op := s.Op(v); {
		case s.Comps(v) != 1 || c.IsExact(v):
		case op.Is(ir.Comparison) && op.Info().In[0].Kind == ir.Float && decidesBranch(s, v):
			tests.note(c, v)
		case op == ir.OpFAdd && len(tests.bySum) > 0:
			changed = tests.share(c, v) || changed
		}
	}
	return changed
}

func decidesBranch(s *ir.Shader, v ir.Value) bool {
	for use := range s.Uses(v) {
		user := s.User(use)
		if s.Op(user) == ir.OpIf || s.Op(user) == ir.OpINot && s.Op(v) != ir.OpINot && decidesBranch(s, user) {
			return true
		}
	}
	return false
}

func (t *branchTests) note(c *pass.Context, comparison ir.Value) {
	srcs := c.S.Srcs(comparison)
	a, b := termOf(c.S, srcs[0]), termOf(c.S, srcs[1])
	key := [2]term{a, b.negate()}
	// An earlier comparison that dominates this one serves more subtractions.
	if !a.isZero() && !b.isZero() && !dominates(c, t.bySum[key], comparison) {
		t.bySum[key] = comparison
	}
}

// dominates takes an earlier and a later instruction of those that the pass found.
func dominates(c *pass.Context, earlier, later ir.Value) bool {
	return earlier != ir.None && c.Dominates(earlier, later)
}

// share hoists a sum to a comparison of its terms, if one dominates it.
func (t *branchTests) share(c *pass.Context, sum ir.Value) bool {
	s := c.S
	x, y := termOf(s, s.Srcs(sum)[0]), termOf(s, s.Srcs(sum)[1])
	// The first two keys say that the sum is a - b, the others that it is b - a.
	for i, key := range [][2]term{{x, y}, {y, x}, {x.negate(), y.negate()}, {y.negate(), x.negate()}} {
		if comparison := t.bySum[key]; dominates(c, comparison, sum) && s.OperandBits(comparison) == s.Bits(sum) {
			delete(t.bySum, key)
			s.Replace(sum, compareDifference(s, comparison, i/2))
			return true
		}
	}
	return false
}

// compareDifference moves one side of a comparison over to the side that is
// kept, and returns the difference that stands there now.
func compareDifference(s *ir.Shader, comparison ir.Value, kept int) ir.Value {
	b := s.Before(comparison)
	sides := [2]ir.Src(s.Srcs(comparison))
	negated := b.Swizzled(ir.OpFNeg, 1, sides[1-kept])
	difference := b.Swizzled(ir.OpFAdd, 1, sides[kept], ir.Whole(negated))
	size := s.Bits(difference)
	s.SetSrc(comparison, kept, ir.Whole(difference))
	s.SetSrc(comparison, 1-kept, ir.Whole(b.Const(size, fp.Encode(size, 0))))
	return difference
}
