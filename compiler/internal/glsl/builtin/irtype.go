package builtin

import (
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

var irScalars = [...]ir.Scalar{
	types.Bool: ir.Bool1, types.Int: ir.Int32, types.Uint: ir.Uint32, types.Float: ir.Float32,
	types.Reference: {Kind: ir.Uint, Bits: 64},
}

var irDims = [...]int32{
	types.Dim1D:          ir.Dim1D,
	types.Dim2D:          ir.Dim2D,
	types.Dim3D:          ir.Dim3D,
	types.DimCube:        ir.DimCube,
	types.DimRect:        ir.DimRect,
	types.DimBuffer:      ir.DimBuffer,
	types.DimMultisample: ir.DimMS,
	types.DimExternal:    ir.Dim2D,
}

// ScalarOf returns the IR's type for components of a kind.
func ScalarOf(kind types.Kind) ir.Scalar {
	return irScalars[kind]
}

// OpaqueType returns the IR's type for a sampler or an image.
func OpaqueType(t *types.Type, format string) ir.Type {
	result := ir.Type{
		Shape:   ir.ShapeSampler,
		Scalar:  ScalarOf(t.Texel),
		Dim:     irDims[t.Dim],
		Arrayed: t.Arrayed,
		Shadow:  t.Shadow,
	}
	if t.Kind == types.Image {
		result.Shape = ir.ShapeImage
		result.Format = format
	}
	return result
}

// DescribeTexture sets the indices that an instruction has for a sampler or an image.
func DescribeTexture(in *ir.Instr, t *types.Type) {
	in.Set(ir.Dim, irDims[t.Dim])
	if t.Arrayed {
		in.Set(ir.Arrayed, 1)
	}
	if in.Op.Has(ir.DataKind) {
		in.Set(ir.DataKind, int32(ScalarOf(t.Texel).Kind))
	}
}

// BasicType returns the IR's type for a scalar, a vector or a matrix. stride is
// between a matrix's columns, or its rows. With wideBools, a boolean takes a word.
func BasicType(s *ir.Shader, t *types.Type, stride int32, rowMajor, wideBools bool) ir.Type {
	vector := ir.Type{Shape: ir.ShapeVector, Scalar: ScalarOf(t.Kind), Comps: int32(t.Rows)}
	vector.Scalar.Bits = t.Bits
	if t.Kind == types.Bool && wideBools {
		vector.Scalar.Bits = 32
	}
	if !t.IsMatrix() {
		return vector
	}
	if rowMajor {
		vector.Stride = stride
		stride = int32(t.ComponentBytes())
	}
	return ir.Type{Shape: ir.ShapeArray, Matrix: true, Elem: s.AddType(vector), Len: int32(t.Cols), Stride: stride}
}
