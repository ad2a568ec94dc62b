package interp

import (
	"errors"
	"math"
	"slices"
	"testing"

	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

func parse(t *testing.T, text string) *ir.Shader {
	t.Helper()
	program, diagnostics := ir.Parse("nirlab-ir 1\n" + text)
	if program == nil {
		t.Fatal(diagnostics)
	}
	return program.Shaders[0]
}

// shade runs a vertex shader whose attribute 0 is each of the inputs, and returns output 0.
func shade(t *testing.T, text string, inputs ...uint32) (outputs []uint32, slacks []Slack, err error) {
	t.Helper()
	s := parse(t, "shader vertex\n"+text)
	in := New(s)
	in.Watch = NewWatch()
	vertices := make([]machine.Vertex, len(inputs))
	for i, input := range inputs {
		vertices[i].In[0][0] = input
	}
	resources := machine.NewResources(0, machine.Tame, 1)
	resources.Budget = 1000
	err = in.ShadeVertices(machine.NewLayout(s).Bind(resources), vertices)
	for i, invocation := range in.Watch.Invocations[ir.Vertex] {
		outputs = append(outputs, vertices[i].Out[0][0])
		slacks = append(slacks, invocation.Outputs[0][0])
	}
	return outputs, slacks, err
}

func TestLanesLeaveALoopAtTheirOwnTimeAndPhisSwap(t *testing.T) {
	got, _, err := shade(t, `impl main {
		32 %1 = @load_input () (base=0)
		32 %2 = load_const (0)
		32 %3 = load_const (1)
		loop {
			32 %4 = phi entry: %2, back: %5
			32 %5 = phi entry: %3, back: %8
			32 %6 = phi entry: %2, back: %9
			1 %7 = ieq %6, %1
			if %7 {
				break
			}
			32 %8 = iadd %4, %5
			32 %9 = iadd %6, %3
		}
		@store_output (%4) (base=0, wrmask=x)
	}`, 10, 0, 1, 7)
	if want := []uint32{55, 0, 1, 13}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want the Fibonacci numbers %v", got, err, want)
	}
}

func TestTheBudgetNamesTheEndlessLoop(t *testing.T) {
	_, _, err := shade(t, `impl main {
		loop {
			loop {
				break
			}
		}
	}`, 0)
	if budget, ok := errors.AsType[*machine.BudgetError](err); !ok || budget.Line != 4 {
		t.Errorf("got %v, want the outer loop at line 4", err)
	}
}

func TestUndefinedValuesAreFollowed(t *testing.T) {
	got, slacks, _ := shade(t, `decl_type t1 array uint32 len=2
	decl_var function_temp t1 a
	impl main {
		32 %1 = @load_input () (base=0)
		32 %2 = load_const (1)
		32 %3 = deref_var (var=a)
		32 %4 = deref_array %3, %2
		@store_deref (%4, %2) (wrmask=x)
		32 %5 = deref_array %3, %1
		32 %6 = @load_deref (%5)
		32 %7 = iadd %6, %2
		@store_output (%7) (base=0, wrmask=x)
	}`, 0, 1, 2)
	if want := []uint32{1, 2, 2}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v: unset memory reads 0, and an index is clamped", got, want)
	}
	for i, want := range []Cause{Uninitialized, Defined, OutOfRange} {
		if slacks[i].Cause() != want {
			t.Errorf("index %d %s; want that it %s", i, slacks[i].Cause(), want)
		}
	}
	if got, want := slacks[2].Why(), "indexes out of range at line 11"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSlackIsTightAwayFromTiesAndNaNs(t *testing.T) {
	bits := math.Float32bits
	got, slacks, _ := shade(t, `impl main {
		32 %1 = @load_input () (base=0)
		32 %2 = load_const (3.0)
		32 %3 = fmul %1, %2
		1 %4 = flt %3, %2
		32 %5 = bcsel %4, %3, %2
		@store_output (%5) (base=0, wrmask=x)
	}`, bits(0.5), bits(1), bits(2), bits(float32(math.NaN())))
	if !slacks[0].Allows(32, uint64(got[0]), uint64(got[0]+2)) ||
		slacks[0].Allows(32, uint64(got[0]), uint64(bits(1.501))) {
		t.Errorf("the slack of 1.5 is %v", slacks[0])
	}
	if want := []Slack{Unbounded, Exact, Unbounded}; !slices.Equal(slacks[1:], want) {
		t.Errorf("a tie, a clear choice and a NaN have %v, want %v", slacks[1:], want)
	}
}

