package tessellator

import (
	"math"

	"nirlab/internal/ir"
)

// MaxLevel is the most segments that an edge is cut into.
const MaxLevel = 64

// one is the length of an edge. Coordinates are whole numbers, so x and 1 - x are both exact floats,
// and patches that share an edge agree on its points whichever way they go along it.
const one = 1 << 24

// justAboveOne stands for an inner level of 1 in a patch that has more than one cell.
const justAboveOne = 1 + 1.0/(1<<16)

// clampLevel returns the level that a spacing works with, and its number of segments. NaN counts as the least.
func clampLevel(level float32, spacing ir.Spacing) (clamped float64, segments int) {
	least, most := 1.0, float64(MaxLevel)
	switch spacing {
	case ir.SpacingFractionalEven:
		least = 2
	case ir.SpacingFractionalOdd:
		most = MaxLevel - 1
	}
	clamped = least
	if float64(level) > least {
		clamped = min(float64(level), most)
	}
	segments = int(math.Ceil(clamped))
	if spacing == ir.SpacingEqual {
		return float64(segments), segments
	}
	return clamped, segments + (segments+int(least))%2
}

// divide returns the ends of an edge's segments, from 0 to one. With a fractional spacing two of them are
// shorter. The specification asks only that those lie symmetrically, and here they are next to the middle.
//
//	level 4.5, odd   =>  lengths 1  0.75  1  0.75  1, over 4.5
func divide(level float32, spacing ir.Spacing) []int32 {
	clamped, segments := clampLevel(level, spacing)
	ends := make([]int32, segments+1)
	ends[segments] = one
	for i := 1; 2*i <= segments; i++ {
		distance := float64(i)
		if i == segments/2 {
			distance -= (float64(segments) - clamped) / 2
		}
		ends[i] = int32(math.Round(distance / clamped * one))
		ends[segments-i] = one - ends[i]
	}
	return ends
}
