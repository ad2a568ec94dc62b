package check

import (
	"cmp"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/syntax"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/limits"
)

var (
	blockStorage = map[string]tree.Storage{"in": tree.Input, "out": tree.Output, "uniform": tree.Uniform, "buffer": tree.Buffer}

	varyingBlocks = lang.Since(150, 320, "EXT_shader_io_blocks", "OES_shader_io_blocks",
		"EXT_geometry_shader", "OES_geometry_shader", "EXT_tessellation_shader", "OES_tessellation_shader")
)

// blockKey names a block. Each storage class has its own names.
type blockKey struct {
	storage tree.Storage
	name    string
}

// blockLayout is what a uniform or buffer block inherits from the defaults, and its members from it.
type blockLayout struct {
	packing  string
	rowMajor bool
	align    int
}

func (c *checker) blockLayout(q *qualifiers, storage tree.Storage) blockLayout {
	layout := c.blockDefaults[storage]
	if c.unit.Vulkan && (layout.packing == "" || q.has("push_constant")) {
		if layout.packing = "std140"; storage == tree.Buffer || q.has("push_constant") {
			layout.packing = "std430"
		}
	}
	if packing, ok := q.take(packings...); ok {
		if layout.packing = packing.name; packing.name == "std430" && storage != tree.Buffer && !q.has("push_constant") {
			c.errorf(packing.pos, "only buffer blocks can be std430")
		}
	}
	if order, ok := q.take(matrixOrders...); ok {
		layout.rowMajor = order.name == "row_major"
	}
	return layout
}

func (c *checker) block(s *syntax.Block) {
	q := c.qualifiers(s.Qualifiers)
	word, name := q.takeStorage(), s.Type.Name
	storage, known := blockStorage[word]
	v := c.arena.NewVariable(name, s.Type.Pos, types.InvalidType, storage)
	v.Block, v.Flags = name, q.flags
	switch key := (blockKey{storage, name}); {
	case c.function != nil || !known:
		c.errorf(s.Pos, "a block must be global, and in, out, uniform or buffer")
		return
	case c.blocks[key] || c.visible[name] != nil:
		c.errorf(v.Pos, "'%s' is already declared", name)
	default:
		c.blocks[key] = true
	}
	if !v.IsBlock() && (!c.require(varyingBlocks, s.Pos, "an '"+word+"' block") || !c.isVarying(v)) {
		c.errorf(s.Pos, "a %s shader cannot have an '%s' block", c.unit.Stage, word)
	}
	if name == "gl_PerVertex" || name == "gl_PerFragment" {
		c.redeclareBlock(s, v)
		return
	}
	c.checkName(name, v.Pos)
	c.checkMemberNames(s.Type)
	var sizes []*syntax.Expr
	if len(s.Names) > 0 {
		c.require(lang.Since(150, 300, "ARB_shader_storage_buffer_object"), s.Names[0].Pos, "a block's instance name")
		v.Name, v.Pos, sizes = s.Names[0].Name, s.Names[0].Pos, s.Names[0].Sizes
	}
	if len(sizes) > 1 {
		c.require(lang.ArraysOfArrays, v.Pos, "an array of arrays")
	}
	if v.IsBlock() {
		c.memoryBlock(s, q, v, sizes)
	} else {
		c.varyingBlock(s, q, v, sizes)
	}
	if t := v.Type; t.Kind == types.Array && (lacksSize(t.Elem) || t.IsUnsized() && (c.ES || !v.IsBlock())) {
		c.errorf(v.Pos, "the array '%s' needs a size", v.Name)
	}
	if len(s.Names) > 0 {
		c.declare(&symbol{name: v.Name, pos: v.Pos, variable: v})
	}
	c.blockNames[name] = s.Type.Pos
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
		if m.Storage = storage; m.Type.IsOpaque() {
			c.errorf(m.Pos, "a block cannot hold %s", m.Type)
		}
		if t := m.Type; t.Kind == types.Array && lacksSize(t.Elem) {
			c.errorf(m.Pos, "only the first size of '%s' can be left out", m.Name)
		}
	}
	return members, q
}

func (c *checker) memoryBlock(s *syntax.Block, q *qualifiers, v *tree.Variable, sizes []*syntax.Expr) {
	allowed := tree.Memory
	if v.Storage == tree.Uniform {
		allowed = 0
		c.require(lang.UniformBlocks, s.Pos, "a uniform block")
	}
	layout := c.blockLayout(q, v.Storage)
	layout.align = c.takeAlign(q, layout)
	if layout.packing == "std430" {
		v.Packing = types.Std430
	}
	var fields []types.Field
	end := 0
	for i, d := range s.Type.Members {
		members, mq := c.blockMembers(d, v.Storage)
		for j, m := range members {
			isLast := i == len(s.Type.Members)-1 && j == len(members)-1
			if m.Type.IsUnsized() && isLast && v.Storage == tree.Buffer {
				m.Type.Len = types.Runtime
			} else if m.Type.IsUnsized() && c.ES {
				c.errorf(m.Pos, "only the last member of a buffer block can be without a size")
			}
			c.checkSize(m.Type, m.Pos, limits.BlockScalars)
			fields = append(fields, c.placeMember(m, mq, layout, v.Packing, &end))
			v.Flags |= m.Flags & (tree.Coherent | tree.Volatile)
			if len(s.Names) == 0 {
				c.declare(&symbol{name: m.Name, pos: m.Pos, variable: v, member: true})
			}
		}
		c.restrict(mq, allowed|tree.Precise, "a member of the block '"+v.Block+"'")
	}
	v.Type = c.sized(types.StructOf(v.Block, fields), sizes)
	c.checkSize(v.Type, v.Pos, limits.BlockScalars)
	if v.Pushed = q.has("push_constant"); v.Pushed && (v.Storage != tree.Uniform || sizes != nil) {
		c.errorf(v.Pos, "push constants must be one uniform block")
	}
	c.takeBinding(v, q, v.Type.Elements(), builtin.MaxBufferBindings)
	c.restrict(q, allowed, "the block '"+v.Block+"'")
	c.unit.Globals = append(c.unit.Globals, v)
}

