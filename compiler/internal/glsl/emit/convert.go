package emit

import (
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// irKinds has the IR's name for each kind of component.
var irKinds = [...]ir.Kind{types.Bool: ir.Bool, types.Int: ir.Int, types.Uint: ir.Uint, types.Float: ir.Float}

// Convert reads a vector's components as one kind, and changes them to the components of a type.
func (e *Emitter) Convert(v Vec, from types.Kind, to *types.Type) Vec {
	switch {
	case v.bits == to.Bits && (from == types.Float) == (to.Kind == types.Float):
		return v
	case to.Kind == types.Bool:
		return e.Op(ByKind{ir.OpF2B1, ir.OpI2B1, ir.OpI2B1}.For(from), v)
	}
	return e.Op(ir.ConversionOp(irKinds[from], ir.Scalar{Kind: irKinds[to.Kind], Bits: to.Bits}), v)
}

// ConvertColumns is Convert for a scalar, a vector or a matrix.
func (e *Emitter) ConvertColumns(value Value, from types.Kind, to *types.Type) Value {
	return e.Columns(len(value), func(i int) Vec { return e.Convert(value[i], from, to) })
}

// Resized changes the size of numbers, and keeps their kind.
func (e *Emitter) Resized(v Vec, kind types.Kind, size uint8) Vec {
	return e.Convert(v, kind, types.Scalar(kind, size))
}

// repackings has the ops that join and cut, by the sizes of the whole and of a part. With at most
// four components to a vector, the only other pair is 16 and 8, which takes a shift.
var repackings = map[[2]uint8]struct{ pack, unpack ir.Op }{
	{64, 32}: {ir.OpPack64From2x32, ir.OpUnpack64To2x32},
	{64, 16}: {ir.OpPack64From4x16, ir.OpUnpack64To4x16},
	{32, 16}: {ir.OpPack32From2x16, ir.OpUnpack32To2x16},
	{32, 8}:  {ir.OpPack32From4x8, ir.OpUnpack32To4x8},
}

// Bitcast cuts the same bits into components of another size. The first component has the lowest bits.
func (e *Emitter) Bitcast(v Vec, size uint8) (result Vec) {
	switch {
	case size > v.bits:
		parts := int(size / v.bits)
		for first := 0; first < v.Size(); first += parts {
			group := Generate(parts, func(i int) Vec { return v.At(first + i) })
			result.Append(e.pack(group, size))
		}
	case size < v.bits:
		for c := range v.Size() {
			result.Append(e.unpack(v.At(c), size))
		}
	default:
		return v
	}
	return result
}

func (e *Emitter) pack(parts Vec, size uint8) Vec {
	if op := repackings[[2]uint8{size, parts.bits}].pack; op != 0 {
		return e.Op(op, parts)
	}
	wide := e.Resized(parts, types.Uint, size)
	return e.Op(ir.OpIOr, wide.At(0), e.Op(ir.OpIShl, wide.At(1), Int(int(parts.bits))))
}

func (e *Emitter) unpack(whole Vec, size uint8) Vec {
	if op := repackings[[2]uint8{whole.bits, size}].unpack; op != 0 {
		return e.Op(op, whole)
	}
	high := e.Op(ir.OpUShr, whole, Int(int(size)))
	return e.Resized(Join(whole, high), types.Uint, size)
}
