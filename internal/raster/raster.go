// Package raster turns shaded vertices into the quads that a fragment stage runs on.
//
// A triangle is the intersection of half-planes of the window: its three edges,
// the near and far planes, and any clip distances. Working in homogeneous
// coordinates makes each of them linear, so no triangle is ever cut up.
package raster

import (
	"math"

	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// subpixels is how finely vertices are snapped. It keeps edge functions exact
// in float64, so two triangles that share an edge neither overlap nor leave a gap.
const subpixels = 256

// depthMargin keeps a triangle that lies in the near or far plane from being lost to rounding.
const depthMargin = 1e-9

// linear is the function a*x + b*y + c of a window position.
type linear struct{ a, b, c float64 }

func (f linear) at(x, y float64) float64 { return float64(f.a*x) + float64(f.b*y) + f.c }

func (f linear) scaled(by float64) linear {
	return linear{float64(f.a * by), float64(f.b * by), float64(f.c * by)}
}

// contains reports whether a pixel's centre is on the positive side. A centre
// on the line belongs to the side to its right, or else above it.
func (f linear) contains(x, y int) bool {
	value := f.at(float64(x)+0.5, float64(y)+0.5)
	return value > 0 || value == 0 && (f.a > 0 || f.a == 0 && f.b >= 0)
}

// Triangle is a triangle set up for one window.
type Triangle struct {
	machine.Primitive
	width       int
	bottom, top int       // see Rows
	weights     [3]linear // of each vertex, divided by the fragment's w
	clipW       [3]float64
	depth       linear // z over w
	bounds      []linear
}

// Setup prepares the triangle of three vertices' outputs, the provoking vertex
// first. It reports false when the triangle has no area.
func (t *Triangle) Setup(vertices [3]*machine.Slots, width, height int) bool {
	var corners [3]linear // each vertex's x, y and w in the window, up to a positive scale
	var scales, z [3]float64
	for i, vertex := range vertices {
		var p [4]float64
		for c, bits := range vertex[ir.SlotPosition] {
			p[c] = float64(math.Float32frombits(bits))
		}
		x, y := (p[0]+p[3])*float64(width)/2, (p[1]+p[3])*float64(height)/2
		corners[i], scales[i] = linear{x, y, p[3]}, 1
		z[i], t.clipW[i] = p[2], p[3]
		if p[3] > 0 {
			corners[i], scales[i] = linear{snap(x / p[3]), snap(y / p[3]), 1}, 1/p[3]
		}
	}
	first := cross(corners[1], corners[2])
	area := float64(first.a*corners[0].a) + float64(first.b*corners[0].b) + float64(first.c*corners[0].c)
	if area == 0 || math.IsNaN(area) || math.IsInf(area, 0) {
		return false
	}
	t.width = width
	t.boundRows(corners, height)
	t.bounds = t.bounds[:0]
	for i := range corners {
		edge := cross(corners[(i+1)%3], corners[(i+2)%3])
		t.bounds = append(t.bounds, edge.scaled(math.Copysign(1, area)))
		t.weights[i] = edge.scaled(scales[i] / area)
	}
	t.depth = t.blend(z)
	for _, side := range []float64{-1, 1} {
		plane := t.depth.scaled(side)
		plane.c += 1 + depthMargin
		t.bounds = append(t.bounds, plane)
	}
	t.FrontFacing = area > 0
	t.Rasterized = true
	t.SetPlanes(vertices)
	return true
}

// boundRows has all of the window for a triangle that reaches behind the eye.
func (t *Triangle) boundRows(corners [3]linear, height int) {
	t.bottom, t.top = 0, height
	if min(t.clipW[0], t.clipW[1], t.clipW[2]) > 0 {
		inWindow := func(y float64) int { return int(min(max(y, 0), float64(height))) }
		t.bottom = inWindow(min(corners[0].b, corners[1].b, corners[2].b))
		t.top = inWindow(max(corners[0].b, corners[1].b, corners[2].b) + 1)
	}
}

// Rows returns the first row that the triangle may cover, and the one after the last.
func (t *Triangle) Rows() (bottom, top int) { return t.bottom, t.top }

// Clip removes the part of the triangle where a distance, given at each vertex, is negative.
func (t *Triangle) Clip(distances [3]float64) {
	t.bounds = append(t.bounds, t.blend(distances))
}

// Span returns the first pixel of row y that the triangle covers, and the one after its last.
func (t *Triangle) Span(y int) (start, end int) {
	end = t.width
	for _, bound := range t.bounds {
		if start == end {
			break
		}
		startIn, endIn := bound.contains(start, y), bound.contains(end-1, y)
		switch {
		case startIn && !endIn:
			end = bound.crossing(start, end-1, y)
		case !startIn && endIn:
			start = bound.crossing(start, end-1, y)
		case !startIn:
			return 0, 0
		}
	}
	return start, end
}

// crossing returns the first pixel after low that is on the side of high.
func (f linear) crossing(low, high, y int) int {
	side := f.contains(high, y)
	for high-low > 1 {
		if middle := (low + high) / 2; f.contains(middle, y) == side {
			high = middle
		} else {
			low = middle
		}
	}
	return high
}

// Locate fills in the depth and the barycentrics of a quad's four pixels.
func (t *Triangle) Locate(q *machine.Quad) {
	for lane := range machine.QuadLanes {
		pixelX, pixelY := q.Pixel(lane)
		x, y := float64(pixelX)+0.5, float64(pixelY)+0.5
		second, third := t.weights[1].at(x, y), t.weights[2].at(x, y)
		inverseW := t.weights[0].at(x, y) + second + third
		q.Depth[lane] = float32((t.depth.at(x, y) + 1) / 2)
		q.W[lane] = float32(1 / inverseW)
		q.Barycentric[machine.Perspective][lane] = [2]float32{float32(second / inverseW), float32(third / inverseW)}
		q.Barycentric[machine.Linear][lane] = [2]float32{float32(second * t.clipW[1]), float32(third * t.clipW[2])}
	}
}

// blend returns the function that gives a per-vertex value divided by w.
func (t *Triangle) blend(values [3]float64) (sum linear) {
	for i, value := range values {
		part := t.weights[i].scaled(value)
		sum = linear{sum.a + part.a, sum.b + part.b, sum.c + part.c}
	}
	return sum
}

// cross returns the line through two homogeneous points.
func cross(p, q linear) linear {
	return linear{
		float64(p.b*q.c) - float64(p.c*q.b),
		float64(p.c*q.a) - float64(p.a*q.c),
		float64(p.a*q.b) - float64(p.b*q.a),
	}
}

func snap(x float64) float64 { return math.Round(x*subpixels) / subpixels }
