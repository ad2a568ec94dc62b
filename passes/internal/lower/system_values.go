package lower

import (
	"slices"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// The passes that compute built-in inputs from those that the hardware delivers.
var (
	SystemValues     = pass.Lowering("lower_system_values", "Derives built-in inputs from simpler ones, with one sample for each pixel.", lowerSystemValues)
	LocalInvocations = pass.Lowering("lower_cs_intrinsics", "Derives an invocation's place in its workgroup from its thread and its lane.", lowerLocalInvocations)
)

const pixelCentre = 0.5

func lowerSystemValues(c *pass.Context) bool {
	s := c.S
	derived := s.Contains(ir.OpLoadVertexID, ir.OpLoadSampleID, ir.OpLoadSamplePos, ir.OpLoadSampleMaskIn, ir.OpLoadGlobalInvocationID)
	return derived && rewriteEach(s, func(v ir.Value) bool {
		b := s.Before(v)
		switch s.Op(v) {
		case ir.OpLoadVertexID:
			s.Replace(v, b.ALU(ir.OpIAdd, b.Intrinsic(ir.OpLoadVertexIDZeroBase, 32, 1), b.Intrinsic(ir.OpLoadFirstVertex, 32, 1)))
		case ir.OpLoadSampleID:
			s.MakeConst(v, 0)
		case ir.OpLoadSamplePos:
			s.MakeConst(v, fp.Encode(32, pixelCentre), fp.Encode(32, pixelCentre))
		case ir.OpLoadSampleMaskIn:
			s.Replace(v, b.ALU(ir.OpB2I32, b.ALU(ir.OpINot, b.Intrinsic(ir.OpLoadHelperInvocation, 1, 1))))
		case ir.OpLoadGlobalInvocationID:
			size := s.WorkgroupSize
			group, local := b.Intrinsic(ir.OpLoadWorkgroupID, 32, 3), b.Intrinsic(ir.OpLoadLocalInvocationID, 32, 3)
			corner := b.ALU(ir.OpIMul, group, b.Vec(ir.Whole(b.Int(size[0])), ir.Whole(b.Int(size[1])), ir.Whole(b.Int(size[2]))))
			s.Replace(v, b.ALU(ir.OpIAdd, corner, local))
		default:
			return false
		}
		return true
	})
}

func lowerLocalInvocations(c *pass.Context) bool {
	s := c.S
	return s.Stage == ir.Compute && rewriteEach(s, func(v ir.Value) bool {
		op := s.Op(v)
		if op != ir.OpLoadLocalInvocationID && op != ir.OpLoadLocalInvocationIndex {
			return false
		}
		b := s.Before(v)
		id, index := placeInWorkgroup(&b)
		if op == ir.OpLoadLocalInvocationID {
			s.Replace(v, id)
		} else {
			s.Replace(v, index)
		}
		return true
	})
}

// placeInWorkgroup hands out places along x, which suits buffers. Textures and
// images are tiled in columns, so a shader that has one goes down y first.
func placeInWorkgroup(b *ir.Builder) (id, index ir.Value) {
	const columnHeight = 4
	size := b.S.WorkgroupSize
	by := func(op ir.Op, v ir.Value, n int32) ir.Value { return b.ALU(op, v, b.Int(n)) }
	firstOfThread := b.ALU(ir.OpIMul, b.Intrinsic(ir.OpLoadSubgroupID, 32, 1), b.Intrinsic(ir.OpLoadSimdWidthIntel, 32, 1))
	linear := b.ALU(ir.OpIAdd, b.Intrinsic(ir.OpLoadSubgroupInvocation, 32, 1), firstOfThread)
	tiled := hasTiledSurface(b.S)
	var x, y ir.Value
	switch {
	case !tiled:
		x, y = by(ir.OpUMod, linear, size[0]), by(ir.OpUMod, by(ir.OpUDiv, linear, size[0]), size[1])
	case size[1]%columnHeight == 0:
		column := by(ir.OpUDiv, linear, columnHeight)
		top := by(ir.OpIMul, by(ir.OpUDiv, column, size[0]), columnHeight)
		x, y = by(ir.OpUMod, column, size[0]), by(ir.OpUMod, b.ALU(ir.OpIAdd, by(ir.OpUMod, linear, columnHeight), top), size[1])
	default:
		x, y = by(ir.OpUMod, by(ir.OpUDiv, linear, size[1]), size[0]), by(ir.OpUMod, linear, size[1])
	}
	place := [...]ir.Value{x, y, by(ir.OpUDiv, linear, size[0]*size[1])}
	for axis, extent := range size {
		if extent == 1 {
			place[axis] = b.Int(0)
		}
	}
	id = b.Vec(ir.Whole(place[0]), ir.Whole(place[1]), ir.Whole(place[2]))
	if !tiled {
		return id, linear
	}
	return id, b.ALU(ir.OpIAdd, b.ALU(ir.OpIAdd, x, by(ir.OpIMul, y, size[0])), by(ir.OpIMul, place[2], size[0]*size[1]))
}

func hasTiledSurface(s *ir.Shader) bool {
	return slices.ContainsFunc(s.Vars, func(v ir.Variable) bool {
		return v.Mode == ir.ModeImage || (v.Mode == ir.ModeUniform && s.Type(v.Type).Units > 0)
	})
}
