package check

import (
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/syntax"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
	"nirlab/internal/limits"
)

var (
	attributeLocations = lang.Since(330, 300, "ARB_explicit_attrib_location")
	varyingLocations   = lang.Since(410, 310, "ARB_separate_shader_objects", "EXT_separate_shader_objects")
	doubleAttributes   = lang.Since(410, lang.Never, "ARB_vertex_attrib_64bit")
	uniformLocations   = lang.Since(430, 310, "ARB_explicit_uniform_location")
)

// isVarying reports whether v passes between two stages.
func (c *checker) isVarying(v *tree.Variable) bool {
	switch stage := c.unit.Stage; {
	case stage == ir.Compute || stage == ir.Task:
		return false
	case v.Storage == tree.Input:
		return stage != ir.Vertex && stage != ir.Mesh
	}
	return v.Storage == tree.Output && c.unit.Stage != ir.Fragment
}

func (c *checker) mayBeInvariant(v *tree.Variable) bool {
	switch {
	case v.Storage == tree.Output:
		return c.isVarying(v) || c.AtLeast(130, 100)
	case c.ES && c.Number >= 300:
		return false
	}
	return c.isVarying(v) || v.Name == "gl_FragCoord" || v.Name == "gl_FrontFacing" && !c.ES
}

// checkInterface checks the type of an input or an output, and returns the flags that it may have.
func (c *checker) checkInterface(v *tree.Variable, declaredVarying bool) (allowed tree.Flags) {
	t := v.Type
	if fault := c.interfaceFault(v); fault != "" && !t.Contains(types.Invalid) {
		c.errorf(v.Pos, "the %s %s '%s' cannot be %s", c.unit.Stage.Prose(), v.Storage, v.Name, fault)
	}
	if c.mayBeInvariant(v) {
		allowed |= tree.Invariant
	}
	if !c.isVarying(v) {
		return allowed
	}
	isInterpolated := c.unit.Stage == ir.Fragment && v.Flags&tree.PerPrimitive == 0
	integersNeedFlat := isInterpolated || c.ES && c.Number == 300
	if integersNeedFlat && t.Contains(types.Int, types.Uint) && v.Flags&tree.Flat == 0 {
		c.errorf(v.Pos, "'%s' holds integers, so it must be flat", v.Name)
	} else if integersNeedFlat && t.HasWide() && v.Flags&tree.Flat == 0 {
		c.errorf(v.Pos, "'%s' holds doubles, so it must be flat", v.Name)
	}
	if !declaredVarying || c.Has(lang.Shader4) {
		allowed |= tree.Interpolation | tree.Sample
	}
	return allowed | tree.Centroid | c.sharingFlags(v)
}

// interfaceFault says what about its type rules v out as an input or an output.
func (c *checker) interfaceFault(v *tree.Variable) string {
	t, inner := v.SlotType(), v.Type.Innermost()
	isStruct := inner.Kind == types.Struct
	switch {
	case t.Contains(types.Bool):
		return "boolean"
	case t.Contains(types.Int, types.Uint) && !c.Has(lang.Integers):
		return "an integer in " + c.String()
	case c.isVarying(v) && isStruct && !c.AtLeast(150, 300):
		return "a struct in " + c.String()
	case c.ES && t.Depth() > 1 && v.Block == "":
		return "an array or a struct that holds another, in GLSL ES"
	case c.isVarying(v):
		return ""
	case t.HasWide() && v.Storage == tree.Output:
		return "of a 64-bit type"
	case t.HasWide() && inner.Kind == types.Float && !c.Has(doubleAttributes):
		return "a double: that " + c.Explain(doubleAttributes)
	case isStruct:
		return "a struct"
	case v.Storage == tree.Output && inner.IsMatrix():
		return "a matrix"
	case v.Storage == tree.Input && t.Kind == types.Array && !c.AtLeast(150, lang.Never):
		return "an array in " + c.String()
	}
	return ""
}

func (c *checker) takeLocation(v *tree.Variable, q *qualifiers) {
	if location, ok := q.take("location"); ok {
		feature := attributeLocations
		if c.isVarying(v) {
			feature = varyingLocations
		}
		c.require(feature, location.pos, "a location for this "+v.Storage.String())
		v.Location = location.value
	}
}

