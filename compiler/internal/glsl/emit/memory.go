package emit

import "nirlab/internal/ir"

// EachVector visits the derefs of the vectors in what a deref refers to. It
// calls check before each part, since a few words of source can make very many.
func (e *Emitter) EachVector(deref ir.Value, check func(), visit func(deref ir.Value)) {
	t := e.B.S.Type(e.B.S.DerefType(deref))
	if t.Shape == ir.ShapeVector {
		visit(deref)
	}
	for i := range t.Fields {
		check()
		e.EachVector(e.B.DerefStruct(deref, i), check, visit)
	}
	for i := range t.Len {
		check()
		e.EachVector(e.B.DerefArray(deref, e.B.Int(i)), check, visit)
	}
}

// IsCommonMemory reports whether several invocations can write the variables of a mode.
func IsCommonMemory(mode ir.Mode) bool { return mode == ir.ModeSSBO || mode == ir.ModeShared }

// isWideBool reports whether a deref refers to booleans that take a word each.
func (e *Emitter) isWideBool(deref ir.Value) bool {
	scalar := e.B.S.Type(e.B.S.DerefType(deref)).Scalar
	return scalar.Kind == ir.Bool && scalar.Bits != 1
}

// LoadVector reads a scalar or a vector.
func (e *Emitter) LoadVector(deref ir.Value) Vec {
	v := e.Result(e.B.Load(deref))
	if !e.isWideBool(deref) {
		return v
	}
	// The driver fills the default block, with all ones for true. An application may put any word in a buffer.
	if id, known := e.B.S.DerefVar(deref); known && e.B.S.Var(id).Mode == ir.ModeUniform && !e.B.S.Vulkan {
		return e.Op(ir.OpB2B1, v)
	}
	return e.Op(ir.OpINe, v, Int(0))
}

// StoreVector writes a scalar or a vector, and returns the store.
func (e *Emitter) StoreVector(deref ir.Value, v Vec) ir.Value {
	if e.isWideBool(deref) {
		v = e.Op(ir.OpB2I32, v)
	}
	return e.B.Store(deref, e.Def(v))
}

// Words returns a constant as it lies when tightly packed.
func (value Value) Words() (list []uint32) {
	for _, v := range value {
		for c := range v.Size() {
			list = append(list, v.Bits(c))
		}
	}
	return list
}
