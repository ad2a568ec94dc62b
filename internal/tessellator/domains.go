package tessellator

import (
	"slices"

	"nirlab/internal/ir"
)

// isolines leaves out the line at v = 1.
func (b *builder) isolines(outer []float32) {
	if discards(outer) {
		return
	}
	vs, us := divide(outer[0], ir.SpacingEqual), b.divide(outer[1])
	for _, v := range vs[:len(vs)-1] {
		for i := range len(us) - 1 {
			b.add(point{us[i], v}, point{us[i+1], v})
		}
	}
}

func (b *builder) quads(outer []float32, inner [2]float32) {
	if discards(outer) {
		return
	}
	if !slices.ContainsFunc(outer, b.isCut) && !slices.ContainsFunc(inner[:], b.isCut) {
		b.addGrid([]int32{0, one}, []int32{0, one})
		return
	}
	us, vs := b.divideInside(inner[0]), b.divideInside(inner[1])
	us, vs = us[1:len(us)-1], vs[1:len(vs)-1]
	b.addGrid(us, vs)
	for side, level := range outer {
		along, depth := vs, us[0]
		if side%2 == 1 {
			along, depth = us, vs[0]
		}
		b.addBand(quadSide(side, b.divide(level), 0), quadSide(side, along, depth))
	}
}

func (b *builder) addGrid(us, vs []int32) {
	for i := range len(vs) - 1 {
		lower := row(us, func(u int32) point { return point{u, vs[i]} })
		upper := row(us, func(u int32) point { return point{u, vs[i+1]} })
		b.addBand(lower, upper)
	}
}

// quadSide returns points that go counter-clockwise, at some depth inside an edge.
// The edges are in the order of their levels: u = 0, v = 0, u = 1, v = 1.
func quadSide(side int, distances []int32, depth int32) []point {
	return row(distances, func(d int32) point {
		return [...]point{{depth, one - d}, {d, depth}, {one - depth, d}, {one - d, one - depth}}[side]
	})
}

func (b *builder) triangles(outer []float32, inner float32) {
	if discards(outer) {
		return
	}
	if !slices.ContainsFunc(outer, b.isCut) && !b.isCut(inner) {
		b.addTriangle(point{one, 0, 0}, point{0, one, 0}, point{0, 0, one})
		return
	}
	var ring [3][]point
	for side, level := range outer {
		ring[side] = triangleSide(side, b.divide(level))
	}
	for ends := b.divideInside(inner); len(ends) > 2; {
		ends = ends[1 : len(ends)-1]
		for side := range ring {
			inside := triangleSide(side, ends)
			b.addBand(ring[side], inside)
			ring[side] = inside
		}
	}
	if len(ring[0]) == 2 {
		b.addTriangle(ring[0][0], ring[1][0], ring[2][0])
	}
}

// triangleSide returns one side of a ring, counter-clockwise. The sides face the edges u = 0, v = 0 and w = 0.
// In an equilateral triangle, each point lies square above its distance along that edge. So a ring whose
// distances start at t is 2t/3 from the edge, and a ring of one point is the centre.
func triangleSide(side int, distances []int32) []point {
	if len(distances) == 1 {
		return []point{{one / 3, one / 3, one - 2*(one/3)}}
	}
	first, last := distances[0], distances[len(distances)-1]
	depth := 2 * first / 3
	return row(distances, func(d int32) (p point) {
		ahead := d - depth/2
		switch d { // the corners are shared, so they must not hang on rounding
		case first:
			ahead = depth
		case last:
			ahead = one - 2*depth
		}
		p[side] = depth
		p[(side+1)%3] = one - depth - ahead
		p[(side+2)%3] = ahead
		return p
	})
}
