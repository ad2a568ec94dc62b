package lower

import (
	"slices"
	"sync"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

const windowTransform = "gl_FbWposYTransform"

// WindowOrigin gives window coordinates the origin and the pixel centre that the shader asks for.
var WindowOrigin = pass.Lowering("lower_wpos_ytransform",
	"Lets a uniform flip gl_FragCoord and vertical derivatives, since framebuffers may be either way up.",
	lowerWindowOrigin)

// lowerWindowOrigin leaves load_frag_coord as the hardware has it: whole numbers, with no flip.
// The uniform holds a scale and an offset for y, for a lower-left origin and then for an upper-left one.
func lowerWindowOrigin(c *pass.Context) bool {
	s := c.S
	isTransform := func(v ir.Variable) bool { return v.Name == windowTransform }
	if s.Stage != ir.Fragment || s.OriginApplied || slices.ContainsFunc(s.Vars, isTransform) {
		return false
	}
	if !s.Contains(ir.OpLoadFragCoord, ir.OpFDdy, ir.OpFDdyFine, ir.OpFDdyCoarse, ir.OpLoadBarycentricAtOffset) {
		return false
	}
	if s.Vulkan {
		return centrePixels(s)
	}
	uniform := sync.OnceValue(func() ir.VarID { return stateUniform(s, windowTransform, ir.Float32, 4) })
	loadedAtTop := sync.OnceValue(func() ir.Value {
		top := atStart(s, ir.Main)
		return top.Load(top.DerefVar(uniform()))
	})
	changed := rewriteEach(s, func(v ir.Value) bool {
		b := s.Before(v)
		transform := func() ir.Value {
			if c.Options.Interface.FusedWindowFlip {
				return loadedAtTop()
			}
			return b.Load(b.DerefVar(uniform()))
		}
		switch s.Op(v) {
		case ir.OpLoadFragCoord:
			becomeVec(s, v, windowPosition(&b, b.Duplicate(v), transform(), c.Options.Interface.FusedWindowFlip))
		case ir.OpFDdy, ir.OpFDdyFine, ir.OpFDdyCoarse:
			sign := b.Resize(transform(), ir.Float, s.Bits(v))
			s.SetSrc(v, 0, ir.Whole(b.Swizzled(ir.OpFMul, s.Comps(v), s.Srcs(v)[0], ir.Chan(sign, 0))))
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
		position := s.Channels(b.Duplicate(v))
		for axis := range 2 {
			position[axis] = ir.Chan(b.Swizzled(ir.OpFAdd, 1, position[axis], ir.Whole(b.Float(pixelCentre))), 0)
		}
		becomeVec(s, v, position)
		return true
	})
	s.PixelCenterInteger = s.PixelCenterInteger || changed
	return changed
}

func windowPosition(b *ir.Builder, pixel, transform ir.Value, fuse bool) []ir.Src {
	scale, offset, otherScale := 0, 1, 2
	if b.S.OriginUpperLeft {
		scale, offset, otherScale = 2, 3, 0
	}
	position := b.S.Channels(pixel)
	var shift ir.Value
	if b.S.PixelCenterInteger {
		// A flipped row starts at what was its far edge.
		upright := b.ALU(ir.OpFLt, b.Channel(transform, otherScale), b.Float(0))
		shift = b.ALU(ir.OpBcsel, upright, b.Float(0), b.Float(1))
	} else {
		shift = b.Float(pixelCentre)
		position[0] = ir.Chan(b.ALU(ir.OpFAdd, b.Channel(pixel, 0), shift), 0)
	}
	y := b.ALU(ir.OpFAdd, b.Channel(pixel, 1), shift)
	if fuse {
		y = b.ALU(ir.OpFFma, y, b.Channel(transform, scale), b.Channel(transform, offset))
	} else {
		y = b.ALU(ir.OpFAdd, b.ALU(ir.OpFMul, y, b.Channel(transform, scale)), b.Channel(transform, offset))
	}
	position[1] = ir.Chan(y, 0)
	return position
}
