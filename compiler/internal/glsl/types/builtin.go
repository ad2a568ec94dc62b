package types

import (
	"fmt"
	"slices"
	"sync"

	"nirlab/compiler/internal/glsl/lang"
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
	HalfType       = Scalar(Float, 16)
	DoubleType     = Scalar(Float, 64)
	Uint64Type     = Scalar(Uint, 64)
)

// Builtin is a type that has a keyword.
type Builtin struct {
	Type     *Type
	Feature  lang.Feature
	Reserved lang.Feature // where the word is not free for users even without the type
}

// Builtins returns the built-in types by keyword.
var Builtins = sync.OnceValue(func() map[string]Builtin {
	table := map[string]Builtin{
		"void":        {Type: VoidType},
		"atomic_uint": {AtomicUintType, lang.AtomicCounters, lang.Since(lang.Never, 300)},
	}
	for n := 1; n <= 4; n++ {
		for _, kind := range []Kind{Bool, Int, Float} {
			table[Vector(kind, n).Name] = Builtin{Type: Vector(kind, n)}
		}
		table[Vector(Uint, n).Name] = Builtin{Vector(Uint, n), lang.Integers, lang.Nowhere}
		doubles := DoubleType.Shaped(1, n)
		table[doubles.Name] = Builtin{doubles, lang.Doubles, lang.Always}
	}
	addMatrixNames(table, "", FloatType, lang.GLSL120)
	addMatrixNames(table, "d", DoubleType, lang.Doubles)
	for n := 2; n <= 4; n++ {
		table[Matrix(n, n).Name] = Builtin{Type: Matrix(n, n)}
	}
	for _, b := range slices.Concat(Opaques(), vulkanOpaques()) {
		table[b.Type.Name] = b
	}
	addSizedNames(table)
	return table
})

func addMatrixNames(table map[string]Builtin, prefix string, component *Type, feature lang.Feature) {
	for cols := 2; cols <= 4; cols++ {
		table[fmt.Sprint(prefix, "mat", cols)] = Builtin{component.Shaped(cols, cols), feature, lang.Nowhere}
		for rows := 2; rows <= 4; rows++ {
			name := fmt.Sprintf("%smat%dx%d", prefix, cols, rows)
			table[name] = Builtin{component.Shaped(cols, rows), feature, lang.Nowhere}
		}
	}
}

// addSizedNames adds the names that spell out a size, such as uint8_t and f32vec4.
func addSizedNames(table map[string]Builtin) {
	add := func(kind Kind, size uint8, feature lang.Feature) {
		for n := 1; n <= 4; n++ {
			t := Scalar(kind, size).Shaped(1, n)
			table[t.sizedName()] = Builtin{t, feature, lang.Nowhere}
		}
	}
	for _, kind := range []Kind{Int, Uint} {
		add(kind, 8, lang.Int8.Or(lang.Storage8))
		add(kind, 16, lang.Int16.Or(lang.Storage16))
		add(kind, 32, lang.Int32Names)
		add(kind, 64, lang.Int64)
	}
	add(Float, 16, lang.Halves.Or(lang.Storage16))
	add(Float, 32, lang.Float32Names)
	add(Float, 64, lang.Float64Names)
	addMatrixNames(table, "f16", HalfType, lang.Halves)
	addMatrixNames(table, "f32", FloatType, lang.Float32Names)
	addMatrixNames(table, "f64", DoubleType, lang.Float64Names)
}

// Arithmetic returns the dialects that compute with a type's components. Others may only store and convert them.
func (t *Type) Arithmetic() lang.Feature {
	switch {
	case !t.IsSized():
		return lang.Always
	case t.Kind == Float && t.Bits == 16:
		return lang.Halves
	case t.Kind == Float:
		return lang.Doubles
	case t.Bits == 8:
		return lang.Int8
	case t.Bits == 16:
		return lang.Int16
	}
	return lang.Int64
}

// Named returns the built-in type of a keyword, or nil.
func Named(name string) *Type { return Builtins()[name].Type }