// takeExplicit takes offset or align, which only a standard packing gives a meaning.
func (c *checker) takeExplicit(q *qualifiers, name string, layout blockLayout) (layoutEntry, bool) {
	entry, ok := q.take(name)
	if ok && c.require(enhancedLayouts, entry.pos, "layout("+name+") in a block") && layout.packing != "std140" && layout.packing != "std430" {
		c.errorf(entry.pos, "layout(%s) needs a std140 or std430 block", name)
	}
	return entry, ok
}

func (c *checker) takeAlign(q *qualifiers, layout blockLayout) int {
	align, ok := c.takeExplicit(q, "align", layout)
	if ok && (align.value == 0 || align.value&(align.value-1) != 0) {
		c.errorf(align.pos, "an alignment must be a power of two")
	}
	return cmp.Or(align.value, layout.align)
}

// placeMember takes a member's layout, and moves end, the offset that the members so far reach.
func (c *checker) placeMember(m *tree.Variable, q *qualifiers, layout blockLayout, packing types.Packing, end *int) types.Field {
	field := types.Field{
		Name: m.Name, Type: m.Type, Precision: m.Precision, RowMajor: layout.rowMajor, Offset: tree.Unset, Align: c.takeAlign(q, layout),
		ReadOnly: m.Flags&tree.ReadOnly != 0, WriteOnly: m.Flags&tree.WriteOnly != 0,
	}
	if order, ok := q.take(matrixOrders...); ok {
		field.RowMajor = order.name == "row_major"
	}
	extent := packing.Measure(m.Type, field.RowMajor)
	if offset, ok := c.takeExplicit(q, "offset", layout); ok {
		if field.Offset = offset.value; field.Offset%extent.Align != 0 {
			c.errorf(offset.pos, "the offset of '%s' must be a multiple of %d", m.Name, extent.Align)
		} else if field.Offset < *end {
			c.errorf(offset.pos, "'%s' overlaps the members before it, which end at offset %d", m.Name, *end)
		}
	}
	if *end = field.Place(*end, extent) + extent.Size; *end > limits.BlockBytes {
		token.Fatalf(m.Pos, "'%s' ends beyond the limit of %d bytes in a block", m.Name, limits.BlockBytes)
	}
	return field
}

// varyingBlock declares each member of an input or output block as a variable of its own.
func (c *checker) varyingBlock(s *syntax.Block, q *qualifiers, v *tree.Variable, sizes []*syntax.Expr) {
	c.placeInterface(v, q)
	c.restrict(q, tree.Interpolation|tree.Auxiliary|tree.Invariant, "the block '"+v.Block+"'")
	var fields []types.Field
	next, placed := v.Location, 0
	for _, d := range s.Type.Members {
		members, mq := c.blockMembers(d, v.Storage)
		for _, m := range members {
			fields = append(fields, types.Field{Name: m.Name, Type: m.Type, Offset: tree.Unset})
			m.Block, m.Flags, m.Location = v.Block, m.Flags|v.Flags, next
			if entry, ok := mq.take("location"); ok {
				c.require(lang.Since(440, 310, "ARB_enhanced_layouts"), entry.pos, "a location for a member")
				placed++
			}
			c.placeInterface(m, mq)
			c.restrict(mq, c.checkInterface(m, false)|tree.Precise, "a member of the block '"+v.Block+"'")
			if m.Type = c.sized(m.Type, sizes); next != tree.Unset {
				next = m.Location + m.Type.Vectors()
			}
			c.checkSize(m.Type, m.Pos, limits.VariableScalars)
			if len(s.Names) == 0 {
				c.declare(&symbol{name: m.Name, pos: m.Pos, variable: m})
			}
		}
		v.Members = append(v.Members, members...)
	}
	if v.Location == tree.Unset && placed != 0 && placed != len(fields) {
		c.errorf(v.Pos, "in a block without a location, all members or none must have one")
	}
	v.Type = c.sized(types.StructOf(v.Block, fields), sizes)
	for _, m := range v.Members {
		m.BlockType = v.Type
	}
	c.unit.Globals = append(c.unit.Globals, v.Members...)
}
