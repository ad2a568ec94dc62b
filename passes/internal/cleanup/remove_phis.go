package cleanup

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// A phi chooses nothing if its edges bring one value, apart from the phi itself and undefined
// values. Where one is undefined, the value must dominate the phi to take its place.
//
//	%2 = phi entry: %1, back: %2; use %2   =>  use %1

// RemovePhis removes each phi that has only one value to choose.
var RemovePhis = pass.Optional("remove_phis", "Removes phis whose sources are all the same value.", removePhis)

func removePhis(c *pass.Context) (changed bool) {
	s := c.S
	if !s.Contains(ir.OpPhi) {
		return false
	}
	for v := range s.All() {
		if s.Op(v) != ir.OpPhi {
			continue
		}
		only, someUndefined, ok := onlySource(s, v)
		if !ok || (someUndefined && only.Value != ir.None && !precedes(c, only.Value, v)) {
			continue
		}
		if b := s.After(v); only.Value == ir.None {
			s.Replace(v, b.Undef(s.Bits(v), s.Comps(v)))
		} else {
			s.Replace(v, b.Read(only, s.Comps(v)))
		}
		changed = true
	}
	return changed
}

// onlySource returns what all the edges bring, leaving out the phi itself and undefined values.
func onlySource(s *ir.Shader, phi ir.Value) (only ir.Src, someUndefined, ok bool) {
	for _, edge := range s.Srcs(phi) {
		src := ir.Whole(edge.Value)
		if s.Comps(phi) == 1 {
			src = s.Chase(src)
		}
		switch {
		case src.Value == phi:
		case s.Op(src.Value) == ir.OpUndef:
			someUndefined = true
		case only.Value != ir.None && src != only:
			return only, someUndefined, false
		default:
			only = src
		}
	}
	return only, someUndefined, true
}

// precedes reports whether a value is known on every edge of a phi.
func precedes(c *pass.Context, v, phi ir.Value) bool {
	g := c.CFG()
	return int(v) < len(g.BlockOf) && g.BlockOf[v] != g.BlockOf[phi] && g.Dominates(g.BlockOf[v], g.BlockOf[phi])
}
