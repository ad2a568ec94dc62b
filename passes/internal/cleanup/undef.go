package cleanup

import (
	"math"
	"slices"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/internal/switches"
	"nirlab/passes/internal/pass"
)

var undefConstants = switches.Toggle("undef.constants", false,
	"Makes an undefined value that only arithmetic reads NaN if that takes it as a float, and otherwise 0.")

// Undef gives undefined values whichever meaning saves an instruction.
var Undef = pass.Optional("undef",
	"Drops the selection and the storing of undefined values.", optimizeUndef, undefConstants)

func optimizeUndef(c *pass.Context) (changed bool) {
	s := c.S
	if !s.Contains(ir.OpUndef) {
		return false
	}
	makesConstants := c.Settings.On(undefConstants)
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
		changed = makesConstants && becomeConstant(s, undef) || changed
	}
	return changed
}

// becomeConstant picks the value that swallows the most arithmetic.
func becomeConstant(s *ir.Shader, undef ir.Value) bool {
	value := uint64(0)
	for use := range s.Uses(undef) {
		op := s.Op(s.User(use))
		if op.Class() != ir.ClassALU || op == ir.OpMov || op.IsVec() || op.Is(ir.Repacks) {
			return false
		}
		if op.Info().In[s.UseIndex(use)].Kind == ir.Float {
			value = fp.Encode(s.Bits(undef), math.NaN())
		}
	}
	if s.Unused(undef) {
		return false
	}
	s.MakeConst(undef, slices.Repeat([]uint64{value}, s.Comps(undef))...)
	return true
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
