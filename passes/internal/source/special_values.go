package source

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// SpecialValues tells the rules which of GLSL's operators are defined for infinities and NaNs.
//
//	fneg %1; fmin %1, %2   =>  fneg.inf %1; fmin.inf.nan %1, %2
var SpecialValues = pass.Optional("preserve_special_values",
	"Marks the source's comparisons, signs, minima and maxima as having to be right for infinities or NaNs.",
	markSpecialValues)

func markSpecialValues(c *pass.Context) (changed bool) {
	s := c.S
	for v := range s.All() {
		if in := s.At(v); in.Op.Class() == ir.ClassALU {
			old := in.Flags
			in.Flags |= preservedBy(in)
			changed = changed || in.Flags != old
		}
	}
	return changed
}

func preservedBy(in *ir.Instr) ir.Flags {
	const both = ir.PreserveInf | ir.PreserveNaN
	op, info := in.Op, in.Op.Info()
	if info.Channel != 0 {
		op = info.Channel
	}
	takesFloats := info.Out.Kind == ir.Float || info.In[0].Kind == ir.Float
	switch {
	case in.Flags&ir.Exact != 0 && takesFloats:
		return both
	case op == ir.OpFNeg, op == ir.OpFAbs, op == ir.OpFLt, op == ir.OpFGe:
		return ir.PreserveInf
	case op == ir.OpFEq, op == ir.OpFNeu, op == ir.OpF2B1, op == ir.OpFMin, op == ir.OpFMax, op == ir.OpFSat:
		return both
	}
	return 0
}
