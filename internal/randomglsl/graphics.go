package randomglsl

import "fmt"

func (g *generator) vertexProgram() {
	b := g.newBoundary("")
	g.vertexShader(b)
	if g.chance(50) {
		g.fragmentShader(b)
	}
}

func (g *generator) fragmentProgram() { g.fragmentShader(g.newBoundary("")) }

// primitiveProgram has tessellation, a geometry shader, or both.
func (g *generator) primitiveProgram() {
	tessellates := g.chance(55)
	hasGeometry := !tessellates || g.chance(25)
	g.stages = 4
	b := g.newBoundary("")
	g.vertexShader(b)
	if tessellates {
		vertices := 3 // that an evaluation shader can count on
		if g.vulkan || g.chance(85) {
			vertices = pick(g, 1, 2, 3, 3, 4, 8, 9, 16)
			b = g.controlShader(b, vertices)
		}
		b = g.evaluationShader(b, vertices)
	}
	if hasGeometry {
		b = g.geometryShader(b)
	}
	if g.chance(85) {
		g.fragmentShader(b)
	}
}

// oneVertex writes the main of a stage that makes one, after the stage's own inputs.
func (g *generator) oneVertex(outputs *boundary, readInputs func()) {
	b := g.writeVertex(outputs)
	assign := b.prologue
	b.prologue = func() {
		readInputs()
		assign()
		for _, v := range outputs.others {
			g.useAsVariable(v.variable)
		}
	}
	if g.chance(30) {
		b.epilogue = nil // what the statements left in them stays
	}
	g.main(b)
}

func (g *generator) vertexShader(outputs *boundary) {
	g.begin("vertex")
	g.readThroughReference()
	extra := g.interfaceShape()
	g.line("layout(location = 0) in vec4 position;\nlayout(location = 1) in ivec4 attributes;")
	g.line("layout(location = 2) in %s extra;", extra)
	g.oneVertex(outputs, func() {
		g.input(vec4, "position")
		g.input(shape{signed, 4}, "attributes")
		g.input(extra, "extra")
		if g.vulkan {
			g.input(uint1, "uint(gl_VertexIndex)")
		} else {
			g.input(uint1, "uint(gl_VertexID)")
		}
	})
}

// vertexIndices returns some ways to pick one of the vertices that a stage is sure to have. count is their number.
func (g *generator) vertexIndices(least int, count, varies string) []string {
	return []string{
		"0", fmt.Sprint(g.random.IntN(least)), fmt.Sprint(least - 1),
		"uint(ui.y) % uint(" + count + ")", varies + " % " + count,
	}
}

func (g *generator) controlShader(inputs *boundary, vertices int) *boundary {
	const own = "gl_InvocationID"
	g.begin("tessellation control")
	g.line("layout(vertices = %d) out;", vertices)
	g.readVertices(inputs, g.vertexIndices(vertices, "gl_PatchVerticesIn", own)...)
	outputs := g.newBoundary("patch")
	g.declareVaryings(outputs, "out", "[]", "")
	writer := g.random.IntN(vertices) // of what belongs to the patch
	assign := func() { g.writePatch(outputs, writer) }
	b := body{bits: outputs.bits.at(own).name, sums: "gl_out[" + own + "].gl_Position", wide: outputs.wide.at(own).name}
	b.prologue = func() {
		g.input(shape{signed, 3}, "ivec3(gl_InvocationID, gl_PrimitiveID, gl_PatchVerticesIn)")
		assign()
		if g.chance(50) {
			g.readPatchBack(outputs, vertices)
		}
		for _, v := range outputs.others {
			if !v.shared {
				g.useAsVariable(v.ofVertex("gl_out", own))
			}
		}
	}
	if g.chance(70) {
		b.epilogue = assign
	}
	g.main(b)
	return outputs
}

// writePatch assigns to an invocation's own vertex, and in one of them to the patch's outputs.
func (g *generator) writePatch(outputs *boundary, writer int) {
	for _, v := range outputs.others {
		if !v.shared {
			g.assignAll(v.ofVertex("gl_out", "gl_InvocationID"))
		}
	}
	g.block(fmt.Sprint("if (gl_InvocationID == ", writer, ")"), func() {
		for _, v := range outputs.others {
			if v.shared {
				g.assignAll(v.variable)
			}
		}
		g.assignAll(variable{name: "gl_TessLevelOuter", shape: shape{float, 1}, length: 4})
		g.assignAll(variable{name: "gl_TessLevelInner", shape: shape{float, 1}, length: 2})
	})
}

// readPatchBack reads what other invocations have written, between two barriers.
func (g *generator) readPatchBack(outputs *boundary, vertices int) {
	g.line("barrier();")
	indices := g.vertexIndices(vertices, fmt.Sprint(vertices), "(gl_InvocationID + 1)")
	for range g.between(1, 3) {
		v := pick(g, outputs.others...).ofVertex("gl_out", pick(g, indices...))
		g.input(v.shape, g.element(v))
	}
	g.line("barrier();")
}

