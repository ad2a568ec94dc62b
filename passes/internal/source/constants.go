package source

import (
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

func reassociateConstants(c *pass.Context) (changed bool) {
	s, g := c.S, c.CFG()
	firstIn := make([]sibling, s.NumValues()) // the first in each chain
	for v := range s.All() {
		op := s.Op(v)
		isSumOrProduct := op == ir.OpFAdd || op == ir.OpFMul || op == ir.OpIAdd || op == ir.OpIMul
		if !isSumOrProduct || c.IsExact(v) || s.At(v).Flags&(ir.NoSignedWrap|ir.NoUnsignedWrap) != 0 {
			continue
		}
		inner := func(i int) sibling {
			src := s.Srcs(v)[i]
			if s.Op(src.Value) != op || !s.IsWhole(src, s.Comps(v)) || !isInterior(s, g, src.Value) {
				return sibling{}
			}
			return firstIn[src.Value]
		}
		switch isLeftConst, isRightConst := isLiteral(s, s.Arg(v, 0)), isLiteral(s, s.Arg(v, 1)); {
		case isLeftConst && isRightConst:
		case !isLeftConst && !isRightConst:
			if firstIn[v] = inner(0); firstIn[v].user == ir.None {
				firstIn[v] = inner(1)
			}
		default:
			constant := 0
			if isRightConst {
				constant = 1
			}
			if deeper := inner(1 - constant); deeper.user != ir.None {
				exchange(s, v, constant, deeper)
				changed = true
			} else {
				firstIn[v] = sibling{v, 1 - constant}
			}
		}
	}
	return changed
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
