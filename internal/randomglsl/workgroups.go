package randomglsl

import (
	"fmt"
	"slices"
)

const meshExtension = "EXT_mesh_shader"

// beginWorkgroups starts a stage that has workgroups, and returns their size.
func (g *generator) beginWorkgroups(section string, extensions ...string) (width, height int) {
	g.begin(section, extensions...)
	width = pick(g, 1, 5, 8, 16, 24)
	height = pick(g, 1, 1, 2)
	g.line("layout(local_size_x = %d, local_size_y = %d) in;\n#define ID gl_LocalInvocationIndex", width, height)
	return width, height
}

// results returns the members that hold what each invocation's variables add up to.
func (g *generator) results(invocations int) string {
	text := fmt.Sprintf("uvec4 bits[%d]; vec4 sums[%[1]d]; ", invocations)
	if g.has(double) {
		text += fmt.Sprintf("dvec2 wides[%d]; ", invocations)
	}
	return text
}

func (g *generator) computeShader() {
	width, height := g.beginWorkgroups("compute", slices.Concat(memoryExtensions, subgroupExtensions)...)
	invocations := width * height
	g.line("layout(std430, binding = 0) readonly buffer Inputs { uvec4 words[%d]; vec4 numbers[%[1]d]; };", invocations)
	g.line("layout(std430, binding = 1) buffer Outputs { %s};", g.results(invocations))
	if g.chance(40) {
		g.declareTotals()
	}
	own := g.declareOwnMemory(invocations)
	exchange := g.declareExchange(invocations)
	g.main(body{bits: "bits[ID]", sums: "sums[ID]", wide: "wides[ID]", prologue: func() {
		g.input(uvec4, "words[ID]")
		g.input(vec4, "numbers[ID]")
		g.input(shape{signed, 3}, "ivec3(gl_LocalInvocationID)")
		g.useOwnMemory(own)
		exchange()
		if height == 1 && g.chance(40) { // with more rows, which invocations share a subgroup is open
			g.useSubgroups(invocations)
		}
	}, function: "work"})
	g.line("void main() { if (gl_WorkGroupID == uvec3(0u)) work(); } // one workgroup owns the outputs")
}

// declareExchange returns a function that passes values between invocations, or does nothing.
func (g *generator) declareExchange(invocations int) func() {
	if !g.chance(30) {
		return func() {}
	}
	s := g.numericShape()
	g.line("shared %s passed[%d];", s, invocations)
	return func() {
		g.line("passed[ID] = %s;\n\tbarrier();", g.value(s))
		g.input(s, "passed"+g.subscript(invocations))
	}
}

func (g *generator) meshProgram() {
	g.vulkan = true
	g.stages = 3
	var payload []variable
	if g.chance(60) {
		payload = g.taskShader()
	}
	outputs := g.meshShader(payload)
	if g.chance(85) {
		g.fragmentShader(outputs, meshExtension)
	}
}

// declarePayload declares one whose members are all arrays.
func (g *generator) declarePayload(payload []variable) {
	g.line("struct Payload { %s};\ntaskPayloadSharedEXT Payload payload;", members(payload, ""))
}

// taskShader returns the members of its payload. Each has an element from each invocation.
func (g *generator) taskShader() (payload []variable) {
	width, height := g.beginWorkgroups("task", meshExtension)
	add := func(name string, s shape) {
		payload = append(payload, variable{name: name, shape: s, length: width * height})
	}
	add("bits", uvec4)
	add("sums", vec4)
	if g.has(double) {
		add("wides", shape{double, 2})
	}
	first := len(payload)
	for range g.between(1, 2) {
		add(g.name("p"), g.numericShape())
	}
	g.declarePayload(payload)
	exchange := g.declareExchange(width * height)
	b := body{function: "work", bits: "payload.bits[ID]", sums: "payload.sums[ID]", wide: "payload.wides[ID]"}
	b.prologue = func() {
		g.input(shape{unsigned, 3}, "gl_GlobalInvocationID")
		for _, v := range payload[first:] {
			own := variable{name: "payload." + v.name + "[ID]", shape: v.shape}
			g.assignAll(own)
			g.useAsVariable(own)
		}
		exchange()
		if g.chance(20) {
			g.input(uint1, fmt.Sprintf("atomicAdd(payload.bits[ID].y, %s)", g.leaf(uint1)))
		}
	}
	g.main(b)
	g.line("void main() { work(); EmitMeshTasksEXT(%s, 2u, 1u); }", pick(g, "1u", "uu.x & 3u", "gl_WorkGroupID.y"))
	return payload
}

var meshPrimitives = []struct{ layout, indices string }{
	{"points", "gl_PrimitivePointIndicesEXT"},
	{"lines", "gl_PrimitiveLineIndicesEXT"},
	{"triangles", "gl_PrimitiveTriangleIndicesEXT"},
}

// meshShader writes one in which each invocation makes a vertex, and the first few a primitive too.
func (g *generator) meshShader(payload []variable) *boundary {
	width, height := g.beginWorkgroups("mesh", meshExtension)
	vertices := width * height
	primitives := g.between(1, vertices)
	corners := pick(g, 1, 2, 3, 3)
	g.line("layout(%s, max_vertices = %d, max_primitives = %d) out;",
		meshPrimitives[corners-1].layout, vertices, primitives+g.random.IntN(3))
	if payload != nil {
		g.declarePayload(payload)
	}
	for _, v := range payload {
		v.name = "payload." + v.name
		g.variables = append(g.variables, v)
	}
	outputs := g.newBoundary("perprimitiveEXT")
	g.declareVaryings(outputs, "out", "[]", "[]")
	exchange := g.declareExchange(vertices)
	assign := func() {
		for _, v := range outputs.others {
			if !v.shared {
				g.assignAll(v.ofVertex("gl_MeshVerticesEXT", "ID"))
			}
		}
		g.block(fmt.Sprint("if (ID < ", primitives, ")"), func() { g.writePrimitive(outputs, corners, vertices) })
	}
	b := body{function: "work", sums: "gl_MeshVerticesEXT[ID].gl_Position", epilogue: assign}
	b.bits = outputs.bits.at("ID").name
	b.wide = outputs.wide.at("ID").name
	b.prologue = func() {
		g.input(shape{unsigned, 3}, "gl_GlobalInvocationID")
		if payload != nil { // the task's variables show only here
			g.input(uvec4, "payload.bits"+g.subscript(payload[0].length))
		}
		exchange()
		assign()
	}
	g.main(b)
	g.line("void main() { SetMeshOutputsEXT(%d, %d); work(); }", vertices, primitives)
	return outputs
}

func (g *generator) writePrimitive(outputs *boundary, corners, vertices int) {
	s := shape{unsigned, corners}
	g.line("%s[ID] = (ID + %s(uvec3(0, 1, 2))) %% %du;", meshPrimitives[corners-1].indices, s, vertices)
	for _, v := range outputs.others {
		if v.shared {
			g.assignAll(v.at("ID"))
		}
	}
	if corners != 2 { // the same choice at each call
		g.line("gl_MeshPrimitivesEXT[ID].gl_CullPrimitiveEXT = %s;", g.condition())
	}
	if vertices%2 == 1 {
		g.line("gl_MeshPrimitivesEXT[ID].gl_Layer = %s & 3;", g.leaf(shape{signed, 1}))
	}
}
