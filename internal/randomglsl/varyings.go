package randomglsl

import (
	"fmt"
	"slices"
	"strings"
)

// varying passes from one stage to the next.
type varying struct {
	variable
	qualifiers string
	shared     bool // it belongs to a patch or a primitive
}

func (v varying) isBuiltIn() bool { return strings.HasPrefix(v.name, "gl_") }

func (v varying) isMember() bool { return strings.Contains(v.name, ".") }

// boundary is all that passes between two stages.
type boundary struct {
	bits, wide varying // what a stage's variables add up to, besides gl_Position
	others     []varying
	// members are the first of the others, as the struct that holds them declares them. Most boundaries have none.
	members []variable
}

// structName is that of a boundary's struct variable.
func (b *boundary) structName() string { return b.bits.name + "s" }

// gather makes the first few varyings of each vertex the members of a struct.
func (b *boundary) gather() {
	for i := 0; i < len(b.others) && !b.others[i].shared; i++ {
		b.members = append(b.members, b.others[i].variable)
		b.others[i].name = b.structName() + "." + b.others[i].name
	}
}

// newBoundary makes up the varyings between two stages. sharing is the qualifier that some may have, or "".
func (g *generator) newBoundary(sharing string) *boundary {
	isPlaced := g.vulkan || g.chance(20)
	location := 0
	qualified := func(v variable, qualifiers string) varying {
		if isPlaced {
			qualifiers = fmt.Sprintf("layout(location = %d) %s", location, qualifiers)
			location += max(v.length, 1) * (1 + v.shape.kind.bits()*v.shape.size/192) // a dvec3 takes two
		}
		return varying{variable: v, qualifiers: qualifiers}
	}
	b := &boundary{
		bits: qualified(variable{name: g.name("bits"), shape: uvec4}, "flat"),
		wide: qualified(variable{name: g.name("wide"), shape: shape{double, 2}}, "flat"),
	}
	for i := range g.between(1, 5) {
		v := variable{name: g.name("a"), shape: g.interfaceShape()}
		if i < 2 && g.chance(25) {
			v = g.aggregate(v, g.between(2, 3))
		}
		switch k := v.shape.kind; {
		case sharing != "" && g.chance(35):
			b.others = append(b.others, qualified(v, "flat "+sharing))
			b.others[i].shared = true
		case k == float || k == half:
			b.others = append(b.others, qualified(v, pick(g, "smooth", "smooth", "flat", "noperspective", "centroid")))
		default:
			b.others = append(b.others, qualified(v, "flat"))
		}
	}
	if g.names%5 == 0 {
		b.gather()
	}
	for _, name := range []string{"gl_ClipDistance[0]", "gl_PointSize"} {
		if g.chance(15) {
			b.others = append(b.others, varying{variable: variable{name: name, shape: shape{float, 1}}})
		}
	}
	return b
}

// interfaceShape returns one that an input or an output may have.
func (g *generator) interfaceShape() shape {
	for {
		if s := g.numericShape(); s.kind.bits() > 8 {
			return s
		}
	}
}

func (g *generator) varyingsOf(b *boundary) []varying {
	if g.has(double) {
		return slices.Concat([]varying{b.bits, b.wide}, b.others)
	}
	return slices.Concat([]varying{b.bits}, b.others)
}

// declareVaryings declares one side of a boundary. perVertex and perPrimitive are "[]" where those are arrays.
func (g *generator) declareVaryings(b *boundary, direction, perVertex, perPrimitive string) {
	if b.members != nil {
		first := b.others[0].qualifiers
		layout := first[:strings.Index(first, ")")+1]
		g.line("struct Of%s { %s};", b.structName(), members(b.members, ""))
		g.line("%s flat %s Of%s %[3]s%s;", layout, direction, b.structName(), perVertex)
	}
	for _, v := range g.varyingsOf(b) {
		switch {
		case v.isBuiltIn() || v.isMember():
		case v.shared:
			g.line("%s %s %s;", v.qualifiers, direction, v.declaration(perPrimitive))
		default:
			g.line("%s %s %s;", v.qualifiers, direction, v.declaration(perVertex))
		}
	}
}

// ofVertex returns a varying as a stage that has several vertices names it. block holds the built-in ones.
func (v varying) ofVertex(block, index string) variable {
	switch {
	case v.isBuiltIn():
		v.name = block + "[" + index + "]." + v.name
	case v.isMember():
		v.name = strings.Replace(v.name, ".", "["+index+"].", 1)
	case !v.shared:
		return v.at(index)
	}
	return v.variable
}

// readVertices declares the inputs of a stage that has several vertices, and lets expressions name those of a few.
func (g *generator) readVertices(b *boundary, indices ...string) {
	g.declareVaryings(b, "in", "[]", "")
	position := varying{variable: variable{name: "gl_Position", shape: vec4}}
	for _, v := range append(g.varyingsOf(b), position) {
		for range g.between(1, 2) {
			g.variables = append(g.variables, v.ofVertex("gl_in", pick(g, indices...)))
		}
	}
}

// writeVertex declares the outputs of a stage that makes one vertex at a time.
// It returns a body whose prologue and epilogue both assign to them all.
func (g *generator) writeVertex(b *boundary) body {
	g.declareVaryings(b, "out", "", "")
	assign := func() {
		for _, v := range b.others {
			g.assignAll(v.variable)
		}
	}
	return body{bits: b.bits.name, sums: "gl_Position", wide: b.wide.name, prologue: assign, epilogue: assign}
}

// useAsVariable now and then lets the statements that follow read and write an output.
func (g *generator) useAsVariable(output variable) {
	if g.chance(30) {
		output.writable = true
		g.variables = append(g.variables, output)
	}
}
