package check

import (
	"strings"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
)

// checkUniform takes the layout of a uniform outside blocks, and returns the flags that it may have.
func (c *checker) checkUniform(v *tree.Variable, q *qualifiers) tree.Flags {
	if location, ok := q.take("location"); ok {
		c.require(uniformLocations, location.pos, "a location for a uniform")
		v.Location = location.value
		if v.Location+v.Type.Elements() > builtin.MaxUniformLocations {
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
		v.Binding = binding.value
		if v.Binding+count > available {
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
	v.Offset = q.number("offset")
	if v.Offset == tree.Unset {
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

// formatKind returns the kind of an image format's texels.
func formatKind(format string) types.Kind {
	switch {
	case strings.HasSuffix(format, "ui"):
		return types.Uint
	case strings.HasSuffix(format, "i"):
		return types.Int
	}
	return types.Float
}
