package lower

import (
	"testing"

	"nirlab/internal/ir"
	"nirlab/passes/internal/cleanup"
	"nirlab/passes/internal/pass"
	"nirlab/passes/internal/passtest"
)

func TestPaddedUniforms(t *testing.T) {
	passtest.Run(t, "pad_uniforms", ir.Options{PaddedUniforms: true}, PackUniforms, Buffers)
}

func TestPackedState(t *testing.T) {
	options := ir.Options{Interface: ir.Interfacing{PackedState: true, FusedWindowFlip: true}}
	passtest.Run(t, "packed_state", options, WindowOrigin, PixelCoord, PackUniforms)
}

func TestMediump(t *testing.T) { passtest.Run(t, "mediump", ir.Options{LowerMediump: true}, Mediump) }

func TestImageFormats(t *testing.T) {
	passtest.Run(t, "image_formats", ir.Options{LowerImageFormats: true, LowerImageNormalized: true}, ImageFormats)
}

func TestWhatTheHardwareHasStays(t *testing.T) {
	passtest.Run(t, "native", ir.Options{}, FLrp, IDiv, Interpolation)
}

func TestGoldens(t *testing.T) {
	for folder, passes := range map[string][]*pass.Pass{
		"initializers":         {Initializers},
		"returns":              {Returns},
		"inline":               {Inline},
		"blend":                {AdvancedBlend},
		"vector_index":         {VectorIndex},
		"vars_to_ssa":          {VarsToSSA},
		"scalar":               {ConstToScalar, ALUToScalar, PhisToScalar},
		"flrp":                 {FLrp},
		"indirect":             {IndirectTemporaries},
		"io":                   {OutputsToTemporaries, VarsToSSA, IO, cleanup.DCE},
		"input_copies":         {InputsToTemporaries, cleanup.DCE},
		"geometry":             {OutputsToTemporaries, CountVertices, VarsToSSA, IO, cleanup.DCE},
		"patch":                {PatchVertices, IO, PatchOffsets},
		"clamp_vertices":       {ClampVertices},
		"mesh":                 {TaskPayload, GuardCounts},
		"system_values":        {WindowOrigin, SystemValues, LocalInvocations},
		"explicit_io":          {PackUniforms, Buffers, Shared, Scratch},
		"bit_size":             {BitSize},
		"conversions":          {Conversions},
		"subgroups":            {Subgroups},
		"units":                {Units},
		"non_uniform":          {NonUniform},
		"colors":               {ClampColors},
		"texture":              {Textures},
		"interpolation":        {Interpolation},
		"interpolation_to_top": {InterpolationToTop},
	} {
		t.Run(folder, func(t *testing.T) {
			passtest.Run(t, folder, ir.Options{LowerFLrp32: true, LowerInterpolation: true}, passes...)
		})
	}
}
