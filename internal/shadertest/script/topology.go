package script

import (
	"iter"
	"slices"

	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// primitive is a point, a line, a triangle or a patch, with its vertices in the order that a shader sees them.
type primitive struct {
	kind     ir.Primitive // NoPrimitive for a patch
	id       uint32
	vertices []*machine.Slots
	// provokingFirst is which of a triangle's corners provokes after `provoking vertex first`.
	provokingFirst int
}

// topology says how a draw's vertices make primitives, as section 10.1 of OpenGL 4.6 does.
// One starts every step vertices, and takes size of them.
type topology struct {
	kind       ir.Primitive
	size, step int
	closes     bool // the last line leads back to the first vertex
	// pick chooses the vertices of one of a number of primitives. If it is nil, they are taken in order.
	pick func(index, count int) []picked
}

// picked is a primitive, or a half of a quadrilateral, by the numbers of its vertices.
type picked struct {
	vertices       []int
	provokingFirst int
}

var topologies = map[string]topology{
	"GL_POINTS":                   separately(ir.Points),
	"GL_LINES":                    separately(ir.Lines),
	"GL_TRIANGLES":                separately(ir.Triangles),
	"GL_LINES_ADJACENCY":          separately(ir.LinesAdjacency),
	"GL_TRIANGLES_ADJACENCY":      separately(ir.TrianglesAdjacency),
	"GL_LINE_STRIP":               lineStrip,
	"GL_LINE_LOOP":                {kind: ir.Lines, size: 2, step: 1, closes: true},
	"GL_LINE_STRIP_ADJACENCY":     {kind: ir.LinesAdjacency, size: 4, step: 1},
	"GL_TRIANGLE_STRIP":           triangleStrip,
	"GL_TRIANGLE_FAN":             {kind: ir.Triangles, size: 3, step: 1, pick: inFan},
	"GL_TRIANGLE_STRIP_ADJACENCY": {kind: ir.TrianglesAdjacency, size: 6, step: 2, pick: inStripWithAdjacency},
	"GL_POLYGON":                  {kind: ir.Triangles, size: 3, step: 1, pick: inPolygon},
	"GL_QUADS":                    {kind: ir.Triangles, size: 4, step: 4, pick: inQuads},
	"GL_QUAD_STRIP":               {kind: ir.Triangles, size: 4, step: 2, pick: inQuadStrip},
}

var (
	lineStrip     = topology{kind: ir.Lines, size: 2, step: 1}
	triangleStrip = topology{kind: ir.Triangles, size: 3, step: 1, pick: inStrip}
)

func separately(kind ir.Primitive) topology {
	return topology{kind: kind, size: int(kind.Vertices()), step: int(kind.Vertices())}
}

func patchesOf(vertices int) topology { return topology{size: vertices, step: vertices} }

// inStrip turns every other triangle over, so that all are wound alike.
func inStrip(i, _ int) []picked {
	if i%2 == 1 {
		return []picked{{[]int{i + 1, i, i + 2}, 1}}
	}
	return []picked{{[]int{i, i + 1, i + 2}, 0}}
}

func inFan(i, _ int) []picked { return []picked{{[]int{0, i + 1, i + 2}, 1}} }

// inStripWithAdjacency is a strip of the even vertices. After each corner comes the vertex across the next edge.
func inStripWithAdjacency(i, count int) []picked {
	at := 2 * i
	behind, beside, ahead := at-2, at+3, at+6
	if i == 0 {
		behind = 1
	}
	if i == count-1 {
		ahead = at + 5
	}
	if i%2 == 1 {
		return []picked{{[]int{at + 2, behind, at, beside, at + 4, ahead}, 1}}
	}
	return []picked{{[]int{at, behind, at + 2, ahead, at + 4, beside}, 0}}
}

// The same vertex provokes under both conventions: a polygon's first, and a quadrilateral's last.

func inPolygon(i, _ int) []picked { return []picked{{[]int{i + 1, i + 2, 0}, 2}} }

func inQuads(i, _ int) []picked {
	at := 4 * i
	return []picked{{[]int{at, at + 1, at + 3}, 2}, {[]int{at + 1, at + 2, at + 3}, 2}}
}

func inQuadStrip(i, _ int) []picked {
	at := 2 * i
	return []picked{{[]int{at, at + 1, at + 3}, 2}, {[]int{at + 2, at, at + 3}, 2}}
}

// assemble makes primitives of shaded vertices. Those left over make none.
func (t topology) assemble(vertices []*machine.Slots) iter.Seq[primitive] {
	if t.closes && len(vertices) > 1 {
		vertices = append(slices.Clip(vertices), vertices[0])
	}
	count := (len(vertices) - t.size + t.step) / t.step
	return func(yield func(primitive) bool) {
		for i := range count {
			for _, p := range t.primitivesAt(i, count, vertices) {
				if !yield(p) {
					return
				}
			}
		}
	}
}

func (t topology) primitivesAt(i, count int, vertices []*machine.Slots) (primitives []primitive) {
	if t.pick == nil {
		return []primitive{{kind: t.kind, id: uint32(i), vertices: vertices[i*t.step:][:t.size]}}
	}
	for _, part := range t.pick(i, count) {
		p := primitive{kind: t.kind, id: uint32(i), provokingFirst: part.provokingFirst}
		for _, index := range part.vertices {
			p.vertices = append(p.vertices, vertices[index])
		}
		primitives = append(primitives, p)
	}
	return primitives
}
