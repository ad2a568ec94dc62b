package randomglsl

import (
	"strings"
	"testing"

	"nirlab/compiler"
)

func TestProgramsAreValid(t *testing.T) {
	var all strings.Builder
	for seed := range uint64(300) {
		text := Program(seed)
		if text != Program(seed) {
			t.Fatalf("seed %d gives two programs", seed)
		}
		program, diagnostics := compiler.Compile("random.shader_test", text)
		if len(diagnostics) > 0 {
			t.Fatalf("seed %d: %v\n%s", seed, diagnostics, text)
		}
		for _, s := range program.Shaders {
			if err := s.Validate(); err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
		}
		all.WriteString(text)
	}
	for _, construct := range []string{
		"[vertex shader]", "[fragment shader]", "[compute shader]", "for (", "do {", "switch (", "default:",
		"break;", "continue;", "return;", "discard;", "inout ", "barrier()", "atomicAdd(", "[uint(", "747796405u",
	} {
		if !strings.Contains(all.String(), construct) {
			t.Errorf("no program has %q", construct)
		}
	}
}