func (g *generator) evaluationShader(inputs *boundary, vertices int) *boundary {
	g.begin("tessellation evaluation")
	domain := pick(g, "triangles", "quads", "isolines")
	g.line("layout(%s, %s) in;", domain, pick(g, "equal_spacing", "fractional_odd_spacing", "cw", "point_mode"))
	g.readVertices(inputs, g.vertexIndices(vertices, "gl_PatchVerticesIn", "int(gl_TessCoord.x * 64.0)")...)
	g.readThroughReference()
	outputs := g.newBoundary("")
	g.oneVertex(outputs, func() {
		g.input(shape{float, 3}, "gl_TessCoord")
		g.input(shape{signed, 2}, "ivec2(gl_PrimitiveID, gl_PatchVerticesIn)")
		if g.chance(30) { // every domain has these two
			g.input(shape{float, 1}, "gl_TessLevelOuter"+g.subscript(2))
		}
		if domain != "isolines" && g.chance(20) {
			g.input(shape{float, 1}, "gl_TessLevelInner[0]")
		}
	})
	return outputs
}

var inputPrimitives = []struct {
	name     string
	vertices int
}{{"points", 1}, {"lines", 2}, {"triangles", 3}, {"triangles", 3}, {"lines_adjacency", 4}, {"triangles_adjacency", 6}}

func (g *generator) geometryShader(inputs *boundary) *boundary {
	g.begin("geometry")
	primitive := pick(g, inputPrimitives...)
	output := pick(g, "points", "line_strip", "triangle_strip", "triangle_strip")
	g.line("layout(%s, invocations = %d) in;", primitive.name, pick(g, 1, 1, 1, 2, 5))
	g.line("layout(%s, max_vertices = %d) out;", output, pick(g, 2, 3, 4, 6, 12, 40))
	count := fmt.Sprint(primitive.vertices)
	g.readVertices(inputs, g.vertexIndices(primitive.vertices, count, "gl_PrimitiveIDIn")...)
	outputs := g.newBoundary("")
	b := g.writeVertex(outputs)
	assign := b.prologue
	hasStreams := output == "points" && g.chance(30)
	emit := func() {
		assign()
		g.emitVertex(hasStreams)
	}
	// An emit leaves all outputs undefined.
	another := func() {
		g.setResults(b, g.leaf(uvec4), g.leaf(vec4), "dvec2(uf.zw)")
		emit()
	}
	if g.chance(60) { // otherwise the number of vertices may be constant
		g.effects = append(g.effects, another)
	}
	b.prologue = func() {
		g.input(shape{signed, 2}, "ivec2(gl_PrimitiveIDIn, gl_InvocationID)")
		emit()
		if g.chance(40) {
			g.block(fmt.Sprint("for (int k = 0; k < ", pick(g, "1", "2", "(ui.z & 3)", "35"), "; k++)"), another)
		}
	}
	b.epilogue = emit
	g.main(b)
	return outputs
}

func (g *generator) emitVertex(hasStreams bool) {
	switch {
	case hasStreams && g.chance(30):
		g.line("EmitStreamVertex(%d);", g.between(1, 3))
	case g.chance(25):
		g.line("EmitVertex();\n\tif (%s) EndPrimitive();", pick(g, "true", g.condition()))
	default:
		g.line("EmitVertex();")
	}
}

func (g *generator) fragmentShader(inputs *boundary, extensions ...string) {
	g.begin("fragment", extensions...)
	g.readThroughReference()
	g.declareVaryings(inputs, "in", "", "")
	for _, v := range g.varyingsOf(inputs) {
		if v.name != "gl_PointSize" {
			g.variables = append(g.variables, v.variable)
		}
	}
	g.line("layout(location = 0) out vec4 color;\nlayout(location = 1) out uvec4 bits;")
	b := body{bits: "bits", sums: "color", wide: "wide", mayDiscard: g.chance(40)}
	if g.has(double) { // no output can be a double, so it leaves as a float and what that lacks
		g.line("dvec2 wide;\nlayout(location = 2) out vec4 parts;")
		b.epilogue = func() { g.line("parts = vec4(wide, wide - vec2(wide));") }
	}
	b.prologue = func() {
		g.input(shape{signed, 2}, "ivec2(gl_FragCoord.xy) + ui.xy")
		if g.stages > 0 { // the last stage's variables show only here
			g.input(uvec4, inputs.bits.name)
		}
		g.takeDerivatives()
	}
	g.main(b)
}

// takeDerivatives is only for the start of main, before control flow diverges.
func (g *generator) takeDerivatives() {
	if !g.integersOnly && g.chance(40) {
		g.input(vec4, "texture(picture, "+g.leaf(shape{float, 2})+")")
	}
	if !g.integersOnly && g.chance(25) {
		s := shape{float, 2}
		if g.has(half) {
			s.kind = half
		}
		g.input(s, pick(g, "dFdx", "dFdy", "dFdxFine", "dFdyFine")+"("+g.expr(s, 1)+")")
	}
}