func TestOnlyALongIntegerRoundsAsAFloat(t *testing.T) {
	_, slacks, _ := shade(t, `impl main {
		32 %1 = @load_input () (base=0)
		32 %2 = u2f32 %1
		32 %3 = f2u32 %2
		@store_output (%3) (base=0, wrmask=x)
	}`, 1<<24-1, 1<<24+1)
	if want := []Slack{Exact, Unbounded}; !slices.Equal(slacks, want) {
		t.Errorf("got %v, want %v", slacks, want)
	}
}

func TestRaces(t *testing.T) {
	const (
		storeOwn  = "@store_shared (%1, %3) (base=0, wrmask=x)\n"
		loadOther = "32 %6 = @load_shared (%4) (base=0)\n"
		barrier   = "@control_barrier ()\n"
		storeZero = "@store_shared (%5, %5) (base=0, wrmask=x)\n"
		maximum   = "32 %8 = @shared_atomic (%5, %2) (base=0, atomic_op=umax)\n"
		add       = "32 %7 = @shared_atomic (%5, %2) (base=0, atomic_op=iadd)\n"
	)
	for name, test := range map[string]struct {
		code  string
		races bool
	}{
		"a read of a neighbour's word": {storeOwn + loadOther, true},
		"the same after a barrier":     {storeOwn + barrier + loadOther, false},
		"writes of one value":          {storeZero, false},
		"writes of different values":   {"@store_shared (%1, %5) (base=0, wrmask=x)\n", true},
		"a sum":                        {storeZero + barrier + add, false},
		"a sum and a maximum":          {storeZero + barrier + add + maximum, true},
		"a ticket":                     {storeZero + barrier + add + "32 %8 = mov %7\n", true},
	} {
		s := parse(t, `shader compute local_size_x=2 local_size_y=1 local_size_z=1 shared_size=8
		impl main {
			32 %1 = @load_local_invocation_index ()
			32 %2 = load_const (4)
			32 %3 = imul %1, %2
			32 %4 = ixor %3, %2
			32 %5 = load_const (0)
			`+test.code+"}")
		in := New(s)
		in.Watch = NewWatch()
		err := in.RunWorkgroup(machine.NewLayout(s).Bind(machine.NewResources(0, machine.Tame, 1)), machine.Workgroup{})
		if races := in.Watch.Everything.Cause() == Race; err != nil || races != test.races {
			t.Errorf("%s: races is %v (%v), want %v", name, races, err, test.races)
		}
	}
}

func TestADiscardedPixelStillHelpsItsQuad(t *testing.T) {
	s := parse(t, `shader fragment pixel_center_integer=true
	impl main {
		32x4 %1 = @load_frag_coord ()
		32 %2 = load_const (2.0)
		1 %3 = feq %1.x, %2
		@discard_if (%3)
		32 %4 = fmul %1.x, %1.y
		32 %5 = fddx_fine %4
		32 %6 = fddx_coarse %4
		32x2 %7 = vec2 %5, %6
		@store_output (%7) (base=4, wrmask=xy)
	}`)
	quads := []machine.Quad{{X: 2, Y: 4, Covered: 0b1111}}
	bindings := machine.NewLayout(s).Bind(machine.NewResources(0, machine.Tame, 8))
	if err := New(s).ShadeQuads(bindings, &machine.Primitive{}, quads); err != nil {
		t.Fatal(err)
	}
	if got := machine.Floats(quads[0].Out[3][ir.ResultData0]); quads[0].Covered != 0b1010 || got != [4]float32{5, 4} {
		t.Errorf("covered %04b, derivatives %v; want 1010 and [5 4 0 0]", quads[0].Covered, got)
	}
}
