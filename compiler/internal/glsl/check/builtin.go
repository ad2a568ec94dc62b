package check

import (
	"slices"
	"strings"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/syntax"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
)

var builtinStorage = [...]tree.Storage{
	builtin.Input: tree.Input, builtin.Output: tree.Output, builtin.Uniform: tree.Uniform,
	builtin.SystemValue: tree.SystemValue, builtin.Limit: tree.Global, builtin.Fetched: tree.Global,
}

// builtinVariable returns the source's instance of a built-in variable, or nil
// if this stage and dialect have none of the name.
func (c *checker) builtinVariable(name string, at token.Pos) *tree.Variable {
	if v, known := c.builtins[name]; known {
		return v
	}
	for _, b := range builtin.Variables(name) {
		if !b.Stages.Has(c.unit.Stage) || !c.Has(b.Feature) {
			continue
		}
		v := c.arena.NewVariable(name, at, b.Type, builtinStorage[b.Class])
		v.Builtin, v.Value = b, b.Value
		switch {
		case b.Class == builtin.Limit:
			v.Flags = tree.Const
		case b.Class == builtin.Fetched:
			v.Fetched, v.Slot = true, b.Slot
		case b.Type.IsUnsized():
			v.Type = types.ArrayOf(b.Type.Elem, types.Unsized)
		case b.Class == builtin.Input && b.Type.IsInteger():
			v.Flags = tree.Flat
		}
		c.builtins[name] = v
		c.unit.Globals = append(c.unit.Globals, v)
		return v
	}
	return nil
}

// builtinName resolves a name that the source has not declared.
func (c *checker) builtinName(name string, at token.Pos) *tree.Expr {
	if size := c.unit.WorkgroupSize; name == "gl_WorkGroupSize" {
		if size[0] == 0 {
			return c.invalidf(at, "gl_WorkGroupSize needs a compute shader's layout(local_size_x = N) before it")
		}
		return c.constant(at, types.Vector(types.Uint, len(size)), emit.Generate(len(size), func(i int) emit.Vec { return emit.Int(int(size[i])) }))
	}
	if v := c.builtinVariable(name, at); v != nil {
		if c.unit.PerVertex != nil && v.IsPerVertex() && !slices.Contains(c.unit.PerVertex, name) {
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
		c.errorf(at, "'%s' cannot be used in a %s shader", name, c.unit.Stage)
	default:
		c.undeclared("variable", name, at)
	}
	// Later uses of the name say nothing more.
	c.bind(&symbol{name: name, pos: at, variable: c.arena.NewVariable(name, at, types.InvalidType, tree.Local)})
	return c.invalid(at)
}

// redeclareBuiltin applies a declaration to the built-in variable of its name,
// and reports whether there is one. Like shader-db, it lets any be repeated.
func (c *checker) redeclareBuiltin(again *tree.Variable, q *qualifiers) bool {
	_, named := c.builtins[again.Name]
	v := c.builtinVariable(again.Name, again.Pos)
	if v == nil {
		return false
	}
	switch t := again.Type; {
	case c.unit.PerVertex != nil && v.IsPerVertex():
		c.errorf(again.Pos, "'%s' cannot be redeclared after gl_PerVertex is", v.Name)
	case again.Storage != v.Storage && (v.Storage != tree.SystemValue || again.Storage != tree.Input):
		c.errorf(again.Pos, "'%s' is a built-in %s, and cannot become anything else", v.Name, v.Storage)
	case v.Type.IsUnsized() && t.Kind == types.Array && t.Elem == v.Type.Elem:
		if t.Len > v.Builtin.MaxLen {
			c.errorf(again.Pos, "'%s' has at most %d elements", v.Name, v.Builtin.MaxLen)
		}
		c.setSize(v.Type, t.Len, again.Pos)
	case !types.Equal(t, v.Type) && (!t.IsUnsized() || t.Elem != v.Type.Elem):
		c.errorf(again.Pos, "'%s' is %s, and cannot become %s", v.Name, v.Type, t)
	}
	c.takeBuiltinLayout(v, q, named, again.Pos)
	allowed := tree.Precise | v.Flags&tree.Const
	if c.isVarying(v) {
		allowed |= tree.Interpolation | tree.Auxiliary
	}
	if c.isVarying(v) && v.Storage == tree.Output {
		c.takeFeedback(v, q)
	}
	if v.Fetched {
		c.takeCoherence(v, q)
	}
	if c.mayBeInvariant(v) {
		allowed |= tree.Invariant
	}
	c.restrict(q, allowed, "'"+v.Name+"'")
	v.Flags |= q.flags
	v.Redeclared = true
	return true
}

// takeBuiltinLayout takes the layouts of gl_FragCoord and gl_FragDepth, which
// must come before any use and be the same each time.
func (c *checker) takeBuiltinLayout(v *tree.Variable, q *qualifiers, named bool, at token.Pos) {
	var same bool
	switch info := &c.unit.Info; v.Name {
	case "gl_FragCoord":
		before := *info
		info.OriginUpperLeft, info.PixelCenterInteger = q.has("origin_upper_left"), q.has("pixel_center_integer")
		same = before.OriginUpperLeft == info.OriginUpperLeft && before.PixelCenterInteger == info.PixelCenterInteger
	case "gl_FragDepth":
		layout, _ := q.take(depthLayouts...)
		same, c.unit.DepthLayout = layout.name == c.unit.DepthLayout, layout.name
	default:
		return
	}
	if v.Redeclared && !same {
		c.errorf(at, "'%s' is already redeclared with another layout", v.Name)
	} else if named && v.Used && !v.Redeclared {
		c.errorf(at, "'%s' must be redeclared before it is used", v.Name)
	}
}

// redeclareBlock handles gl_PerVertex and gl_PerFragment, which list the built-ins that a shader uses.
func (c *checker) redeclareBlock(s *syntax.Block, block *tree.Variable) {
	isOutput := block.Storage == tree.Output
	if len(s.Names) > 0 || block.IsBlock() || isOutput != (block.Name == "gl_PerVertex") {
		c.errorf(block.Pos, "%s cannot be redeclared in this form in a %s shader", block.Name, c.unit.Stage)
		return
	}
	for _, v := range c.unit.Globals {
		if isOutput && v.IsPerVertex() && (v.Used || v.Redeclared) {
			c.errorf(block.Pos, "gl_PerVertex must be redeclared before '%s' appears", v.Name)
		}
	}
	var names []string
	for _, d := range s.Type.Members {
		members, q := c.blockMembers(d, block.Storage)
		for _, m := range members {
			if !strings.HasPrefix(m.Name, "gl_") || !c.redeclareBuiltin(m, q) {
				c.errorf(m.Pos, "%s has no member '%s'", block.Name, m.Name)
			}
			names = append(names, m.Name)
		}
	}
	if isOutput {
		c.unit.PerVertex = names
	}
}
