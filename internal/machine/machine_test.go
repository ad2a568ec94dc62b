package machine

import (
	"math"
	"slices"
	"testing"

	"nirlab/internal/ir"
)

func TestASeededTexelDependsOnEveryArgument(t *testing.T) {
	texture := &Texture{Shape: Shape{Axes: 2, Arrayed: true}, Seed: 1}
	base := Lookup{Coord: [4]float32{0.3, 0.6, 1}, Lod: 1, Shadow: true, Reference: 0.5}
	for name, change := range map[string]func(*Lookup){
		"x":         func(l *Lookup) { l.Coord[0] += 0.01 },
		"y":         func(l *Lookup) { l.Coord[1] += 0.01 },
		"swap":      func(l *Lookup) { l.Coord[0], l.Coord[1] = l.Coord[1], l.Coord[0] },
		"layer":     func(l *Lookup) { l.Coord[2]++ },
		"level":     func(l *Lookup) { l.Lod += 0.25 },
		"offset":    func(l *Lookup) { l.Offset[1] = -1 },
		"reference": func(l *Lookup) { l.Reference = 0.25 },
		"gather":    func(l *Lookup) { l.Gather = true },
	} {
		other := base
		change(&other)
		if texture.Sample(&other) == texture.Sample(&base) {
			t.Errorf("%s changes nothing", name)
		}
	}
	fetched := []Texel{texture.Fetch([3]int32{}, 0), texture.Fetch([3]int32{}, 1),
		texture.Fetch([3]int32{1}, 0), texture.Fetch([3]int32{0, 1}, 0), texture.Fetch([3]int32{0, 0, 1}, 0)}
	for i, texel := range fetched {
		if slices.Index(fetched, texel) != i {
			t.Errorf("fetch %d repeats an earlier one", i)
		}
	}
}

func TestACubeIsReadByDirection(t *testing.T) {
	cube := &Texture{Shape: Shape{Axes: 3, Cube: true}}
	if cube.Sample(&Lookup{Coord: [4]float32{1, -4, 2}}) != cube.Sample(&Lookup{Coord: [4]float32{0.25, -1, 0.5}}) {
		t.Error("the length of the coordinate matters")
	}
}

func TestFiltering(t *testing.T) {
	gray := func(value float32) Texel { return FloatTexel([4]float32{value}) }
	texture := &Texture{Shape: Shape{Axes: 1}, Levels: []Level{
		{[3]int{2, 1, 1}, []Texel{gray(0), gray(8)}}, {[3]int{1, 1, 1}, []Texel{gray(100)}},
	}}
	for _, test := range []struct {
		sampler      Sampler
		x, lod, want float32
	}{
		{Sampler{}, 0.6, 1, 8},
		{Sampler{}, 1.1, 0, 8},
		{Sampler{Wrap: [3]Wrap{Repeat}}, 1.1, 0, 0},
		{Sampler{MagLinear: true}, 0.375, 0, 2},
		{Sampler{Mipmaps: true}, 0, 0.6, 100},
		{Sampler{Mipmaps: true, MipLinear: true}, 0, 0.25, 25},
		{Sampler{BaseLevel: 1}, 0, 0, 100},
	} {
		texture.Sampler = test.sampler
		if got := texture.Sample(&Lookup{Coord: [4]float32{test.x}, Lod: test.lod}); got != gray(test.want) {
			t.Errorf("%+v: got %v", test, Floats(got)[0])
		}
	}
}

func TestAConstantVaryingKeepsItsBits(t *testing.T) {
	for _, value := range []float64{math.Copysign(0, -1), 0, math.Inf(-1), 0.1} {
		var vertex Slots
		vertex[0][0] = math.Float32bits(float32(value))
		var p Primitive
		p.SetPlanes([3]*Slots{&vertex, &vertex, &vertex})
		if got := p.Planes[0][0].At([2]float32{0.3, 0.4}); got != vertex[0][0] {
			t.Errorf("%v became %#x", value, got)
		}
	}
}

func TestAUniformHasOneValueInEveryLayout(t *testing.T) {
	bind := func(columnStride, rowStride, offset int32) *Buffer {
		s := ir.NewShader(ir.Vertex)
		column := s.AddType(ir.Type{Shape: ir.ShapeVector, Scalar: ir.Float32, Comps: 2, Stride: rowStride})
		matrix := s.AddType(ir.Type{Shape: ir.ShapeArray, Elem: column, Len: 2, Stride: columnStride, Matrix: true})
		s.AddVar(ir.Variable{Name: "m", Mode: ir.ModeUniform, Type: matrix, Offset: offset})
		s.UniformSize = 64
		return NewLayout(s).Bind(NewResources(7, Signed, 1)).UniformBuffer(0)
	}
	packed, rowMajor := bind(8, 4, 0).Words, bind(4, 16, 8).Words
	got := []uint32{rowMajor[2], rowMajor[6], rowMajor[3], rowMajor[7]}
	if !slices.Equal(got, packed[:4]) || packed[0] == packed[1] {
		t.Errorf("got %x, want %x", got, packed[:4])
	}
}
