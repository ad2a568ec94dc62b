package lower

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// VectorIndex leaves components addressable only in memory that other invocations write.
var VectorIndex = pass.Lowering("lower_array_deref_of_vec",
	"Turns an indexed component of a vector into selects over the whole vector.", lowerVectorIndex)

func lowerVectorIndex(c *pass.Context) bool {
	s := c.S
	return s.Contains(ir.OpDerefArray) && rewriteAccesses(s, func(v ir.Value, mode ir.Mode) bool {
		if mode == ir.ModeSSBO || mode == ir.ModeShared || mode == ir.ModeTaskPayload {
			return false
		}
		component := s.Arg(v, 0)
		if s.Op(component) != ir.OpDerefArray {
			return false
		}
		vector, index := s.Arg(component, 0), s.Arg(component, 1)
		t := s.Type(s.DerefType(vector))
		if t.Shape != ir.ShapeVector {
			return false
		}
		b := s.Before(v)
		if s.Op(v) == ir.OpStoreDeref {
			storeComponent(&b, vector, index, s.Arg(v, 1), mode == ir.ModeOut && s.Stage.SharesOutputs())
			s.Remove(v)
			return true
		}
		whole := b.Duplicate(v, vector)
		s.At(whole).Comps = uint8(t.Comps)
		s.Replace(v, selectComponent(&b, whole, index))
		return true
	})
}

func selectComponent(b *ir.Builder, vector, index ir.Value) ir.Value {
	comps := b.S.Comps(vector)
	if c, ok := b.S.ConstScalar(index); ok && c < uint64(comps) {
		return b.Channel(vector, int(c))
	}
	return selectAmong(b, vector, index, 0, comps)
}

// selectAmong is a binary search, so an index out of range gets the nearest component.
func selectAmong(b *ir.Builder, vector, index ir.Value, low, high int) ir.Value {
	if high-low == 1 {
		return b.Channel(vector, low)
	}
	middle := (low + high) / 2
	above := selectAmong(b, vector, index, middle, high)
	below := selectAmong(b, vector, index, low, middle)
	return b.ALU(ir.OpBcsel, b.ALU(ir.OpILt, index, b.Int(int32(middle))), below, above)
}

// storeComponent must not touch the other components of a vector that isShared among invocations.
func storeComponent(b *ir.Builder, vector, index, value ir.Value, isShared bool) {
	s := b.S
	comps := int(s.Type(s.DerefType(vector)).Comps)
	storeOnly := func(c int) {
		store := b.Store(vector, b.Read(ir.Chan(value, 0), comps))
		s.At(store).Set(ir.WriteMask, 1<<c)
	}
	if c, ok := s.ConstScalar(index); ok && c < uint64(comps) {
		storeOnly(int(c))
		return
	}
	if isShared {
		for c := range comps {
			test := b.If(b.ALU(ir.OpIEq, index, b.Int(int32(c))))
			storeOnly(c)
			b.Leave(test)
		}
		return
	}
	places := make([]uint64, comps)
	for c := range places {
		places[c] = uint64(c)
	}
	chosen := b.ALU(ir.OpIEq, index, b.Const(32, places...))
	b.Store(vector, b.ALU(ir.OpBcsel, chosen, value, b.Load(vector)))
}
