package intelsim

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"nirlab/compiler"
	"nirlab/intelsim/internal/platform"
	"nirlab/intelsim/internal/scalar"
	"nirlab/internal/backend"
	"nirlab/internal/interp"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/passes"
)

var scalarChips = []string{"bdw", "skl", "icl", "tgl", "dg2"}

// primitiveStages returns those of a program that are neither its vertex nor its fragment shader.
func primitiveStages(t *testing.T, chip, text string) (shaders []*ir.Shader) {
	t.Helper()
	program, diagnostics := compiler.Compile("a.shader_test", text)
	if program == nil {
		t.Fatal(diagnostics)
	}
	if err := passes.Optimize(program, passes.Config{Options: platform.Lookup(chip).Options()}); err != nil {
		t.Fatal(err)
	}
	for _, shader := range program.Shaders {
		if shader.Stage != ir.Vertex && shader.Stage != ir.Fragment {
			shaders = append(shaders, shader)
		}
	}
	return shaders
}

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func compileOn(t *testing.T, chip string, shader *ir.Shader, config backend.Config) *scalar.Variant {
	t.Helper()
	config.Validate = true
	variants, err := scalar.Backend{Target: platform.Lookup(chip)}.Variants(shader, config)
	if err != nil {
		t.Fatal(err)
	}
	return variants[0]
}

// inputs makes slots of small whole floats, on which arithmetic is exact.
type inputs struct{ *rand.Rand }

func (in inputs) slots() *machine.Slots {
	slots := new(machine.Slots)
	for slot := range slots {
		for c := range slots[slot] {
			slots[slot][c] = math.Float32bits(float32(in.IntN(16)))
		}
	}
	return slots
}

func (in inputs) vertices(count int32) (vertices []*machine.Slots) {
	for range count {
		vertices = append(vertices, in.slots())
	}
	return vertices
}

// outcome is what a stage makes: sets of slots, and a few numbers.
type outcome struct {
	slots   []machine.Slots
	numbers []any
}

// A call has more invocations than one thread, and a patch more input vertices than any shader here has outputs.
const (
	callSize      = 11
	patchVertices = 16
)

func runGeometry(e machine.Executor, b *machine.Bindings, s *ir.Shader, in inputs) (out outcome, err error) {
	var invocations []machine.GeometryInvocation
	for primitive := range uint32(callSize) {
		vertices := in.vertices(s.Input.Vertices())
		for id := range uint32(s.Invocations) {
			invocations = append(invocations, machine.GeometryInvocation{PrimitiveID: primitive, ID: id, In: vertices})
		}
	}
	err = e.ShadeGeometry(b, invocations)
	for _, invocation := range invocations {
		for i, vertex := range invocation.Out {
			cuts := vertex.EndsStrip && i+1 < len(invocation.Out)
			out.slots = append(out.slots, vertex.Slots)
			out.numbers = append(out.numbers, i, vertex.Stream, cuts)
		}
	}
	return out, err
}

func runControl(e machine.Executor, b *machine.Bindings, s *ir.Shader, in inputs) (out outcome, err error) {
	patches := make([]machine.Patch, callSize)
	for i := range patches {
		vertices := make([]machine.Slots, s.VerticesOut)
		patches[i] = machine.Patch{ID: uint32(i), In: in.vertices(patchVertices), Vertices: vertices}
	}
	err = e.ShadePatches(b, patches)
	for _, patch := range patches {
		out.slots = append(append(out.slots, patch.Data), patch.Vertices...)
	}
	return out, err
}

func runEvaluation(e machine.Executor, b *machine.Bindings, s *ir.Shader, in inputs) (out outcome, err error) {
	patch := machine.Patch{ID: 3, Data: *in.slots()}
	for _, vertex := range in.vertices(s.VerticesIn) {
		patch.Vertices = append(patch.Vertices, *vertex)
	}
	points := make([]machine.DomainPoint, callSize)
	for i := range points {
		points[i].Coord = [3]float32{float32(in.IntN(9)) / 8, float32(in.IntN(9)) / 8}
	}
	err = e.ShadeDomain(b, &patch, points)
	for _, point := range points {
		out.slots = append(out.slots, point.Out)
	}
	return out, err
}

var someWorkgroup = machine.Workgroup{ID: [3]uint32{4, 2, 5}, Count: [3]uint32{5, 3, 7}}

func runTask(e machine.Executor, b *machine.Bindings, _ *ir.Shader, _ inputs) (outcome, error) {
	task := machine.Task{Workgroup: someWorkgroup}
	if err := e.RunTask(b, &task); err != nil {
		return outcome{}, err
	}
	return outcome{numbers: []any{task.Launched, task.Payload[0], task.Payload[2:]}}, nil // word 1 is padding
}

