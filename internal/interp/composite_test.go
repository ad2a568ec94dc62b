package interp

import (
	"slices"
	"testing"

	"nirlab/internal/machine"
)

func TestACompositeRunsWatchedOrNot(t *testing.T) {
	const text = `impl main {
		32 %1 = @load_input () (base=0)
		32x4 %2 = unpack_unorm_4x8 %1
		32 %3 = fmulz %2.y, %2.w
		@store_output (%3) (base=0, wrmask=x)
	}`
	const one = 0x3f800000
	got, slacks, err := shade(t, text, 0xff00ff00, 0xff0000ff)
	if err != nil || !slices.Equal(got, []uint32{one, 0}) || slacks[0] <= Exact {
		t.Errorf("got %#x with the slacks %v, %v", got, slacks, err)
	}

	s := parse(t, "shader vertex\n"+text)
	vertices := make([]machine.Vertex, 1)
	vertices[0].In[0][0] = 0xff00ff00
	resources := machine.NewResources(0, machine.Tame, 1)
	resources.Budget = 1000
	err = New(s).ShadeVertices(machine.NewLayout(s).Bind(resources), vertices)
	if got := vertices[0].Out[0][0]; err != nil || got != one {
		t.Errorf("unwatched: got %#x, %v", got, err)
	}
}
