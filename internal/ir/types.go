package ir

import "slices"

// Kind says how bits are read.
type Kind uint8

// The kinds.
const (
	Float Kind = iota
	Int
	Uint
	Bool
)

// Scalar is the type of one component.
type Scalar struct {
	Kind Kind
	Bits uint8
}

// Common scalar types.
var (
	Float32 = Scalar{Float, 32}
	Int32   = Scalar{Int, 32}
	Uint32  = Scalar{Uint, 32}
	Bool1   = Scalar{Bool, 1}

	anyFloat = Scalar{Kind: Float}
	anyInt   = Scalar{Kind: Int}
	anyUint  = Scalar{Kind: Uint}
)

// WordBytes is the size of a 32-bit word.
const WordBytes = 4

// Bytes returns the room that the scalar takes in memory. A boolean takes a word.
func (s Scalar) Bytes() int32 {
	if s.Bits == 1 {
		return WordBytes
	}
	return int32(s.Bits) / 8
}

// Words returns how many of a slot's components the scalar takes.
func (s Scalar) Words() int32 { return (s.Bytes() + WordBytes - 1) / WordBytes }

// TypeID is an index into Shader.Types. 0 is no type.
type TypeID int32

// Shape says which fields of a Type apply.
type Shape uint8

// The shapes.
const (
	ShapeNone   Shape = iota
	ShapeVector       // scalars too
	ShapeArray        // matrices too, as arrays of columns
	ShapeStruct
	ShapeSampler
	ShapeImage
)

// Type describes a variable and its layout. A deref stands for three
// positions at once, each moved by array elements and fields: a byte offset,
// an input or output slot, and a unit (a sampler, image or buffer).
//
// Booleans have 1 bit only in private variables. Front ends give them a 32-bit
// type wherever they are visible from outside: in uniforms, buffers and shared memory.
type Type struct {
	Shape  Shape
	Scalar Scalar // of a vector or a texel
	Comps  int32  // of a vector
	Elem   TypeID // of an array; AddType sets a vector's to its scalar
	Len    int32  // of an array; 0 if it runs to the end of its buffer
	// Stride is the bytes between elements, or between components: those of a
	// row-major matrix's column are far apart. 0 asks AddType for tight packing.
	Stride int32
	Matrix bool
	Fields []Field
	Block  bool // a structure that is a whole buffer, and so takes a unit

	Dim     int32
	Arrayed bool
	Shadow  bool
	Format  string // an image's layout qualifier

	// AddType computes these.
	Size, Slots, Units int32
}

// Field is a member of a structure.
type Field struct {
	Name   string
	Type   TypeID
	Offset int32 // in bytes
	// AddType computes these.
	Slot, Unit int32
}

// Type returns a type. The pointer lasts until the next AddType.
func (s *Shader) Type(id TypeID) *Type { return &s.Types[id] }

// VectorType returns the tightly packed vector type, or for 1 the scalar one.
func (s *Shader) VectorType(scalar Scalar, comps int) TypeID {
	return s.AddType(Type{Shape: ShapeVector, Scalar: scalar, Comps: int32(comps)})
}

// AddType completes t, and returns its id, which equal types share.
func (s *Shader) AddType(t Type) TypeID {
	s.layOut(&t)
	for id := range s.Types {
		if s.Types[id].equal(&t) {
			return TypeID(id)
		}
	}
	s.Types = append(s.Types, t)
	return TypeID(len(s.Types) - 1)
}

func (s *Shader) layOut(t *Type) {
	t.Size, t.Slots, t.Units = 0, 0, 0
	switch t.Shape {
	case ShapeVector:
		if t.Stride == 0 || t.Comps == 1 {
			t.Stride = t.Scalar.Bytes()
		}
		if t.Comps > 1 {
			t.Elem = s.VectorType(t.Scalar, 1)
		}
		t.Size = (t.Comps-1)*t.Stride + t.Scalar.Bytes()
		t.Slots = (t.Comps*t.Scalar.Words() + MaxComps - 1) / MaxComps
	case ShapeArray:
		elem := s.Type(t.Elem)
		if t.Stride == 0 && !elem.Block {
			t.Stride = elem.Size
		}
		t.Size = max(t.Len*t.Stride, (t.Len-1)*t.Stride+elem.Size)
		t.Slots, t.Units = t.Len*elem.Slots, t.Len*elem.Units
	case ShapeStruct:
		t.Fields = slices.Clone(t.Fields)
		for i := range t.Fields {
			field := &t.Fields[i]
			inner := s.Type(field.Type)
			field.Slot, field.Unit = t.Slots, t.Units
			t.Size = max(t.Size, field.Offset+inner.Size)
			t.Slots += inner.Slots
			t.Units += inner.Units
		}
		if t.Block {
			t.Units = 1
		}
	case ShapeSampler, ShapeImage:
		t.Units = 1
	}
}

func (t *Type) equal(u *Type) bool {
	return t.Shape == u.Shape && t.Scalar == u.Scalar && t.Comps == u.Comps && t.Elem == u.Elem && t.Len == u.Len &&
		t.Stride == u.Stride && t.Matrix == u.Matrix && t.Block == u.Block && t.Dim == u.Dim &&
		t.Arrayed == u.Arrayed && t.Shadow == u.Shadow && t.Format == u.Format && slices.Equal(t.Fields, u.Fields)
}

// ElementStep returns how far one array element or vector component moves a deref.
func (s *Shader) ElementStep(t *Type) (bytes, slots, units int32) {
	if t.Shape == ShapeVector {
		return t.Stride, 0, 0
	}
	elem := s.Type(t.Elem)
	if elem.Block || (elem.Shape == ShapeArray && s.Type(s.Innermost(t.Elem)).Block) {
		return 0, 0, elem.Units // each block is a buffer of its own
	}
	return t.Stride, elem.Slots, elem.Units
}

// AliasedSize returns the bytes of the largest aliased variable. They all lie at the start of shared memory.
func (s *Shader) AliasedSize() (most int32) {
	for id := range s.Vars {
		if v := &s.Vars[id]; v.Aliased && v.Mode == ModeShared {
			most = max(most, s.Type(v.Type).Size)
		}
	}
	return most
}

// Alignment returns the size of the largest scalar in a type.
func (s *Shader) Alignment(id TypeID) int32 {
	t := s.Type(s.Innermost(id))
	most := max(t.Scalar.Bytes(), 1)
	for _, field := range t.Fields {
		most = max(most, s.Alignment(field.Type))
	}
	return most
}

// Innermost strips all array dimensions from a type.
func (s *Shader) Innermost(id TypeID) TypeID {
	for s.Types[id].Shape == ShapeArray {
		id = s.Types[id].Elem
	}
	return id
}
