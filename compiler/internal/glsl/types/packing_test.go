package types

import (
	"slices"
	"testing"
)

func structOf(members ...*Type) *Type {
	fields := make([]Field, len(members))
	for i, t := range members {
		fields[i] = Field{Type: t, Offset: -1}
	}
	return StructOf("S", fields)
}

func TestOffsets(t *testing.T) {
	vec2, vec3, mat2x3 := Vector(Float, 2), Vector(Float, 3), Matrix(2, 3)
	// The example of the ARB_uniform_buffer_object specification.
	inner := structOf(Vector(Uint, 3), vec2, ArrayOf(FloatType, 2), vec2, ArrayOf(Matrix(3, 3), 2))
	example := structOf(FloatType, vec2, vec3, structOf(IntType, Vector(Bool, 2)), FloatType,
		ArrayOf(FloatType, 2), mat2x3, ArrayOf(inner, 2))
	placed := structOf(FloatType, mat2x3, FloatType, FloatType)
	placed.Fields[1].RowMajor = true
	placed.Fields[2].Offset = 100
	placed.Fields[3].Align = 64
	for _, test := range []struct {
		packing Packing
		t       *Type
		offsets []int
		size    int
	}{
		{Std140, example, []int{0, 8, 16, 32, 48, 64, 96, 128}, 480},
		{Std430, example, []int{0, 8, 16, 32, 48, 52, 64, 96}, 384},
		{Tight, example, []int{0, 4, 12, 24, 36, 40, 48, 72}, 288},
		{Std430, placed, []int{0, 8, 100, 128}, 136},
	} {
		got := test.packing.Measure(test.t, false)
		if !slices.Equal(got.Offsets, test.offsets) || got.Size != test.size {
			t.Errorf("packing %d: got %v in %d bytes, want %v in %d",
				test.packing, got.Offsets, got.Size, test.offsets, test.size)
		}
	}
}
