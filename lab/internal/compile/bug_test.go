package compile

import (
	"reflect"
	"strings"
	"testing"

	"nirlab/internal/backend"
	"nirlab/internal/ir"
	"nirlab/internal/local"
	"nirlab/lab/experiment"
	"nirlab/lab/snapshot"
	"nirlab/passes"
)

func TestAPanicComesWithALinkThatRepeatsIt(t *testing.T) {
	config := experiment.Config{Set: map[string]string{"cse": "off"}, Rules: "(('iadd', a, 0), a),"}
	target, err := NewSide(backend.Target{Platform: "skl"}, config, passes.Switches())
	if err != nil {
		t.Fatal(err)
	}
	source := experiment.Source{Name: "a.frag", Text: "void main() {}"}
	result := target.Compile(source, Hooks{Parsed: func(*ir.Program) { panic("planted") }})
	if len(result.Diagnostics) != 1 || !strings.Contains(result.Diagnostics[0].Text, "planted") {
		t.Fatalf("got %v", result.Diagnostics)
	}
	_, fragment, _ := strings.Cut(result.Diagnostics[0].Text, local.Site)
	s, err := snapshot.ParseLink(fragment)
	want := experiment.Experiment{Sources: []experiment.Source{source}, Platform: "skl", Before: config, After: config}
	if err != nil || !reflect.DeepEqual(s.Experiment, want) {
		t.Errorf("the link holds %+v, %v", s, err)
	}
}
