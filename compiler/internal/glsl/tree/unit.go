package tree

import (
	"slices"
	"strings"

	"nirlab/compiler/internal/glsl/builtin"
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
	// PerVertex and PerVertexIn name the members of a redeclared gl_PerVertex, as outputs
	// and as inputs. They are nil without one.
	PerVertex, PerVertexIn []string
	// Layout is what it declares about its primitives. The linker makes the Topology of it.
	Layout Layout
	// OtherStream is where it emits to a stream other than 0, if it does.
	OtherStream token.Pos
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

	Subroutines []string // the subroutine types that it implements
	Index       int      // its number among the functions that implement any, or Unset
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
	same := func(p, q builtin.Param) bool { return p.Role == q.Role && types.Match(p.Type, q.Type) }
	return types.Match(f.Result, other.Result) && slices.EqualFunc(f.Params[1:], other.Params, same)
}

// SameTypes reports whether two lists of parameters make the same signature.
func SameTypes(a, b []builtin.Param) bool {
	return slices.EqualFunc(a, b, func(p, q builtin.Param) bool {
		return p.Type.Innermost().Name == q.Type.Innermost().Name && types.Match(p.Type, q.Type)
	})
}
