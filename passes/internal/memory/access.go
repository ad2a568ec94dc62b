package memory

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/deref"
	"nirlab/passes/internal/pass"
)

// Access marks the storage buffers that stay the same while the shader runs, so that their loads can move.
// Like Mesa, it takes a readonly block at its word, though another block may be bound to the same buffer.
var Access = pass.Optional("access",
	"Lets loads move and merge freely where a storage buffer is readonly, or the shader writes no memory.", inferAccess)

func inferAccess(c *pass.Context) (changed bool) {
	const fixed = ir.AccessReadOnly | ir.AccessRestrict
	s := c.S
	if !deref.Declares(s, func(m ir.Mode) bool { return m == ir.ModeSSBO }) {
		return false
	}
	writesAny := false
	written := make([]bool, len(s.Vars))
	for v := range s.All() {
		switch op := s.Op(v); {
		case op.Is(ir.Removable):
		case touchesBuffers(s, v):
			writesAny = true
		case deref.Mode(s, v) == ir.ModeSSBO:
			id, _ := s.DerefVar(s.Arg(v, 0))
			writesAny = true
			written[id] = true
		}
	}
	if writesAny && s.Contains(ir.OpLoadSsboAddress) {
		return false // a pointer may lead to any of them
	}
	for id := range s.Vars {
		variable := &s.Vars[id]
		mayChangeUnseen := variable.Access&(ir.AccessVolatile|ir.AccessCoherent) != 0
		if variable.Mode != ir.ModeSSBO || variable.Counter || written[id] || mayChangeUnseen {
			continue
		}
		if known := variable.Access & fixed; known != fixed && (known != 0 || !writesAny) {
			variable.Access |= fixed
			changed = true
		}
	}
	return changed
}
