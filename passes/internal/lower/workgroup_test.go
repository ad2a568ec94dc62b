package lower

import (
	"slices"
	"testing"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// indicesByLane lowers a workgroup, checks that each lane's ID goes with its index, and lists the indices.
func indicesByLane(t *testing.T, size [3]int32, hasImage bool) (indices []uint64) {
	t.Helper()
	const lanes = 8
	s := ir.NewShader(ir.Compute)
	s.WorkgroupSize = size
	if hasImage {
		s.AddVar(ir.Variable{Name: "image", Mode: ir.ModeImage})
	}
	b := s.AtEnd(ir.Main)
	store(&b, b.Intrinsic(ir.OpLoadLocalInvocationID, 32, 3))
	store(&b, b.Intrinsic(ir.OpLoadLocalInvocationIndex, 32, 1))
	LocalInvocations.Run(&pass.Context{S: s})

	width, height, depth := uint64(size[0]), uint64(size[1]), uint64(size[2])
	for n := range width * height * depth {
		delivered := map[ir.Op]uint64{
			ir.OpLoadSubgroupID: n / lanes, ir.OpLoadSubgroupInvocation: n % lanes, ir.OpLoadSimdWidthIntel: lanes,
		}
		got := evaluate(s, func(v ir.Value) uint64 { return delivered[s.Op(v)] }, nil)
		index := got[3]
		want := []uint64{index % width, index / width % height, index / (width * height)}
		if !slices.Equal(got[:3], want) {
			t.Fatalf("%v: lane %d has index %d and ID %v", size, n, index, got[:3])
		}
		indices = append(indices, index)
	}
	return indices
}

func TestEachPlaceGoesToOneLane(t *testing.T) {
	for _, size := range [][3]int32{{1, 1, 1}, {64, 1, 1}, {8, 8, 1}, {8, 6, 1}, {5, 12, 3}, {5, 7, 3}, {1, 4, 4}} {
		for _, hasImage := range []bool{false, true} {
			indices := indicesByLane(t, size, hasImage)
			slices.Sort(indices)
			for i, index := range indices {
				if index != uint64(i) {
					t.Fatalf("%v, image %v: the indices are %v", size, hasImage, indices)
				}
			}
		}
	}
}

func TestTheWalkSuitsTheMemory(t *testing.T) {
	for _, test := range []struct {
		walk     string
		size     [3]int32
		hasImage bool
		want     []uint64
	}{
		{"rows", [3]int32{2, 4, 1}, false, []uint64{0, 1, 2, 3, 4, 5, 6, 7}},
		{"bands", [3]int32{2, 8, 1}, true, []uint64{0, 2, 4, 6, 1, 3, 5, 7, 8, 10, 12, 14, 9, 11, 13, 15}},
		{"columns", [3]int32{2, 3, 2}, true, []uint64{0, 2, 4, 1, 3, 5, 6, 8, 10, 7, 9, 11}},
	} {
		if got := indicesByLane(t, test.size, test.hasImage); !slices.Equal(got, test.want) {
			t.Errorf("by %s: %v, want %v", test.walk, got, test.want)
		}
	}
}
