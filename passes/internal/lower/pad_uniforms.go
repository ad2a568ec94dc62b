package lower

import "nirlab/internal/ir"

const slotBytes = ir.MaxComps * ir.WordBytes

// padUniforms gives each vector of the default block a slot of its own.
func padUniforms(s *ir.Shader) {
	for id := range s.Vars {
		variable := &s.Vars[id]
		if variable.Mode != ir.ModeUniform || s.Type(variable.Type).Size == 0 {
			continue
		}
		packed := variable.Type
		variable.Type = padded(s, packed)
		if variable.Init != nil {
			init := make([]uint32, s.Type(variable.Type).Size/ir.WordBytes)
			spread(s, init, variable.Type, variable.Init, packed)
			variable.Init = init
		}
	}
	for v := range s.All() {
		switch in := s.At(v); in.Op {
		case ir.OpDerefVar:
			in.Set(ir.DerefType, int32(s.Vars[in.Get(ir.Var)].Type))
		case ir.OpDerefArray:
			in.Set(ir.DerefType, int32(s.Type(s.DerefType(s.Arg(v, 0))).Elem))
		case ir.OpDerefStruct:
			in.Set(ir.DerefType, int32(s.Type(s.DerefType(s.Arg(v, 0))).Fields[in.Get(ir.FieldIndex)].Type))
		}
	}
}

func padded(s *ir.Shader, id ir.TypeID) ir.TypeID {
	t := *s.Type(id)
	switch t.Shape {
	case ir.ShapeArray:
		t.Elem = padded(s, t.Elem)
		t.Stride = alignUp(s.Type(t.Elem).Size, slotBytes)
	case ir.ShapeStruct:
		fields := make([]ir.Field, len(t.Fields))
		size := int32(0)
		for i, field := range t.Fields {
			fields[i] = ir.Field{Name: field.Name, Type: padded(s, field.Type), Offset: size}
			size += alignUp(s.Type(fields[i].Type).Size, slotBytes)
		}
		t.Fields = fields
	default:
		return id
	}
	return s.AddType(t)
}

// spread copies a value from one layout of its type to another.
func spread(s *ir.Shader, to []uint32, toType ir.TypeID, from []uint32, fromType ir.TypeID) {
	wide, narrow := s.Type(toType), s.Type(fromType)
	part := func(toOffset int32, toPart ir.TypeID, fromOffset int32, fromPart ir.TypeID) {
		if s.Type(fromPart).Size != 0 && int(fromOffset/ir.WordBytes) < len(from) {
			spread(s, to[toOffset/ir.WordBytes:], toPart, from[fromOffset/ir.WordBytes:], fromPart)
		}
	}
	switch narrow.Shape {
	case ir.ShapeArray:
		for i := range narrow.Len {
			part(i*wide.Stride, wide.Elem, i*narrow.Stride, narrow.Elem)
		}
	case ir.ShapeStruct:
		for i, field := range narrow.Fields {
			part(wide.Fields[i].Offset, wide.Fields[i].Type, field.Offset, field.Type)
		}
	default:
		copy(to[:narrow.Size/ir.WordBytes], from)
	}
}
