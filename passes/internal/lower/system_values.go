package lower

import (
	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// SystemValues computes built-in inputs from those that the hardware delivers.
var SystemValues = pass.Lowering("lower_system_values",
	"Derives built-in inputs from simpler ones, with one sample for each pixel.", lowerSystemValues)

const pixelCentre = 0.5

func lowerSystemValues(c *pass.Context) bool {
	s := c.S
	derived := s.Contains(ir.OpLoadVertexID, ir.OpLoadSampleID, ir.OpLoadSamplePos, ir.OpLoadSampleMaskIn,
		ir.OpLoadGlobalInvocationID)
	return derived && rewriteEach(s, func(v ir.Value) bool {
		b := s.Before(v)
		switch s.Op(v) {
		case ir.OpLoadVertexID:
			inDraw := b.Intrinsic(ir.OpLoadVertexIDZeroBase, 32, 1)
			s.Replace(v, b.ALU(ir.OpIAdd, inDraw, b.Intrinsic(ir.OpLoadFirstVertex, 32, 1)))
		case ir.OpLoadSampleID:
			s.MakeConst(v, 0)
		case ir.OpLoadSamplePos:
			s.MakeConst(v, fp.Encode(32, pixelCentre), fp.Encode(32, pixelCentre))
		case ir.OpLoadSampleMaskIn:
			s.Replace(v, b.ALU(ir.OpB2I32, b.ALU(ir.OpINot, b.Intrinsic(ir.OpLoadHelperInvocation, 1, 1))))
		case ir.OpLoadGlobalInvocationID:
			size := s.WorkgroupSize
			group := b.Intrinsic(ir.OpLoadWorkgroupID, 32, 3)
			local := b.Intrinsic(ir.OpLoadLocalInvocationID, 32, 3)
			extent := b.Vec(ir.Whole(b.Int(size[0])), ir.Whole(b.Int(size[1])), ir.Whole(b.Int(size[2])))
			corner := b.ALU(ir.OpIMul, group, extent)
			s.Replace(v, b.ALU(ir.OpIAdd, corner, local))
		default:
			return false
		}
		return true
	})
}
