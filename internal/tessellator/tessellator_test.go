package tessellator

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"nirlab/internal/ir"
)

func all(level float32) Levels {
	return Levels{[4]float32{level, level, level, level}, [2]float32{level, level}}
}

// The counts are worked out from the specification's figures.
func TestCounts(t *testing.T) {
	nan := float32(math.NaN())
	for _, test := range []struct {
		topology             ir.Topology
		levels               Levels
		vertices, primitives int32
	}{
		{ir.Topology{Input: ir.Triangles}, all(1), 3, 1},
		{ir.Topology{Input: ir.Triangles}, all(2), 7, 6},
		{ir.Topology{Input: ir.Triangles}, all(2.1), 12, 13},
		{ir.Topology{Input: ir.Triangles}, Levels{Outer: [4]float32{2, 1, 1}}, 5, 4},
		{ir.Topology{Input: ir.Triangles, Spacing: ir.SpacingFractionalOdd}, Levels{Outer: [4]float32{2, 1, 1}}, 8, 9},
		{ir.Topology{Input: ir.Triangles, Spacing: ir.SpacingFractionalEven}, all(1), 7, 6},
		{ir.Topology{Input: ir.Triangles, PointMode: true}, all(4), 19, 19},
		{ir.Topology{Input: ir.Triangles}, Levels{Outer: [4]float32{1, nan, 1}}, 0, 0},
		{ir.Topology{Input: ir.Quads}, all(1), 4, 2},
		{ir.Topology{Input: ir.Quads}, all(1000), 65 * 65, 2 * 64 * 64},
		{ir.Topology{Input: ir.Quads, Spacing: ir.SpacingFractionalOdd}, all(1000), 64 * 64, 2 * 63 * 63},
		{ir.Topology{Input: ir.Quads}, Levels{[4]float32{1, 1, 1, 1}, [2]float32{4, nan}}, 7, 8},
		{ir.Topology{Input: ir.Quads}, Levels{Outer: [4]float32{1, 1, 1, 0}}, 0, 0},
		{ir.Topology{Input: ir.Isolines, Spacing: ir.SpacingFractionalEven}, Levels{Outer: [4]float32{3, 3}}, 15, 12},
	} {
		mesh := Tessellate(&test.topology, test.levels)
		vertices, primitives := int32(len(mesh.Coords)), int32(len(mesh.Indices))/mesh.Kind.Vertices()
		if vertices != test.vertices || primitives != test.primitives {
			t.Errorf("%+v: got %d vertices and %d primitives", test, vertices, primitives)
		}
	}
}

func TestFractionalSpacingShortensTwoSegments(t *testing.T) {
	want := []int32{0, one * 2 / 5, one / 2, one - one*2/5, one} // lengths 1, 0.25, 0.25 and 1, over 2.5
	if got := divide(2.5, ir.SpacingFractionalEven); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Triangles that all face one way, and meet edge to edge, cover the domain once.
func TestTrianglesTileTheDomain(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 300 {
		topology := ir.Topology{Input: ir.Triangles, Spacing: ir.Spacing(round % 3), Clockwise: round%5 == 0}
		want := 0.5
		if round%2 == 0 {
			topology.Input = ir.Quads
			want = 1
		}
		level := func() float32 { return 0.5 + 7*random.Float32() }
		levels := Levels{[4]float32{level(), level(), level(), level()}, [2]float32{level(), level()}}
		mesh := Tessellate(&topology, levels)
		if got := coveredArea(t, mesh, topology.Clockwise); math.Abs(got-want) > 1e-9 {
			t.Errorf("%+v with %v covers %v", topology, levels, got)
		}
		for side, got := range openEdges(mesh, topology.Input) {
			if _, segments := clampLevel(levels.Outer[side], topology.Spacing); got != segments {
				t.Errorf("%+v with %v has %d segments on side %d", topology, levels, got, side)
			}
		}
	}
}

func coveredArea(t *testing.T, mesh Mesh, isClockwise bool) (sum float64) {
	for corners := range slices.Chunk(mesh.Indices, 3) {
		delta := func(corner, axis int) float64 {
			return float64(mesh.Coords[corners[corner]][axis]) - float64(mesh.Coords[corners[0]][axis])
		}
		area := (delta(1, 0)*delta(2, 1) - delta(2, 0)*delta(1, 1)) / 2
		if area != 0 && area < 0 != isClockwise {
			t.Errorf("the triangle %v faces the wrong way", corners)
		}
		sum += math.Abs(area)
	}
	return sum
}

// openEdges counts, for each side of the domain, the edges that only one triangle has. Any other counts for side 0.
func openEdges(mesh Mesh, domain ir.Primitive) []int {
	edges := map[[2]int]bool{}
	for i, from := range mesh.Indices {
		edges[[2]int{from, mesh.Indices[i-i%3+(i+1)%3]}] = true
	}
	counts := make([]int, domain.Vertices())
	for edge := range edges {
		if edges[[2]int{edge[1], edge[0]}] {
			continue
		}
		found := 0
		for side := range counts {
			axis, value := side, float32(0)
			if domain == ir.Quads {
				axis, value = side%2, float32(side/2)
			}
			if mesh.Coords[edge[0]][axis] == value && mesh.Coords[edge[1]][axis] == value {
				found = side
			}
		}
		counts[found]++
	}
	return counts
}