// placeInterface takes the layout of an input or an output.
func (c *checker) placeInterface(v *tree.Variable, q *qualifiers) {
	c.takeLocation(v, q)
	if component, ok := q.take("component"); ok {
		switch inner := v.Type.Innermost(); {
		case v.Location == tree.Unset:
			c.errorf(component.pos, "a component needs a location")
		case inner.Cols != 1 || !inner.FitsFrom(component.value):
			c.errorf(component.pos, "%s does not fit in a location from component %d", v.Type, component.value)
		default:
			v.Component = component.value
		}
	}
	if v.Storage != tree.Output {
		return
	}
	if c.isVarying(v) {
		c.takeFeedback(v, q)
	} else if index, ok := q.take("index"); ok {
		v.Index = index.value
		if v.Location == tree.Unset || v.Index > 1 {
			c.errorf(index.pos, "an index needs a location, and must be 0 or 1")
		}
	}
}

// varyingBlock declares each member of an input or output block as a variable of its own.
func (c *checker) varyingBlock(s *syntax.Block, q *qualifiers, v *tree.Variable, sizes []*syntax.Expr) {
	c.takeLocation(v, q)
	c.restrict(q, tree.Interpolation|tree.Auxiliary|tree.Invariant|c.sharingFlags(v), "the block '"+v.Block+"'")
	var fields []types.Field
	nextLocation := v.Location
	placed := 0 // members that give their own location
	for _, d := range s.Type.Members {
		members, mq := c.blockMembers(d, v.Storage)
		for _, m := range members {
			fields = append(fields, types.Field{Name: m.Name, Type: m.Type, Offset: tree.Unset})
			m.Block = v.Block
			m.Flags |= v.Flags
			m.Location = nextLocation
			if mq.has("location") {
				placed++
			}
			c.varyingMember(m, mq, sizes)
			if nextLocation != tree.Unset {
				nextLocation = m.Location + m.SlotType().Locations()
			}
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
	c.sizeBlock(v)
	c.unit.Globals = append(c.unit.Globals, v.Members...)
}

// sizeBlock gives the members of an arrayed block its length.
func (c *checker) sizeBlock(v *tree.Variable) {
	// The flags of the members count, since "patch" and "perprimitiveEXT" may stand on each.
	const sharing = tree.Patch | tree.PerPrimitive
	v.Flags |= v.Members[0].Flags & sharing
	c.declareArrayed(v)
	for _, m := range v.Members {
		m.BlockType = v.Type
		switch different := (m.Flags ^ v.Flags) & sharing; {
		case different != 0 && v.Type.Kind == types.Array:
			c.errorf(m.Pos, "in an array of blocks, all members or none must be '%s'", flagWord(different))
		case m.Arrayed && v.Arrayed:
			m.Type.Len = v.Type.Len
		case c.isArrayed(m) && !c.isArrayed(v):
			c.requireArray(m)
		}
	}
}

// varyingMember checks a member of an input or output block, and gives it the block's array sizes.
func (c *checker) varyingMember(m *tree.Variable, q *qualifiers, sizes []*syntax.Expr) {
	if entry, ok := q.take("location"); ok {
		c.require(lang.Since(440, 310, "ARB_enhanced_layouts"), entry.pos, "a location for a member")
		isOnlyArrayed := len(sizes) == 1 && c.isArrayed(m)
		if len(sizes) > 0 && !isOnlyArrayed && !c.unit.Vulkan {
			c.errorf(entry.pos, "a member of an array of blocks cannot have a location")
		}
	}
	c.placeInterface(m, q)
	allowed := c.checkInterface(m, false) | tree.Precise
	c.restrict(q, allowed, "a member of the block '"+m.Block+"'")
	m.Type = c.sized(m.Type, sizes)
	m.Arrayed = c.isArrayed(m) && len(sizes) > 0 && m.Type.Kind == types.Array
	c.checkSize(m.Type, m.Pos, limits.VariableScalars)
}
