package platform

import "nirlab/internal/ir"

// Options returns what the platform asks of the IR passes.
func (p *Platform) Options() ir.Options {
	return ir.Options{
		LowerFDiv:                true,
		LowerFMod:                true,
		LowerLdexp:               true,
		LowerISign:               true,
		LowerUAddCarry:           true,
		LowerUSubBorrow:          true,
		LowerBitfieldExtract:     true,
		LowerBitfieldInsert:      true,
		LowerBitfieldReverse:     !p.BitField,
		LowerFPow:                !p.Pow,
		LowerFLrp32:              !p.LRP,
		LowerRotate:              !p.Rotate,
		HasIAdd3:                 p.ADD3,
		UnrollSamplerIndexing:    p.FixedSamplerArg,
		LowerIDiv:                !p.IntDivide,
		LowerIndirectTemporaries: !p.WideSurfaceOps,
		LowerTxdShadow:           !p.SampleDCompare,
		LowerTxd3D:               !p.SampleD3D,
		LowerGatherOffset:        p.LSC,
		PaddedUniforms:           p.Crocus,
		VectorVertex:             !p.ScalarVertex,
		LowerInterpolation:       !p.PLN,
	}
}
