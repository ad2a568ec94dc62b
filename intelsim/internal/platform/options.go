package platform

import "nirlab/internal/ir"

// Options returns what the target asks of the IR passes.
func (t *Target) Options() ir.Options {
	hardware := &t.Hardware
	lowering := &t.Release.Lowering
	options := ir.Options{
		// No chip has these in the IR's form.
		LowerFDiv:            true,
		LowerFMod:            true,
		LowerLdexp:           true,
		LowerISign:           true,
		LowerUAddCarry:       true,
		LowerUSubBorrow:      true,
		LowerBitfieldExtract: true,
		LowerBitfieldInsert:  true,
		LowerIMul64:          true,
		LowerDoubles:         true,

		LowerBitfieldReverse: !hardware.ALU.BitField,
		LowerFLrp32:          !hardware.ALU.LRP,
		LowerRotate:          !hardware.ALU.Rotate,
		HasIAdd3:             hardware.ALU.ADD3,
		HasSDot4x8:           hardware.ALU.DP4A,
		HasUDot4x8:           hardware.ALU.DP4A,
		HasSUDot4x8:          hardware.ALU.DP4A,
		LowerMath16:          !hardware.Math.Halves,
		LowerInterpolation:   hardware.ALU.Planes == NoPLN,
		LowerIDiv:            !hardware.Math.IntDivide,
		LowerInt64:           !hardware.ALU.Int64,
		LowerInt64Logic:      hardware.ALU.Int64 && !hardware.ALU.Int64Logic,
		ExactOffsets:         hardware.Pixels.PositionPlanes,
		SoftDoubles:          !hardware.ALU.Float64 && hardware.ALU.BitField, // they count leading zeros
		LowerTxdShadow:       !hardware.Sampler.GradientCompare,
		LowerTxd3D:           hardware.Errata.NoGradients3D,

		LowerImageFormats:    true,
		LowerImageNormalized: hardware.Memory.ImageReads < NormalizedReads,
		LowerImageToUint:     hardware.Memory.ImageReads < UnnormalizedReads,
		LowerImageToScalar:   hardware.Memory.ImageReads < UnsignedReads,

		ImmediateOffsets: hardware.Memory.ImmediateOffsets,
		WideRegisters:    hardware.Registers.Size == Bytes64,
		NarrowBlockLoads: hardware.HasLSC(),
		SharedBlockLoads: lowering.SharedBlockLoads,

		LowerMediump:   t.Driver.Mediump,
		PaddedUniforms: t.Driver.Uniforms.Padded,

		LowerFPow:                lowering.Pow || !hardware.Math.Pow,
		LowerGatherOffset:        lowering.GatherOffsets,
		LowerIndirectTemporaries: lowering.IndexedArrays,
		UnrollSamplerIndexing:    lowering.IndexedSamplers,
		KeepFusedSelects:         t.Release.Selection.FusedSelects,
		OnePrimitive:             t.Release.Selection.OnePrimitive,
		OneControlPatch:          !t.Release.Selection.MultiPatch,
		VectorVertex:             lowering.VectorVertex,
		GLSL:                     lowering.GLSL,
		Interface:                lowering.Interface,
		DefaultFloatFlags:        lowering.DefaultFloatFlags,
		DerivativeIntrinsics:     lowering.DerivativeIntrinsics,
	}
	// Only the rules of later releases ask for these.
	options.SetNamed(hardware.ALU.Rotate, "has_rotate16", "has_rotate32")
	options.SetNamed(hardware.ALU.DP4A, "has_sdot_4x8_sat", "has_udot_4x8_sat", "has_sudot_4x8_sat")
	options.SetNamed(hardware.ALU.BitField, "has_bfe", "has_bfi", "has_bfm")
	options.SetNamed(hardware.ALU.ADD3, "has_bitfield_select")
	return options
}
