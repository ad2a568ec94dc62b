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

func TestGraftingInFunctions(t *testing.T) {
	passtest.Run(t, "grafting_functions", ir.Options{}, GraftingInFunctions)
}

func TestReassociateConstants(t *testing.T) {
	passtest.Run(t, "constants", ir.Options{}, ReassociateConstants)
}

func TestSpecialValues(t *testing.T) { passtest.Run(t, "special_values", ir.Options{}, SpecialValues) }

func TestFlattenNestedIfs(t *testing.T) {
	passtest.Run(t, "nested_ifs", ir.Options{}, FlattenNestedIfs)
}

func TestLiteralsToTop(t *testing.T) { passtest.Run(t, "literals", ir.Options{}, LiteralsToTop) }
