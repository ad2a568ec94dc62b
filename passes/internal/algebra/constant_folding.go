package algebra

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
	"nirlab/passes/internal/rules"
)

// ConstantFolding computes what it can at compile time.
var ConstantFolding = pass.Optional("constant_folding",
	"Computes ALU instructions whose sources are constants.", foldConstants)

func foldConstants(c *pass.Context) (changed bool) {
	s := c.S
	for v := range s.All() {
		switch op := s.Op(v); {
		case op.Class() == ir.ClassALU && s.Op(s.Arg(v, 0)) == ir.OpConst:
			changed = rules.Fold(s, v, &c.Options, c.Exact) || changed
		case op.HasCondition():
			changed = foldDiscard(s, v) || changed
		case op == ir.OpTxb:
			changed = foldBias(s, v) || changed
		}
	}
	return changed
}

func foldDiscard(s *ir.Shader, v ir.Value) bool {
	taken, constant := s.ConstScalar(s.Arg(v, 0))
	switch {
	case !constant:
	case taken != 0:
		s.Rewrite(v, s.Op(v).Unconditional())
	default:
		s.Remove(v)
	}
	return constant
}

// foldBias makes a plain lookup of one whose bias is zero.
func foldBias(s *ir.Shader, v ir.Value) bool {
	if bias, constant := s.ConstScalar(s.TexArg(v, ir.TexBias)); !constant || bias != 0 {
		return false
	}
	s.RemoveSrc(v, s.TaggedSrc(v, ir.TexBias))
	s.Rewrite(v, ir.OpTex, s.Srcs(v)...)
	return true
}
