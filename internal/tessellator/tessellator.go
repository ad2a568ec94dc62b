// Package tessellator cuts a patch into points, lines or triangles, as section 11.2.2 of OpenGL 4.6 asks.
//
// The inner levels give the inside of a patch: a grid in a quad, and rings in a triangle. Each outer level
// divides one edge. A band of triangles then joins each edge to the side of the inside that faces it.
// How a band is filled, and the order of the primitives, are left open there, and hardware may differ.
package tessellator

import (
	"slices"

	"nirlab/internal/ir"
)

// Levels are a patch's gl_TessLevelOuter and gl_TessLevelInner.
type Levels struct {
	Outer [4]float32
	Inner [2]float32
}

// Mesh is a tessellated patch.
type Mesh struct {
	Kind ir.Primitive // Points, Lines or Triangles
	// Coords has gl_TessCoord for each distinct vertex.
	Coords [][3]float32
	// Indices has the vertices of each primitive in turn.
	Indices []int
}

// Output returns the kind of primitive that an evaluation shader's patches become.
func Output(t *ir.Topology) ir.Primitive {
	switch {
	case t.PointMode:
		return ir.Points
	case t.Input == ir.Isolines:
		return ir.Lines
	}
	return ir.Triangles
}

// Tessellate cuts up one patch. The mesh is empty if a level that the domain uses discards it.
func Tessellate(t *ir.Topology, levels Levels) Mesh {
	b := builder{Mesh: Mesh{Kind: Output(t)}, topology: t, indexOf: map[point]int{}}
	switch t.Input {
	case ir.Isolines:
		b.isolines(levels.Outer[:2])
	case ir.Quads:
		b.quads(levels.Outer[:], levels.Inner)
	default:
		b.triangles(levels.Outer[:3], levels.Inner[0])
	}
	if t.PointMode {
		b.Indices = b.Indices[:0]
		for i := range b.Coords {
			b.Indices = append(b.Indices, i)
		}
	}
	return b.Mesh
}

// point is u, v and w, in parts of one.
type point [3]int32

type builder struct {
	Mesh
	topology *ir.Topology
	indexOf  map[point]int
}

func (b *builder) add(points ...point) {
	for _, p := range points {
		index, isKnown := b.indexOf[p]
		if !isKnown {
			index = len(b.Coords)
			b.indexOf[p] = index
			b.Coords = append(b.Coords, [3]float32{float32(p[0]) / one, float32(p[1]) / one, float32(p[2]) / one})
		}
		b.Indices = append(b.Indices, index)
	}
}

// addTriangle takes corners that go counter-clockwise in u and v.
func (b *builder) addTriangle(first, second, third point) {
	if b.topology.Clockwise {
		second, third = third, second
	}
	b.add(first, second, third)
}

// addBand fills the space between two parallel rows of points. The second is to the left of the first.
func (b *builder) addBand(right, left []point) {
	rightSteps, leftSteps := len(right)-1, len(left)-1
	for r, l := 0, 0; r < rightSteps || l < leftSteps; {
		isRightBehind := (2*r+1)*leftSteps <= (2*l+1)*rightSteps
		if l == leftSteps || r < rightSteps && isRightBehind {
			b.addTriangle(right[r], right[r+1], left[l])
			r++
		} else {
			b.addTriangle(right[r], left[l+1], left[l])
			l++
		}
	}
}

func (b *builder) divide(level float32) []int32 { return divide(level, b.topology.Spacing) }

// isCut reports whether a level gives more than one segment.
func (b *builder) isCut(level float32) bool {
	_, segments := clampLevel(level, b.topology.Spacing)
	return segments > 1
}

// divideInside divides by an inner level, in a patch that is cut somewhere and so needs an inside.
func (b *builder) divideInside(level float32) []int32 {
	if !b.isCut(level) {
		level = justAboveOne
	}
	return b.divide(level)
}

func discards(outer []float32) bool {
	return slices.ContainsFunc(outer, func(level float32) bool { return !(level > 0) })
}

// row places a point at each of some distances.
func row(distances []int32, place func(distance int32) point) []point {
	points := make([]point, len(distances))
	for i, distance := range distances {
		points[i] = place(distance)
	}
	return points
}