func runMesh(e machine.Executor, b *machine.Bindings, s *ir.Shader, in inputs) (out outcome, err error) {
	mesh := machine.Mesh{Workgroup: someWorkgroup}
	for range s.PayloadSize / ir.WordBytes {
		mesh.Payload = append(mesh.Payload, in.Uint32N(100))
	}
	err = e.RunMesh(b, &mesh)
	out.slots = slices.Concat(mesh.Vertices, mesh.Primitives)
	for i := range mesh.Primitives {
		out.numbers = append(out.numbers, mesh.Primitives[i][ir.SlotLayer][0]) // 0 where it is not written
	}
	return out, err
}

var runners = map[ir.Stage]func(machine.Executor, *machine.Bindings, *ir.Shader, inputs) (outcome, error){
	ir.Geometry: runGeometry, ir.TessControl: runControl, ir.TessEval: runEvaluation,
	ir.Task: runTask, ir.Mesh: runMesh,
}

// run gives every executor the same inputs. What was not written is 0, as the interpreter has it.
func run(t *testing.T, executor machine.Executor, shader *ir.Shader) outcome {
	t.Helper()
	const unwritten = 0xcdcdcdcd
	bindings := machine.NewLayout(shader).Bind(machine.NewResources(1, machine.Tame, 1))
	out, err := runners[shader.Stage](executor, bindings, shader, inputs{rand.New(rand.NewPCG(1, 2))})
	if err != nil {
		t.Fatal(err)
	}
	for i := range out.slots {
		for word := range ir.SlotCount * ir.MaxComps {
			if value := &out.slots[i][word/ir.MaxComps][word%ir.MaxComps]; *value == unwritten {
				*value = 0
			}
		}
	}
	return out
}

func expectInterpretersResults(t *testing.T, executor machine.Executor, shader *ir.Shader) {
	t.Helper()
	got, want := run(t, executor, shader), run(t, interp.New(shader), shader)
	if len(want.slots)+len(want.numbers) == 0 {
		t.Fatalf("the %s shader makes nothing", shader.Stage)
	}
	if !reflect.DeepEqual(got.numbers, want.numbers) || len(got.slots) != len(want.slots) {
		t.Fatalf("the %s shader gives\n%v, not\n%v", shader.Stage, got.numbers, want.numbers)
	}
	for i := range want.slots {
		for slot, values := range want.slots[i] {
			if got.slots[i][slot] != values {
				t.Fatalf("%s: slot %d of output %d is %x, not %x", shader.Stage, slot, i, got.slots[i][slot], values)
			}
		}
	}
}

func TestStagesAgreeWithTheInterpreter(t *testing.T) {
	paths, _ := filepath.Glob("testdata/stages/*.shader_test")
	if len(paths) == 0 {
		t.Fatal("there are no programs")
	}
	for _, path := range paths {
		for _, chip := range scalarChips {
			t.Run(filepath.Base(path)+" on "+chip, func(t *testing.T) {
				for _, shader := range primitiveStages(t, chip, readText(t, path)) {
					expectInterpretersResults(t, compileOn(t, chip, shader, backend.Config{}).Executor(), shader)
				}
			})
		}
	}
}

func TestMeshesAgreeWithTheInterpreterAtEachWidth(t *testing.T) {
	for _, shader := range primitiveStages(t, "dg2", readText(t, "testdata/mesh.shader_test")) {
		for _, width := range (scalar.Backend{}).Widths() {
			variant := compileOn(t, "dg2", shader, backend.Config{Width: width})
			if variant.Width != width {
				t.Errorf("asked for SIMD%d: %s", width, variant.Record())
			}
			expectInterpretersResults(t, variant.Executor(), shader)
		}
	}
}

// The driver guesses triangles of 12 vertices, which neither suits.
func TestADraftOfAControlShaderRunsOtherPatches(t *testing.T) {
	shader := primitiveStages(t, "tgl", readText(t, "testdata/stages/quads.shader_test"))[0]
	drafts := 0
	compileOn(t, "tgl", shader, backend.Config{Observe: func(step backend.Step) {
		if step.Pass != "register_coalesce" {
			return
		}
		executor, err := step.Executor()
		if err != nil {
			t.Fatal(err)
		}
		drafts++
		expectInterpretersResults(t, executor, shader)
	}})
	if drafts == 0 {
		t.Error("the pass did not run")
	}
}

