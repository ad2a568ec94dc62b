package spv

import (
	"cmp"
	"fmt"
	"slices"

	"nirlab/compiler/internal/glsl/builtin"
)

// The execution modes that have an effect.
const (
	modeEarlyFragmentTests = 9
	modeXfb                = 11
	modeLocalSize          = 17
	modeLocalSizeID        = 38

	lastCoreMode = 39 // the others up to here are promises, or about primitives
)

// harmlessModes are the extensions' modes that ask for nothing more than nirlab does anyway.
var harmlessModes = []uint32{
	4421, 6023, // SubgroupUniformControlFlow, MaximallyReconverges
	5017, 5027, // EarlyAndLateFragmentTests, StencilRefReplacing
	5079, 5080, 5081, 5082, 5083, 5084, // promises about the stencil reference
}

var lackedModeNames = map[uint32]string{
	4446: "PostDepthCoverage",
	5088: "QuadDerivativesKHR",
	5089: "RequireFullQuadsKHR",
	5289: "DerivativeGroupQuadsKHR",
	5290: "DerivativeGroupLinearKHR",
}

func (t *translator) executionMode() {
	switch mode := t.word(1); mode {
	case modeEarlyFragmentTests:
		t.s.EarlyFragmentTests = true
	case modeXfb:
		t.hasFeedback = true
	case modeLocalSize:
		t.setWorkgroupSize(func(axis int) uint32 { return t.word(2 + axis) })
	case modeLocalSizeID:
		t.setWorkgroupSize(func(axis int) uint32 { return t.constant(2 + axis) })
	default:
		applied := t.floatMode(mode) || t.primitiveMode(mode)
		if !applied && mode > lastCoreMode && !slices.Contains(harmlessModes, mode) {
			t.refuseMode(mode)
		}
	}
}

func (t *translator) refuseMode(mode uint32) {
	t.unsupported("the execution mode %s", cmp.Or(lackedModeNames[mode], fmt.Sprint(mode)))
}

func (t *translator) setWorkgroupSize(size func(axis int) uint32) {
	total := 1
	for axis := range t.s.WorkgroupSize {
		t.expect(size(axis) > 0, "a workgroup size of at least 1")
		total *= int(size(axis))
		t.within(total, builtin.MaxInvocations, "invocations in a workgroup")
		t.s.WorkgroupSize[axis] = int32(size(axis))
	}
}
