package lab

import (
	"reflect"
	"testing"

	"nirlab/lab/experiment"
)

func TestAProductOfMatricesIsRegroupedThroughAVariable(t *testing.T) {
	measure := func(body string) []experiment.Stage {
		text := "#version 330\nuniform mat4 a, b; in vec4 v;\nvoid main() { " + body + " }"
		return validatingCompiler(t, "tgl", nil).Measure(experiment.Source{Name: "a.vert", Text: text}).Stages
	}
	want := measure("gl_Position = a * (b * v);")
	if got := measure("mat4 m = a * b; gl_Position = m * v;"); len(got) == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