// The figures are those that Mesa 22.3.6 logs for these programs: instructions and sends, by stage.
func TestStagesHaveMesasFigures(t *testing.T) {
	for _, test := range []struct{ program, chip, want string }{
		{"straight", "bdw", "GS 63 12"},
		{"straight", "skl", "GS 57 12"},
		{"straight", "dg2", "GS 82 12"},
		{"cuts", "skl", "GS 83 4"},
		{"streams", "skl", "GS 106 14"},
		{"quads", "bdw", "TCS 77 14, TES 21 3"},
		{"quads", "skl", "TCS 74 14, TES 21 3"},
		{"quads", "icl", "TCS 73 14, TES 28 4"},
		{"isolines", "bdw", "TCS 16 5, TES 10 1"},
		{"isolines", "skl", "TCS 12 4, TES 10 1"},
		{"isolines", "icl", "TCS 12 4, TES 17 2"},
		{"isolines", "tgl", "TCS 23 4, TES 11 1"},
		{"isolines", "dg2", "TCS 24 4, TES 11 1"},
	} {
		var figures []string
		text := readText(t, "testdata/stages/"+test.program+".shader_test")
		for _, shader := range primitiveStages(t, test.chip, text) {
			stats := compileOn(t, test.chip, shader, backend.Config{}).Stats
			figures = append(figures, fmt.Sprintf("%s %d %d", stats.Stage, stats.Instructions, stats.Sends))
		}
		if got := strings.Join(figures, ", "); got != test.want {
			t.Errorf("%s on %s: %s, not %s", test.program, test.chip, got, test.want)
		}
	}
}

func TestWhatAChipLacksOfAStageIsNamed(t *testing.T) {
	straight := readText(t, "testdata/stages/straight.shader_test")
	crowdedStrips := strings.NewReplacer(
		"max_vertices = 3", "max_vertices = 256",
		" vec4 c;", " vec4 c, d[9];",
		"EmitVertex", "for (int k = 0; k < 9; k++) d[k] = c * float(k + 2); EmitVertex",
		"colour = c;", "colour = c + d[int(c.x)];",
	).Replace(straight)
	for _, test := range []struct{ chip, text, want string }{
		{"tgl", readText(t, "testdata/mesh.shader_test"), "Tiger Lake does not support task and mesh shaders"},
		{"hsw", straight, scalar.ErrVec4.Error()},
		{"skl", crowdedStrips, "a geometry shader's vertices take 49152 bytes, and Skylake has room for 32768"},
	} {
		shader := primitiveStages(t, test.chip, test.text)[0]
		_, err := scalar.Backend{Target: platform.Lookup(test.chip)}.Variants(shader, backend.Config{})
		if !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("on %s: %v", test.chip, err)
		}
	}
}

// A lookup with gradients goes out eight channels at a time, and only some of those run it.
func TestEachChannelLearnsThatItsTexelsAreResident(t *testing.T) {
	program, faults := ir.Parse(`nirlab-ir 2
shader fragment
impl main {
    32x2 %1 = @load_barycentric_pixel () (interp_mode=smooth)
    32   %2 = load_const (0)
    32   %3 = load_const (0.1)
    1    %4 = flt %3, %1.x
    32x5 %5 = tex texture: %2, coord: %1 (dim=2d)
    if %4 {
        32x5 %6 = txd texture: %2, coord: %1, ddx: %1, ddy: %1 (dim=2d)
    }
    32x5 %7 = phi then: %6, else: %5
    32x4 %8 = vec4 %7.a, %7.d, %7.e, %5.e
    @store_output (%8) (base=4, wrmask=xyzw)
}
`)
	if faults != nil {
		t.Fatal(faults)
	}
	shader := program.Shaders[0]
	shade := func(executor machine.Executor) []machine.Quad {
		primitive, quads := distinctPixels(32)
		bindings := machine.NewLayout(shader).Bind(machine.NewResources(1, machine.Tame, 1))
		if err := executor.ShadeQuads(bindings, primitive, quads); err != nil {
			t.Fatal(err)
		}
		return quads
	}
	want := shade(interp.New(shader))
	if last := want[len(want)-1].Out[0][ir.ResultData0]; last[2] != 1 || last[3] != 1 {
		t.Fatalf("the interpreter gives %x", last)
	}
	for _, width := range (scalar.Backend{}).Widths() {
		if !reflect.DeepEqual(shade(compileOn(t, "dg2", shader, backend.Config{Width: width}).Executor()), want) {
			t.Errorf("SIMD%d differs from the interpreter", width)
		}
	}
}
