// Package types describes GLSL's types and how they lie in memory.
package types

import (
	"fmt"
	"slices"
	"strings"
)

// Kind is the class of a type. A vector or a matrix has the kind of its components.
type Kind uint8

// The kinds. Numbers of every size share the three numeric ones.
const (
	Invalid Kind = iota // of an expression whose error is already reported
	Void
	Bool
	Int
	Uint
	Float
	Sampler
	Image
	AtomicUint
	Struct
	Array
	Reference // the address of a buffer block, which is stored and passed as one 64-bit scalar
)

// Dim is the shape of a sampler or an image.
type Dim uint8

// The shapes.
const (
	Dim1D Dim = iota
	Dim2D
	Dim3D
	DimCube
	DimRect
	DimBuffer
	DimMultisample
	DimExternal
)

// The lengths of arrays that have none yet.
const (
	Unsized = 0  // to come from an initializer, a redeclaration or the indices used
	Runtime = -1 // the last member of a buffer block
)

// Type is a GLSL type. Built-in types and structs compare by pointer; use
// Equal where there may be arrays.
type Type struct {
	Kind       Kind
	Bits       uint8  // of each component of a scalar, a vector or a matrix; 1 for booleans
	Name       string // not for arrays
	Rows, Cols int    // of scalars (1, 1), vectors (n, 1) and matrices; otherwise 0

	Elem *Type
	Len  int
	// Needed is how many elements the constant indices of an Unsized array ask
	// for. Each declaration has its own such Type, which is sized in place.
	Needed int
	// Implicit says that the source does not give Len, which can therefore grow.
	Implicit bool

	Fields []Field

	Dim             Dim
	Arrayed, Shadow bool
	Texel           Kind
	Form            Form

	kinds                   uint16 // a bit for each Kind inside an aggregate
	scalars, vectors, nodes int    // totals of a struct
	locations               int
	wide                    bool // a struct holds 64-bit components
	depth                   int
}

// Field is a member of a struct or of a block.
type Field struct {
	Name      string
	Type      *Type
	Precision string

	// The rest is for members of blocks.
	RowMajor            bool
	Offset, Align       int // as declared; Offset is -1 and Align 0 when not
	ReadOnly, WriteOnly bool
}

// ArrayOf returns a new array type.
func ArrayOf(elem *Type, length int) *Type {
	return &Type{Kind: Array, Elem: elem, Len: length, kinds: elem.kinds | 1<<elem.Kind, depth: elem.depth + 1}
}

// ReferenceTo returns a new type for the address of a block.
func ReferenceTo(block string) *Type {
	return &Type{Kind: Reference, Bits: 64, Name: block, Rows: 1, Cols: 1}
}

// StructOf returns a new struct type.
func StructOf(name string, fields []Field) *Type {
	t := &Type{Kind: Struct, Name: name, Fields: fields}
	for _, f := range fields {
		t.kinds |= f.Type.kinds | 1<<f.Type.Kind
		t.scalars = min(t.scalars+f.Type.Scalars(), manyScalars)
		t.vectors = min(t.vectors+f.Type.Vectors(), manyScalars)
		t.locations = min(t.locations+f.Type.Locations(), manyScalars)
		t.wide = t.wide || f.Type.HasWide()
		t.nodes = min(t.nodes+1+f.Type.Innermost().nodes, manyScalars)
		t.depth = max(t.depth, f.Type.depth+1)
	}
	return t
}

// manyScalars is where counts saturate, far above any limit.
const manyScalars = 1 << 30

// Scalars counts the components of a value. An opaque value counts as one.
func (t *Type) Scalars() int {
	switch t.Kind {
	case Array:
		return min(max(t.Len, 1)*t.Elem.Scalars(), manyScalars)
	case Struct:
		return t.scalars
	}
	return max(t.Rows*t.Cols, 1)
}

// Vectors counts the scalars, vectors and matrix columns that make up a value.
func (t *Type) Vectors() int {
	switch t.Kind {
	case Array:
		return min(max(t.Len, 1)*t.Elem.Vectors(), manyScalars)
	case Struct:
		return t.vectors
	}
	return max(t.Cols, 1)
}

// Members counts the fields of a struct and of the structs in it, at every use.
func (t *Type) Members() int { return t.nodes }

// Depth is how many arrays and structs surround the type's deepest component.
func (t *Type) Depth() int { return t.depth }

// IsBasic reports whether t is a scalar, a vector or a matrix.
func (t *Type) IsBasic() bool { return t.Cols > 0 }

