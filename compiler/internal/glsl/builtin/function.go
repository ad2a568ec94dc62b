// Package builtin holds GLSL's built-in functions and variables: where each
// exists, its type, and what it is in the IR.
//
// Functions expand to the same operations as in Mesa, since nirlab's
// instruction counts are compared with Mesa's.
package builtin

import (
	"slices"
	"strings"
	"sync"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// Stages is a set of stages.
type Stages uint8

const (
	vertex    Stages = 1 << ir.Vertex
	fragment  Stages = 1 << ir.Fragment
	compute   Stages = 1 << ir.Compute
	graphics         = vertex | fragment
	allStages        = graphics | compute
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
	Name    string
	Result  *types.Type
	Params  []Param
	Feature lang.Feature
	Stages  Stages
	// Pure says that a call with constant arguments is a constant expression.
	Pure bool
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

// Overloads returns every signature of a name, in whatever dialect and stage.
func Overloads(name string) []*Overload { return functions()[name] }

var functions = sync.OnceValue(func() map[string][]*Overload {
	table := map[string][]*Overload{}
	root := group{table: table, stages: allStages, pure: true}
	addTrigonometry(root)
	addCommon(root)
	addGeometry(root)
	addMatrices(root)
	addRelational(root)
	addIntegers(root)
	addPacking(root)
	addFragment(root.in(fragment))
	root.pure = false
	addMemory(root)
	addImages(root)
	addTextures(root)
	addSubgroups(root)
	addSubpassLoads(root.in(fragment).with(lang.Vulkan))
	return table
})

// group adds functions that exist under the same conditions.
type group struct {
	table   map[string][]*Overload
	feature lang.Feature
	stages  Stages
	pure    bool
}

func (g group) with(feature lang.Feature) group {
	g.feature = feature
	return g
}

func (g group) in(stages Stages) group {
	g.stages = stages
	return g
}

func (g group) overload(name string, result *types.Type, params []Param, expand Expansion) {
	pure := g.pure && !slices.ContainsFunc(params, func(p Param) bool { return p.Role != In })
	g.table[name] = append(g.table[name], &Overload{name, result, params, g.feature, g.stages, pure, expand})
}

var (
	genericKinds = map[string]types.Kind{"F": types.Float, "I": types.Int, "U": types.Uint, "B": types.Bool}
	rolePrefixes = map[string]Role{"out": Out, "memory": Memory, "input": Interpolant, "ref": Opaque, "const": Constant}
)

// add adds a function from signatures such as "F(F, out I)". F, I, U and B
// stand for a scalar or vector of float, int, uint or bool, all of one size.
// With a leading "vector", scalars are left out.
func (g group) add(name string, expand Expansion, signatures ...string) {
	for _, signature := range signatures {
		signature, onlyVectors := strings.CutPrefix(signature, "vector ")
		words := strings.FieldsFunc(signature, func(r rune) bool { return strings.ContainsRune("(), ", r) })
		first, last := 1, 1
		if slices.ContainsFunc(words, func(w string) bool { return genericKinds[w] != types.Invalid }) {
			last = ir.MaxComps
		}
		if onlyVectors {
			first = 2
		}
		for size := first; size <= last; size++ {
			all := instantiate(words, size)
			g.overload(name, all[0].Type, all[1:], expand)
		}
	}
}

func instantiate(words []string, size int) []Param {
	params := make([]Param, 0, len(words))
	role := In
	for _, word := range words {
		if prefix, ok := rolePrefixes[word]; ok {
			role = prefix
			continue
		}
		t := types.Named(word)
		if t == nil {
			t = types.Vector(genericKinds[word], size)
		}
		params, role = append(params, Param{t, role}), In
	}
	return params
}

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
	two  = emit.Float(2)
	half = emit.Float(0.5)
)
