package check

import (
	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

var (
	attributeLocations = lang.Since(330, 300, "ARB_explicit_attrib_location")
	varyingLocations   = lang.Since(410, 310, "ARB_separate_shader_objects", "EXT_separate_shader_objects")
	uniformLocations   = lang.Since(430, 310, "ARB_explicit_uniform_location")
)

// isVarying reports whether v passes between the vertex and the fragment stage.
func (c *checker) isVarying(v *tree.Variable) bool {
	return v.Storage == tree.Output && c.unit.Stage == ir.Vertex || v.Storage == tree.Input && c.unit.Stage == ir.Fragment
}

func (c *checker) mayBeInvariant(v *tree.Variable) bool {
	switch {
	case v.Storage == tree.Output:
		return c.unit.Stage == ir.Vertex || c.AtLeast(130, 100)
	case c.ES && c.Number >= 300:
		return false
	}
	return c.isVarying(v) || v.Name == "gl_FragCoord" || v.Name == "gl_FrontFacing" && !c.ES
}

// checkInterface checks the type of an input or an output, and returns the flags that it may have.
func (c *checker) checkInterface(v *tree.Variable, declaredVarying bool) (allowed tree.Flags) {
	t := v.Type
	if fault := c.interfaceFault(v); fault != "" && !t.Contains(types.Invalid) {
		c.errorf(v.Pos, "the %s %s '%s' cannot be %s", c.unit.Stage, v.Storage, v.Name, fault)
	}
	if c.mayBeInvariant(v) {
		allowed |= tree.Invariant
	}
	if !c.isVarying(v) {
		return allowed
	}
	if t.Contains(types.Int, types.Uint) && v.Flags&tree.Flat == 0 && (v.Storage == tree.Input || c.ES && c.Number == 300) {
		c.errorf(v.Pos, "'%s' holds integers, so it must be flat", v.Name)
	}
	if !declaredVarying || c.Has(lang.Shader4) {
		allowed |= tree.Interpolation | tree.Sample
	}
	return allowed | tree.Centroid
}

// interfaceFault says what about its type rules v out as an input or an output.
func (c *checker) interfaceFault(v *tree.Variable) string {
	t, inner := v.Type, v.Type.Innermost()
	isArray, isStruct, nested := t.Kind == types.Array, inner.Kind == types.Struct, t.Depth() > 1
	switch {
	case t.Contains(types.Bool):
		return "boolean"
	case t.Contains(types.Int, types.Uint) && !c.Has(lang.Integers):
		return "an integer in " + c.String()
	case c.isVarying(v) && isStruct && !c.AtLeast(150, 300):
		return "a struct in " + c.String()
	case c.ES && nested && v.Block == "":
		return "an array or a struct that holds another, in GLSL ES"
	case c.isVarying(v):
		return ""
	case isStruct:
		return "a struct"
	case v.Storage == tree.Output && inner.IsMatrix():
		return "a matrix"
	case v.Storage == tree.Input && isArray && !c.AtLeast(150, lang.Never):
		return "an array in " + c.String()
	}
	return ""
}

// placeInterface takes the layout of an input or an output.
func (c *checker) placeInterface(v *tree.Variable, q *qualifiers) {
	if location, ok := q.take("location"); ok {
		feature := attributeLocations
		if c.isVarying(v) {
			feature = varyingLocations
		}
		c.require(feature, location.pos, "a location for this "+v.Storage.String())
		v.Location = location.value
	}
	if component, ok := q.take("component"); ok {
		switch inner := v.Type.Innermost(); {
		case v.Location == tree.Unset:
			c.errorf(component.pos, "a component needs a location")
		case inner.Cols != 1 || component.value+inner.Rows > ir.MaxComps:
			c.errorf(component.pos, "%s does not fit in a location from component %d", v.Type, component.value)
		default:
			v.Component = component.value
		}
	}
	if v.Storage != tree.Output {
		return
	}
	if c.unit.Stage == ir.Vertex {
		c.takeFeedback(q)
	} else if index, ok := q.take("index"); ok {
		if v.Index = index.value; v.Location == tree.Unset || v.Index > 1 {
			c.errorf(index.pos, "an index needs a location, and must be 0 or 1")
		}
	}
}

// takeFeedback accepts the layout of transform feedback, which changes no code.
func (c *checker) takeFeedback(q *qualifiers) {
	q.take("xfb_buffer")
	for _, name := range []string{"xfb_offset", "xfb_stride"} {
		if entry, ok := q.take(name); ok && entry.value%types.ScalarSize != 0 {
			c.errorf(entry.pos, "%s must be a multiple of %d", name, types.ScalarSize)
		}
	}
}

// checkUniform takes the layout of a uniform outside blocks, and returns the flags that it may have.
func (c *checker) checkUniform(v *tree.Variable, q *qualifiers) tree.Flags {
	if location, ok := q.take("location"); ok {
		c.require(uniformLocations, location.pos, "a location for a uniform")
		if v.Location = location.value; v.Location+v.Type.Elements() > builtin.MaxUniformLocations {
			c.errorf(location.pos, "there are only %d uniform locations", builtin.MaxUniformLocations)
		}
	}
	switch inner := v.Type.Innermost(); inner.Kind {
	case types.Sampler:
		c.takeBinding(v, q, v.Type.Elements(), builtin.MaxTextureUnits)
	case types.Image:
		c.takeBinding(v, q, v.Type.Elements(), builtin.MaxImageUnits)
		c.takeFormat(v, q)
		return tree.Memory
	case types.AtomicUint:
		c.takeBinding(v, q, 1, builtin.MaxBufferBindings)
		c.placeCounter(v, q)
	case types.Struct:
		if inner.Holds(types.AtomicUint) {
			c.errorf(v.Pos, "an atomic counter cannot be inside a struct")
		}
	}
	return 0
}

func (c *checker) takeBinding(v *tree.Variable, q *qualifiers, count, available int) {
	if c.unit.Vulkan {
		c.takeDescriptor(v, q)
	} else if binding, ok := q.take("binding"); ok {
		if v.Binding = binding.value; v.Binding+count > available {
			c.errorf(binding.pos, "'%s' goes past the last of the %d bindings", v.LinkName(), available)
		}
	}
}

func (c *checker) takeFormat(v *tree.Variable, q *qualifiers) {
	format, ok := q.take(formats...)
	v.Format = format.name
	isWord := v.Format == "r32f" || v.Format == "r32i" || v.Format == "r32ui"
	switch {
	case ok && formatKind(v.Format) != v.Type.Innermost().Texel:
		c.errorf(format.pos, "the format %s does not fit %s", v.Format, v.Type)
	case c.Has(lang.Only("EXT_shader_image_load_formatted")):
	case !ok && (c.ES || v.Flags&tree.WriteOnly == 0):
		c.errorf(v.Pos, "the image '%s' needs a format, such as layout(rgba8)", v.Name)
	case c.ES && !isWord && v.Flags&(tree.ReadOnly|tree.WriteOnly) == 0:
		c.errorf(v.Pos, "an image of format %s must be readonly or writeonly in GLSL ES", v.Format)
	}
}

func (c *checker) placeCounter(v *tree.Variable, q *qualifiers) {
	if v.Offset = q.number("offset"); v.Offset == tree.Unset {
		v.Offset = c.counterOffsets[v.Binding]
	}
	end := v.Offset + v.Type.Elements()*types.ScalarSize
	c.counterOffsets[v.Binding] = end
	switch {
	case v.Binding == tree.Unset:
		c.errorf(v.Pos, "the atomic counter '%s' needs layout(binding = N)", v.Name)
	case v.Offset%types.ScalarSize != 0:
		c.errorf(v.Pos, "the offset of an atomic counter must be a multiple of %d", types.ScalarSize)
	case end > builtin.MaxCounterBytes:
		c.errorf(v.Pos, "a buffer of atomic counters has at most %d bytes", builtin.MaxCounterBytes)
	}
}
