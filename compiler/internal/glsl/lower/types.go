package lower

import (
	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
	"nirlab/internal/limits"
)

// layout is how the values of a variable lie in its storage.
type layout struct {
	packing  types.Packing
	rowMajor bool
	visible  bool   // from outside the shader, so that a boolean takes a word
	format   string // of an image
}

var private = layout{packing: types.Tight}

type typeKey struct {
	t *types.Type
	layout
}

func (l *lowerer) typeOf(t *types.Type, lay layout) ir.TypeID {
	id, known := l.typeIDs[typeKey{t, lay}]
	if !known {
		id = l.s.AddType(l.describe(t, lay))
		l.typeIDs[typeKey{t, lay}] = id
		if id > limits.Types {
			token.Fatalf(l.at, "the shader has more different types than the limit of %d", limits.Types)
		}
	}
	return id
}

func (l *lowerer) describe(t *types.Type, lay layout) ir.Type {
	extent := lay.packing.Measure(t, lay.rowMajor)
	switch t.Kind {
	case types.Array:
		elem := l.typeOf(t.Elem, lay)
		return ir.Type{Shape: ir.ShapeArray, Elem: elem, Len: int32(max(t.Len, 0)), Stride: int32(extent.Stride)}
	case types.Struct:
		fields := make([]ir.Field, len(t.Fields))
		for i, f := range t.Fields {
			inner := lay
			inner.rowMajor = lay.rowMajor || f.RowMajor
			fields[i] = ir.Field{Name: f.Name, Type: l.typeOf(f.Type, inner), Offset: int32(extent.Offsets[i])}
		}
		return ir.Type{Shape: ir.ShapeStruct, Fields: fields}
	case types.Sampler, types.Image:
		return builtin.OpaqueType(t, lay.format)
	case types.AtomicUint:
		return ir.Type{Shape: ir.ShapeVector, Scalar: ir.Uint32, Comps: 1}
	}
	return builtin.BasicType(l.s, t, int32(extent.Stride), lay.rowMajor, lay.visible)
}

// blockType is typeOf for a block, or an array of blocks.
func (l *lowerer) blockType(t *types.Type, lay layout) ir.TypeID {
	if t.Kind == types.Array {
		return l.s.AddType(ir.Type{Shape: ir.ShapeArray, Elem: l.blockType(t.Elem, lay), Len: int32(t.Len)})
	}
	block := l.describe(t, lay)
	block.Block = true
	return l.s.AddType(block)
}
