package check

import (
	"strings"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
)

var localSizeIDs = []string{"local_size_x_id", "local_size_y_id", "local_size_z_id"}

// takeDescriptor takes a resource's set and binding. Units are numbered apart from both.
func (c *checker) takeDescriptor(v *tree.Variable, q *qualifiers) {
	q.take("set")
	if v.Type.Innermost().Form == types.Subpass {
		q.take("input_attachment_index")
	}
	v.Binding = q.number("binding")
	if v.Type.IsUnsized() {
		v.Type = types.ArrayOf(v.Type.Elem, builtin.UnsizedDescriptors)
		v.Type.Implicit = true
	}
	if v.Type.Elements() > builtin.MaxDescriptors {
		c.errorf(v.Pos, "'%s' has more descriptors than the limit of %d", v.LinkName(), builtin.MaxDescriptors)
	}
}

// takeConstantID makes a specialization constant, which keeps the value that it is declared with.
func (c *checker) takeConstantID(v *tree.Variable, q *qualifiers) {
	if entry, ok := q.take("constant_id"); ok && (v.Flags&tree.Const == 0 || !v.Type.IsScalar()) {
		c.errorf(entry.pos, "a specialization constant must be a const scalar")
	}
}

// combine checks a constructor such as sampler2D(texture, sampler).
// A unit stands for both, so the result is the texture.
func (c *checker) combine(at token.Pos, t *types.Type, args []*tree.Expr) *tree.Expr {
	isPair := len(args) == 2 && args[0].Type.Form == types.Texture && args[1].Type.Form == types.SamplerState
	if !isPair || args[0].Type.WithSampler().Name != strings.TrimSuffix(t.Name, "Shadow") {
		return c.invalidf(at, "the constructor of %s takes a texture of its shape and a sampler", t)
	}
	return retyped(args[0], t)
}

func retyped(x *tree.Expr, t *types.Type) *tree.Expr {
	twin := *x
	twin.Type = t
	return &twin
}

// allowSamplerless lets the built-in functions that filter nothing take a texture alone.
func (c *checker) allowSamplerless(name string, args []*tree.Expr) {
	switch name {
	case "texelFetch", "texelFetchOffset", "textureSize", "textureQueryLevels", "textureSamples":
		if len(args) == 0 || args[0].Type.Form != types.Texture {
			return
		}
		if c.require(lang.Only("EXT_samplerless_texture_functions"), args[0].Pos, name+" without a sampler") {
			args[0] = retyped(args[0], args[0].Type.WithSampler())
		}
	}
}
