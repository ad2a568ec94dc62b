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
	always, nowhere := lang.Always, lang.Nowhere
	doubles := lang.Since(400, lang.Never)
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
