package randomglsl

import "fmt"

// begin starts a stage with the uniforms that all stages share.
func (g *generator) begin(section string, extensions ...string) {
	g.line("\n[%s shader]\n#version 450", section)
	if g.sizedKinds != nil {
		extensions = append(extensions, "EXT_shader_explicit_arithmetic_types", "EXT_integer_dot_product",
			"EXT_shader_8bit_storage", "EXT_shader_16bit_storage")
	}
	if g.vulkan {
		extensions = append(extensions, "KHR_vulkan_glsl", "EXT_buffer_reference2", "EXT_buffer_reference_uvec2")
	}
	for _, name := range extensions {
		g.line("#extension GL_%s : require", name)
	}
	g.context = context{}
	g.functions = nil
	g.recent = nil
	g.effects = nil
	g.memory = nil
	g.variables = []variable{
		{name: "ui", shape: shape{signed, 4}}, {name: "uu", shape: shape{unsigned, 2}}, {name: "uf", shape: vec4},
		{name: "ua", shape: shape{signed, 1}, length: 5},
		{name: "rows", shape: uvec4, length: 6}, {name: "weights", shape: shape{float, 3}, length: 3},
	}
	if g.vulkan {
		g.line("layout(push_constant) uniform Pushed { ivec4 ui; uvec2 uu; vec4 uf; int ua[5]; };")
	} else {
		g.line("uniform ivec4 ui;\nuniform uvec2 uu;\nuniform vec4 uf;\nuniform int ua[5];")
	}
	g.line("layout(binding = 8) uniform sampler2D picture;\nlayout(binding = 9) uniform usampler2D numbers2d;")
	g.line("layout(std140, binding = 3) uniform Table { uvec4 rows[6]; vec3 weights[3]; };")
	g.declareSizedUniforms()
}

// declareSizedUniforms gives each of the program's other kinds a vector, and an array or a matrix.
func (g *generator) declareSizedUniforms() {
	if g.sizedKinds == nil {
		return
	}
	if g.sizedUniforms == nil {
		for _, k := range g.sizedKinds {
			several := variable{name: g.name("u"), shape: shape{k, g.between(1, 4)}}
			g.sizedUniforms = append(g.sizedUniforms, g.aggregate(several, 3))
			g.sizedUniforms = append(g.sizedUniforms, variable{name: g.name("u"), shape: shape{k, g.between(1, 4)}})
		}
	}
	members := ""
	for _, v := range g.sizedUniforms {
		// Every stage must make the same choices, so they go by the shape.
		switch isOdd := v.shape.size%2 == 1; {
		case isOdd && !g.vulkan && v.shape.kind.bits() == 64:
			g.line("uniform %s;", v.declaration(""))
		case v.matrix && v.length == 3:
			members += "layout(row_major) " + v.declaration("") + "; "
		default:
			members += v.declaration("") + "; "
		}
	}
	g.line("layout(std140, binding = 4) uniform Sized { %sint last; };", members)
	g.variables = append(g.variables, g.sizedUniforms...)
}

// declareReference gives a Vulkan shader a pointer, root, to blocks with some arrays.
func (g *generator) declareReference(access string, arrays []variable) {
	g.line("layout(buffer_reference, std430, buffer_reference_align = %d) %sbuffer Cell { %s};",
		pick(g, 32, 64), access, members(arrays, ""))
	g.line("layout(std140, binding = 5) uniform Pointers { Cell root; };")
}

// readThroughReference lets any stage of a Vulkan program read integers at a device address.
func (g *generator) readThroughReference() {
	if !g.vulkan || !g.chance(25) {
		return
	}
	v := variable{name: g.name("r"), shape: g.integerShape(), length: 5}
	g.declareReference("readonly ", []variable{v})
	v.name = fmt.Sprint(pick(g, "root", "(root + (ui.w & 7))", "Cell(uvec2(root))"), ".", v.name)
	g.variables = append(g.variables, v)
}

func (g *generator) integerShape() shape {
	for {
		if s := g.numericShape(); s.kind.isInteger() {
			return s
		}
	}
}

// members declares those of a block. outer is the brackets that make an array of each, if any.
func members(list []variable, outer string) (text string) {
	for _, v := range list {
		text += v.declaration(outer) + "; "
	}
	return text
}
