package cleanup

import (
	"testing"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
	"nirlab/passes/internal/passtest"
)

func TestGoldens(t *testing.T) {
	for _, p := range []*pass.Pass{CopyProp, CSE, DCE, RemovePhis, Undef, ConditionalDiscard, ShrinkVectors} {
		t.Run(p.Switch.Name, func(t *testing.T) { passtest.Run(t, p.Switch.Name, ir.Options{}, p) })
	}
}
