package check

import (
	"slices"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
)

var builtinStorage = [...]tree.Storage{
	builtin.Input:       tree.Input,
	builtin.Output:      tree.Output,
	builtin.Uniform:     tree.Uniform,
	builtin.SystemValue: tree.SystemValue,
	builtin.Limit:       tree.Global,
	builtin.Fetched:     tree.Global,
	builtin.Hint:        tree.Global,
}

// builtinVariable returns the source's instance of a built-in variable, or nil
// if this stage and dialect have none of the name.
func (c *checker) builtinVariable(name string, at token.Pos) *tree.Variable {
	if v, known := c.builtins[name]; known {
		return v
	}
	b := c.findBuiltin(name)
	if b == nil {
		return nil
	}
	v := c.newBuiltin(b, at)
	c.builtins[name] = v
	if b.Members != nil {
		c.instantiateBlock(v)
	} else {
		c.declareArrayed(v)
		c.unit.Globals = append(c.unit.Globals, v)
	}
	return v
}

// findBuiltin returns the built-in variable that a name means in this stage and dialect, or nil.
func (c *checker) findBuiltin(name string) *builtin.Variable {
	for _, b := range builtin.Variables(name) {
		if b.Stages.Has(c.unit.Stage) && c.Has(b.Feature) {
			return b
		}
	}
	return nil
}

func (c *checker) newBuiltin(b *builtin.Variable, at token.Pos) *tree.Variable {
	v := c.arena.NewVariable(b.Name, at, b.Type, builtinStorage[b.Class])
	v.Builtin = b
	v.Value = b.Value
	switch {
	case b.Members != nil:
	case b.Class == builtin.Limit:
		v.Flags = tree.Const
	case b.Class == builtin.Fetched:
		v.Fetched = true
		v.Slot = b.Slot
	case b.Patch:
		v.Flags = tree.Patch
	case b.Type.IsUnsized():
		v.Type = types.ArrayOf(b.Type.Elem, types.Unsized)
	case b.Class == builtin.Input && b.Type.IsInteger():
		v.Flags = tree.Flat
	}
	if b.PerPrimitive {
		v.Flags |= tree.PerPrimitive
	}
	return v
}

// builtinName resolves a name that the source has not declared.
func (c *checker) builtinName(name string, at token.Pos) *tree.Expr {
	if name == "gl_WorkGroupSize" {
		return c.workgroupSizeConstant(at)
	}
	if v := c.builtinVariable(name, at); v != nil {
		if c.unit.PerVertex != nil && v.IsPerVertex() && !v.Arrayed && !slices.Contains(c.unit.PerVertex, name) {
			c.errorf(at, "'%s' is left out of the redeclared gl_PerVertex", name)
		}
		return c.ref(v, at)
	}
	if v := c.suppliedVariable(name, at); v != nil {
		return c.ref(v, at)
	}
	all := builtin.Variables(name)
	switch i := slices.IndexFunc(all, func(b *builtin.Variable) bool { return b.Stages.Has(c.unit.Stage) }); {
	case i >= 0:
		c.require(all[i].Feature, at, "'"+name+"'")
	case len(all) > 0:
		c.errorf(at, "'%s' cannot be used in a %s shader", name, c.unit.Stage.Prose())
	default:
		c.undeclared("variable", name, at)
	}
	// Later uses of the name say nothing more.
	placeholder := c.arena.NewVariable(name, at, types.InvalidType, tree.Local)
	c.bind(&symbol{name: name, pos: at, variable: placeholder})
	return c.invalid(at)
}

func (c *checker) workgroupSizeConstant(at token.Pos) *tree.Expr {
	size := c.unit.WorkgroupSize
	if size[0] == 0 {
		return c.invalidf(at, "gl_WorkGroupSize needs a compute shader's layout(local_size_x = N) before it")
	}
	value := emit.Generate(len(size), func(axis int) emit.Vec { return emit.Int(int(size[axis])) })
	return c.constant(at, types.Vector(types.Uint, len(size)), value)
}
