package types

import (
	"fmt"
	"slices"
	"sync"

	"nirlab/compiler/internal/glsl/lang"
)

var (
	vectors  = makeVectors()
	matrices = makeMatrices()
)

// The types that the front end names itself.
var (
	InvalidType    = &Type{Kind: Invalid, Name: "<error>"}
	VoidType       = &Type{Kind: Void, Name: "void"}
	AtomicUintType = &Type{Kind: AtomicUint, Name: "atomic_uint"}
	BoolType       = Vector(Bool, 1)
	IntType        = Vector(Int, 1)
	UintType       = Vector(Uint, 1)
	FloatType      = Vector(Float, 1)
)

var prefixes = map[Kind]string{Bool: "b", Int: "i", Uint: "u", Float: ""}

func makeVectors() (table [Float + 1][5]*Type) {
	for kind, scalar := range map[Kind]string{Bool: "bool", Int: "int", Uint: "uint", Float: "float"} {
		table[kind][1] = &Type{Kind: kind, Name: scalar, Rows: 1, Cols: 1}
		for n := 2; n <= 4; n++ {
			table[kind][n] = &Type{Kind: kind, Name: fmt.Sprint(prefixes[kind], "vec", n), Rows: n, Cols: 1}
		}
	}
	return table
}

func makeMatrices() (table [5][5]*Type) {
	for cols := 2; cols <= 4; cols++ {
		for rows := 2; rows <= 4; rows++ {
			table[cols][rows] = &Type{Kind: Float, Name: fmt.Sprintf("mat%dx%d", cols, rows), Rows: rows, Cols: cols}
		}
		table[cols][cols].Name = fmt.Sprint("mat", cols)
	}
	return table
}

// Vector returns the vector of n components, or for 1 the scalar.
func Vector(kind Kind, n int) *Type { return vectors[kind][n] }

// Matrix returns a matrix of floats.
func Matrix(cols, rows int) *Type { return matrices[cols][rows] }

// Builtin is a type that has a keyword.
type Builtin struct {
	Type     *Type // nil for the types made of doubles
	Feature  lang.Feature
	Reserved lang.Feature // where the word is not free for users even without the type
}

// Builtins returns the built-in types by keyword.
var Builtins = sync.OnceValue(func() map[string]Builtin {
	always, nowhere, doubles := lang.Always, lang.Nowhere, lang.Since(400, lang.Never)
	table := map[string]Builtin{
		"void":        {Type: VoidType},
		"double":      {nil, doubles, always},
		"atomic_uint": {AtomicUintType, lang.AtomicCounters, lang.Since(lang.Never, 300)},
	}
	for n := 1; n <= 4; n++ {
		for _, kind := range []Kind{Bool, Int, Float} {
			table[Vector(kind, n).Name] = Builtin{Type: Vector(kind, n)}
		}
		table[Vector(Uint, n).Name] = Builtin{Vector(Uint, n), lang.Integers, nowhere}
	}
	for cols := 2; cols <= 4; cols++ {
		table[fmt.Sprint("mat", cols)] = Builtin{Type: Matrix(cols, cols)}
		table[fmt.Sprint("dvec", cols)] = Builtin{nil, doubles, always}
		table[fmt.Sprint("dmat", cols)] = Builtin{nil, doubles, nowhere}
		for rows := 2; rows <= 4; rows++ {
			table[fmt.Sprintf("mat%dx%d", cols, rows)] = Builtin{Matrix(cols, rows), lang.GLSL120, nowhere}
			table[fmt.Sprintf("dmat%dx%d", cols, rows)] = Builtin{nil, doubles, nowhere}
		}
	}
	for _, b := range slices.Concat(Opaques(), vulkanOpaques()) {
		table[b.Type.Name] = b
	}
	addSizedNames(table)
	return table
})

// addSizedNames adds the other names of the 32-bit types, such as f32vec4.
func addSizedNames(table map[string]Builtin) {
	add := func(name string, t *Type) {
		feature := lang.Float32Types
		if t.IsInteger() {
			feature = lang.Int32Types
		}
		table[name] = Builtin{t, feature, lang.Nowhere}
	}
	for _, kind := range []Kind{Int, Uint, Float} {
		scalar := Vector(kind, 1)
		add(scalar.Name+"32_t", scalar)
		for n := 2; n <= 4; n++ {
			add(fmt.Sprint(scalar.Name[:1], "32vec", n), Vector(kind, n))
		}
	}
	for cols := 2; cols <= 4; cols++ {
		add(fmt.Sprint("f32mat", cols), Matrix(cols, cols))
		for rows := 2; rows <= 4; rows++ {
			add(fmt.Sprintf("f32mat%dx%d", cols, rows), Matrix(cols, rows))
		}
	}
}

