package source

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// FlattenNestedIfs turns "if (a) if (b) work" into "if (a && b) work".
var FlattenNestedIfs = pass.Optional("flatten_nested_ifs",
	"Joins the conditions of an if and of the one that is its only statement.", flattenNestedIfs)

func flattenNestedIfs(c *pass.Context) (changed bool) {
	s := c.S
	if !s.Contains(ir.OpIf) {
		return false
	}
	g := c.CFG()
	var outers []ir.Value
	for v := range s.All() {
		if s.Op(v) == ir.OpIf && holdsOnlyAnIf(s, g, v) {
			outers = append(outers, v)
		}
	}
	for _, outer := range outers {
		middle, end := s.Else(outer), s.End(outer)
		inner := s.Start(s.Prev(middle))
		b := s.Before(inner)
		s.SetArg(inner, 0, b.ALU(ir.OpIAnd, s.Arg(outer, 0), s.Arg(inner, 0)))
		s.Remove(outer)
		s.Remove(middle)
		s.Remove(end)
	}
	return outers != nil
}

func holdsOnlyAnIf(s *ir.Shader, g *ir.CFG, outer ir.Value) bool {
	last := s.Prev(s.Else(outer))
	if s.Op(last) != ir.OpEndIf || !isOneSided(s, outer) || !isOneSided(s, s.Start(last)) {
		return false
	}
	for v := range s.Between(outer, s.Start(last)) {
		// A call of a built-in function is a statement of its own in Mesa.
		if isBuiltinCall(s.Op(v)) || !isInterior(s, g, v) {
			return false
		}
	}
	return true
}

// isOneSided reports whether an if has no second branch, and gives no value.
func isOneSided(s *ir.Shader, ifMarker ir.Value) bool {
	end := s.End(ifMarker)
	return s.Next(s.Else(ifMarker)) == end && s.Op(s.Next(end)) != ir.OpPhi
}
