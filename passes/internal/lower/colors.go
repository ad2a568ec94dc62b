package lower

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// ClampColors does in the shader what OpenGL does by default to gl_FrontColor and its kin. It needs IO first.
var ClampColors = pass.Lowering("lower_clamp_color_outputs",
	"Clamps the built-in colours that go to the rasterizer to between 0 and 1.", clampColors)

func clampColors(c *pass.Context) bool {
	s := c.S
	next := c.Program.Next(s)
	feedsPrimitives := s.Reserved.Outputs.Len() > 0 || next != nil && next.Stage != ir.Fragment
	if !s.Stage.WritesVertices() || s.ColorsClamped || feedsPrimitives {
		return false
	}
	s.ColorsClamped = rewriteEach(s, func(v ir.Value) bool {
		if s.Op(v) != ir.OpStoreOutput {
			return false
		}
		switch s.At(v).Get(ir.Base) {
		case ir.SlotColor0, ir.SlotColor1, ir.SlotBackColor0, ir.SlotBackColor1:
			b := s.Before(v)
			s.SetArg(v, 0, b.ALU(ir.OpFSat, s.Arg(v, 0)))
			return true
		}
		return false
	})
	return s.ColorsClamped
}
