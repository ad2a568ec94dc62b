package lower

import (
	"slices"
	"sync"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// The passes that compute built-in inputs from those that the hardware delivers.
var (
	SystemValues     = pass.Lowering("lower_system_values", "Derives built-in inputs from simpler ones, with one sample for each pixel.", lowerSystemValues)
	LocalInvocations = pass.Lowering("lower_cs_intrinsics", "Derives an invocation's place in its workgroup from its thread and its lane.", lowerLocalInvocations)
	WindowOrigin     = pass.Lowering("lower_wpos_ytransform", "Lets a uniform flip gl_FragCoord and vertical derivatives, since framebuffers may be either way up.", lowerWindowOrigin)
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

// lowerWindowOrigin leaves load_frag_coord as the hardware has it: whole numbers, with no flip.
// The uniform holds a scale and an offset for y, for a lower-left origin and then for an upper-left one.
func lowerWindowOrigin(c *pass.Context) bool {
	const name = "gl_FbWposYTransform"
	s := c.S
	if s.Stage != ir.Fragment || slices.ContainsFunc(s.Vars, func(v ir.Variable) bool { return v.Name == name }) {
		return false
	}
	if !s.Contains(ir.OpLoadFragCoord, ir.OpFDdy, ir.OpFDdyFine, ir.OpFDdyCoarse, ir.OpLoadBarycentricAtOffset) {
		return false
	}
	if s.Vulkan {
		return centrePixels(s)
	}
	uniform := sync.OnceValue(func() ir.VarID { return stateUniform(s, name, ir.Float32, 4) })
	changed := rewriteEach(s, func(v ir.Value) bool {
		b := s.Before(v)
		transform := func() ir.Value { return b.Load(b.DerefVar(uniform())) }
		switch s.Op(v) {
		case ir.OpLoadFragCoord:
			becomeVec(s, v, windowPosition(&b, b.Duplicate(v), transform()))
		case ir.OpFDdy, ir.OpFDdyFine, ir.OpFDdyCoarse:
			s.SetSrc(v, 0, ir.Whole(b.Swizzled(ir.OpFMul, s.Comps(v), s.Srcs(v)[0], ir.Chan(transform(), 0))))
		case ir.OpLoadBarycentricAtOffset:
			offset := s.Arg(v, 0)
			y := b.Swizzled(ir.OpFMul, 1, ir.Chan(offset, 1), ir.Chan(transform(), 0))
			s.SetArg(v, 0, b.Vec(ir.Chan(offset, 0), ir.Whole(y)))
		default:
			return false
		}
		return true
	})
	if changed {
		s.OriginUpperLeft, s.PixelCenterInteger = false, true
	}
	return changed
}

// centrePixels is all that a framebuffer needs whose way up is fixed.
func centrePixels(s *ir.Shader) bool {
	changed := !s.PixelCenterInteger && rewriteEach(s, func(v ir.Value) bool {
		if s.Op(v) != ir.OpLoadFragCoord {
			return false
		}
		b := s.Before(v)
		position := channelsOf(s, b.Duplicate(v))
		for axis := range 2 {
			position[axis] = ir.Chan(b.Swizzled(ir.OpFAdd, 1, position[axis], ir.Whole(b.Float(pixelCentre))), 0)
		}
		becomeVec(s, v, position)
		return true
	})
	s.PixelCenterInteger = s.PixelCenterInteger || changed
	return changed
}

func windowPosition(b *ir.Builder, pixel, transform ir.Value) []ir.Src {
	scale, offset, otherScale := 0, 1, 2
	if b.S.OriginUpperLeft {
		scale, offset, otherScale = 2, 3, 0
	}
	position := channelsOf(b.S, pixel)
	var shift ir.Value
	if b.S.PixelCenterInteger {
		// A flipped row starts at what was its far edge.
		upright := b.ALU(ir.OpFLt, b.Channel(transform, otherScale), b.Float(0))
		shift = b.ALU(ir.OpBcsel, upright, b.Float(0), b.Float(1))
	} else {
		shift = b.Float(pixelCentre)
		position[0] = ir.Chan(b.ALU(ir.OpFAdd, b.Channel(pixel, 0), shift), 0)
	}
	y := b.ALU(ir.OpFMul, b.ALU(ir.OpFAdd, b.Channel(pixel, 1), shift), b.Channel(transform, scale))
	position[1] = ir.Chan(b.ALU(ir.OpFAdd, y, b.Channel(transform, offset)), 0)
	return position
}
