package check

import (
	"slices"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/syntax"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
)

// Host is what the program that a source was written for adds to the language.
type Host struct {
	Variables []Supplied
	// HighPrecision makes highp the default of every type.
	HighPrecision bool
	// WebGL starts every variable at zero and, as browsers do in ES 1.00, lets a global start with a computed value.
	WebGL bool
}

// Supplied is a variable that a source may use without declaring it. It is in a scope
// around the source's own, so any declaration of the name hides it.
type Supplied struct {
	Name    string
	Storage tree.Storage
	// Types has several for a sampler whose shape the source does not say. It gets the first that fits its first use.
	Types []*types.Type
}

// suppliedVariable returns the source's instance of a variable of the host, or nil.
func (c *checker) suppliedVariable(name string, at token.Pos) *tree.Variable {
	i := c.suppliedIndex(name)
	if i < 0 {
		return nil
	}
	if c.supplied[i] == nil {
		s := c.host.Variables[i]
		c.supplied[i] = c.arena.NewVariable(name, at, s.Types[0], s.Storage)
	}
	return c.supplied[i]
}

func (c *checker) suppliedIndex(name string) int {
	return slices.IndexFunc(c.host.Variables, func(s Supplied) bool { return s.Name == name })
}

// declareSupplied puts the host's variables that are used first among the globals, in the host's order.
func (c *checker) declareSupplied() {
	used := slices.DeleteFunc(c.supplied, func(v *tree.Variable) bool { return v == nil })
	c.unit.Globals = slices.Insert(c.unit.Globals, 0, used...)
}

// openSamplers lists the arguments of a call that are the first use of a sampler of the host.
func (c *checker) openSamplers(call *syntax.Expr) (positions []int) {
	for position, arg := range call.Args {
		if arg.Kind != syntax.Name || c.host.Variables == nil || c.visible[arg.Text] != nil {
			continue
		}
		if i := c.suppliedIndex(arg.Text); i >= 0 && c.supplied[i] == nil && len(c.host.Variables[i].Types) > 1 {
			positions = append(positions, position)
		}
	}
	return positions
}

// shapeSamplers gives the samplers at some positions types with which the call has an overload, if there are any.
func (c *checker) shapeSamplers(name string, args []*tree.Expr, positions []int) bool {
	if len(positions) == 0 {
		return c.hasOverload(name, args)
	}
	arg := args[positions[0]]
	choices := c.host.Variables[c.suppliedIndex(arg.Var.Name)].Types
	if slices.ContainsFunc(args[:positions[0]], func(earlier *tree.Expr) bool { return earlier.Var == arg.Var }) {
		choices = []*types.Type{arg.Var.Type}
	}
	for _, t := range choices {
		arg.Type, arg.Var.Type = t, t
		if c.shapeSamplers(name, args, positions[1:]) {
			return true
		}
	}
	arg.Type, arg.Var.Type = choices[0], choices[0]
	return false
}

func (c *checker) hasOverload(name string, args []*tree.Expr) bool {
	for _, f := range c.functions[name] {
		if fits, _ := c.fit(f.Params, args); fits {
			return true
		}
	}
	for _, o := range c.builtinCandidates(name, args) {
		if fits, _ := c.fit(o.Params, args); fits && c.offers(o) {
			return true
		}
	}
	return false
}

// startAtZero appends what WebGL does to a variable that has no initializer.
func (c *checker) startAtZero(list []tree.Stmt, v *tree.Variable) []tree.Stmt {
	if !c.host.WebGL || v.Type.Contains(types.Invalid) || v.Type.IsOpaque() || lacksSize(v.Type) {
		return list
	}
	c.spendElements(v.Type, v.Pos)
	zero := c.node(tree.Constant, v.Pos, v.Type)
	zero.Const = emit.Zero(v.Type)
	return append(list, c.assign(v.Pos, c.ref(v, v.Pos), zero))
}
