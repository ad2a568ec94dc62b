package source

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// Mesa translates each literal at the top of its function. There cse joins all that are equal, and
// no loop or branch holds one until gcm puts it back.
//
//	%1 = load_input; if c { %2 = load_const }   =>  %2 = load_const; %1 = load_input; if c { }

// LiteralsToTop runs before functions are inlined.
var LiteralsToTop = pass.Optional("move_literals_to_top",
	"Puts each constant at the top of its function, where Mesa's translation of GLSL has it.", literalsToTop)

func literalsToTop(c *pass.Context) (changed bool) {
	s := c.S
	last := ir.None // of the constants at the top
	for v := range s.All() {
		switch s.Op(v) {
		case ir.OpFunc:
			last = v
		case ir.OpConst:
			changed = changed || s.Next(last) != v
			s.Move(v, s.Next(last))
			last = v
		}
	}
	return changed
}
