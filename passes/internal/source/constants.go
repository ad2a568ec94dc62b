package source

import (
	"cmp"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// A constant changes places with whatever stands beside another one, deeper in the same sum or product.
//
//	((z * 2) * w) * 3   =>  ((3 * 2) * w) * z

// ReassociateConstants lets constant_folding join two constants that no rule would see together.
var ReassociateConstants = pass.Optional("reassociate_constants",
	"Brings together the constants of one sum or product in the source.", reassociateConstants)

// sibling is the operand of an instruction whose other one is a constant.
type sibling struct {
	user  ir.Value
	index int
}

// reassociator knows, by Value, the first sibling of a constant in each sum or product.
type reassociator struct {
	s       *ir.Shader
	g       *ir.CFG
	firstIn []sibling
}

func reassociateConstants(c *pass.Context) (changed bool) {
	s := c.S
	r := reassociator{s, c.CFG(), make([]sibling, s.NumValues())}
	for v := range s.All() {
		op := s.Op(v)
		isSumOrProduct := op == ir.OpFAdd || op == ir.OpFMul || op == ir.OpIAdd || op == ir.OpIMul
		if isSumOrProduct && !c.IsExact(v) && s.At(v).Flags&(ir.NoSignedWrap|ir.NoUnsignedWrap) == 0 {
			changed = r.visit(v) || changed
		}
	}
	return changed
}

func (r *reassociator) visit(v ir.Value) (changed bool) {
	isLeftConst, isRightConst := isLiteral(r.s, r.s.Arg(v, 0)), isLiteral(r.s, r.s.Arg(v, 1))
	deeper := cmp.Or(r.firstUnder(v, 0), r.firstUnder(v, 1))
	constant := 0
	if isRightConst {
		constant = 1
	}
	switch {
	case isLeftConst == isRightConst:
		r.firstIn[v] = deeper
	case deeper.user == ir.None:
		r.firstIn[v] = sibling{v, 1 - constant}
	default:
		exchange(r.s, v, constant, deeper)
		return true
	}
	return false
}

// firstUnder looks into an operand, if that belongs to the same sum or product.
func (r *reassociator) firstUnder(v ir.Value, i int) sibling {
	s := r.s
	src := s.Srcs(v)[i]
	if s.Op(src.Value) != s.Op(v) || !s.IsWhole(src, s.Comps(v)) || !isInterior(s, r.g, src.Value) {
		return sibling{}
	}
	return r.firstIn[src.Value]
}

// isLiteral looks through the copy that grafting leaves.
func isLiteral(s *ir.Shader, v ir.Value) bool {
	return s.Op(v) == ir.OpConst || s.Op(v) == ir.OpMov && s.Op(s.Arg(v, 0)) == ir.OpConst
}

func exchange(s *ir.Shader, outer ir.Value, index int, deeper sibling) {
	constant := s.Srcs(outer)[index]
	if s.Op(constant.Value) == ir.OpMov {
		inner := s.Srcs(constant.Value)[0]
		constant = ir.Src{Value: inner.Value, Swizzle: inner.Swizzle.Then(constant.Swizzle)}
	}
	b := s.Before(deeper.user)
	constant.Value = b.Duplicate(constant.Value)
	s.SetSrc(outer, index, s.Srcs(deeper.user)[deeper.index])
	s.SetSrc(deeper.user, deeper.index, constant)
}
