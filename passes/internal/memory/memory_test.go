package memory

import (
	"testing"

	"nirlab/internal/ir"
	"nirlab/passes/internal/passtest"
)

func TestCopyPropVars(t *testing.T)  { passtest.Run(t, "copy_prop_vars", ir.Options{}, CopyPropVars) }
func TestDeadWriteVars(t *testing.T) { passtest.Run(t, "dead_write_vars", ir.Options{}, DeadWriteVars) }
func TestLargeConstants(t *testing.T) {
	passtest.Run(t, "large_constants", ir.Options{}, LargeConstants)
}
func TestShrinkArrays(t *testing.T)  { passtest.Run(t, "shrink_arrays", ir.Options{}, ShrinkArrays) }
func TestVectorizeIO(t *testing.T)   { passtest.Run(t, "vectorize_io", ir.Options{}, VectorizeIO) }
func TestAccess(t *testing.T)        { passtest.Run(t, "access", ir.Options{}, Access) }
func TestSplit(t *testing.T)         { passtest.Run(t, "split", ir.Options{}, Split) }
func TestVectorize(t *testing.T)     { passtest.Run(t, "vectorize", ir.Options{}, Vectorize) }
func TestCombineStores(t *testing.T) { passtest.Run(t, "combine_stores", ir.Options{}, CombineStores) }
func TestOffsets(t *testing.T) {
	passtest.Run(t, "offsets", ir.Options{ImmediateOffsets: true}, Offsets)
}

func TestPushRanges(t *testing.T) { passtest.Run(t, "push", ir.Options{}, PushRanges) }
func TestBlocks(t *testing.T)     { passtest.Run(t, "blocks", ir.Options{}, Blockify, RebaseBlocks) }