// Named returns the built-in type of a keyword, or nil.
func Named(name string) *Type { return Builtins()[name].Type }

// shape is one of the shapes that samplers and images come in, with the
// dialects that have each variant. A zero Feature marks a missing variant.
type shape struct {
	suffix                        string
	dim                           Dim
	arrayed                       bool
	float, integer, shadow, image lang.Feature
}

func shapes() []shape {
	const never = lang.Never
	var (
		none           lang.Feature
		core           = lang.Since(110, 100)
		desktopInteger = lang.Since(130, never, "EXT_gpu_shader4")
		desktopImage   = lang.Since(420, never, "ARB_shader_image_load_store")
		array1D        = desktopInteger.Or("EXT_texture_array")
		bufferES       = []string{"EXT_texture_buffer", "OES_texture_buffer"}
		buffer         = lang.Since(140, 320, "EXT_gpu_shader4").Or(bufferES...)
		bufferImage    = lang.Since(420, 320, "ARB_shader_image_load_store").Or(bufferES...)
		cubeArrayImage = lang.Since(420, 320, "ARB_shader_image_load_store", "EXT_texture_cube_map_array", "OES_texture_cube_map_array")
		ms             = lang.Since(150, 310, "ARB_texture_multisample")
		msArray        = lang.Since(150, 320, "ARB_texture_multisample", "OES_texture_storage_multisample_2d_array")
		external       = lang.Only("OES_EGL_image_external", "OES_EGL_image_external_essl3")
	)
	return []shape{
		{"1D", Dim1D, false, lang.Desktop, desktopInteger, lang.Desktop, desktopImage},
		{"2D", Dim2D, false, core, lang.Integers, lang.Since(110, 300, "EXT_shadow_samplers"), lang.Images},
		{"3D", Dim3D, false, lang.Since(110, 300, "OES_texture_3D"), lang.Integers, none, lang.Images},
		{"Cube", DimCube, false, core, lang.Integers, lang.Integers, lang.Images},
		{"2DRect", DimRect, false, lang.TextureRectangle, lang.Since(140, never, "EXT_gpu_shader4"), lang.TextureRectangle, desktopImage},
		{"1DArray", Dim1D, true, array1D, desktopInteger, array1D, desktopImage},
		{"2DArray", Dim2D, true, lang.TextureArrays, lang.Integers, lang.TextureArrays, lang.Images},
		{"CubeArray", DimCube, true, lang.CubeArrays, lang.CubeArrays, lang.CubeArrays, cubeArrayImage},
		{"Buffer", DimBuffer, false, buffer, buffer, none, bufferImage},
		{"2DMS", DimMultisample, false, ms, ms, none, desktopImage},
		{"2DMSArray", DimMultisample, true, msArray, msArray, none, desktopImage},
		{"ExternalOES", DimExternal, false, external, none, none, none},
	}
}

// Opaques returns the sampler and image types.
var Opaques = sync.OnceValue(func() (list []Builtin) {
	for _, s := range shapes() {
		add := func(name string, kind, texel Kind, shadow bool, feature lang.Feature) {
			if feature == nil {
				return
			}
			reserved := lang.Since(lang.Never, 300)
			switch {
			case kind == Image || s.dim == DimBuffer:
				reserved = lang.GLSL130
			case s.dim == DimExternal || s.dim == DimCube && s.arrayed:
				reserved = lang.Nowhere
			}
			t := &Type{Kind: kind, Name: name, Dim: s.dim, Arrayed: s.arrayed, Shadow: shadow, Texel: texel}
			list = append(list, Builtin{t, feature, reserved})
		}
		add("sampler"+s.suffix, Sampler, Float, false, s.float)
		add("sampler"+s.suffix+"Shadow", Sampler, Float, true, s.shadow)
		add("image"+s.suffix, Image, Float, false, s.image)
		for _, texel := range []Kind{Int, Uint} {
			add(prefixes[texel]+"sampler"+s.suffix, Sampler, texel, false, s.integer)
			add(prefixes[texel]+"image"+s.suffix, Image, texel, false, s.image)
		}
	}
	return list
})

// Axes is how many coordinates address one layer of a sampler or an image.
func (t *Type) Axes() int {
	switch t.Dim {
	case Dim1D, DimBuffer:
		return 1
	case Dim3D, DimCube:
		return 3
	}
	return 2
}
