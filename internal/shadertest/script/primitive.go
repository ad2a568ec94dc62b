package script

import (
	"iter"
	"math"
	"slices"

	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/internal/raster"
)

// rasterizeAll draws primitives that have been through all the stages before the rasterizer.
func (r *runner) rasterizeAll(primitives iter.Seq[primitive]) error {
	whole := r.target
	defer func() { r.target = whole }()
	for p := range primitives {
		vertices := p.ownVertices()
		for _, vertex := range vertices {
			raster.ClampColors(vertex)
		}
		vertices = r.fromProvoking(vertices, p.provokingFirst)
		r.identify(p.id, vertices[0])
		r.target = whole.layer(r.identity.layer)
		if v := r.chosenViewport(); v != nil {
			vertices = v.place(vertices)
		}
		if err := r.rasterize(vertices); err != nil {
			return err
		}
	}
	return nil
}

// ownVertices leaves out the adjacent ones.
func (p *primitive) ownVertices() []*machine.Slots {
	switch v := p.vertices; p.kind {
	case ir.LinesAdjacency:
		return v[1:3]
	case ir.TrianglesAdjacency:
		return []*machine.Slots{v[0], v[2], v[4]}
	}
	return p.vertices
}

// fromProvoking turns a primitive's vertices round until the provoking one is first.
func (r *runner) fromProvoking(vertices []*machine.Slots, provokingFirst int) []*machine.Slots {
	at := len(vertices) - 1
	if r.firstProvokes {
		at = provokingFirst
	}
	return slices.Concat(vertices[at:], vertices[:at])
}

// primitiveIdentity is what a fragment stage can ask about its primitive.
type primitiveIdentity struct{ id, layer, viewport uint32 }

// identify takes from the provoking vertex what the last stage has an output for.
func (r *runner) identify(id uint32, provoking *machine.Slots) {
	s := r.lastVertexStage()
	writtenOr := func(slot int32, otherwise uint32) uint32 {
		if outputAt(s, slot) != nil {
			return provoking[slot][0]
		}
		return otherwise
	}
	r.identity = primitiveIdentity{
		id: writtenOr(ir.SlotPrimitive, id), layer: writtenOr(ir.SlotLayer, 0), viewport: writtenOr(ir.SlotViewport, 0),
	}
}

func (r *runner) rasterize(vertices []*machine.Slots) error {
	switch len(vertices) {
	case 1:
		return r.drawPoint(vertices[0])
	case 2:
		return r.drawLine(vertices[0], vertices[1])
	}
	return r.drawTriangle([3]*machine.Slots(vertices))
}

// drawPoint draws a point as a square.
func (r *runner) drawPoint(point *machine.Slots) error {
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
	return r.drawQuadrilateral(&corners)
}

// drawLine draws a line as a band that is one pixel thick along its minor axis.
func (r *runner) drawLine(provoking, other *machine.Slots) error {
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
	return r.drawQuadrilateral(&corners)
}

// drawQuadrilateral takes corners in order around the edge. The first provokes.
func (r *runner) drawQuadrilateral(corners *[4]machine.Slots) error {
	if err := r.drawTriangle([3]*machine.Slots{&corners[0], &corners[1], &corners[2]}); err != nil {
		return err
	}
	return r.drawTriangle([3]*machine.Slots{&corners[0], &corners[2], &corners[3]})
}

func (r *runner) drawTriangle(vertices [3]*machine.Slots) error {
	t := &r.triangle
	if !t.Setup(vertices, r.target.Size[0], r.target.Size[1]) || r.isCulled(vertices) {
		return nil
	}
	r.clip(vertices)
	t.Planes[ir.SlotPrimitive][0] = machine.ConstantPlane(r.identity.id)
	t.Planes[ir.SlotLayer][0] = machine.ConstantPlane(r.identity.layer)
	t.Planes[ir.SlotViewport][0] = machine.ConstantPlane(r.identity.viewport)
	colors := t.Planes[ir.SlotColor0 : ir.SlotColor1+1]
	if r.twoSided && !t.FrontFacing {
		copy(colors, t.Planes[ir.SlotBackColor0:])
	}
	for slot := 0; r.flatColors && slot < len(colors); slot++ {
		for c, plane := range colors[slot] {
			if !r.hasQualifier(ir.SlotColor0+int32(slot), int32(c)) {
				colors[slot][c] = machine.ConstantPlane(plane.Origin)
			}
		}
	}
	return r.shade(r.bindings[ir.Fragment])
}

// hasQualifier reports whether the fragment stage says how to interpolate a component.
func (r *runner) hasQualifier(slot, component int32) bool {
	if !r.has(ir.Fragment) {
		return false
	}
	v := r.program[ir.Fragment].Input(slot, component)
	return v != nil && (v.Interp != ir.InterpSmooth || v.Smooth)
}
