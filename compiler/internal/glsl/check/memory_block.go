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

// standardPackings are those whose offsets the language defines. The others are laid out as std140.
var standardPackings = map[string]types.Packing{"std140": types.Std140, "std430": types.Std430, "scalar": types.Tight}

// blockLayout is what a uniform or buffer block inherits from the defaults, and its members from it.
type blockLayout struct {
	packing  string
	rowMajor bool
	align    int
}

func (c *checker) blockLayout(q *qualifiers, storage tree.Storage) blockLayout {
	layout := c.blockDefaults[storage]
	if c.unit.Vulkan && (layout.packing == "" || q.has("push_constant")) {
		layout.packing = "std140"
		if storage != tree.Uniform || q.has("push_constant") {
			layout.packing = "std430"
		}
	}
	if packing, ok := q.take(packings...); ok {
		layout.packing = packing.name
		if packing.name == "std430" && !c.allowsStd430(q, storage) {
			c.errorf(packing.pos, "only buffer blocks can be std430")
		}
	}
	if order, ok := q.take(matrixOrders...); ok {
		layout.rowMajor = order.name == "row_major"
	}
	return layout
}

func (c *checker) allowsStd430(q *qualifiers, storage tree.Storage) bool {
	return storage != tree.Uniform || q.has("push_constant") || c.Has(lang.ScalarLayout)
}

// memoryBlock declares a uniform, buffer or shared block, which is one variable.
func (c *checker) memoryBlock(s *syntax.Block, q *qualifiers, v *tree.Variable, sizes []*syntax.Expr) {
	if v.Storage == tree.Uniform {
		c.require(lang.UniformBlocks, s.Pos, "a uniform block")
	}
	block, members := c.layOutBlock(s, q, v)
	if len(s.Names) == 0 {
		for _, m := range members {
			c.declare(&symbol{name: m.Name, pos: m.Pos, variable: v, member: true})
		}
	}
	v.Type = c.sized(block, sizes)
	c.checkSize(v.Type, v.Pos, limits.BlockScalars)
	v.Pushed = q.has("push_constant")
	if v.Pushed && (v.Storage != tree.Uniform || sizes != nil) {
		c.errorf(v.Pos, "push constants must be one uniform block")
	}
	if v.Storage != tree.Shared {
		c.takeBinding(v, q, v.Type.Elements(), builtin.MaxBufferBindings)
	}
	c.restrict(q, memoryQualifiers(v), "the block '"+v.Block+"'")
	c.unit.Globals = append(c.unit.Globals, v)
}

// sharedBlock declares a block in shared memory. All of those lie over each other.
func (c *checker) sharedBlock(s *syntax.Block, q *qualifiers, v *tree.Variable) {
	available := c.require(lang.Only("EXT_shared_memory_block"), s.Pos, "a shared block")
	if available && !c.unit.Stage.HasWorkgroups() {
		c.errorf(s.Pos, "a %s shader has no shared memory", c.unit.Stage.Prose())
	}
	c.declareBlock(s, q, v)
}

func memoryQualifiers(block *tree.Variable) tree.Flags {
	if block.Storage == tree.Uniform {
		return 0
	}
	return tree.Memory
}

// layOutBlock checks the members of a block in memory, and returns its type and them.
func (c *checker) layOutBlock(s *syntax.Block, q *qualifiers, v *tree.Variable) (_ *types.Type, all []*tree.Variable) {
	layout := c.blockLayout(q, v.Storage)
	layout.align = c.takeAlign(q, layout)
	v.Packing = standardPackings[layout.packing]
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
			fields = append(fields, c.placeMember(m, mq, layout, &end))
			v.Flags |= m.Flags & (tree.Coherent | tree.Volatile)
		}
		all = append(all, members...)
		c.restrict(mq, memoryQualifiers(v)|tree.Precise, "a member of the block '"+v.Block+"'")
	}
	return types.StructOf(v.Block, fields), all
}

// takeExplicit takes offset or align, which only a standard packing gives a meaning.
func (c *checker) takeExplicit(q *qualifiers, name string, layout blockLayout) (layoutEntry, bool) {
	entry, ok := q.take(name)
	if !ok {
		return entry, false
	}
	available := c.require(enhancedLayouts, entry.pos, "layout("+name+") in a block")
	if _, standard := standardPackings[layout.packing]; available && !standard {
		c.errorf(entry.pos, "layout(%s) needs a std140 or std430 block", name)
	}
	return entry, true
}

func (c *checker) takeAlign(q *qualifiers, layout blockLayout) int {
	align, ok := c.takeExplicit(q, "align", layout)
	if ok && !isPowerOfTwo(align.value) {
		c.errorf(align.pos, "an alignment must be a power of two")
	}
	return cmp.Or(align.value, layout.align)
}

// placeMember takes a member's layout, and moves end, the offset that the members so far reach.
func (c *checker) placeMember(m *tree.Variable, q *qualifiers, layout blockLayout, end *int) types.Field {
	field := types.Field{
		Name:      m.Name,
		Type:      m.Type,
		Precision: m.Precision,
		RowMajor:  layout.rowMajor,
		Offset:    tree.Unset,
		Align:     c.takeAlign(q, layout),
		ReadOnly:  m.Flags&tree.ReadOnly != 0,
		WriteOnly: m.Flags&tree.WriteOnly != 0,
	}
	if order, ok := q.take(matrixOrders...); ok {
		field.RowMajor = order.name == "row_major"
	}
	extent := standardPackings[layout.packing].Measure(m.Type, field.RowMajor)
	if offset, ok := c.takeExplicit(q, "offset", layout); ok {
		field.Offset = offset.value
		if field.Offset%extent.Align != 0 {
			c.errorf(offset.pos, "the offset of '%s' must be a multiple of %d", m.Name, extent.Align)
		} else if field.Offset < *end && !c.unit.Vulkan { // there, members can be in any order
			c.errorf(offset.pos, "'%s' overlaps the members before it, which end at offset %d", m.Name, *end)
		}
	}
	*end = field.Place(*end, extent) + extent.Size
	if *end > limits.BlockBytes {
		token.Fatalf(m.Pos, "'%s' ends beyond the limit of %d bytes in a block", m.Name, limits.BlockBytes)
	}
	return field
}
