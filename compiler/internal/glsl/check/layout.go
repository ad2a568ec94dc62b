package check

import (
	"slices"
	"strings"

	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/syntax"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
)

// layoutEntry is one name in a layout qualifier.
type layoutEntry struct {
	name  string
	pos   token.Pos
	value int
	taken bool
}

var (
	enhancedLayouts = lang.Since(440, lang.Never, "ARB_enhanced_layouts")
	outputIndices   = lang.Since(330, lang.Never,
		"ARB_explicit_attrib_location", "EXT_blend_func_extended", "ARB_explicit_uniform_location")
	explicitBindings = lang.Since(420, 310,
		"ARB_shading_language_420pack", "ARB_shader_atomic_counters", "ARB_shader_storage_buffer_object")

	packings     = []string{"std140", "std430", "shared", "packed", "scalar"}
	matrixOrders = []string{"row_major", "column_major"}
	depthLayouts = []string{"depth_any", "depth_greater", "depth_less", "depth_unchanged"}
	localSizes   = []string{"local_size_x", "local_size_y", "local_size_z"}

	// In the order of the bits of ir.Info.AdvancedBlend.
	blendModes = strings.Fields(`multiply screen overlay darken lighten colordodge colorburn hardlight softlight
		difference exclusion hsl_hue hsl_saturation hsl_color hsl_luminosity`)

	esFormats = strings.Fields(`rgba32f rgba16f r32f rgba8 rgba8_snorm
		rgba32i rgba16i rgba8i r32i
		rgba32ui rgba16ui rgba8ui r32ui`)
	otherFormats = strings.Fields(`rg32f rg16f r11f_g11f_b10f r16f rgba16 rgb10_a2 rg16 rg8 r16 r8
		rgba16_snorm rg16_snorm rg8_snorm r16_snorm r8_snorm
		rg32i rg16i rg8i r16i r8i
		rgb10_a2ui rg32ui rg16ui rg8ui r16ui r8ui`)
	formats = slices.Concat(esFormats, otherFormats)
)

// layoutRule says where a layout name exists, and whether it takes a number.
type layoutRule struct {
	feature  lang.Feature
	numbered bool
}

var layoutRules = func() map[string]layoutRule {
	const never = lang.Never
	table := map[string]layoutRule{}
	number := func(feature lang.Feature, names ...string) {
		for _, name := range names {
			table[name] = layoutRule{feature: feature, numbered: true}
		}
	}
	word := func(feature lang.Feature, names ...string) {
		for _, name := range names {
			table[name] = layoutRule{feature: feature}
		}
	}
	number(lang.Always, "location") // what it needs depends on what it places
	number(outputIndices, "index")
	number(explicitBindings, "binding")
	number(lang.AtomicCounters.Or("ARB_enhanced_layouts"), "offset")
	number(enhancedLayouts, "xfb_buffer", "xfb_offset", "xfb_stride", "component", "align")
	number(lang.Compute, localSizes...)
	number(lang.Vulkan, localSizeIDs...)
	number(lang.Vulkan, "set", "constant_id", "input_attachment_index")
	number(lang.Geometry, "max_vertices")
	number(lang.GeometryInvocations, "invocations")
	number(lang.Streams, "stream")
	number(lang.Tessellation, "vertices")
	number(lang.Mesh, "max_primitives")
	word(lang.Always, "points", "lines", "triangles") // only the stages that take them can have them
	word(lang.Geometry, "lines_adjacency", "triangles_adjacency", "line_strip", "triangle_strip")
	word(lang.Tessellation, "quads", "isolines", "cw", "ccw", "point_mode",
		"equal_spacing", "fractional_even_spacing", "fractional_odd_spacing")
	word(lang.Vulkan, "push_constant")
	word(lang.UniformBlocks.Or("ARB_shader_storage_buffer_object"), slices.Concat(packings, matrixOrders)...)
	word(lang.References, "buffer_reference")
	number(lang.References, "buffer_reference_align")
	word(lang.StorageBlocks, "std430")
	word(lang.ScalarLayout, "scalar")
	word(lang.Only("EXT_shader_framebuffer_fetch_non_coherent"), "noncoherent")
	word(lang.Since(150, never, "ARB_fragment_coord_conventions"), "origin_upper_left", "pixel_center_integer")
	word(lang.Since(420, never, "ARB_conservative_depth", "AMD_conservative_depth"), depthLayouts...)
	word(lang.Images, "early_fragment_tests")
	word(lang.Images, esFormats...)
	word(lang.Since(420, never, "ARB_shader_image_load_store", "NV_image_formats"), otherFormats...)
	for _, mode := range slices.Concat(blendModes, []string{"all_equations"}) {
		word(lang.Since(never, 320, "KHR_blend_equation_advanced"), "blend_support_"+mode)
	}
	return table
}()

func (c *checker) addLayout(q *qualifiers, ids []syntax.LayoutID) {
	for _, id := range ids {
		entry := layoutEntry{name: id.Name, pos: id.Pos}
		if !c.ES {
			entry.name = strings.ToLower(id.Name)
		}
		rule, known := layoutRules[entry.name]
		switch {
		case !known:
			c.errorf(id.Pos, "there is no layout qualifier '%s'", id.Name)
		case !c.Has(rule.feature):
			c.require(rule.feature, id.Pos, "layout("+id.Name+")")
		case rule.numbered && id.Value == nil:
			c.errorf(id.Pos, "layout(%s) needs a value", id.Name)
		case !rule.numbered && id.Value != nil:
			c.errorf(id.Pos, "layout(%s) takes no value", id.Name)
		default:
			if rule.numbered {
				entry.value = c.layoutValue(q, id)
			}
			q.layout = slices.DeleteFunc(q.layout, func(e layoutEntry) bool { return e.name == entry.name })
			q.layout = append(q.layout, entry)
		}
	}
}

func (c *checker) layoutValue(q *qualifiers, id syntax.LayoutID) int {
	if id.Value.Kind != syntax.Number {
		c.require(lang.Since(440, 310, "ARB_enhanced_layouts"), id.Value.Pos, "an expression as a layout's value")
	}
	if slices.ContainsFunc(q.layout, func(e layoutEntry) bool { return e.name == id.Name }) {
		c.require(anyQualifierOrder.Or("ARB_enhanced_layouts"), id.Pos, "a second layout("+id.Name+")")
	}
	value, _ := c.integerConstant(id.Value, 0, "layout("+id.Name+")")
	return value
}

// take returns the last entry that has one of the names, which overrides any before it.
func (q *qualifiers) take(names ...string) (last layoutEntry, found bool) {
	for i := range q.layout {
		if entry := &q.layout[i]; slices.Contains(names, entry.name) {
			entry.taken = true
			last, found = *entry, true
		}
	}
	return last, found
}

// number returns the value of a layout name, or tree.Unset.
func (q *qualifiers) number(name string) int {
	if entry, ok := q.take(name); ok {
		return entry.value
	}
	return tree.Unset
}

// has takes a layout name, and reports whether it is there.
func (q *qualifiers) has(name string) bool {
	_, ok := q.take(name)
	return ok
}
