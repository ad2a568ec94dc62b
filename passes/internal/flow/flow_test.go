package flow

import (
	"testing"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
	"nirlab/passes/internal/passtest"
)

func TestPasses(t *testing.T) {
	for folder, p := range map[string]*pass.Pass{
		"dead_cf": DeadCF, "peephole_select": PeepholeSelect, "if": If,
		"loop_unroll": LoopUnroll, "partial": PartialUnroll,
		"gcm": GCM, "sink": Sink, "move": Move, "rematerialize": RematerializeCompares,
	} {
		t.Run(folder, func(t *testing.T) { passtest.Run(t, folder, ir.Options{}, p) })
	}
}
