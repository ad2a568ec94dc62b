// Package source holds the passes that stand for Mesa's optimizer of GLSL
// syntax trees. They run before scalarizing, while variables and statements
// can still be told, and they decide the order of the code.
package source

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// CopyPropagation reads an input or a uniform where it is needed, not where it was copied into a variable.
// It runs after lower_vars_to_ssa and copy_prop have linked the two places.
var CopyPropagation = pass.Optional("copy_propagation_elements", "Reads inputs and uniforms where they are used, rather than where they are copied into a variable.", propagateCopies)

func propagateCopies(c *pass.Context) (changed bool) {
	s, g := c.S, c.CFG()
	for load := range s.Backward() {
		if s.Op(load) != ir.OpLoadDeref || s.Op(s.Arg(load, 0)) != ir.OpDerefVar || !s.CanReorder(load) || int(load) >= len(g.BlockOf) {
			continue
		}
		first := g.Blocks[g.BlockOf[load]].Exit
		for use := range s.Uses(load) {
			switch user := s.User(use); {
			case s.Op(user) == ir.OpPhi:
				first = s.Next(load)
			case g.BlockOf[user] != g.BlockOf[load]:
				b := s.Before(user)
				s.Redirect(use, b.Load(s.Arg(load, 0)))
				changed = true
			case first != s.Next(load) && g.Position[user] < g.Position[first]:
				first = user
			}
		}
		if first != s.Next(load) && !s.Unused(load) {
			s.Move(load, first)
			changed = true
		}
	}
	return changed
}
