package memory

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/deref"
	"nirlab/passes/internal/pass"
	"nirlab/passes/internal/ranges"
)

// ShrinkArrays may bring an array down to a length at which it stays out of scratch memory.
//
//	float a[20]; a[0] = %1; ... a[19] = %2; use a[i & 3]   =>  float a[4]; a[0] = %1; ...; use a[i & 3]
var ShrinkArrays = pass.Optional("shrink_vec_array_vars",
	"Cuts a private array after the last element that an index can reach for a load.", shrinkArrays)

func shrinkArrays(c *pass.Context) (changed bool) {
	s := c.S
	if !s.Contains(ir.OpDerefArray) || !deref.Declares(s, ir.Mode.IsPrivate) {
		return false
	}
	needed := make([]int32, len(s.Vars))
	for v := range s.All() {
		id, index := elementOf(s, v)
		if index == ir.None || s.Op(v) == ir.OpStoreDeref && s.Op(index) == ir.OpConst {
			continue
		}
		last := uint64(s.Type(s.Var(id).Type).Len - 1)
		needed[id] = max(needed[id], int32(min(ranges.UpperBound(s, ir.Chan(index, 0)), last))+1)
	}
	for id, length := range needed {
		if t := *s.Type(s.Vars[id].Type); length > 0 && length < t.Len && !t.Matrix && s.Vars[id].Init == nil {
			t.Len = length
			s.Vars[id].Type = s.AddType(t)
			changed = true
		}
	}
	if changed {
		dropElementsBeyond(s)
	}
	return changed
}

// elementOf returns the private array that an instruction goes into, and the first index on its way, or None.
func elementOf(s *ir.Shader, access ir.Value) (ir.VarID, ir.Value) {
	if !deref.Mode(s, access).IsPrivate() {
		return 0, ir.None
	}
	index, part := ir.None, s.Arg(access, 0)
	for ; s.Op(part) != ir.OpDerefVar; part = s.Arg(part, 0) {
		index = ir.None
		if s.Op(part) == ir.OpDerefArray && s.Type(s.DerefType(s.Arg(part, 0))).Shape == ir.ShapeArray {
			index = s.Arg(part, 1)
		}
	}
	return ir.VarID(s.At(part).Get(ir.Var)), index
}

func dropElementsBeyond(s *ir.Shader) {
	for v := range s.All() {
		if in := s.At(v); in.Op == ir.OpDerefVar {
			in.Set(ir.DerefType, int32(s.Vars[in.Get(ir.Var)].Type))
		} else if id, index := elementOf(s, v); index != ir.None && in.Op == ir.OpStoreDeref {
			if n, isConstant := s.ConstScalar(index); isConstant && n >= uint64(s.Type(s.Var(id).Type).Len) {
				s.Remove(v)
			}
		}
	}
	deref.RemoveDead(s)
}
