package compiler

import (
	"maps"
	"os"
	"strings"
	"testing"

	"nirlab/internal/ir"
)

func readSample(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/spirv/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// slotsOf returns what a shader declares about its inputs and outputs, less their names.
func slotsOf(s *ir.Shader) map[slotUse]bool {
	slots := map[slotUse]bool{}
	for i := range s.Vars {
		if v := &s.Vars[i]; v.Mode == ir.ModeIn || v.Mode == ir.ModeOut {
			size := s.Type(v.Type).Slots
			slots[slotUse{v.Mode, v.Location, size, v.Patch, v.PerPrimitive, v.Compact, v.Captured}] = true
		}
	}
	return slots
}

type slotUse struct {
	mode                                   ir.Mode
	location, slots                        int32
	patch, perPrimitive, compact, captured bool
}

// The listings are glslang's modules of the sources beside them.
func TestPipelinesDeclareWhatTheirSourcesDo(t *testing.T) {
	for _, name := range []string{"patches.shader_test", "meshes.shader_test"} {
		listing := strings.Replace(readSample(t, name+".spvlist"), "patch_vertices 3", "", 1)
		source, _ := Compile(name, readSample(t, name))
		binary, diagnostics := Compile(name, listing)
		if diagnostics != nil || len(binary.Shaders) != len(source.Shaders) {
			t.Fatalf("%s: %v", name, diagnostics)
		}
		for i, want := range source.Shaders {
			got := binary.Shaders[i]
			if got.Topology != want.Topology || got.Separate || got.WorkgroupSize != want.WorkgroupSize {
				t.Errorf("%s, %s: got %+v, want %+v", name, want.Stage, got.Info, want.Info)
			}
			if !maps.Equal(slotsOf(got), slotsOf(want)) {
				t.Errorf("%s, %s: got %v, want %v", name, want.Stage, slotsOf(got), slotsOf(want))
			}
		}
	}
}

func TestEitherTessellationStageMayDeclareTheModes(t *testing.T) {
	const control = "OpExecutionMode 4 26 2\n"
	listing := readSample(t, "patches.shader_test.spvlist")
	expectCode(t, "a", listing, "input_primitive=isolines vertices_in=3 vertices_out=2")
	asInHLSL := strings.Replace(listing, "OpExecutionMode 4 25\n", "", 1)
	asInHLSL = strings.Replace(asInHLSL, control, control+"OpExecutionMode 4 24\nOpExecutionMode 4 10\n", 1)
	expectCode(t, "a", asInHLSL, "input_primitive=quads vertices_in=2 spacing=fractional_odd point_mode=true")
}

func TestFaultsInAPipelineAreNamed(t *testing.T) {
	patches := readSample(t, "patches.shader_test.spvlist")
	meshes := readSample(t, "meshes.shader_test.spvlist")
	_, meshModules, _ := strings.Cut(meshes, "\n")
	for _, test := range []struct{ listing, old, edit, want string }{
		{patches, "OpExecutionMode 4 25\n", "", "gives the tessellation evaluation shader its input primitive"},
		{patches, "OpExecutionMode 4 26 2", "OpExecutionMode 4 26 33", "vertices_out must be from 1 to 32, not 33"},
		{patches, "OpExecutionMode 4 20", "OpExecutionMode 4 20\nOpExecutionMode 4 19", "another input primitive"},
		{patches, "patch_vertices 3", "patch_vertices 40", "vertices_in must be from 0 to 32, not 40"},
		{patches, "OpReturn", "OpEmitVertex\nOpReturn", "expected a geometry shader"},
		{patches, "OpDecorate 28 30 0", "OpDecorate 28 30 0\nOpDecorate 28 5250", "the decoration PassthroughNV"},
		{patches, "OpMemberDecorate 61 0 15\n", "", "an array with an element for each vertex"},
		{meshes, "OpExecutionMode 4 5298", "OpExecutionMode 4 5269", "an index for each vertex of the output"},
		{meshes, "OpEntryPoint 5364", "OpEntryPoint 5313", "does not support RayGeneration shaders"},
		{patches + meshModules, "", "", "does not support Vertex and Task shaders in one program"},
	} {
		expectMessage(t, "a", strings.Replace(test.listing, test.old, test.edit, 1), test.want)
	}
}
