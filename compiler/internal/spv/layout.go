package spv

import (
	"cmp"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
	"nirlab/internal/limits"
)

// layout is how the values of a variable lie in its storage.
type layout struct {
	packing  types.Packing // unless explicit
	explicit bool          // decorations give the offsets and strides
	block    bool          // the struct, inside any arrays, is a buffer of its own
	// These come from the member that a matrix is part of.
	rowMajor     bool
	matrixStride int32
}

var private = layout{packing: types.Tight}

type typeKey struct {
	typ *typeInfo
	layout
}

func (t *translator) irType(typ *typeInfo, lay layout) ir.TypeID {
	result, known := t.irTypes[typeKey{typ, lay}]
	if !known {
		result = t.s.AddType(t.describe(typ, lay))
		t.irTypes[typeKey{typ, lay}] = result
		t.within(int(result), limits.Types, "different types")
	}
	return result
}

func (t *translator) describe(typ *typeInfo, lay layout) ir.Type {
	g := typ.glsl
	switch g.Kind {
	case types.Void:
		t.unsupported("variables that hold pointers")
	case types.Array:
		return t.describeArray(typ, lay)
	case types.Struct:
		return t.describeStruct(typ, lay)
	case types.Sampler, types.Image:
		return builtin.OpaqueType(g, typ.format)
	}
	t.expectAligned(int(lay.matrixStride), g)
	stride := cmp.Or(lay.matrixStride, int32(lay.packing.Measure(g, lay.rowMajor).Stride))
	return builtin.BasicType(t.s, g, stride, lay.rowMajor, lay.packing != types.Tight)
}

func (t *translator) describeArray(typ *typeInfo, lay layout) ir.Type {
	array := ir.Type{Shape: ir.ShapeArray, Elem: t.irType(typ.parts[0], lay), Len: int32(max(typ.glsl.Len, 0))}
	switch {
	case lay.block || typ.glsl.IsOpaque():
		return array
	case lay.explicit:
		array.Stride = t.bytes(whole(typ.id), decorArrayStride)
		t.expect(array.Stride >= max(t.s.Type(array.Elem).Size, 1), "an ArrayStride that has room for an element")
		t.expectAligned(int(array.Stride), typ.glsl)
	default:
		array.Stride = int32(lay.packing.Measure(typ.glsl, false).Stride)
	}
	t.checkBlockBytes(int(array.Len) * int(array.Stride))
	return array
}

func (t *translator) describeStruct(typ *typeInfo, lay layout) ir.Type {
	result := ir.Type{Shape: ir.ShapeStruct, Block: lay.block, Fields: make([]ir.Field, len(typ.parts))}
	offsets := lay.packing.Measure(typ.glsl, false).Offsets
	for i, part := range typ.parts {
		which := typ.member(i)
		inner := layout{packing: lay.packing, explicit: lay.explicit}
		if lay.explicit {
			t.expect(t.decorated(which, decorOffset), "an Offset for each member of a block")
			offsets[i] = int(t.bytes(which, decorOffset))
			t.expectAligned(offsets[i], part.glsl)
			inner.rowMajor = t.decorated(which, decorRowMajor)
			inner.matrixStride = t.bytes(which, decorMatrixStride)
			t.checkBlockBytes(int(inner.matrixStride) * ir.MaxComps)
		}
		fieldType := t.irType(part, inner)
		result.Fields[i] = ir.Field{Name: typ.glsl.Fields[i].Name, Type: fieldType, Offset: int32(offsets[i])}
		t.checkBlockBytes(offsets[i] + int(t.s.Type(fieldType).Size))
	}
	return result
}

// bytes returns an offset or a stride, or 0 if there is none.
func (t *translator) bytes(target member, kind uint32) int32 {
	value, _ := t.decoration(target, kind)
	t.checkBlockBytes(int(value))
	return int32(value)
}

func (t *translator) expectAligned(bytes int, typ *types.Type) {
	align := types.Tight.Measure(typ.Innermost(), false).Align
	t.expect(bytes%align == 0, "offsets and strides that are multiples of the size of a component")
}

func (t *translator) checkBlockBytes(bytes int) {
	t.within(bytes, limits.BlockBytes, "bytes in a block")
}
