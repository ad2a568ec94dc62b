package cleanup

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// Undef gives undefined values whichever meaning saves an instruction.
var Undef = pass.Optional("undef", "Drops the selection and the storing of undefined values.", optimizeUndef)

func optimizeUndef(c *pass.Context) (changed bool) {
	s := c.S
	if !s.Contains(ir.OpUndef) {
		return false
	}
	for undef := range s.All() {
		if s.Op(undef) != ir.OpUndef {
			continue
		}
		var users []ir.Value
		for use := range s.Uses(undef) {
			users = append(users, s.User(use))
		}
		for _, user := range users {
			changed = simplifyUser(s, user) || changed
		}
	}
	return changed
}

func simplifyUser(s *ir.Shader, v ir.Value) (changed bool) {
	switch op := s.Op(v); {
	case op == ir.OpBcsel && s.Op(s.Arg(v, 1)) == ir.OpUndef:
		s.Rewrite(v, ir.OpMov, s.Srcs(v)[2])
	case op == ir.OpBcsel && s.Op(s.Arg(v, 2)) == ir.OpUndef:
		s.Rewrite(v, ir.OpMov, s.Srcs(v)[1])
	case op != ir.OpMov && !op.IsVec():
		return narrowStore(s, v)
	case s.UndefinedMask(v) == 1<<s.Comps(v)-1:
		s.Rewrite(v, ir.OpUndef)
		s.At(v).Flags = 0
	default:
		for use := range s.Uses(v) {
			changed = narrowStore(s, s.User(use)) || changed
		}
		return changed
	}
	return true
}

// narrowStore takes undefined components out of a store's mask.
func narrowStore(s *ir.Shader, v ir.Value) bool {
	op := s.Op(v)
	if !op.Has(ir.WriteMask) {
		return false
	}
	data := s.Arg(v, 0)
	if op == ir.OpStoreDeref {
		data = s.Arg(v, 1)
	}
	old := s.At(v).Get(ir.WriteMask)
	mask := old &^ s.UndefinedMask(data)
	switch {
	case mask == 0:
		s.Remove(v)
	case mask != old && (op == ir.OpStoreDeref || op.SlotMode() == ir.ModeOut):
		// A store at a byte offset can have no gap.
		s.At(v).Set(ir.WriteMask, mask)
	default:
		return false
	}
	return true
}
