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
func IsCommonMemory(mode ir.Mode) bool {
	return mode == ir.ModeSSBO || mode == ir.ModeShared || mode == ir.ModeTaskPayload
}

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

// Words returns a constant as it lies in a variable of some type.
func (value Value) Words(s *ir.Shader, t ir.TypeID) []uint32 {
	if value == nil {
		return nil
	}
	words := make([]uint32, (s.Type(t).Size+ir.WordBytes-1)/ir.WordBytes)
	value.place(words, s, s.Type(t), 0)
	return words
}

// place writes the first vectors of a constant at an offset, and returns the rest.
func (value Value) place(words []uint32, s *ir.Shader, t *ir.Type, offset int32) Value {
	for _, field := range t.Fields {
		value = value.place(words, s, s.Type(field.Type), offset+field.Offset)
	}
	for i := range t.Len {
		value = value.place(words, s, s.Type(t.Elem), offset+i*t.Stride)
	}
	if t.Shape != ir.ShapeVector {
		return value
	}
	for c := range t.Comps {
		at := offset + c*t.Stride
		bits := value[0].AllBits(int(c))
		words[at/ir.WordBytes] |= uint32(bits) << (at % ir.WordBytes * 8)
		if t.Scalar.Bits == 64 {
			words[at/ir.WordBytes+1] = uint32(bits >> 32)
		}
	}
	return value[1:]
}

// IsCommonOutput reports whether a deref refers to an output that several invocations can write.
func (e *Emitter) IsCommonOutput(deref ir.Value) bool {
	s := e.B.S
	id, known := s.DerefVar(deref)
	return known && s.Var(id).Mode == ir.ModeOut && s.Stage.SharesOutputs()
}

// StoreComponent writes one component of a vector, and leaves the others alone.
func (e *Emitter) StoreComponent(deref ir.Value, index, scalar Vec) {
	size := int(e.B.S.Type(e.B.S.DerefType(deref)).Comps)
	for c := range size {
		branch := e.B.If(e.Def(e.Op(ir.OpIEq, index, Int(c))))
		store := e.StoreVector(deref, scalar.Resize(size))
		e.B.S.At(store).Set(ir.WriteMask, 1<<c)
		e.B.Leave(branch)
	}
}