// IsScalar reports whether t is one boolean, number or reference.
func (t *Type) IsScalar() bool { return t.Cols == 1 && t.Rows == 1 }

// IsVector reports whether t is a vector of two to four components.
func (t *Type) IsVector() bool { return t.Cols == 1 && t.Rows > 1 }

// IsMatrix reports whether t is a matrix.
func (t *Type) IsMatrix() bool { return t.Cols > 1 }

// IsInteger reports whether t is a scalar or a vector of integers.
func (t *Type) IsInteger() bool { return t.Kind == Int || t.Kind == Uint }

// IsNumeric reports whether t is a scalar, a vector or a matrix of numbers.
func (t *Type) IsNumeric() bool { return t.IsInteger() || t.Kind == Float }

// IsUnsized reports whether t is an array without a length.
func (t *Type) IsUnsized() bool { return t.Kind == Array && t.Len <= 0 }

// Settle gives an array that is still Unsized the length that its indices need.
func (t *Type) Settle() {
	if t.Len == Unsized {
		t.Len = max(t.Needed, 1)
		t.Implicit = true
	}
}

// Holds reports whether a member or an element, at any depth, is of the kind.
func (t *Type) Holds(k Kind) bool { return t.kinds&(1<<k) != 0 }

// Contains reports whether t or anything in it is of one of the kinds.
func (t *Type) Contains(kinds ...Kind) bool {
	for _, k := range kinds {
		if t.Kind == k || t.Holds(k) {
			return true
		}
	}
	return false
}

// IsOpaque reports whether t is or contains a sampler, an image or an atomic counter.
func (t *Type) IsOpaque() bool { return t.Contains(Sampler, Image, AtomicUint) }

// Innermost returns t without its array dimensions.
func (t *Type) Innermost() *Type {
	for t.Kind == Array {
		t = t.Elem
	}
	return t
}

// Elements is the product of t's array dimensions, so 1 for other types.
func (t *Type) Elements() int { return t.Scalars() / t.Innermost().Scalars() }

// Indexed returns the type of t[i] and how many there are, or nil.
func (t *Type) Indexed() (*Type, int) {
	switch {
	case t.Kind == Array:
		return t.Elem, t.Len
	case t.IsMatrix():
		return t.Shaped(1, t.Rows), t.Cols
	case t.IsVector():
		return t.Component(), t.Rows
	}
	return nil, 0
}

// FieldIndex returns the position of a struct's field, or -1.
func (t *Type) FieldIndex(name string) int {
	return slices.IndexFunc(t.Fields, func(f Field) bool { return f.Name == name })
}

// Equal reports whether two types of one source are the same.
func Equal(a, b *Type) bool {
	for a.Kind == Array && b.Kind == Array && a.Len == b.Len {
		a, b = a.Elem, b.Elem
	}
	return a == b
}

// Match reports whether types from different sources are the same, which for
// structs means that they have the same members.
func Match(a, b *Type) bool {
	switch {
	case a == b:
		return true
	case a.Kind == Array && b.Kind == Array:
		return a.Len == b.Len && Match(a.Elem, b.Elem)
	case a.Kind == Reference && b.Kind == Reference:
		return a.Name == b.Name
	}
	return a.Kind == Struct && b.Kind == Struct && slices.EqualFunc(a.Fields, b.Fields, fieldsMatch)
}

func fieldsMatch(f, g Field) bool {
	sameOrder := f.RowMajor == g.RowMajor || !f.Type.Innermost().IsMatrix()
	sameLayout := sameOrder && f.Offset == g.Offset && f.Align == g.Align
	return f.Name == g.Name && sameLayout && Match(f.Type, g.Type)
}

func (t *Type) String() string {
	var text strings.Builder
	text.WriteString(t.Innermost().Name)
	for ; t.Kind == Array; t = t.Elem {
		if t.IsUnsized() {
			text.WriteString("[]")
		} else {
			fmt.Fprintf(&text, "[%d]", t.Len)
		}
	}
	return text.String()
}

// Parts counts the elements of an array, the fields of a struct or the columns of a matrix.
func (t *Type) Parts() int {
	if t.Kind == Struct {
		return len(t.Fields)
	}
	_, count := t.Indexed()
	return count
}

// Part returns the type of one of the Parts.
func (t *Type) Part(i int) *Type {
	if t.Kind == Struct {
		return t.Fields[i].Type
	}
	part, _ := t.Indexed()
	return part
}
