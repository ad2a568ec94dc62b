package types

import (
	"fmt"
	"math/bits"
)

// basics holds every scalar, vector and matrix, by kind, size of a component, columns and rows.
var basics = makeBasics()

// sizeIndex numbers the sizes 8, 16, 32 and 64. A boolean's one bit comes first too.
func sizeIndex(size uint8) int { return bits.Len8(size / 16) }

func makeBasics() (table [Float + 1][4][5][5]*Type) {
	add := func(kind Kind, size uint8, mostCols int) {
		for cols := 1; cols <= mostCols; cols++ {
			for rows := min(cols, 2); rows <= 4; rows++ {
				t := &Type{Kind: kind, Bits: size, Rows: rows, Cols: cols}
				t.Name = t.usualName()
				table[kind][sizeIndex(size)][cols][rows] = t
			}
		}
	}
	add(Bool, 1, 1)
	for _, size := range []uint8{8, 16, 32, 64} {
		add(Int, size, 1)
		add(Uint, size, 1)
		if size > 8 {
			add(Float, size, 4)
		}
	}
	return table
}

var (
	scalarNames = map[Kind]string{Bool: "bool", Int: "int", Uint: "uint", Float: "float"}
	prefixes    = map[Kind]string{Bool: "b", Int: "i", Uint: "u", Float: ""}
)

// usualName is the name that core GLSL has for a basic type, if it has one.
func (t *Type) usualName() string {
	switch {
	case t.Kind == Float && t.Bits == 64:
		return t.shapeName("double", "d")
	case t.IsSized():
		return t.sizedName()
	}
	return t.shapeName(scalarNames[t.Kind], prefixes[t.Kind])
}

// sizedName is the name that spells out the size, such as f32vec4.
func (t *Type) sizedName() string {
	scalar := scalarNames[t.Kind]
	return t.shapeName(fmt.Sprint(scalar, t.Bits, "_t"), fmt.Sprint(scalar[:1], t.Bits))
}

func (t *Type) shapeName(scalar, prefix string) string {
	switch {
	case t.IsScalar():
		return scalar
	case t.IsVector():
		return fmt.Sprint(prefix, "vec", t.Rows)
	case t.Cols == t.Rows:
		return fmt.Sprint(prefix, "mat", t.Cols)
	}
	return fmt.Sprintf("%smat%dx%d", prefix, t.Cols, t.Rows)
}

// Scalar returns the scalar of a kind and size, or nil if there is none.
func Scalar(kind Kind, size uint8) *Type { return basics[kind][sizeIndex(size)][1][1] }

// Vector returns the vector of n booleans or 32-bit numbers, or for 1 the scalar.
func Vector(kind Kind, n int) *Type {
	if kind == Bool {
		return Scalar(Bool, 1).Shaped(1, n)
	}
	return Scalar(kind, 32).Shaped(1, n)
}

// Matrix returns a matrix of 32-bit floats.
func Matrix(cols, rows int) *Type { return FloatType.Shaped(cols, rows) }

// Shaped returns the scalar, vector or matrix that has t's components, or nil if there is none.
func (t *Type) Shaped(cols, rows int) *Type { return basics[t.Kind][sizeIndex(t.Bits)][cols][rows] }

// Component returns the scalar that a vector or a matrix is made of.
func (t *Type) Component() *Type { return t.Shaped(1, 1) }

// WithComponentsOf returns the type that has t's shape and another's components.
func (t *Type) WithComponentsOf(other *Type) *Type { return other.Shaped(t.Cols, t.Rows) }

// WithKind returns the scalar or vector of t's shape and size whose numbers are of another kind.
func (t *Type) WithKind(k Kind) *Type { return t.WithComponentsOf(Scalar(k, t.Bits)) }

// SameComponents reports whether two types are of one kind and, if they are basic, of one size.
func SameComponents(a, b *Type) bool { return a.Kind == b.Kind && a.Bits == b.Bits }

// IsSized reports whether t is made of numbers that have other than 32 bits.
func (t *Type) IsSized() bool { return t.Bits != 32 && t.IsNumeric() }

// ComponentBytes is the room that one component takes in memory, where a boolean is a word.
func (t *Type) ComponentBytes() int {
	if t.Bits < 8 {
		return ScalarSize
	}
	return int(t.Bits) / 8
}

// ColumnWords is how many of an interface's 32-bit components a scalar, a vector or one column takes.
func (t *Type) ColumnWords() int {
	if t.Bits == 64 {
		return 2 * t.Rows
	}
	return t.Rows
}

// Locations is how many a value takes as an input or an output. A vector of over 16 bytes takes two.
func (t *Type) Locations() int {
	switch {
	case t.Kind == Array:
		return min(max(t.Len, 1)*t.Elem.Locations(), manyScalars)
	case t.Kind == Struct:
		return t.locations
	case t.ColumnWords() > 4:
		return 2 * t.Cols
	}
	return max(t.Cols, 1)
}

// HasWide reports whether t or anything in it has 64-bit components.
func (t *Type) HasWide() bool {
	inner := t.Innermost()
	return inner.Bits == 64 || inner.wide
}

// FitsFrom reports whether a scalar or a vector can start at a component of its location.
func (t *Type) FitsFrom(component int) bool {
	isAligned := t.Bits != 64 || component%2 == 0
	return component == 0 || isAligned && component+t.ColumnWords() <= 4
}
