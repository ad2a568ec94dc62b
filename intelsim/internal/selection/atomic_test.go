package selection_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"nirlab/internal/backend"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// Some channels update word 0, each with its own operand, and store what they found there.
const oneAddress = `nirlab-ir 1
shader compute local_size_x=%d local_size_y=1 local_size_z=1
decl_type t1 array uint32 len=32
decl_type t2 struct { 0: t1 words } block=true
decl_var ssbo t2 data
impl main {
    32 %%1 = load_const (0)
    32 %%2 = load_const (4)
    32 %%3 = load_const (0x9e3779b9)
    32 %%4 = @load_subgroup_invocation ()
    32 %%5 = imul %%4, %%3
    32 %%6 = iand %%4, %%2
    1  %%7 = ine %%6, %%1
    if %%7 {
        32 %%8 = @ssbo_atomic (%%1, %%1, %%5) (atomic_op=%s)
        32 %%9 = imul %%4, %%2
        @store_ssbo (%%8, %%1, %%9) (wrmask=x)
    }
}
`

const initial = 0x5a5a_5a5a

func runWorkgroup(t *testing.T, shader *ir.Shader, executor machine.Executor) []uint32 {
	words := make([]uint32, 32)
	words[0] = initial
	resources := machine.NewResources(0, machine.Tame, 1)
	resources.StorageBuffers[0] = &machine.Buffer{Words: words}
	bindings := machine.NewLayout(shader).Bind(resources)
	if err := executor.RunWorkgroup(bindings, machine.Workgroup{Count: [3]uint32{1, 1, 1}}); err != nil {
		t.Fatal(err)
	}
	return words
}

func TestMergedAtomicsActInChannelOrder(t *testing.T) {
	for _, op := range []string{"iadd", "imin", "umin", "imax", "umax", "iand", "ior", "ixor"} {
		for _, width := range []int{8, 16, 32} {
			// Haswell sends an atomic for each channel.
			want, merged := runAtomic(t, "hsw", op, width)
			if merged || want[4] != initial {
				t.Fatalf("%s on hsw: merged is %v, and the first channel found %#x", op, merged, want[4])
			}
			for _, platform := range []string{"bdw", "tgl", "dg2"} {
				if got, merged := runAtomic(t, platform, op, width); !merged || !slices.Equal(got, want) {
					t.Errorf("%s on %s at SIMD%d: merged is %v\ngot  %x\nwant %x", op, platform, width,
						merged, got, want)
				}
			}
		}
	}
}

func runAtomic(t *testing.T, platform, op string, width int) (words []uint32, merged bool) {
	program, faults := ir.Parse(fmt.Sprintf(oneAddress, width-1, op))
	if faults != nil {
		t.Fatal(faults)
	}
	shader := program.Shaders[0]
	variants, err := on(platform).Variants(shader, backend.Config{Width: width, Validate: true})
	if err != nil {
		t.Fatal(op, platform, err)
	}
	gathers := func(line backend.Line) bool { return strings.Contains(line.Text, "VxH") }
	return runWorkgroup(t, shader, variants[0].Executor()), slices.ContainsFunc(variants[0].Listing(), gathers)
}

const countPixels = `nirlab-ir 1
shader fragment
decl_type t1 struct { 0: uint32 count } block=true
decl_var ssbo t1 data
impl main {
    32 %1 = load_const (0)
    32 %2 = load_const (1)
    32 %3 = @ssbo_atomic (%1, %1, %2) (atomic_op=iadd)
    @store_output (%3) (base=4, wrmask=x)
}
`

func TestMergedAtomicsLeaveOutHelperPixels(t *testing.T) {
	program, faults := ir.Parse(countPixels)
	if faults != nil {
		t.Fatal(faults)
	}
	for _, width := range []int{8, 16, 32} {
		variants, err := on("tgl").Variants(program.Shaders[0], backend.Config{Width: width, Validate: true})
		if err != nil {
			t.Fatal(err)
		}
		quads := make([]machine.Quad, 8)
		for q := range quads {
			quads[q].Covered = 0b1010
		}
		resources := machine.NewResources(0, machine.Tame, 1)
		resources.StorageBuffers[0] = &machine.Buffer{Words: []uint32{0}}
		bindings := machine.NewLayout(program.Shaders[0]).Bind(resources)
		if err := variants[0].Executor().ShadeQuads(bindings, &machine.Primitive{}, quads); err != nil {
			t.Fatal(err)
		}
		count := resources.StorageBuffers[0].Words[0]
		last := quads[7].Out[3][ir.ResultData0][0]
		if count != 16 || last != 15 {
			t.Errorf("SIMD%d counts %d pixels, and the last finds %d", width, count, last)
		}
	}
}
