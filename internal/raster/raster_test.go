package raster

import (
	"math"
	"testing"

	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

const size = 16

func vertex(x, y, z, w float32) *machine.Slots {
	return &machine.Slots{ir.SlotPosition: machine.FloatTexel([4]float32{x, y, z, w})}
}

func cover(counts *[size][size]int, vertices ...*machine.Slots) (pixels int) {
	var triangle Triangle
	if !triangle.Setup([3]*machine.Slots(vertices), size, size) {
		return 0
	}
	for y := range size {
		start, end := triangle.Span(y)
		for x := start; x < end; x++ {
			counts[y][x]++
			pixels++
		}
	}
	return pixels
}

func TestAFanCoversEachPixelOnce(t *testing.T) {
	rim := []*machine.Slots{vertex(-1, -1, 0, 1), vertex(2, -2, 0, 2), vertex(1, 1, 0, 1), vertex(-3, 3, 0, 3)}
	for trial := range uint64(200) {
		// On a pixel's centre or corner, where ties are.
		seed := machine.Seed(trial)
		hub := vertex(float32(seed.At(0).Below(2*size))/size-1, float32(seed.At(1).Below(2*size))/size-1, 0, 1)
		var counts [size][size]int
		for i := range rim {
			cover(&counts, hub, rim[i], rim[(i+1)%len(rim)])
		}
		for i := range size * size {
			if n := counts[i/size][i%size]; n != 1 {
				t.Fatalf("trial %d: pixel %d is covered %d times", trial, i, n)
			}
		}
	}
}

func TestTheFarPlaneClips(t *testing.T) {
	// z passes 1 in the middle of the window.
	got := cover(new([size][size]int), vertex(-1, -1, 0, 1), vertex(3, -1, 4, 1), vertex(-1, 3, 0, 1))
	if got != size*size/2 {
		t.Errorf("%d pixels are left", got)
	}
}

func TestBarycentrics(t *testing.T) {
	var triangle Triangle
	triangle.Setup([3]*machine.Slots{vertex(-1, -1, 0, 1), vertex(3, -3, 0, 3), vertex(-1, 1, 0, 1)}, 1, 1)
	var q machine.Quad
	triangle.Locate(&q)
	// The pixel's centre is halfway between the last two vertices, of which the first is three times as far.
	for kind, want := range [][2]float32{machine.Perspective: {0.25, 0.75}, machine.Linear: {0.5, 0.5}} {
		if got := q.Barycentric[kind][0]; math.Hypot(float64(got[0]-want[0]), float64(got[1]-want[1])) > 1e-6 {
			t.Errorf("kind %d: got %v, want %v", kind, got, want)
		}
	}
	if !triangle.FrontFacing || q.W[0] != 1.5 {
		t.Errorf("front facing %v, w %v", triangle.FrontFacing, q.W[0])
	}
}
