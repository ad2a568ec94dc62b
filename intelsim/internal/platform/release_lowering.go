package platform

import "nirlab/internal/ir"

// Lowering is what the release asks of the IR passes, beyond making up for missing opcodes.
type Lowering struct {
	VectorVertex    bool // the stages before the rasterizer go to the vec4 back end
	Pow             bool // a power is built from exp2 and log2, even if the math unit has it
	GatherOffsets   bool // offsets that vary, or are large, are added to the coordinates
	IndexedArrays   bool // a private array never lives in scratch memory
	IndexedSamplers bool // a loop that indexes samplers is unrolled at any cost

	DerivativeIntrinsics bool // a derivative is no ALU op, and so stays where it is
	DefaultFloatFlags    bool // some ops of GLSL preserve infinities and NaNs, though they are not precise
	SharedBlockLoads     bool // shared memory is read in blocks too

	Interface ir.Interfacing
	GLSL      ir.Translation
}

func lowering22_3(chip *Hardware) Lowering {
	gen := chip.generation
	return Lowering{
		VectorVertex:    gen < gen8,
		Pow:             gen >= gen12,
		GatherOffsets:   gen >= gen12_5,
		IndexedArrays:   gen < gen7_5,
		IndexedSamplers: gen < gen7,
	}
}

func lowering26_1(chip *Hardware) Lowering {
	lowering := lowering22_3(chip)
	lowering.DerivativeIntrinsics = true
	lowering.SharedBlockLoads = chip.generation >= gen11
	lowering.Interface = ir.Interfacing{
		InputsInPlace:   true,
		OutputsBySlot:   true,
		PackedState:     true,
		TrimsWhenLinked: true,
		FusedWindowFlip: true,
	}
	lowering.GLSL = ir.Translation{
		StepsOnce:          true,
		NarrowExactness:    true,
		RisingExactDots:    true,
		ShortArctangent:    true,
		RegroupsOnce:       true,
		MarksTemporaries:   true,
		PresetsLocals:      true,
		AlwaysTestsDiscard: true,
		KeepsIdleUniforms:  true,
		FoldsLate:          true,
		SortsByName:        true,
		MarksOpenBlocks:    true,
	}
	lowering.DefaultFloatFlags = true
	return lowering
}
