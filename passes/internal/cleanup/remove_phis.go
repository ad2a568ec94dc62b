package cleanup

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/internal/switches"
	"nirlab/passes/internal/pass"
)

// A phi chooses nothing if its edges bring one value, apart from the phi itself and undefined
// values. Where one is undefined, the value must dominate the phi to take its place.
//
//	%2 = phi entry: %1, back: %2; use %2   =>  use %1

var equalSources = switches.Toggle("remove_phis.equal_sources", false,
	"Counts equal constants and ALU instructions as one value, and computes that before the branches if it can.")

// RemovePhis removes each phi that has only one value to choose.
var RemovePhis = pass.Optional("remove_phis",
	"Removes phis whose sources are all the same value.", removePhis, equalSources)

func removePhis(c *pass.Context) (changed bool) {
	s := c.S
	if !s.Contains(ir.OpPhi) {
		return false
	}
	takesEquals := c.Settings.On(equalSources)
	for v := range s.All() {
		if s.Op(v) != ir.OpPhi {
			continue
		}
		only, onAllEdges, ok := onlySource(s, v, takesEquals)
		if ok && !onAllEdges && only.Value != ir.None && !precedes(c, only.Value, v) {
			ok = takesEquals && hoist(c, &only, v)
		}
		if !ok {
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
func onlySource(s *ir.Shader, phi ir.Value, takesEquals bool) (only ir.Src, onAllEdges, ok bool) {
	onAllEdges = true
	for _, edge := range s.Srcs(phi) {
		src := ir.Whole(edge.Value)
		if s.Comps(phi) == 1 {
			src = s.Chase(src)
		}
		switch {
		case src.Value == phi, src == only:
		case s.Op(src.Value) == ir.OpUndef:
			onAllEdges = false
		case only.Value == ir.None:
			only = src
		case takesEquals && src.Swizzle == only.Swizzle && isCopyable(s, src.Value) &&
			equal(s, only.Value, src.Value) && s.At(only.Value).Flags == s.At(src.Value).Flags:
			onAllEdges = false
		default:
			return only, false, false
		}
	}
	return only, onAllEdges, true
}

func isCopyable(s *ir.Shader, v ir.Value) bool {
	return s.Op(v) == ir.OpConst || s.Op(v).Class() == ir.ClassALU && !s.Op(v).Is(ir.Derivative)
}

// hoist replaces a source with a copy at the end of the phi's immediate dominator, if its operands are known there.
func hoist(c *pass.Context, src *ir.Src, phi ir.Value) bool {
	s, g := c.S, c.CFG()
	comesLater := func(operand ir.Src) bool { return !precedes(c, operand.Value, phi) }
	block := g.Blocks[g.BlockOf[phi]]
	if !block.Reachable || !isCopyable(s, src.Value) || slices.ContainsFunc(s.Srcs(src.Value), comesLater) {
		return false
	}
	b := ir.Builder{S: s, Cursor: g.Blocks[block.Idom].Exit, Line: s.At(src.Value).Line, Flags: s.At(src.Value).Flags}
	src.Value = b.Duplicate(src.Value)
	return true
}

// precedes reports whether a value is known on every edge of a phi.
func precedes(c *pass.Context, v, phi ir.Value) bool {
	g := c.CFG()
	return int(v) < len(g.BlockOf) && g.BlockOf[v] != g.BlockOf[phi] && g.Dominates(g.BlockOf[v], g.BlockOf[phi])
}
