package lab

import (
	"slices"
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
