package randomglsl

import (
	"strings"
	"testing"

	"nirlab/compiler"
)

func TestProgramsAreValid(t *testing.T) {
	var all strings.Builder
	for seed := range uint64(500) {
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
		"[tessellation control shader]", "[tessellation evaluation shader]", "[geometry shader]", "[task shader]",
		"[mesh shader]", "flat patch out", "perprimitiveEXT in", "EmitStreamVertex(", "int8_t", "u16vec3", "i64vec2",
		"f16mat", "dmat", "out dvec3", "in f16vec", "int64_t totals", "atomicCompSwap(", "subgroupExclusive",
		"subgroupQuad", "dotEXT(", "(root + ID)", "layout(scalar", "struct Of",
	} {
		if !strings.Contains(all.String(), construct) {
			t.Errorf("no program has %q", construct)
		}
	}
}
