package intelsim

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"nirlab/compiler"
	"nirlab/intelsim/internal/platform"
	"nirlab/intelsim/internal/scalar"
	"nirlab/internal/backend"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/passes"
)

// The back end takes any register file. These tests make some up, beside those of the chips.

func withRegisters(size platform.RegisterSize, count int) *platform.Target {
	target := *platform.Lookup("dg2")
	target.Hardware.Registers.Size = size
	target.Hardware.Registers.General = count
	return &target
}

// crowded returns GLSL that keeps so many values alive across a loop, and mixes them into x.
func crowded(values int) string {
	var define, update, use strings.Builder
	for i := range values {
		fmt.Fprintf(&define, "float a%[1]d = x * %[1]d.25;", i)
		fmt.Fprintf(&update, "a%[1]d = fract(a%[1]d + x); x = a%[1]d;", i)
		fmt.Fprintf(&use, "x += a%d;", i)
	}
	return fmt.Sprintf("%s for (int i = 0; i < (rounds & 3); i++) { %s } %s", &define, &update, &use)
}

// stageShaders have a place for statements that work on x.
var stageShaders = map[string]string{
	"a.vert": `in vec4 v, w; out vec4 passed;
		void main() { float x = v.x + w.z; %s gl_Position = vec4(x, v.yz, scale[1].y); passed = w * scale[0]; }`,
	"a.frag": `in vec4 v, w; out vec4 colour; uniform sampler2D image;
		void main() {
			float x = v.x + w.z + gl_FragCoord.x; %s
			colour = texture(image, v.yz) * scale[rounds & 1] + vec4(x, dFdx(v.y), gl_FragCoord.yz);
		}`,
	"a.comp": `layout(local_size_x = 32) in; layout(std430, binding = 0) buffer Data { float words[]; };
		void main() { uint id = gl_LocalInvocationIndex; float x = float(id) * scale[1].x; %s words[id] = x; }`,
}

func compileStage(t *testing.T, target *platform.Target, name, statements string) (*ir.Shader, []backend.Program) {
	t.Helper()
	const header = "#version 450\nuniform int rounds; uniform vec4 scale[2];\n"
	program, diagnostics := compiler.Compile(name, header+fmt.Sprintf(stageShaders[name], statements))
	if program == nil {
		t.Fatal(diagnostics)
	}
	if err := passes.Optimize(program, passes.Config{Options: target.Options()}); err != nil {
		t.Fatal(err)
	}
	shader := program.Shaders[0]
	variants, err := scalar.Backend{Target: target}.Compile(shader, backend.Config{Validate: true})
	if err != nil {
		t.Fatal(err)
	}
	return shader, variants
}

// results runs 32 invocations that all have different inputs, and returns what they write.
func results(t *testing.T, shader *ir.Shader, program backend.Program) (written any) {
	t.Helper()
	const invocations = 32
	resources := machine.NewResources(1, machine.Tame, 1)
	resources.StorageBuffers[0] = &machine.Buffer{Words: make([]uint32, invocations)}
	bindings := machine.NewLayout(shader).Bind(resources)
	var err error
	switch shader.Stage {
	case ir.Vertex:
		vertices := distinctVertices(invocations)
		written = vertices
		err = program.Executor().ShadeVertices(bindings, vertices)
	case ir.Fragment:
		primitive, quads := distinctPixels(invocations)
		written = quads
		err = program.Executor().ShadeQuads(bindings, primitive, quads)
	default:
		written = resources.StorageBuffers[0].Words
		err = program.Executor().RunWorkgroup(bindings, machine.Workgroup{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return written
}

func fraction(n int) float32 { return float32(n) / 64 }

func distinctVertices(count int) []machine.Vertex {
	vertices := make([]machine.Vertex, count)
	for i := range vertices {
		for attribute := range vertices[i].In {
			for c := range ir.MaxComps {
				vertices[i].In[attribute][c] = math.Float32bits(fraction(i + 3*attribute + 7*c))
			}
		}
	}
	return vertices
}

func distinctPixels(count int) (*machine.Primitive, []machine.Quad) {
	primitive := new(machine.Primitive)
	for slot := range primitive.Planes {
		for c := range ir.MaxComps {
			term := math.Float32bits(fraction(slot + c))
			primitive.Planes[slot][c] = machine.Plane{Origin: term, DX: term, DY: math.Float32bits(fraction(c))}
		}
	}
	quads := make([]machine.Quad, count/machine.QuadLanes)
	for pixel := range count {
		quad := &quads[pixel/machine.QuadLanes]
		lane := pixel % machine.QuadLanes
		quad.X = int32(pixel - lane)
		quad.Covered |= 1 << lane
		quad.Depth[lane] = fraction(pixel)
		quad.Barycentric[machine.Perspective][lane] = [2]float32{fraction(pixel), fraction(count - pixel)}
	}
	return primitive, quads
}

func TestOtherRegisterFilesGiveTheSameResults(t *testing.T) {
	const values = 140
	for _, file := range []struct {
		size      platform.RegisterSize
		count     int
		narrowest int
		spills    bool
	}{
		{platform.Bytes32, 96, 8, true},
		{platform.Bytes32, 256, 8, false},
		{platform.Bytes64, 128, 16, true},
		{platform.Bytes64, 192, 16, false},
	} {
		for name := range stageShaders {
			t.Run(fmt.Sprintf("%s with %d of %d bytes", name, file.count, 1<<file.size), func(t *testing.T) {
				shader, usual := compileStage(t, platform.Lookup("dg2"), name, crowded(values))
				_, variants := compileStage(t, withRegisters(file.size, file.count), name, crowded(values))
				first := variants[0]
				if spills := first.ScratchBytes() > 0; spills != file.spills || first.Lanes() != file.narrowest {
					t.Errorf("the first variant is %s", first.Record())
				}
				if !reflect.DeepEqual(results(t, shader, first), results(t, shader, usual[0])) {
					t.Error("its results are not those of DG2")
				}
			})
		}
	}
}

func TestAWideRegisterHoldsSixteenChannels(t *testing.T) {
	const values = 100
	_, usual := compileStage(t, platform.Lookup("dg2"), "a.comp", crowded(values))
	_, wide := compileStage(t, withRegisters(platform.Bytes64, 128), "a.comp", crowded(values))
	if usual[0].Lanes() != 8 || wide[0].Lanes() != 16 || wide[0].ScratchBytes() != 0 {
		t.Errorf("with 32 bytes: %s\nwith 64: %s", usual[0].Record(), wide[0].Record())
	}
}
