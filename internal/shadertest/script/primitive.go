package script

import (
	"math"
	"slices"

	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/internal/raster"
)

// topology says how vertices make points, lines or triangles. A primitive starts every step
// vertices, and has size of them.
type topology struct {
	size, step int
	// triangles are of a primitive's vertices, from the one that provokes by default.
	triangles [][3]int
	fan       bool // every primitive starts with the draw's first vertex
	strip     bool // every other primitive is wound the other way
}

var (
	triangleStrip = topology{size: 3, step: 1, triangles: [][3]int{{2, 0, 1}}, strip: true}
	topologies    = map[string]topology{
		"GL_POINTS":         {size: 1, step: 1},
		"GL_LINES":          {size: 2, step: 2},
		"GL_LINE_STRIP":     {size: 2, step: 1},
		"GL_TRIANGLES":      {size: 3, step: 3, triangles: [][3]int{{2, 0, 1}}},
		"GL_TRIANGLE_STRIP": triangleStrip,
		"GL_TRIANGLE_FAN":   {size: 3, step: 1, triangles: [][3]int{{2, 0, 1}}, fan: true},
		"GL_QUADS":          {size: 4, step: 4, triangles: [][3]int{{3, 0, 1}, {3, 1, 2}}},
		"GL_QUAD_STRIP":     {size: 4, step: 2, triangles: [][3]int{{3, 0, 1}, {3, 2, 0}}},
	}
)

// corners returns the vertices of a triangle in the primitive that starts at a vertex, the provoking one first.
func (t *topology) corners(start int, triangle [3]int, firstProvokes bool) [3]int {
	corners := [3]int{start + triangle[0], start + triangle[1], start + triangle[2]}
	first := start
	if t.fan {
		corners[1] = 0
		first = start + 1
	}
	if t.strip && start%2 == 1 {
		corners[1], corners[2] = corners[2], corners[1]
	}
	if at := slices.Index(corners[:], first); firstProvokes && t.size == len(corners) {
		return [3]int{corners[at], corners[(at+1)%3], corners[(at+2)%3]}
	}
	return corners
}

// assemble makes primitives of shaded vertices, and draws them.
func (r *runner) assemble(b *machine.Bindings, mode topology, vertices []machine.Vertex) (err error) {
	for i := range vertices {
		raster.ClampColors(&vertices[i].Out)
	}
	for start := 0; start+mode.size <= len(vertices) && err == nil; start += mode.step {
		r.primitiveID = uint32(start / mode.step)
		switch mode.size {
		case 1:
			err = r.drawPoint(b, &vertices[start].Out)
		case 2:
			err = r.drawLine(b, &vertices[start].Out, &vertices[start+1].Out)
		}
		for i := 0; i < len(mode.triangles) && err == nil; i++ {
			at := mode.corners(start, mode.triangles[i], r.firstProvokes)
			err = r.drawTriangle(b, [3]*machine.Slots{&vertices[at[0]].Out, &vertices[at[1]].Out, &vertices[at[2]].Out})
		}
	}
	return err
}

// drawPoint draws a point as a square.
func (r *runner) drawPoint(b *machine.Bindings, point *machine.Slots) error {
	centre := machine.Floats(point[ir.SlotPosition])
	size := float32(1)
	if r.sizedPoints || r.requirements.ES {
		size = max(machine.Floats(point[ir.SlotPointSize])[0], 1)
	}
	corners := [4]machine.Slots{*point, *point, *point, *point}
	for i, sides := range [...][2]float32{{0, 0}, {1, 0}, {1, 1}, {0, 1}} {
		position := centre
		for axis, side := range sides {
			position[axis] += (2*side - 1) * size * centre[3] / float32(r.target.Size[axis])
		}
		corners[i][ir.SlotPosition] = machine.FloatTexel(position)
		corners[i][ir.SlotPointCoord] = machine.FloatTexel([4]float32{sides[0], 1 - sides[1]})
	}
	return r.drawQuadrilateral(b, &corners)
}

// drawLine draws a line as a band that is one pixel thick along its minor axis.
func (r *runner) drawLine(b *machine.Bindings, provoking, other *machine.Slots) error {
	if !r.firstProvokes {
		provoking, other = other, provoking
	}
	from, to := machine.Floats(provoking[ir.SlotPosition]), machine.Floats(other[ir.SlotPosition])
	run := func(axis int) float64 {
		return float64(to[axis]/to[3]-from[axis]/from[3]) * float64(r.target.Size[axis])
	}
	// Going from its right side to its left makes the band face the front.
	minor, left := 1, run(0)
	if math.Abs(run(1)) > math.Abs(left) {
		minor, left = 0, -run(1)
	}
	corners := [4]machine.Slots{*provoking, *other, *other, *provoking}
	for i, side := range [...]float64{-1, -1, 1, 1} {
		position := machine.Floats(corners[i][ir.SlotPosition])
		position[minor] += float32(math.Copysign(1, left*side)) * position[3] / float32(r.target.Size[minor])
		corners[i][ir.SlotPosition] = machine.FloatTexel(position)
	}
	return r.drawQuadrilateral(b, &corners)
}

// drawQuadrilateral takes corners in order around the edge. The first provokes.
func (r *runner) drawQuadrilateral(b *machine.Bindings, corners *[4]machine.Slots) error {
	if err := r.drawTriangle(b, [3]*machine.Slots{&corners[0], &corners[1], &corners[2]}); err != nil {
		return err
	}
	return r.drawTriangle(b, [3]*machine.Slots{&corners[0], &corners[2], &corners[3]})
}

func (r *runner) drawTriangle(b *machine.Bindings, vertices [3]*machine.Slots) error {
	t := &r.triangle
	if !t.Setup(vertices, r.target.Size[0], r.target.Size[1]) || r.isCulled(vertices) {
		return nil
	}
	for plane, enabled := range r.clips {
		if enabled {
			var distances [3]float64
			for i, vertex := range vertices {
				distances[i] = r.clipDistance(vertex, plane)
			}
			t.Clip(distances)
		}
	}
	t.Planes[ir.SlotPrimitive][0] = machine.ConstantPlane(r.primitiveID)
	colors := t.Planes[ir.SlotColor0 : ir.SlotColor1+1]
	if r.twoSided && !t.FrontFacing {
		copy(colors, t.Planes[ir.SlotBackColor0:])
	}
	for slot := 0; r.flatColors && slot < len(colors); slot++ {
		for c, plane := range colors[slot] {
			if !r.hasQualifier(ir.SlotColor0 + int32(slot)) {
				colors[slot][c] = machine.ConstantPlane(plane.Origin)
			}
		}
	}
	return r.shade(b)
}

// hasQualifier reports whether the fragment stage says how to interpolate a slot.
func (r *runner) hasQualifier(slot int32) bool {
	v := declared(r.source.Stage(ir.Fragment), ir.ModeIn, slot)
	return v != nil && (v.Interp != ir.InterpSmooth || v.Smooth)
}
