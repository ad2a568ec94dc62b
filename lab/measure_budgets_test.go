package lab

import (
	"slices"
	"strings"
	"testing"

	"nirlab/lab/experiment"
	"nirlab/lab/report"
)

func TestThreadsAreComparedWhereTheyVaryAndNeverLogged(t *testing.T) {
	source := experiment.Source{Name: "white.frag", Text: "void main() { gl_FragColor = vec4(1); }"}
	for chip, varies := range map[string]bool{"lnl": false, "ptl": true} {
		compiler, err := NewCompiler(chip, experiment.Config{})
		if err != nil {
			t.Fatal(err)
		}
		got := compiler.Measure(source)
		if len(got.Log) == 0 || strings.Contains(got.Log[0], "threads") {
			t.Fatalf("%s logs %q", chip, got.Log)
		}
		figures := got.Records[0].Figures
		if slices.Contains(figures, report.Figure{Measure: "threads", Value: 10}) != varies {
			t.Errorf("%s has the figures %v", chip, figures)
		}
	}
}
