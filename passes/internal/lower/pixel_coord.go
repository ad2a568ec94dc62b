package lower

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// PixelCoord needs WindowOrigin first, which leaves load_frag_coord with whole numbers.
//
//	load_frag_coord   =>  vec4 (u2f load_pixel_coord), load_frag_coord_z, load_frag_coord_w
var PixelCoord = pass.Optional("frag_coord_to_pixel_coord",
	"Reads gl_FragCoord in the pieces that the hardware has: two 16-bit integers, the depth and w.", toPixelCoord)

func toPixelCoord(c *pass.Context) bool {
	s := c.S
	if !s.Contains(ir.OpLoadFragCoord) || s.OriginUpperLeft || !s.PixelCenterInteger {
		return false
	}
	return rewriteEach(s, func(v ir.Value) bool {
		if s.Op(v) != ir.OpLoadFragCoord {
			return false
		}
		b := s.Before(v)
		position := b.ALU(ir.OpU2F32, b.Intrinsic(ir.OpLoadPixelCoord, 16, 2))
		depth := b.Intrinsic(ir.OpLoadFragCoordZ, 32, 1)
		w := b.Intrinsic(ir.OpLoadFragCoordW, 32, 1)
		becomeVec(s, v, append(s.Channels(position), ir.Chan(depth, 0), ir.Chan(w, 0)))
		return true
	})
}
