package randomglsl

import "fmt"

var (
	uvec4 = shape{unsigned, 4}
	vec4  = shape{float, 4}
)

// begin starts a stage with the uniforms that all stages share.
func (g *generator) begin(section string) {
	g.line("\n[%s shader]\n#version 450", section)
	g.line("uniform ivec4 ui;\nuniform uvec2 uu;\nuniform vec4 uf;\nuniform int ua[5];")
	g.line("uniform sampler2D picture;\nuniform usampler2D numbers2d;")
	g.line("layout(std140, binding = 0) uniform Table { uvec4 rows[6]; vec3 weights[3]; };")
	g.context = context{}
	g.functions = nil
	g.recent = nil
	g.variables = []variable{
		{name: "ui", shape: shape{signed, 4}}, {name: "uu", shape: shape{unsigned, 2}}, {name: "uf", shape: vec4},
		{name: "ua", shape: shape{signed, 1}, length: 5},
		{name: "rows", shape: uvec4, length: 6}, {name: "weights", shape: shape{float, 3}, length: 3},
	}
}

// input declares a variable in main from an expression.
func (g *generator) input(s shape, value string) {
	v := variable{name: g.name("x"), shape: s, writable: true}
	g.line("%s %s = %s;", s, v.name, value)
	g.variables = append(g.variables, v)
}

// main writes the functions and main. The outputs bits and sums are set first,
// since main may return early, and in the end take in every variable of main.
func (g *generator) main(bits, sums string, mayDiscard bool, prologue, epilogue func()) {
	for range g.random.IntN(3) {
		g.declareFunction()
	}
	g.context = context{budget: g.between(5, 40), mayDiscard: mayDiscard, hasAtomics: g.hasAtomics}
	g.block("void main()", func() {
		first := len(g.variables)
		prologue()
		g.line("%s = %s;\n\t%s = %s;", bits, g.leaf(uvec4), sums, g.leaf(vec4))
		if g.chance(12) {
			g.raisePressure()
		}
		for g.budget > 0 {
			g.statement()
		}
		g.line("uvec4 hash = uvec4(0u);\n\tvec4 sum = vec4(0.0);")
		for _, v := range g.variables[first:] {
			g.accumulate(v)
		}
		g.line("%s = hash;\n\t%s = sum;", bits, sums)
		epilogue()
	})
}

// raisePressure makes more values live than the registers may hold. Each needs
// the last, and main ends by using them again.
func (g *generator) raisePressure() {
	previous := g.leaf(uvec4)
	for range g.between(12, 40) {
		g.input(uvec4, fmt.Sprintf("%s.yzwx * 747796405u + %s", previous, g.leaf(uvec4)))
		previous = g.variables[len(g.variables)-1].name
	}
}

func (g *generator) accumulate(v variable) {
	part := "xyzw"[:v.shape.size]
	if v.shape.kind == float {
		g.line("sum.%s += %s;\n\tsum = sum.wxyz;", part, g.element(v))
	} else {
		g.line("hash.%s ^= %s(%s);\n\thash = hash.wxyz * 31u;", part, v.shape.of(unsigned), g.element(v))
	}
}

func (g *generator) varyings() []variable {
	list := make([]variable, g.between(1, 5))
	for i := range list {
		list[i] = variable{name: g.name("a"), shape: g.numericShape()}
	}
	return list
}

func (g *generator) declareVaryings(direction string, list []variable) {
	for i, v := range list {
		interpolation := "flat"
		if v.shape.kind == float {
			interpolation = [...]string{"smooth", "smooth", "flat", "noperspective", "centroid"}[(i+v.shape.size)%5]
		}
		g.line("%s %s %s %s;", interpolation, direction, v.shape, v.name)
	}
}

func (g *generator) vertexShader(varyings []variable) {
	g.begin("vertex")
	g.line("in vec4 position;\nin ivec4 attributes;\nflat out uvec4 checksum;")
	g.declareVaryings("out", varyings)
	assignVaryings := func() {
		for _, v := range varyings {
			g.line("%s = %s;", v.name, g.expr(v.shape, g.random.IntN(2)))
		}
	}
	g.main("checksum", "gl_Position", false, func() {
		g.input(vec4, "position")
		g.input(shape{signed, 4}, "attributes")
		g.input(shape{unsigned, 1}, "uint(gl_VertexID)")
		assignVaryings()
	}, assignVaryings)
}

func (g *generator) fragmentShader(varyings []variable) {
	g.begin("fragment")
	g.declareVaryings("in", varyings)
	g.line("layout(location = 0) out vec4 color;\nlayout(location = 1) out uvec4 bits;")
	g.variables = append(g.variables, varyings...)
	g.main("bits", "color", g.chance(40), func() {
		g.input(shape{signed, 2}, "ivec2(gl_FragCoord.xy) + ui.xy")
		// Derivatives are defined only here, before control flow diverges.
		if !g.integersOnly && g.chance(40) {
			g.input(vec4, "texture(picture, "+g.leaf(shape{float, 2})+")")
		}
		if !g.integersOnly && g.chance(25) {
			g.input(shape{float, 2}, pick(g, "dFdx", "dFdy", "dFdxFine", "dFdyFine")+"("+g.expr(shape{float, 2}, 1)+")")
		}
	}, func() {})
}

func (g *generator) computeShader() {
	g.begin("compute")
	width := pick(g, 1, 5, 8, 16, 24)
	height := pick(g, 1, 1, 2)
	invocations := width * height
	g.line("layout(local_size_x = %d, local_size_y = %d) in;", width, height)
	g.line("layout(std430, binding = 0) readonly buffer Inputs { uvec4 words[%d]; vec4 numbers[%[1]d]; };", invocations)
	g.line("layout(std430, binding = 1) buffer Outputs { uvec4 bits[%d]; vec4 sums[%[1]d]; uint totals[%d]; };",
		invocations, len(commutingAtomics))
	g.line("shared uvec2 passed[%d];\n#define ID gl_LocalInvocationIndex", invocations)
	// Each invocation has memory of its own, whose accesses the passes may merge, move and forward.
	const own = 8
	g.line("layout(std430, binding = 2) buffer Own { uint cells[%d][%d]; uvec2 pairs[%[1]d][%[2]d]; };", invocations,
		own)
	g.line("shared int kept[%d][%d];", invocations, own)
	g.hasAtomics = g.chance(40)
	g.main("bits[ID]", "sums[ID]", false, func() {
		g.line("if (gl_WorkGroupID != uvec3(0u)) return; // one workgroup owns the outputs")
		g.input(uvec4, "words[ID]")
		g.input(vec4, "numbers[ID]")
		g.input(shape{signed, 3}, "ivec3(gl_LocalInvocationID)")
		if g.chance(60) {
			g.line("for (int k = 0; k < %d; k++) kept[ID][k] = ui.x * k;", own)
			g.memory = []variable{
				{"cells[ID]", shape{unsigned, 1}, own, true},
				{"pairs[ID]", shape{unsigned, 2}, own, true},
				{"kept[ID]", shape{signed, 1}, own, true},
			}
			g.variables = append(g.variables, g.memory...)
		}
		if g.chance(30) {
			g.line("passed[ID] = %s;\n\tbarrier();", g.value(shape{unsigned, 2}))
			g.input(shape{unsigned, 2}, "passed"+g.subscript(invocations))
		}
	}, func() {})
}
