package platform

// Optimizer has the thresholds of the back end's passes.
type Optimizer struct {
	SelectPairs       int   // the most pairs of moves that peephole_sel takes out of one if
	DuplicateMRFWidth int   // the widest program in which remove_duplicate_mrf_writes looks
	LastSendRegs      int32 // the most registers that copy_propagation lets a thread's last payloads have
	// CoIssue takes immediates out of simple float instructions, which can then issue in pairs.
	CoIssue bool
	// CoIssueUses is how many such uses pay for the load of a constant. [observed]
	CoIssueUses int
	// HalfAddends writes the addend of a MAD as a half-float immediate, where that is exact.
	HalfAddends bool
	// ThreeSource says which other immediates combine_constants.shared leaves in three-source instructions.
	ThreeSource KeptImmediates
	// LastSendBytes is the most that register_coalesce lets a thread's last payloads have, or 0 for no limit.
	LastSendBytes int32
	// KeepsBlocks leaves a NOP in a block whose last instruction is deleted.
	KeepsBlocks bool

	Algebra    Algebra
	Copies     Copies
	Conditions Conditions
	Lowerings  Lowerings
}

// Lowerings has the choices of the passes that make a program fit the chip.
type Lowerings struct {
	// SplitsPayloads has lower_simd_width cut a payload whose values are too wide for one move.
	SplitsPayloads bool
	// WideConversions exempts moves from the limit on instructions that mix floats and half floats.
	WideConversions bool
	// CheapFactors multiplies by a constant with as few words as it can: one of either sign, or two factors.
	CheapFactors bool
	// QuadSwizzles gathers the terms of a derivative with that opcode, and NoMask, rather than with plain moves.
	QuadSwizzles bool
	// CopiesState reads ce0 and sr0 only to copy them, each to a register of its own.
	CopiesState bool
	// CopiesShorterPayload resolves an overlap of two payloads with the shorter one, and not always the second.
	CopiesShorterPayload bool
	// KeepsWholePayload leaves the payload that split_sends has cut, for dead code elimination. Until then an
	// equal one may merge with it.
	KeepsWholePayload bool
	// SplitsImages lets split_sends cut the payload of an image message. Otherwise its second is kept for the data.
	SplitsImages bool
	// Origins says which values split_sends takes to be parts of one thing.
	Origins Origins
}

// Origins is a way to group uniforms and attributes.
type Origins uint8

// The ways.
const (
	RangesAndSlots Origins = iota // a pushed range is one thing, and so is a vertex's attribute
	UnitsAndFiles                 // 32 bytes of uniforms are, and all of a vertex's attributes together
)

// KeptImmediates says where an immediate that fits 16 bits stays.
type KeptImmediates uint8

// The places.
const (
	NoneKept KeptImmediates = iota
	OneInMad                // source 0 of a MAD, or in an integer one source 2 instead
	BothEnds                // sources 0 and 2 of any integer instruction too
)

// Algebra says which identities the passes know.
type Algebra struct {
	// FoldsConstants computes an instruction of constants, and has more rules for those that have some.
	FoldsConstants bool
	// DropsBounds makes a move of a float minimum or maximum whose sources are equal, or whose bound
	// saturation repeats.
	DropsBounds bool
	// CommutesWidely takes the sources of a minimum, a maximum and an ADD3 in any order.
	CommutesWidely bool
}

// Copies says how far the copy propagations go.
type Copies struct {
	// EagerConstants gives most instructions a constant in any source, to be folded or else loaded
	// by combine_constants. Sources are then tried from the last to the first.
	EagerConstants bool
	// OutlastArms follows a copy out of its arm or its loop, where no other path has written its destination.
	OutlastArms bool
	// ShortensLongs gives a sum or a shift of 64 bits a constant that fits a dword.
	ShortensLongs bool
	// IgnoresSigns takes a move between a signed and an unsigned integer as a copy, and a negated one as good
	// for its lowest bit.
	IgnoresSigns bool
	// RetypesPayloads gives a payload of one value the type of a source that has modifiers, as it would a move.
	RetypesPayloads bool
	// TypedAttributes keeps the type of a move or a select that reads an attribute.
	TypedAttributes bool
	// VirtualLastSend gives a thread's last message only virtual registers, even while it is logical.
	VirtualLastSend bool
}

// Conditions says what is done about conditional modifiers.
type Conditions struct {
	// MergesTests deletes a test against zero that repeats the last one.
	MergesTests bool
	// Subtractions says which comparisons take their flag from a subtraction.
	Subtractions Subtractions
	// DropsUnread takes the modifier off an instruction whose flag is dead.
	DropsUnread bool
}

// Subtractions is a set of comparisons.
type Subtractions uint8

// The sets.
const (
	AllFloats Subtractions = iota
	// SafeOnes are the equalities of integers, and the comparisons of floats that two infinities leave right.
	SafeOnes
)

func optimizer22_3(chip *Hardware) Optimizer {
	gen := chip.generation
	return Optimizer{
		SelectPairs:       8,
		DuplicateMRFWidth: 8,
		LastSendRegs:      15,
		CoIssue:           gen == gen7 || gen == gen7_5,
		CoIssueUses:       4,
		HalfAddends:       gen == gen12,
		Algebra:           Algebra{DropsBounds: true},
	}
}

func optimizer26_1(chip *Hardware) Optimizer {
	const unit = 32 // in which Mesa counts, whatever the size of a register
	o := optimizer22_3(chip)
	o.LastSendBytes = o.LastSendRegs * unit
	o.KeepsBlocks = true
	o.Algebra = Algebra{FoldsConstants: true, CommutesWidely: true}
	o.Copies = Copies{
		EagerConstants:  true,
		OutlastArms:     true,
		ShortensLongs:   chip.generation >= xe2,
		IgnoresSigns:    true,
		RetypesPayloads: true,
		TypedAttributes: true,
		VirtualLastSend: true,
	}
	o.Conditions = Conditions{MergesTests: true, Subtractions: SafeOnes, DropsUnread: true}
	o.Lowerings = Lowerings{
		SplitsPayloads:       true,
		WideConversions:      true,
		CheapFactors:         true,
		QuadSwizzles:         true,
		CopiesState:          true,
		CopiesShorterPayload: true,
		KeepsWholePayload:    true,
		SplitsImages:         true,
		Origins:              UnitsAndFiles,
	}
	switch gen := chip.generation; {
	case gen >= gen12:
		o.ThreeSource = BothEnds
	case gen == gen11:
		o.ThreeSource = OneInMad
	}
	return o
}
