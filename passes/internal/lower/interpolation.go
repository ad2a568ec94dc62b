package lower

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// The passes over interpolated inputs. The first leaves nothing for the second, where it applies.
var (
	Interpolation = pass.Lowering("lower_interpolation",
		"Interpolates with two ffma for each component, where the hardware has no instruction for it.",
		lowerInterpolation)
	InterpolationToTop = pass.Optional("move_interpolation_to_top",
		"Interpolates inputs at the top of the shader, which frees the barycentric registers early.",
		interpolationToTop)
)

func lowerInterpolation(c *pass.Context) bool {
	s := c.S
	if !c.Options.LowerInterpolation || !s.Contains(ir.OpLoadInterpolatedInput) {
		return false
	}
	return rewriteEach(s, func(v ir.Value) bool {
		if s.Op(v) != ir.OpLoadInterpolatedInput {
			return false
		}
		var channels [ir.MaxComps]ir.Src
		b := s.Before(v)
		barycentric := s.Arg(v, 0)
		for c := range s.Comps(v) {
			plane := b.Intrinsic(ir.OpLoadFsInputInterpDeltas, 32, 3)
			s.At(plane).Set(ir.Base, s.At(v).Get(ir.Base))
			s.At(plane).Set(ir.Component, s.At(v).Get(ir.Component)+int32(c))
			origin := ir.Chan(plane, 0)
			perY, perX := ir.Chan(plane, 1), ir.Chan(plane, 2)
			partial := b.Swizzled(ir.OpFFma, 1, ir.Chan(barycentric, 1), perY, origin)
			channels[c].Value = b.Swizzled(ir.OpFFma, 1, ir.Chan(barycentric, 0), perX, ir.Chan(partial, 0))
		}
		becomeVec(s, v, channels[:s.Comps(v)])
		return true
	})
}

func interpolationToTop(c *pass.Context) bool {
	s := c.S
	if s.IsStraight() || !s.Contains(ir.OpLoadInterpolatedInput) {
		return false
	}
	g := c.CFG()
	top := atStart(s, ir.Main)
	return rewriteEach(s, func(v ir.Value) bool {
		if s.Op(v) != ir.OpLoadInterpolatedInput || g.BlockOf[v] == 0 || len(s.Srcs(s.Arg(v, 0))) != 0 {
			return false
		}
		s.SetArg(v, 0, top.Duplicate(s.Arg(v, 0)))
		s.Move(v, top.Cursor)
		return true
	})
}
