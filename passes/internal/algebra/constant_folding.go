package algebra

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/internal/switches"
	"nirlab/passes/internal/pass"
	"nirlab/passes/internal/rules"
)

var foldLookups = switches.Toggle("constant_folding.lookups", false,
	"Also drops a lookup's offset of zero, and turns gradients of zero into level 0.")

// ConstantFolding computes what it can at compile time.
var ConstantFolding = pass.Optional("constant_folding",
	"Computes ALU instructions whose sources are constants.", foldConstants, foldLookups)

func foldConstants(c *pass.Context) (changed bool) {
	s := c.S
	inLookups := c.Settings.On(foldLookups)
	for v := range s.All() {
		switch op := s.Op(v); {
		case op.Class() == ir.ClassALU && s.Op(s.Arg(v, 0)) == ir.OpConst:
			changed = rules.Fold(s, v, &c.Options, c.Exact) || changed
		case op.HasCondition():
			changed = foldDiscard(s, v) || changed
		case op.Class() == ir.ClassTex:
			changed = op == ir.OpTxb && foldBias(s, v) || changed
			changed = inLookups && foldZeros(s, v) || changed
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

// foldZeros drops an offset of zero, and gradients of zero, which choose the finest level.
func foldZeros(s *ir.Shader, v ir.Value) (changed bool) {
	isZero := func(tag ir.TexSrc) bool {
		arg := s.TexArg(v, tag)
		return s.Op(arg) == ir.OpConst && slices.Max(s.Const(arg)) == 0
	}
	if isZero(ir.TexOffset) {
		s.RemoveSrc(v, s.TaggedSrc(v, ir.TexOffset))
		changed = true
	}
	if isZero(ir.TexDdx) && isZero(ir.TexDdy) {
		b := s.Before(v)
		s.RemoveSrc(v, s.TaggedSrc(v, ir.TexDdy))
		s.SetSrc(v, s.TaggedSrc(v, ir.TexDdx), ir.Tagged(ir.TexLod, b.Float(0)))
		s.Rewrite(v, ir.OpTxl, s.Srcs(v)...)
		changed = true
	}
	return changed
}
