package lower

import (
	"cmp"

	"nirlab/internal/ir"
	"nirlab/passes/internal/deref"
)

// A chain of derefs from a device address becomes a sum of 64 bits. Indices are signed.
//
//	load_deref (deref_cast %1).a[%2], with a at byte 16   =>  load_global (%1 + i2i64(%2) * stride + 16)

var globalSpace = space{
	load: ir.OpLoadGlobal, store: ir.OpStoreGlobal, atomic: ir.OpGlobalAtomic, swap: ir.OpGlobalAtomicSwap,
}

func lowerGlobal(s *ir.Shader) bool {
	var a memoryAccess
	changed := s.Contains(ir.OpDerefCast) && rewriteEach(s, func(v ir.Value) bool {
		if !deref.IsPhysicalAccess(s, v) {
			return false
		}
		a.begin(s, v, globalSpace)
		cast := s.At(a.path.Root)
		a.variable = &ir.Variable{Access: cast.Get(ir.Access)}
		// Unless the source promises more, a pointer is aligned as what is accessed through it.
		a.alignMul = cmp.Or(cast.Get(ir.AlignMul), min(a.accessed.Scalar.Bytes(), ir.WordBytes), 1)
		a.alignOffset = cast.Get(ir.AlignOffset)
		s.Replace(v, a.lower(v))
		return true
	})
	return changed && deref.RemoveDead(s)
}

// deviceAddress returns the address of a byte of what is accessed.
func (a *memoryAccess) deviceAddress(offset int32) ir.Value {
	address := a.S.Arg(a.path.Root, 0)
	for _, step := range a.path.Steps {
		if step.Index != ir.None {
			stride := a.Const(64, uint64(step.Stride()))
			address = a.ALU(ir.OpIAdd, address, a.ALU(ir.OpIMul, a.ALU(ir.OpI2I64, step.Index), stride))
		}
	}
	if constant := int64(offset) + a.path.LongConstant(); constant != 0 {
		address = a.ALU(ir.OpIAdd, address, a.Const(64, uint64(constant)))
	}
	return address
}
