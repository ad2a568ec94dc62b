// Package builtin holds GLSL's built-in functions and variables: where each
// exists, its type, and what it is in the IR.
//
// Functions expand to the same operations as in Mesa, since nirlab's
// instruction counts are compared with Mesa's.
//
// The helpers that fill tables are marked go:noinline, since a copy at each of
// their hundreds of calls would add to the engine's download.
package builtin

import (
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// Stages is a set of stages.
type Stages uint8

const (
	vertex      Stages = 1 << ir.Vertex
	tessControl Stages = 1 << ir.TessControl
	tessEval    Stages = 1 << ir.TessEval
	geometry    Stages = 1 << ir.Geometry
	task        Stages = 1 << ir.Task
	mesh        Stages = 1 << ir.Mesh
	fragment    Stages = 1 << ir.Fragment
	compute     Stages = 1 << ir.Compute

	allStages  Stages = 1<<ir.StageCount - 1
	graphics          = allStages &^ compute
	workgroups        = task | mesh | compute
)

// Has reports whether the set holds a stage.
func (s Stages) Has(stage ir.Stage) bool { return s&(1<<stage) != 0 }

// Role says what a parameter asks of its argument.
type Role uint8

// The roles.
const (
	In        Role = iota
	Out            // something to assign to
	InOut          // only in users' functions
	Constant       // a constant expression
	Component      // a constant expression from 0 to 3
	Cluster        // a constant power of two
	Stream         // a constant expression that numbers a stream
	// These pass a reference rather than a value, and only come first.
	Opaque      // a sampler, or an image or counter that is only asked about
	ReadImage   // an image that is not writeonly
	WriteImage  // an image that is not readonly
	UpdateImage // an image that is neither
	Memory      // part of a buffer or of shared memory
	Interpolant // part of an input
)

// ByReference reports whether an argument in the role is passed as a deref.
func (r Role) ByReference() bool { return r >= Opaque }

// Writes reports whether a call assigns to an argument in the role.
func (r Role) Writes() bool { return r == Out || r == InOut }

// Param is a parameter of a function.
type Param struct {
	Type *types.Type
	Role Role
}

// Overload is one signature of a built-in function.
type Overload struct {
	Result  *types.Type
	Params  []Param
	Feature lang.Feature
	Stages  Stages
	// Pure says that a call with constant arguments is a constant expression.
	Pure bool
	// TakesMediump says that it works as well at a lower precision.
	TakesMediump bool
	// Expand computes a call.
	Expand Expansion
}

// Expansion computes the result of a call.
type Expansion func(c *Call) emit.Value

// Call is one use of an overload.
type Call struct {
	*emit.Emitter
	Overload *Overload
	Args     []emit.Value // the expansion fills in those of Out parameters
	Ref      ir.Value     // the deref of an argument that is passed by reference
	Access   int32        // the ir.Access* bits of that argument's variable
}

func (c *Call) arg(i int) emit.Vec { return c.Args[i][0] }

// kind is that of the first parameter, which generic functions go by.
func (c *Call) kind() types.Kind { return c.Overload.Params[0].Type.Kind }

// number returns a float of the first argument's size.
func (c *Call) number(x float64) emit.Vec { return emit.SizedFloat(c.arg(0).BitSize(), x) }

// alu expands to one op over all the arguments.
func alu(op ir.Op) Expansion { return aluByKind(emit.ByKind{Float: op, Int: op, Uint: op}) }

func aluByKind(ops emit.ByKind) Expansion {
	return func(c *Call) emit.Value {
		var args [ir.MaxComps]emit.Vec
		for i := range c.Args {
			args[i] = c.arg(i)
		}
		return c.Value(c.Op(ops.For(c.kind()), args[:len(c.Args)]...))
	}
}

func unary(f func(c *Call, x emit.Vec) emit.Vec) Expansion {
	return func(c *Call) emit.Value { return c.Value(f(c, c.arg(0))) }
}

func binary(f func(c *Call, x, y emit.Vec) emit.Vec) Expansion {
	return func(c *Call) emit.Value { return c.Value(f(c, c.arg(0), c.arg(1))) }
}

func ternary(f func(c *Call, x, y, z emit.Vec) emit.Vec) Expansion {
	return func(c *Call) emit.Value { return c.Value(f(c, c.arg(0), c.arg(1), c.arg(2))) }
}

// vec is short for the type of nearly every operand in this package.
type vec = emit.Vec

var (
	zero = emit.Float(0)
	one  = emit.Float(1)
	half = emit.Float(0.5)
)
