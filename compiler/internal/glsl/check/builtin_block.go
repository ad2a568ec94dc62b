package check

import (
	"slices"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/syntax"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
)

// gl_in, gl_out and a mesh shader's vertices and primitives are built-in arrays of blocks. As with
// a user's block, each member is a variable of its own, which has the block's array around its type.

// instantiateBlock gives the instance of a built-in block all the members that the dialect has.
func (c *checker) instantiateBlock(instance *tree.Variable) {
	var members []*tree.Variable
	for _, b := range instance.Builtin.Members {
		if c.Has(b.Feature) {
			members = append(members, c.newBuiltin(b, instance.Pos))
		}
	}
	c.fillBlock(instance, members, types.Unsized)
}

// fillBlock makes a built-in block an array of some members.
func (c *checker) fillBlock(instance *tree.Variable, members []*tree.Variable, length int) {
	fields := make([]types.Field, len(members))
	for i, m := range members {
		fields[i] = types.Field{Name: m.Name, Type: m.Type, Offset: tree.Unset}
	}
	instance.Block = instance.Builtin.Block
	instance.Members = members
	instance.Type = types.ArrayOf(types.StructOf(instance.Block, fields), length)
	c.declareArrayed(instance)
	for _, m := range members {
		m.Block = instance.Name // gl_in and gl_out are both gl_PerVertex
		m.BlockType = instance.Type
		m.Type = types.ArrayOf(m.Type, instance.Type.Len)
		m.Arrayed = true
	}
	c.unit.Globals = append(c.unit.Globals, members...)
}

// arrayedBlock returns the built-in array of blocks that a block redeclares, or nil.
func (c *checker) arrayedBlock(block *tree.Variable) *builtin.Variable {
	for _, instance := range builtin.ArrayedBlocks {
		b := c.findBuiltin(instance)
		if b != nil && b.Block == block.Name && builtinStorage[b.Class] == block.Storage {
			return b
		}
	}
	return nil
}

// redeclareArrayedBlock leaves a built-in array of blocks with the members that a source lists.
func (c *checker) redeclareArrayedBlock(s *syntax.Block, block *tree.Variable, b *builtin.Variable) {
	if len(s.Names) == 0 || s.Names[0].Name != b.Name || len(s.Names[0].Sizes) != 1 {
		c.errorf(block.Pos, "this %s must be redeclared as the array %s[]", block.Name, b.Name)
		return
	}
	name := s.Names[0]
	if c.builtins[b.Name] != nil {
		c.errorf(name.Pos, "%s must be redeclared before it is used", b.Name)
		return
	}
	var members []*tree.Variable
	for _, d := range s.Type.Members {
		declared, q := c.blockMembers(d, block.Storage)
		for _, again := range declared {
			members = c.redeclareMember(members, b, again, q)
		}
	}
	instance := c.newBuiltin(b, name.Pos)
	c.fillBlock(instance, members, c.sized(types.IntType, name.Sizes).Len)
	c.builtins[b.Name] = instance
	c.noteRedeclared(block.Storage, members)
}

// redeclareMember appends the built-in member of a block that a declaration repeats.
func (c *checker) redeclareMember(
	members []*tree.Variable, block *builtin.Variable, again *tree.Variable, q *qualifiers,
) []*tree.Variable {
	b := block.Member(again.Name)
	switch {
	case b == nil:
		c.errorf(again.Pos, "%s has no member '%s'", block.Block, again.Name)
	case slices.ContainsFunc(members, func(m *tree.Variable) bool { return m.Builtin == b }):
		c.errorf(again.Pos, "there is already a member '%s'", again.Name)
	case c.require(b.Feature, again.Pos, "'"+b.Name+"'"):
		m := c.newBuiltin(b, again.Pos)
		c.repeatBuiltin(m, again, q)
		return append(members, m)
	}
	return members
}

// noteRedeclared keeps the members of a redeclared gl_PerVertex for the linker.
func (c *checker) noteRedeclared(storage tree.Storage, members []*tree.Variable) {
	names := []string{}
	for _, m := range members {
		names = append(names, m.Name)
	}
	if storage == tree.Input {
		c.unit.PerVertexIn = names
	} else if c.unit.Stage.HasTessellation() {
		c.unit.PerVertex = names
	}
}

// missingMember explains why a struct or a block lacks a member.
func (c *checker) missingMember(base *tree.Expr, name string, at token.Pos) *tree.Expr {
	var b *builtin.Variable
	if v := base.Root(); v != nil && v.Builtin != nil {
		b = v.Builtin.Member(name)
	}
	switch {
	case b == nil:
		c.errorf(at, "%s has no member '%s'", base.Type, name)
	case c.require(b.Feature, at, "'"+name+"'"):
		c.errorf(at, "'%s' is left out of the redeclared %s", name, base.Type)
	}
	return c.invalid(at)
}
