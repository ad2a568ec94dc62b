package spv

import (
	"cmp"
	"fmt"
	"slices"

	"nirlab/compiler/internal/glsl/builtin"
)

// The execution modes that have an effect.
const (
	modeEarlyFragmentTests       = 9
	modeLocalSize                = 17
	modeLocalSizeID              = 38
	modeDenormPreserve           = 4459
	modeSignedZeroInfNanPreserve = 4461
	modeRoundingModeRTZ          = 4463
	modeFPFastMathDefault        = 6028

	lastCoreMode = 39 // the others up to here are promises, or for other stages
)

// harmlessModes are the extensions' modes that ask for nothing more than nirlab does anyway.
var harmlessModes = []uint32{
	4421, 6023, // SubgroupUniformControlFlow, MaximallyReconverges
	4460, 4462, // DenormFlushToZero, RoundingModeRTE
	5017, 5027, // EarlyAndLateFragmentTests, StencilRefReplacing
	5079, 5080, 5081, 5082, 5083, 5084, // promises about the stencil reference
}

var lackedModeNames = map[uint32]string{
	modeDenormPreserve:  "DenormPreserve",
	modeRoundingModeRTZ: "RoundingModeRTZ",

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
	case modeLocalSize:
		t.setWorkgroupSize(func(axis int) uint32 { return t.word(2 + axis) })
	case modeLocalSizeID:
		t.setWorkgroupSize(func(axis int) uint32 { return t.constant(2 + axis) })
	case modeSignedZeroInfNanPreserve:
		t.exactByDefault = t.exactByDefault || t.word(2) == 32
	case modeFPFastMathDefault:
		if _, isOtherSize := t.lacked[t.word(2)]; !isOtherSize {
			t.exactByDefault = !allowsEveryLiberty(t.constant(3))
		}
	case modeDenormPreserve, modeRoundingModeRTZ:
		if t.word(2) == 32 {
			t.refuseMode(mode)
		}
	default:
		if mode > lastCoreMode && !slices.Contains(harmlessModes, mode) {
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
