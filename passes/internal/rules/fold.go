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
	if awaitsLowering(in.Op, in.Bits, options) && (exactAll || in.Flags&ir.Exact != 0) {
		return false
	}
	var result [ir.MaxWidth]uint64
	s.FloatControls.Eval(in.Op, s.OperandBits(v), result[:in.Comps], func(i, channel int) uint64 {
		bits, _ := s.ConstChan(srcs[i], channel)
		return bits
	})
	s.MakeConst(v, result[:]...)
	return true
}

// awaitsLowering reports whether an op is lowered to others that round, or treat
// infinity, in another way. An exact result must not depend on whether its sources are known.
func awaitsLowering(op ir.Op, bits uint8, options *ir.Options) bool {
	switch op {
	case ir.OpFDiv, ir.OpFMod, ir.OpFRem, ir.OpFLrp, ir.OpLdexp, ir.OpFrexpSig, ir.OpFrexpExp:
		return true
	case ir.OpFPow:
		return options.LowerFPow
	case ir.OpFRcp, ir.OpFRsq, ir.OpFSqrt:
		return bits == 64 && (options.LowerDoubles || options.SoftDoubles)
	case ir.OpFFma:
		return bits == 64 && options.SoftDoubles
	}
	return false
}
