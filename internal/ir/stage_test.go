package ir

import (
	"os"
	"strings"
	"testing"
)

func everyStage(t *testing.T) string {
	data, err := os.ReadFile("testdata/every_stage.ir")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestStagesReadBackAsPrinted(t *testing.T) {
	program, faults := Parse(everyStage(t))
	if faults != nil {
		t.Fatal(faults)
	}
	if got := program.String(); got != everyStage(t) {
		t.Errorf("got\n%s", got)
	}
	var patch SlotSet
	patch.Add(SlotTessLevelOuter, SlotTessLevelInner+1)
	patch.Add(SlotVar0, SlotVar0+4)
	if got := program.Shaders[0].Entries().Patch; got != patch {
		t.Errorf("the patch has the slots %x, not %x", got, patch)
	}
}

func TestBadStagesNameTheirCause(t *testing.T) {
	for _, test := range []struct{ old, changed, want string }{
		{"vertices_out=4", "vertices_out=33", "vertices_out must be from 1 to 32"},
		{"output_primitive=points", "output_primitive=quads", "output_primitive must be one of"},
		{"shader geometry", "shader mesh", "a mesh stage cannot follow a tess_eval stage"},
		{"@load_primitive_id", "@load_patch_vertices_in", "a geometry shader cannot have load_patch_vertices_in"},
		{"stream_id=1", "stream_id=4", "there is no stream 4"},
		{"range=4", "range=65", "the range goes beyond"},
		{"shader_in t1 last", "shader_in float32 last", "last must be an array"},
		{"explicit=true", "patch=true", "can be of a patch"},
		{"reserved patch 26", "reserved patch 96", "there is no slot 96"},
	} {
		_, faults := Parse(strings.Replace(everyStage(t), test.old, test.changed, 1))
		if len(faults) == 0 || !strings.Contains(faults[0].Error(), test.want) {
			t.Errorf("%s gives %v, not %q", test.changed, faults, test.want)
		}
	}
}
