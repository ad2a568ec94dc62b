package platform

import (
	"nirlab/internal/divergence"
	"nirlab/internal/ir"
)

// Selection has the choices between sequences of instructions.
type Selection struct {
	PixelCoordinates PixelCoordinates
	// MultiPatch gives each channel of a control thread a patch, and not a vertex of the same one.
	MultiPatch bool
	// OnePrimitive counts on all the pixels of a thread being of the same primitive.
	OnePrimitive bool
	// ThoroughDivergence is divergence.Facts.Thorough.
	ThoroughDivergence bool
	// FusedSelects has the IR's passes leave what CSEL and BFN can do.
	FusedSelects bool
	// UniformAtomics has one channel do the atomics of all that have the same address.
	UniformAtomics bool
	// ShortResponses has a sampler's header drop the trailing channels that nothing reads.
	ShortResponses bool
	// FencesCommit asks for a response even to a fence that nothing need wait for.
	FencesCommit bool
	// ThreeSourceImmediates leaves a 16-bit immediate in a three-source instruction.
	ThreeSourceImmediates bool
	// PullBytes is the size of the block that is loaded for a uniform which is not pushed.
	PullBytes uint32
}

// PixelCoordinates is the way from the corners of the quads to each pixel's x and y.
type PixelCoordinates uint8

// The ways.
const (
	// AddForEachAxis takes an ADD for x and one for y, except at SIMD8.
	AddForEachAxis PixelCoordinates = iota
	// AddForBoth takes one ADD, of twice the channels. [via Mesa: BDW PRM, regions, for what allows it]
	AddForBoth
	// SpacedAdds leaves a gap after each word, so that it lies where its float will.
	SpacedAdds
)

func selection22_3(chip *Hardware) Selection {
	gen := chip.generation
	return Selection{
		PixelCoordinates:      pixelCoordinates(chip),
		MultiPatch:            gen >= gen12,
		UniformAtomics:        gen >= gen8,
		ShortResponses:        gen >= gen9,
		FencesCommit:          gen >= gen9,
		ThreeSourceImmediates: gen >= gen12,
		PullBytes:             64,
	}
}

func selection26_1(chip *Hardware) Selection {
	s := selection22_3(chip)
	s.OnePrimitive = chip.generation < gen12
	s.ThoroughDivergence = true
	s.FusedSelects = true
	return s
}

// Divergence returns what the release knows of the channels of a stage's threads.
func (t *Target) Divergence(stage ir.Stage) divergence.Facts {
	s := &t.Release.Selection
	return divergence.Facts{
		OnePatch:     stage == ir.TessEval || stage == ir.TessControl && !s.MultiPatch,
		OnePrimitive: s.OnePrimitive,
		Thorough:     s.ThoroughDivergence,
	}
}

// pixelCoordinates picks the shortest way that the chip's regions allow.
func pixelCoordinates(chip *Hardware) PixelCoordinates {
	switch {
	case chip.Regions.Aligned:
		return SpacedAdds
	case chip.Regions.RigidHalves:
		return AddForEachAxis
	}
	return AddForBoth
}
