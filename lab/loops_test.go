package lab

import (
	"strings"
	"testing"

	"nirlab/lab/experiment"
)

func TestASearchOfAnArrayLeavesNoLoop(t *testing.T) {
	source := experiment.Source{Name: "a.frag", Text: `#version 130
		uniform int n; uniform float edges[6]; in float x; out vec4 o;
		void main() { int i; for (i = 0; i < n; i++) { if (x < edges[i]) break; } o = vec4(i); }`}
	compiler := validatingCompiler(t, "tgl", map[string]string{"mesa": "26.1"})
	log := compiler.Measure(source).Log
	if len(log) == 0 {
		t.Fatal("it did not compile")
	}
	for _, line := range log {
		if !strings.Contains(line, " 0 loops") {
			t.Errorf("a loop is left: %s", line)
		}
	}
	expectNoMiscompile(t, compiler.Verify(source, VerifyOptions{Inputs: 16}))
}
