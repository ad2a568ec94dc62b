package flow

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// RematerializeCompares repeats comparisons near their users. It runs after the last cse.
var RematerializeCompares = pass.Optional("rematerialize_compares", "Repeats a comparison in each block that branches or selects on it, so that it can stay in a flag.", rematerialize)

func rematerialize(c *pass.Context) (changed bool) {
	s := c.S
	if s.IsStraight() {
		return false
	}
	g, remap := c.CFG(), pass.Scratch[ir.Remap](c)
	for v := range s.Backward() { // copies go further down, where the walk has been
		if !s.Op(v).Is(ir.Comparison) || !onlyDecides(s, v) || readsPhiRegister(s, v) {
			continue
		}
		for use := range s.Uses(v) {
			if user := s.User(use); g.BlockOf[user] != g.BlockOf[v] {
				s.Redirect(use, duplicate(s, v, user, remap))
				changed = true
			}
		}
		if changed && s.Unused(v) {
			s.Remove(v)
		}
	}
	return changed
}

func onlyDecides(s *ir.Shader, v ir.Value) bool {
	for use := range s.Uses(v) {
		if op := s.Op(s.User(use)); (op != ir.OpIf && op != ir.OpBcsel) || s.UseIndex(use) != 0 {
			return false
		}
	}
	return true
}

// readsPhiRegister reports whether an operand will share a phi's register. Reading
// it later would keep it alive past the register's next write, and cost a copy.
func readsPhiRegister(s *ir.Shader, v ir.Value) bool {
	for _, src := range s.Srcs(v) {
		if s.Op(src.Value) == ir.OpPhi {
			return true
		}
		if s.Op(src.Value) == ir.OpConst {
			continue
		}
		for use := range s.Uses(src.Value) {
			if s.Op(s.User(use)) == ir.OpPhi {
				return true
			}
		}
	}
	return false
}
