package lower

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/deref"
	"nirlab/passes/internal/pass"
)

// Units replaces each deref of a sampler or an image with a number.
var Units = pass.Lowering("lower_samplers",
	"Replaces sampler and image variables with the numbers of their units.", lowerUnits)

func lowerUnits(c *pass.Context) bool {
	s := c.S
	var path deref.Path
	changed := s.Contains(ir.OpDerefVar) && rewriteEach(s, func(v ir.Value) bool {
		if s.Op(v).Class() != ir.ClassDeref {
			return false
		}
		if shape := s.Type(s.DerefType(v)).Shape; shape != ir.ShapeSampler && shape != ir.ShapeImage {
			return false
		}
		path.Trace(s, v)
		b := s.Before(v)
		s.Replace(v, path.Position(&b, deref.Units, s.Var(path.Var).Unit))
		return true
	})
	return deref.RemoveDead(s) || changed
}
