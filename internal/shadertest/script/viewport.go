package script

import (
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// A viewport is drawn as if it were the whole surface: the vertices are moved to where it would
// put them, and its four sides then clip as planes do.

const viewports = 16

// viewport is the left, bottom, right and top of an area, where the surface runs from -1 to 1.
type viewport [4]float32

func (r *runner) setViewport(l *line) {
	index := l.count("viewport", viewports-1)
	rect := r.fromPixels(l.floats(4))
	r.viewports[index] = &viewport{rect[0], rect[1], rect[0] + rect[2], rect[1] + rect[3]}
}

// chosenViewport returns that of the present primitive, or nil if it is the whole surface.
func (r *runner) chosenViewport() *viewport { return r.viewports[r.identity.viewport%viewports] }

// place returns copies of some vertices, inside the viewport.
func (v *viewport) place(vertices []*machine.Slots) (placed []*machine.Slots) {
	for _, vertex := range vertices {
		position := machine.Floats(vertex[ir.SlotPosition])
		for axis := range 2 {
			low, high := v[axis], v[axis+2]
			position[axis] = (float32(position[axis]*(high-low)) + float32(position[3]*(high+low))) / 2
		}
		moved := *vertex
		moved[ir.SlotPosition] = machine.FloatTexel(position)
		placed = append(placed, &moved)
	}
	return placed
}

// distance returns how far a vertex that has been placed is inside one of the sides.
func (v *viewport) distance(vertex *machine.Slots, side int) float64 {
	position := machine.Floats(vertex[ir.SlotPosition])
	beyond := float64(position[side%2] - float32(v[side]*position[3]))
	if side >= 2 {
		return -beyond
	}
	return beyond
}
