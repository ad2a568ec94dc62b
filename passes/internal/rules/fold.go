package rules

import "nirlab/internal/ir"

// Fold turns an ALU instruction whose sources are constants into a constant, and
// reports whether it did. exactAll makes every instruction count as exact.
func Fold(s *ir.Shader, v ir.Value, options *ir.Options, exactAll bool) bool {
	in, srcs := s.At(v), s.Srcs(v)
	for _, src := range srcs {
		if s.Op(src.Value) != ir.OpConst {
			return false
		}
	}
	if awaitsLowering(in.Op, options) && (exactAll || in.Flags&ir.Exact != 0) {
		return false
	}
	var values [ir.MaxComps]ir.Vector
	for i, src := range srcs {
		for c := range s.SrcComps(v, i) {
			values[i][c], _ = s.ConstChan(src, c)
		}
	}
	result := in.Op.EvalVector(s.OperandBits(v), int(in.Comps), values[:len(srcs)])
	s.MakeConst(v, result[:]...)
	return true
}

// awaitsLowering reports whether an op is lowered to others that round, or treat
// infinity, in another way. An exact result must not depend on whether its sources are known.
func awaitsLowering(op ir.Op, options *ir.Options) bool {
	switch op {
	case ir.OpFDiv, ir.OpFMod, ir.OpFLrp, ir.OpLdexp, ir.OpFrexpSig, ir.OpFrexpExp:
		return true
	case ir.OpFPow:
		return options.LowerFPow
	}
	return false
}
