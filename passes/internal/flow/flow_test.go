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
		"loop": Loop, "if_branches": IfBranches, "lcssa": CloseLoops,
		"sink_by_size": SinkBySize, "move_clusters": MoveInClusters,
		"select_buffers": SelectBuffers, "select_lone_discards": SelectLoneDiscards,
	} {
		t.Run(folder, func(t *testing.T) { passtest.Run(t, folder, ir.Options{}, p) })
	}
}
