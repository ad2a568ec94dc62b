package flow

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// A boolean that crosses blocks needs a register, and another comparison to get it back into a flag.
// So a comparison that only decides is repeated before each user in another block.
//
//	%3 = flt %1, %2; if c { if %3 { } }   =>  if c { %4 = flt %1, %2; if %4 { } }

// RematerializeCompares repeats comparisons near their users. It runs after the last cse.
var RematerializeCompares = pass.Optional("rematerialize_compares",
	"Repeats a comparison in each block that branches or selects on it, so that it can stay in a flag.", rematerialize)

func rematerialize(c *pass.Context) (changed bool) {
	s := c.S
	if s.IsStraight() {
		return false
	}
	g, phis := c.CFG(), pass.Scratch[phiRegisters](c)
	phis.find(s)
	for v := range s.Backward() { // copies go further down, where the walk has been
		if !s.Op(v).Is(ir.Comparison) || !onlyDecides(s, v) || phis.readBy(s, v) {
			continue
		}
		for use := range s.Uses(v) {
			if user := s.User(use); g.BlockOf[user] != g.BlockOf[v] {
				s.Redirect(use, duplicate(s, v, user))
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

// phiRegisters marks the values that will share a phi's register. Reading one
// later would keep it alive past the register's next write, and cost a copy.
type phiRegisters struct{ shares []bool }

func (r *phiRegisters) find(s *ir.Shader) {
	r.shares = pass.Zeroed(r.shares, s.NumValues())
	for v := range s.All() {
		if s.Op(v) != ir.OpPhi {
			continue
		}
		r.shares[v] = true
		for _, src := range s.Srcs(v) {
			r.shares[src.Value] = s.Op(src.Value) != ir.OpConst
		}
	}
}

func (r *phiRegisters) readBy(s *ir.Shader, v ir.Value) bool {
	return slices.ContainsFunc(s.Srcs(v), func(src ir.Src) bool { return r.shares[src.Value] })
}
