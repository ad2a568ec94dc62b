package tree

import (
	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/types"
)

// Storage says where a variable lives.
type Storage uint8

// The storage classes.
const (
	Local Storage = iota // parameters too
	Global
	Input
	Output
	Uniform
	Buffer
	Shared
	TaskPayload
	SystemValue
)

var storageNames = [...]string{
	Local:       "local variable",
	Global:      "global variable",
	Input:       "input",
	Output:      "output",
	Uniform:     "uniform",
	Buffer:      "buffer block",
	Shared:      "shared variable",
	TaskPayload: "task payload",
	SystemValue: "input",
}

func (s Storage) String() string { return storageNames[s] }

// Flags are the qualifiers that a variable either has or has not.
type Flags uint16

// The flags. The memory qualifiers come first, with the bits that the IR gives them.
const (
	Coherent Flags = 1 << iota
	Volatile
	Restrict
	ReadOnly
	WriteOnly
	Const
	Smooth
	Flat
	NoPerspective
	Centroid
	Sample
	Invariant
	Precise
	Patch
	PerPrimitive

	Memory        = Coherent | Volatile | Restrict | ReadOnly | WriteOnly
	Interpolation = Smooth | Flat | NoPerspective
	Auxiliary     = Centroid | Sample
)

// Unset is the value of a layout number that the source does not give.
const Unset = -1

// Variable is a variable, a uniform or buffer block, or a member of an input or output block.
type Variable struct {
	Name      string
	Pos       token.Pos
	Type      *types.Type
	Storage   Storage
	Flags     Flags
	Precision string
	Init      *Expr      // its initializer, if it has one
	Value     emit.Value // of a constant, or a uniform's initializer
	Builtin   *builtin.Variable

	Location, Component, Index, Binding, Offset int
	Format                                      string        // of an image
	Packing                                     types.Packing // of a block
	Align                                       int           // of the address of a block that references point to

	// Arrayed says that its outermost array has an element for each vertex or primitive.
	Arrayed bool
	// Captured says that transform feedback takes it.
	Captured bool
	// Fetched says that it starts with what the framebuffer holds.
	Fetched bool
	// Pushed says that a uniform block holds Vulkan's push constants.
	Pushed bool

	// Block names the block that the variable is, or is a member of.
	Block string
	// BlockType is that of the whole input or output block.
	BlockType *types.Type
	// Members are what an instance of an input or output block stands for.
	Members []*Variable

	// Reads counts its mentions in the source, but for those that assign all of it.
	Reads int

	IsParameter        bool
	Used, Written      bool // anywhere in the source, reachable or not
	InvariantByDefault bool // through #pragma STDGL invariant(all)
	Redeclared         bool // of a built-in

	// The linker sets the rest.
	Same    *Variable // the declaration in an earlier source that this one repeats
	Slot    int       // the first of an input or an output
	Compact bool      // an array of scalars that has four to a slot
	Unit    int       // the first of a sampler, an image or a block
}

// Linked returns the declaration that stands for v in its stage.
func (v *Variable) Linked() *Variable {
	if v.Same != nil {
		return v.Same
	}
	return v
}

// SlotType returns the type of what an input or an output holds for one vertex, primitive or patch.
func (v *Variable) SlotType() *types.Type {
	if v.Arrayed {
		return v.Type.Elem
	}
	return v.Type
}

// IsBlock reports whether v is a uniform or buffer block, or an array of them.
func (v *Variable) IsBlock() bool {
	return v.Block != "" && (v.Storage == Uniform || v.Storage == Buffer)
}

// LinkName is the name under which other sources and the API know v.
func (v *Variable) LinkName() string {
	switch {
	case v.IsBlock():
		return v.Block
	case v.Members != nil:
		return v.Name
	case v.Block != "":
		return v.Block + "." + v.Name
	}
	return v.Name
}

// IsDistances reports whether v is gl_ClipDistance or gl_CullDistance.
func (v *Variable) IsDistances() bool {
	return v.Name == "gl_ClipDistance" || v.Name == "gl_CullDistance"
}

// IsPerVertex reports whether v is a built-in output that belongs in the block gl_PerVertex.
func (v *Variable) IsPerVertex() bool {
	standsAlone := v.Name == "gl_Layer" || v.Name == "gl_ViewportIndex" || v.Name == "gl_PrimitiveID" ||
		v.Name == "gl_PrimitiveShadingRateEXT"
	return v.Builtin != nil && v.Storage == Output && v.Flags&(Patch|PerPrimitive) == 0 && !standsAlone
}

// IsMediump reports whether v has less than the highest precision.
func (v *Variable) IsMediump() bool { return v.Precision == "mediump" || v.Precision == "lowp" }
