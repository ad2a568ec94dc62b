package lab

import (
	"reflect"
	"testing"

	"nirlab/internal/testenv"
	"nirlab/lab/examples"
	"nirlab/lab/experiment"
)

func TestCacheChangesNoResult(t *testing.T) {
	configs := []experiment.Config{
		{},
		{Set: map[string]string{"loop_unroll.alternate": "on"}},
		{Set: map[string]string{"fs_algebraic.fold_shl": "on", "cmod_propagation": "off"}},
		{Rules: "(('imul', a, 3), ('iadd', a, ('ishl', a, 1))),"},
		{Rules: "(('fsqrt', a), ('fmul', a, ('frsq', a))),"},
		{Rules: "(('ushr', a, 2), ('ushr', a, 3)),", Set: map[string]string{"loop_unroll.alternate": "on"}},
		{},
	}
	caches := []*Cache{NewCache(64 << 20), NewCache(40 << 10)} // the second must keep making room
	for _, example := range examples.All() {
		for _, config := range configs {
			compiler, err := NewCompiler("icl", config)
			if err != nil {
				t.Fatal(err)
			}
			source := example.Experiment.Sources[0]
			want := compiler.Measure(source)
			for _, compiler.Cache = range caches {
				if got := compiler.Measure(source); len(got.Log) == 0 || !reflect.DeepEqual(got, want) {
					t.Errorf("%v: got %v, want %v", config, got.Log, want.Log)
				}
			}
		}
	}
}

func TestShelfStaysWithinItsBound(t *testing.T) {
	s := shelf{room: 10}
	for n := range byte(9) {
		s.keep(keyOf(n), n, 3)
		if got, kept := fetch[byte](&s, keyOf(n)); !kept || got != n || len(s.entries) > 3 {
			t.Fatalf("after entry %d the shelf holds %v", n, s.entries)
		}
	}
}

func TestCorpusIsValidAfterEveryPass(t *testing.T) {
	compiler, err := NewCompiler("tgl", experiment.Config{})
	if err != nil {
		t.Fatal(err)
	}
	compiler.Validate = true
	for _, file := range testenv.ShaderTests(t, "shader-db") {
		result := compiler.Measure(experiment.Source{Name: file.Name, Text: file.Text})
		if len(result.Log) == 0 || len(result.Diagnostics) > 0 {
			t.Errorf("%s: %v", file.Name, result.Diagnostics)
		}
	}
}
