package source

import (
	"testing"

	"nirlab/internal/ir"
	"nirlab/passes/internal/passtest"
)

func TestCopyPropagation(t *testing.T) { passtest.Run(t, "copies", ir.Options{}, CopyPropagation) }
func TestTreeGrafting(t *testing.T)    { passtest.Run(t, "grafting", ir.Options{}, TreeGrafting) }
func TestSimplifyMix(t *testing.T)     { passtest.Run(t, "mix", ir.Options{}, SimplifyMix) }
func TestRebalanceTree(t *testing.T)   { passtest.Run(t, "rebalance", ir.Options{}, RebalanceTree) }

func TestFlattenNestedIfs(t *testing.T) {
	passtest.Run(t, "nested_ifs", ir.Options{}, FlattenNestedIfs)
}
