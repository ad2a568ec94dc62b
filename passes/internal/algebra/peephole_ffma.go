package algebra

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
	"nirlab/passes/internal/rules"
)

// PeepholeFfma fuses a product into the sums that read it, if it has no other
// reader: otherwise the multiply would stay, and nothing would be saved.
var PeepholeFfma = pass.Optional("peephole_ffma", "Fuses a multiply into the adds that are its only users.", fuseProducts)

// verdict remembers whether a product may be fused. It is judged once, before
// its first sum becomes an ffma and no longer reads it.
type verdict uint8

const (
	unjudged verdict = iota
	fusable
	shared
)

type fuser struct {
	c        *pass.Context
	verdicts []verdict // by Value
}

// product is a term of a sum that is ±a*b or ±|a*b|.
type product struct {
	multiply          ir.Value
	swizzle           ir.Swizzle
	negated, absolute bool
}

func fuseProducts(c *pass.Context) (changed bool) {
	f := pass.Scratch[fuser](c)
	f.c, f.verdicts = c, pass.Zeroed(f.verdicts, c.S.NumValues())
	for v := range c.S.All() {
		// A value added to itself is better doubled than multiplied twice.
		if c.S.Op(v) == ir.OpFAdd && !c.IsExact(v) && c.S.Arg(v, 0) != c.S.Arg(v, 1) {
			changed = f.fuse(v) || changed
		}
	}
	return changed
}

func (f *fuser) fuse(sum ir.Value) bool {
	s := f.c.S
	for i, term := range s.Srcs(sum) {
		if p, found := f.productBehind(term); found {
			// Apart, each instruction holds its constant as an immediate. An
			// ffma would need both loaded into registers.
			if hasOwnConstant(s, sum) && hasOwnConstant(s, p.multiply) {
				return false
			}
			p.addTo(s, sum, s.Srcs(sum)[1-i])
			return true
		}
	}
	return false
}

// productBehind looks through signs and copies for a product that may be fused.
func (f *fuser) productBehind(term ir.Src) (product, bool) {
	s := f.c.S
	p := product{multiply: term.Value, swizzle: term.Swizzle}
	for range rules.MostModifiers {
		if f.c.IsExact(p.multiply) {
			break
		}
		switch s.Op(p.multiply) {
		case ir.OpFMul:
			return p, f.isFusable(p.multiply)
		case ir.OpFNeg:
			p.negated = p.negated != !p.absolute
		case ir.OpFAbs:
			p.absolute = true
		case ir.OpMov:
		default:
			return p, false
		}
		inner := s.Srcs(p.multiply)[0]
		p.multiply, p.swizzle = inner.Value, inner.Swizzle.Then(p.swizzle)
	}
	return p, false
}

func (f *fuser) isFusable(multiply ir.Value) bool {
	if f.verdicts[multiply] == unjudged {
		f.verdicts[multiply] = shared
		if rules.OnlyFeedsSums(f.c.S, multiply) {
			f.verdicts[multiply] = fusable
		}
	}
	return f.verdicts[multiply] == fusable
}

// hasOwnConstant reports whether v reads a constant that nothing else does.
func hasOwnConstant(s *ir.Shader, v ir.Value) bool {
	return slices.ContainsFunc(s.Srcs(v), func(src ir.Src) bool {
		return s.Op(src.Value) == ir.OpConst && s.UsedOnce(src.Value)
	})
}

// addTo turns a sum into the product plus an addend.
func (p product) addTo(s *ir.Shader, sum ir.Value, addend ir.Src) {
	b := s.Before(sum)
	modify := func(op ir.Op, src ir.Src) ir.Src { return ir.Whole(b.Swizzled(op, s.Comps(sum), src)) }
	factors := [2]ir.Src(s.Srcs(p.multiply))
	for i := range factors {
		factors[i].Swizzle = factors[i].Swizzle.Then(p.swizzle)
		if p.absolute {
			factors[i] = modify(ir.OpFAbs, factors[i])
		}
	}
	if p.negated {
		factors[0] = modify(ir.OpFNeg, factors[0])
	}
	s.Rewrite(sum, ir.OpFFma, factors[0], factors[1], addend)
}
