package lab

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"nirlab/lab/experiment"
)

func TestTheCacheTellsDefinesApart(t *testing.T) {
	cached, err := NewCompiler("tgl", experiment.Config{})
	if err != nil {
		t.Fatal(err)
	}
	plain := *cached
	cached.Cache = NewCache(1 << 20)
	source := experiment.Source{Name: "a.frag", Text: "varying vec4 v; void main() { gl_FragColor = F(v); }"}
	var logs []string
	for _, source.Defines = range []string{"F=abs", "F=normalize"} {
		log := cached.Measure(source).Log
		if len(log) == 0 || !slices.Equal(log, plain.Measure(source).Log) || slices.Equal(log, logs) {
			t.Errorf("%s gives %q", source.Defines, log)
		}
		logs = log
	}
}

func TestABaselineStandsInForACompile(t *testing.T) {
	const rules = "(('fsqrt', a), ('fmul', a, ('frsq', a))),"
	sides := func() *Comparison {
		e := experiment.Experiment{Platform: "tgl", After: experiment.Config{Rules: rules}}
		c, err := NewComparison(e, NewCache(1<<20))
		if err != nil {
			t.Fatal(err)
		}
		return c
	}
	for _, call := range []string{"sqrt", "abs", "unknown"} {
		source := experiment.Source{Name: "a.frag", Text: "varying vec4 v; void main() { gl_FragColor = F(v); }"}
		source.Defines = "F=" + call
		first, later := sides(), sides()
		// The marked name shows which results were not compiled again.
		line := strings.Replace(first.Before.Baseline(source), `"a.frag"`, `"recalled"`, 1)
		if err := later.Before.Recall(source, line); err != nil {
			t.Fatal(err)
		}
		want, got := first.Before.Measure(source), later.Before.Measure(source)
		isSame := reflect.DeepEqual(got.Records, want.Records) && reflect.DeepEqual(got.Coverage, want.Coverage)
		if got.Name != "recalled" || !isSame {
			t.Errorf("%s is recalled as %+v, and was %+v", call, got, want)
		}
		if isSpared := later.After.Measure(source).Name == "recalled"; isSpared != (call == "abs") {
			t.Errorf("with %s, the side after is spared: %v", call, isSpared)
		}
	}
}
