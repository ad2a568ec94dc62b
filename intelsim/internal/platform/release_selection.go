package platform

import (
	"nirlab/internal/divergence"
	"nirlab/internal/ir"
)

// Selection has the choices between sequences of instructions.
type Selection struct {
	Values    Values
	Phis      Phis
	Sequences Sequences
	Messages  Messages
	Payload   Payload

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
	// IdlePushAddress has a compute thread work out where its push constants are, even if it has none.
	IdlePushAddress bool
	// FencesCommit asks for a response even to a fence that nothing need wait for.
	FencesCommit bool
	// ThreeSourceImmediates leaves a 16-bit immediate in a three-source instruction.
	ThreeSourceImmediates bool
	// PullBytes is the size of the block that is loaded for a uniform which is not pushed.
	PullBytes uint32
}

// Values says how values are kept in registers.
type Values struct {
	// Convergent keeps constants, uniforms and what is computed from them once for all channels.
	Convergent bool
	// Gathered builds a vector with one instruction, and not with a move for each component.
	Gathered bool
	// DeferredOutputs has the writes of a vertex take their values from where those were computed.
	DeferredOutputs bool
	// TrimmedLoads starts a load of uniforms at the first component that is read.
	TrimmedLoads bool
}

// Phis says how the shader leaves SSA.
type Phis struct {
	// CopiesInTurn takes the copies on an edge to follow each other, when it asks which values are live at once.
	CopiesInTurn bool
	// OrderByLastUse numbers the registers of phis by their last mention, and not by their first.
	OrderByLastUse bool
	// RepeatCompares repeats a comparison in each block that decides by it.
	RepeatCompares bool
}

// Sequences has the choices of instructions for single operations.
type Sequences struct {
	// PredicatedJumps makes one instruction of an if around a lone break or continue.
	PredicatedJumps bool
	// OrderedDiscard keeps the pixels where a >= b, for a discard where a < b. That loses those where one is NaN.
	OrderedDiscard bool
	// AlwaysHaltTarget ends a fragment or a compute shader with a target for halts, even if it has none.
	AlwaysHaltTarget bool
	// FetchAsksSize asks the size of a render target that it reads as a texture, to learn its dimension.
	FetchAsksSize bool
	// LanesAtUse numbers the channels wherever that is needed, and not once at the start.
	LanesAtUse bool
	// UnshiftedInstance leaves out the shift of a control thread's number where that would be by 0.
	UnshiftedInstance bool
	// MaskedBooleans turns an inverted boolean into a number with an AND, and not with an ADD.
	MaskedBooleans bool
	// FlaglessFindMsb keeps the -1 of "not found" with an OR, and not with a predicate.
	FlaglessFindMsb bool
	// NarrowingByRegion cuts an integer short by reading its low part, and not by converting it.
	NarrowingByRegion bool
}

// Messages says how sends are built.
type Messages struct {
	// LooseParameters gives a logical sample a source for each parameter, and not one for each vector.
	LooseParameters bool
	// GatheredPieces copies each vector for the piece of a wide send with one instruction.
	GatheredPieces bool
	// PayloadModifiers leaves a negation to the instruction that gathers a payload.
	PayloadModifiers bool
	// LateSplits builds one payload for the old data port, and leaves it to a pass to send that in two parts.
	LateSplits bool
	// TableOffsets adds the start of its part of the binding table to a computed texture unit.
	TableOffsets bool
	// MergedSlots has accesses to neighbouring slots of the URB share a message.
	MergedSlots bool
	// LowTables has the constant tables at an address of 32 bits.
	LowTables bool
	// ScratchInBytes addresses private memory in bytes at every size, and counts an access once at any width.
	ScratchInBytes bool
	// ClearedHeaders starts a sampler's header from zeros, and not from g0.
	ClearedHeaders bool
	// BlockDwords is the most that one load brings for an address that all channels share, or 0 if none does.
	BlockDwords int
}

// Payload has the choices in what a thread starts with, and in the entries of the URB.
type Payload struct {
	// PairedColors puts each front colour of a vertex next to its back colour.
	PairedColors bool
	// AlwaysPushed gives a fragment thread a register of push data even if it needs none. [via Mesa: HSD 22020184996]
	AlwaysPushed bool
	// LevelsInOrder has the outer and then the inner tessellation levels in a patch's header, and not backwards.
	LevelsInOrder bool
	// DeadInputs keeps the room of inputs that the shader once read.
	DeadInputs bool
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
		Sequences:             Sequences{OrderedDiscard: true},
		Payload:               Payload{PairedColors: true},
		PixelCoordinates:      pixelCoordinates(chip),
		IdlePushAddress:       chip.Threads.LoadsPushConstants,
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
	s.Values = Values{Convergent: true, Gathered: true, DeferredOutputs: true, TrimmedLoads: true}
	s.Phis = Phis{CopiesInTurn: true, OrderByLastUse: true, RepeatCompares: true}
	s.Sequences = Sequences{
		PredicatedJumps:   true,
		AlwaysHaltTarget:  true,
		FetchAsksSize:     true,
		LanesAtUse:        true,
		UnshiftedInstance: true,
		MaskedBooleans:    true,
		FlaglessFindMsb:   true,
		NarrowingByRegion: true,
	}
	s.Messages = Messages{
		LooseParameters:  true,
		GatheredPieces:   true,
		LateSplits:       true,
		TableOffsets:     true,
		MergedSlots:      true,
		LowTables:        true,
		ScratchInBytes:   true,
		PayloadModifiers: true,
		ClearedHeaders:   chip.generation >= gen11,
		BlockDwords:      32,
	}
	s.Payload = Payload{
		AlwaysPushed:  chip.generation == gen12_5,
		LevelsInOrder: chip.generation >= gen12,
		DeadInputs:    true,
	}
	if chip.HasLSC() {
		s.Messages.BlockDwords = 64
	}
	s.IdlePushAddress = false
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
