package tree

import (
	"slices"
	"strings"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// Unit is one source or, after linking, all the sources of one stage.
type Unit struct {
	ir.Info
	Pos       token.Pos
	Version   lang.Version
	Globals   []*Variable // in the order of declaration or, for built-ins, of first use
	Functions []*Function
	Init      []Stmt // the initializers of globals, which run before main
	Main      *Function
	// HasPrecise says that something in it is precise or invariant.
	HasPrecise bool
	// Lenient says that its dialect is.
	Lenient bool
	// PerVertex names the members of a redeclared gl_PerVertex, and is nil without one.
	PerVertex []string
	// DepthLayout is that of a redeclared gl_FragDepth, such as depth_less.
	DepthLayout string
}

// Function is a user's function, with one signature.
type Function struct {
	Name      string
	Pos       token.Pos
	Result    *types.Type
	Params    []builtin.Param
	Vars      []*Variable // the parameters as the body sees them
	Body      []Stmt
	Defined   bool
	Precision string  // of its result
	Precise   bool    // its result is
	Calls     []*Expr // those in its body
	// Definition is the function that has the body. The linker sets it.
	Definition *Function

	// Subroutines names the subroutine types that it implements, and Index is its number among such functions, or Unset.
	Subroutines []string
	Index       int
	// Dispatches says that it stands for the subroutine type of its name. The linker gives it a
	// body, which calls the function that the first argument numbers with the other arguments.
	Dispatches bool
}

// String returns the function's name and the types of its parameters.
func (f *Function) String() string {
	names := make([]string, len(f.Params))
	for i, p := range f.Params {
		names[i] = p.Type.String()
	}
	return f.Name + "(" + strings.Join(names, ", ") + ")"
}

// Accepts reports whether a dispatcher can pass its arguments and its result on to another function.
func (f *Function) Accepts(other *Function) bool {
	return types.Match(f.Result, other.Result) && slices.EqualFunc(f.Params[1:], other.Params, func(p, q builtin.Param) bool {
		return p.Role == q.Role && types.Match(p.Type, q.Type)
	})
}

// SameTypes reports whether two lists of parameters make the same signature.
func SameTypes(a, b []builtin.Param) bool {
	return slices.EqualFunc(a, b, func(p, q builtin.Param) bool {
		return p.Type.Innermost().Name == q.Type.Innermost().Name && types.Match(p.Type, q.Type)
	})
}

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
	SystemValue
)

func (s Storage) String() string {
	return [...]string{"local variable", "global variable", "input", "output", "uniform", "buffer block", "shared variable", "input"}[s]
}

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

// IsBlock reports whether v is a uniform or buffer block, or an array of them.
func (v *Variable) IsBlock() bool {
	return v.Block != "" && (v.Storage == Uniform || v.Storage == Buffer)
}

// LinkName is the name under which other sources and the API know v.
func (v *Variable) LinkName() string {
	switch {
	case v.IsBlock():
		return v.Block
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
	return v.Builtin != nil && v.Storage == Output && v.Name != "gl_Layer" && v.Name != "gl_ViewportIndex"
}
