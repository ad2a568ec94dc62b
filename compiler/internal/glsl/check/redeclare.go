package check

import (
	"strings"

	"nirlab/compiler/internal/glsl/syntax"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
)

// redeclareBuiltin applies a declaration to the built-in variable of its name,
// and reports whether there is one. Like shader-db, it lets any be repeated.
func (c *checker) redeclareBuiltin(again *tree.Variable, q *qualifiers) bool {
	_, named := c.builtins[again.Name]
	v := c.builtinVariable(again.Name, again.Pos)
	if v == nil {
		return false
	}
	switch {
	case v.Members != nil:
		c.errorf(again.Pos, "'%s' can only be redeclared as a block", v.Name)
	case c.unit.PerVertex != nil && v.IsPerVertex():
		c.errorf(again.Pos, "'%s' cannot be redeclared after gl_PerVertex is", v.Name)
	default:
		c.takeBuiltinLayout(v, q, named, again.Pos)
		c.repeatBuiltin(v, again, q)
	}
	return true
}

// repeatBuiltin gives a built-in variable the size and the qualifiers of its redeclaration.
func (c *checker) repeatBuiltin(v, again *tree.Variable, q *qualifiers) {
	switch t := again.Type; {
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
	allowed := tree.Precise | v.Flags&(tree.Const|tree.Patch|tree.PerPrimitive)
	if c.isVarying(v) {
		allowed |= tree.Interpolation | tree.Auxiliary | c.sharingFlags(v)&tree.PerPrimitive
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
}

// takeBuiltinLayout takes the layouts of gl_FragCoord and gl_FragDepth, which
// must come before any use and be the same each time.
func (c *checker) takeBuiltinLayout(v *tree.Variable, q *qualifiers, named bool, at token.Pos) {
	var same bool
	switch info := &c.unit.Info; v.Name {
	case "gl_FragCoord":
		before := *info
		info.OriginUpperLeft = q.has("origin_upper_left")
		info.PixelCenterInteger = q.has("pixel_center_integer")
		same = before.OriginUpperLeft == info.OriginUpperLeft && before.PixelCenterInteger == info.PixelCenterInteger
	case "gl_FragDepth":
		layout, _ := q.take(depthLayouts...)
		same = layout.name == c.unit.DepthLayout
		c.unit.DepthLayout = layout.name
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
	if len(s.Names) > 0 || block.IsBlock() || isOutput != (block.Name == "gl_PerVertex") || c.isArrayed(block) {
		c.errorf(block.Pos, "%s cannot be redeclared in this form in a %s shader", block.Name, c.unit.Stage.Prose())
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
			redeclared := strings.HasPrefix(m.Name, "gl_") && c.redeclareBuiltin(m, q)
			if !redeclared {
				c.errorf(m.Pos, "%s has no member '%s'", block.Name, m.Name)
			}
			names = append(names, m.Name)
		}
	}
	if isOutput {
		c.unit.PerVertex = names
	}
}

// requalify handles a declaration without a type, such as "invariant gl_Position;".
func (c *checker) requalify(q *qualifiers, names []syntax.Declarator) {
	if len(names) == 0 {
		c.defaults(q)
		return
	}
	if q.has("buffer_reference") {
		c.announceReferences(q, names)
		return
	}
	if q.flags&(tree.Invariant|tree.Precise) == 0 {
		c.errorf(names[0].Pos, "'%s' needs a type, or a name after it", names[0].Name)
		return
	}
	c.restrict(q, tree.Invariant|tree.Precise, "a variable that is already declared")
	for _, name := range names {
		v := c.builtinVariable(name.Name, name.Pos)
		sym := c.visible[name.Name]
		if sym != nil {
			v = sym.variable
		}
		switch invariant := q.flags&tree.Invariant != 0; {
		case v == nil:
			c.undeclared("variable", name.Name, name.Pos)
		case name.Sizes != nil || name.Init != nil:
			c.errorf(name.Pos, "only the name of '%s' can follow these qualifiers", name.Name)
		case c.function != nil && (invariant || sym == nil || sym.depth != c.depth):
			c.errorf(name.Pos, "'%s' can only be qualified in the scope that declares it", name.Name)
		case v.Used && v.Storage != tree.Local:
			c.errorf(name.Pos, "'%s' must be qualified before it is used", name.Name)
		case invariant && !c.mayBeInvariant(v):
			c.errorf(name.Pos, "the %s '%s' cannot be invariant", v.Storage, name.Name)
		default:
			v.Flags |= q.flags
		}
	}
}
