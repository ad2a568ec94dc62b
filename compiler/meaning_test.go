package compiler

import (
	"fmt"
	"slices"
	"testing"

	"nirlab/internal/interp"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// dispatch runs one workgroup of a compute shader.
// It returns the words of the buffer at binding 0, which start as 0, 1, 2...
func dispatch(t *testing.T, source string, words int, prepare func(*machine.Resources)) []uint32 {
	t.Helper()
	program, diagnostics := Compile("a.comp", source)
	if program == nil {
		t.Fatal(diagnostics)
	}
	program, diagnostics = Compile("a.ir", program.String()) // the text form must lose nothing
	if program == nil {
		t.Fatal(diagnostics)
	}
	buffer := machine.NewBuffer(words * machine.WordBytes)
	for i := range buffer.Words {
		buffer.Words[i] = uint32(i)
	}
	resources := machine.NewResources(0, machine.Tame, 1)
	resources.ZeroUniforms = true
	resources.StorageBuffers[0] = buffer
	if prepare != nil {
		prepare(resources)
	}
	stage := interp.Program(program, nil)[ir.Compute]
	if err := stage.RunWorkgroup(stage.Bind(resources), machine.Workgroup{Count: [3]uint32{1, 1, 1}}); err != nil {
		t.Fatal(err)
	}
	return buffer.Words
}

func TestSubroutinesAreChosenByNumber(t *testing.T) {
	got := dispatch(t, `#version 430
		layout(local_size_x = 1) in;
		layout(std430) buffer B { int result[]; };
		subroutine int Step(int x, inout int calls);
		subroutine uniform Step steps[3], unset;
		subroutine(Step) int twice(int x, inout int calls) { calls += 1; return 2 * x; }
		layout(index = 0) subroutine(Step) int square(int x, inout int calls) { calls += 10; return x * x; }
		subroutine(Step) int next(int x, inout int calls) { calls += 100; return x + 1; }
		void main() {
			int calls = 0;
			for (int i = 0; i < steps.length(); i++) result[i] = steps[i](5, calls);
			result[3] = unset(3, calls);
			result[4] = calls;
		}`, 5, func(r *machine.Resources) {
		for i, number := range []uint32{2, 0, 1} {
			r.Uniforms["compute_subroutine_steps"+machine.Subscript(i)] = []uint32{number}
		}
	})
	if want := []uint32{6, 25, 10, 9, 121}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestVulkanLayouts(t *testing.T) {
	const head = "#version 450\n#extension GL_EXT_scalar_block_layout : require\nlayout(set = 0, binding = 0) "
	for block, b := range map[string]uint32{
		"layout(scalar) buffer B { uint a; uvec3 v[2]; uint b; }":                                        4,
		"layout(std430) buffer B { layout(offset = 28) uint b; layout(offset = 0) uvec2 v[2]; uint a; }": 6,
	} {
		want := []uint32{0, 1, 2, 3, 4, 5, 6, b}
		got := dispatch(t, head+block+"; void main() { b = a + v[1].x; }", len(want), nil)
		if !slices.Equal(got, want) {
			t.Errorf("%s gives %v, want %v", block, got, want)
		}
	}
}

func TestOnlyADeclaredBindingCountsUpThroughAnArray(t *testing.T) {
	const source = `#version 430
		layout(local_size_x = 1) in;
		buffer B { uint width; };
		layout(%s) uniform uimage1D images[2];
		void main() { width = imageSize(images[1]); }`
	bindImages := func(r *machine.Resources) {
		for point, width := range []int{10, 20} {
			levels := []machine.Level{machine.NewLevel(width, 1, 1)}
			r.Images[point] = &machine.Texture{Shape: machine.Shape{Axes: 1}, Levels: levels}
		}
	}
	for layout, want := range map[string]uint32{"r32ui": 10, "r32ui, binding = 0": 20} {
		got := dispatch(t, fmt.Sprintf(source, layout), 1, bindImages)
		if got[0] != want {
			t.Errorf("with layout(%s), the second image is %d wide, want %d", layout, got[0], want)
		}
	}
}

func TestWhatGlslangAcceptsForVulkan(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{"a.frag", "float f(int) { return 1.0; } void main() { f(1); }", "impl f"},
		{"a.frag", "void main() { switch (1) { case 0: break; default: } }", "loop"},
		{"a.frag", "#extension GL_EXT_terminate_invocation : require\nvoid main() { terminateInvocation; }",
			"@terminate"},
		{"a.frag", "#extension GL_EXT_shader_16bit_storage : require\nvoid main() {}", "impl main"},
		{"a.frag", "layout(binding = 0) uniform sampler2D s[]; void main() { texture(s[40], vec2(0)); }", "len=41"},
		{"a.vert", "layout(location = 31) in vec4 p; void main() { gl_Position = p; }", "location=46"},
	} {
		expectCode(t, test.name, "#version 450\n"+test.text, test.want)
	}
}

func TestAndroidPackEnablesItsParts(t *testing.T) {
	const source = `#version 310 es
		#extension GL_ANDROID_extension_pack_es31a : require
		out highp int id;
		void main() { id = gl_SampleID; }`
	expectCode(t, "a.frag", source, "load_sample_id")
}

func TestAnyWordButZeroIsTrue(t *testing.T) {
	got := dispatch(t, `#version 430
		layout(local_size_x = 1) in;
		uniform bvec2 loose;
		uniform bool initialized = true;
		layout(std430) buffer B { uint a, b; bool stored; uint c; };
		void main() { a = uint(loose.x == stored); b = uint(loose.y); c = uint(initialized == loose.x); }`,
		4, func(r *machine.Resources) { r.Uniforms["loose"] = []uint32{6, 0} })
	if want := []uint32{1, 0, 2, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
