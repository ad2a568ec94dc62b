package script

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// clipPlanes is the number of user clip planes, and of clip distances.
const clipPlanes = 8

// clip cuts the triangle that has been set up to the enabled planes, and to its viewport.
func (r *runner) clip(vertices [3]*machine.Slots) {
	cut := func(distance func(*machine.Slots, int) float64, plane int) {
		r.triangle.Clip([3]float64{
			distance(vertices[0], plane), distance(vertices[1], plane), distance(vertices[2], plane),
		})
	}
	for plane, enabled := range r.clips {
		if enabled {
			cut(r.clipDistance, plane)
		}
	}
	if v := r.chosenViewport(); v != nil {
		for side := range v {
			cut(v.distance, side)
		}
	}
}

func (r *runner) clipDistance(vertex *machine.Slots, plane int) float64 {
	s := r.lastVertexStage()
	if outputAt(s, ir.SlotClipDist0) != nil {
		return float64(machine.Floats(vertex[ir.SlotClipDist0+plane/ir.MaxComps])[plane%ir.MaxComps])
	}
	point := machine.Floats(vertex[ir.SlotPosition])
	if s == nil {
		point = r.projection.inverse.times(point) // the fixed function clips in eye space
	} else if outputAt(s, ir.SlotClipVertex) != nil {
		point = machine.Floats(vertex[ir.SlotClipVertex])
	}
	return float64(dot(r.clipPlanes[plane], point))
}

// isCulled reports whether one cull distance is negative at all three vertices.
func (r *runner) isCulled(vertices [3]*machine.Slots) bool {
	s := r.lastVertexStage()
	v := outputAt(s, ir.SlotCullDist0)
	for i := int32(0); v != nil && i < s.Type(v.Type).Len; i++ {
		isInside := func(vertex *machine.Slots) bool {
			return machine.Floats(vertex[ir.SlotCullDist0+i/ir.MaxComps])[i%ir.MaxComps] >= 0
		}
		if !slices.ContainsFunc(vertices[:], isInside) {
			return true
		}
	}
	return false
}
