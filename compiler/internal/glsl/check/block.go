package check

import (
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/syntax"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
)

var (
	blockStorage = map[string]tree.Storage{
		"in": tree.Input, "out": tree.Output, "uniform": tree.Uniform, "buffer": tree.Buffer,
		"shared": tree.Shared,
	}

	varyingBlocks = lang.Since(150, 320, "EXT_shader_io_blocks", "OES_shader_io_blocks",
		"EXT_geometry_shader", "OES_geometry_shader", "EXT_tessellation_shader", "OES_tessellation_shader",
		"EXT_geometry_point_size", "OES_geometry_point_size",
		"EXT_tessellation_point_size", "OES_tessellation_point_size")
)

// blockKey names a block. Each storage class has its own names.
type blockKey struct {
	storage tree.Storage
	name    string
}

func (c *checker) block(s *syntax.Block) {
	q := c.qualifiers(s.Qualifiers)
	if q.has("buffer_reference") {
		c.referenceBlock(s, q)
		return
	}
	word := q.takeStorage()
	name := s.Type.Name
	storage, known := blockStorage[word]
	v := c.arena.NewVariable(name, s.Type.Pos, types.InvalidType, storage)
	v.Block = name
	v.Flags = q.flags
	switch key := (blockKey{storage, name}); {
	case c.function != nil || !known:
		c.errorf(s.Pos, "a block must be global, and in, out, uniform or buffer")
		return
	case c.blocks[key] || c.visible[name] != nil:
		c.errorf(v.Pos, "'%s' is already declared", name)
	default:
		c.blocks[key] = true
	}
	if storage == tree.Shared {
		c.sharedBlock(s, q, v)
		return
	}
	if !v.IsBlock() {
		available := c.require(varyingBlocks, s.Pos, "an '"+word+"' block")
		if !available || !c.isVarying(v) {
			c.errorf(s.Pos, "a %s shader cannot have an '%s' block", c.unit.Stage.Prose(), word)
		}
	}
	if storage == tree.Output {
		c.feedback.block = new(c.takeCapturePoint(q))
		defer func() { c.feedback.block = nil }()
	}
	if b := c.arrayedBlock(v); b != nil {
		c.redeclareArrayedBlock(s, v, b)
		return
	}
	if name == "gl_PerVertex" || name == "gl_PerFragment" {
		c.redeclareBlock(s, v)
		return
	}
	c.declareBlock(s, q, v)
}

// declareBlock declares a block of the user's own, and its instance.
func (c *checker) declareBlock(s *syntax.Block, q *qualifiers, v *tree.Variable) {
	c.checkName(v.Block, v.Pos)
	c.checkMemberNames(s.Type)
	var sizes []*syntax.Expr
	if len(s.Names) > 0 {
		instance := &s.Names[0]
		c.require(lang.Since(150, 300, "ARB_shader_storage_buffer_object"), instance.Pos, "a block's instance name")
		v.Name, v.Pos = instance.Name, instance.Pos
		sizes = instance.Sizes
	}
	if len(sizes) > 1 {
		c.require(lang.ArraysOfArrays, v.Pos, "an array of arrays")
	}
	if v.IsBlock() || v.Storage == tree.Shared {
		c.memoryBlock(s, q, v, sizes)
	} else {
		c.varyingBlock(s, q, v, sizes)
	}
	mayBeUnsized := v.Storage == tree.Buffer && !c.ES || v.Arrayed
	if lacksInnerSize(v.Type) || v.Type.IsUnsized() && !mayBeUnsized {
		c.errorf(v.Pos, "the array '%s' needs a size", v.Name)
	}
	if len(s.Names) > 0 {
		c.declare(&symbol{name: v.Name, pos: v.Pos, variable: v})
	}
	c.blockNames[v.Block] = s.Type.Pos
}

// blockMembers checks one declaration in a block, less what only some kinds of block allow.
func (c *checker) blockMembers(d *syntax.Declaration, storage tree.Storage) ([]*tree.Variable, *qualifiers) {
	q := c.qualifiers(d.Qualifiers)
	if own, ok := blockStorage[q.storage.Word]; ok && own == storage {
		q.takeStorage()
	}
	if d.Type.Members != nil {
		c.errorf(d.Type.Pos, "a struct cannot be defined inside a block")
	}
	members := c.members(d, q)
	for _, m := range members {
		m.Storage = storage
		if m.Type.IsOpaque() {
			c.errorf(m.Pos, "a block cannot hold %s", m.Type)
		}
		if lacksInnerSize(m.Type) {
			c.errorf(m.Pos, "only the first size of '%s' can be left out", m.Name)
		}
	}
	return members, q
}
