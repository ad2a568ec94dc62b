package algebra

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// Saturation is free only on the instruction that makes the value, and so only in its block. If nothing needs
// the value as it is, it is saturated there. Saturating twice does no harm, so it may pass through phis.
//
//	%1 = fadd ...; if c { %2 = fsat %1 }   =>  %1 = fadd ...; %3 = fsat %1; if c { %2 = mov %3 }

// HoistFSat moves saturation to its source's block.
var HoistFSat = pass.Optional("fsat",
	"Saturates a value where it is computed, if other blocks read it only saturated.", hoistSaturation)

func hoistSaturation(c *pass.Context) (changed bool) {
	s := c.S
	if s.IsStraight() || !s.Contains(ir.OpFSat) {
		return false
	}
	g := c.CFG()
	for v := range s.All() {
		if s.Op(v) != ir.OpFSat || int(v) >= len(g.BlockOf) {
			continue
		}
		source := s.Arg(v, 0)
		isHoisted := int(source) >= len(g.BlockOf)
		if !isHoisted && (s.Op(source).Class() != ir.ClassALU || g.BlockOf[source] == g.BlockOf[v]) {
			continue
		}
		if s.Op(source) != ir.OpFSat {
			if !isOnlySaturated(s, source) {
				continue
			}
			b := s.After(source)
			b.Flags = s.At(v).Flags & ir.Restraints
			saturated := b.Emit(ir.OpFSat, s.Bits(source), s.Comps(source))
			s.ReplaceUses(source, saturated)
			s.SetSrcs(saturated, ir.Whole(source))
		}
		s.Rewrite(v, ir.OpMov, s.Srcs(v)[0])
		changed = true
	}
	return changed
}

// isOnlySaturated reports whether every reader of a value, and of the phis that it reaches, is an fsat.
func isOnlySaturated(s *ir.Shader, v ir.Value) bool {
	const mostPhis = 64
	carriers := append(make([]ir.Value, 0, mostPhis), v)
	for i := 0; i < len(carriers); i++ {
		for use := range s.Uses(carriers[i]) {
			switch user := s.User(use); {
			case s.Op(user) == ir.OpFSat, slices.Contains(carriers[1:], user):
			case s.Op(user) == ir.OpPhi && len(carriers) < mostPhis:
				carriers = append(carriers, user)
			default:
				return false
			}
		}
	}
	return true
}
