package platform

// Release is what one Mesa chose to do on a chip, where it could have done otherwise. The order of
// its passes is not here, but in its pipelines. [Mesa]
type Release struct {
	Name    string // the value of the setting mesa
	Version string // the very one that the model was compared with

	Lowering   Lowering
	Selection  Selection
	Optimizer  Optimizer
	Latencies  Latencies
	Allocation Allocation
	Estimate   Estimate
	Counting   Counting
}

// Lowering is what the release asks of the IR passes, beyond making up for missing opcodes.
type Lowering struct {
	VectorVertex    bool // the stages before the rasterizer go to the vec4 back end
	Pow             bool // a power is built from exp2 and log2, even if the math unit has it
	GatherOffsets   bool // offsets that vary, or are large, are added to the coordinates
	IndexedArrays   bool // a private array never lives in scratch memory
	IndexedSamplers bool // a loop that indexes samplers is unrolled at any cost
}

// Selection has the choices between sequences of instructions.
type Selection struct {
	PixelCoordinates PixelCoordinates
	// MultiPatch gives each channel of a control thread a patch, and not a vertex of the same one.
	MultiPatch bool
	// UniformAtomics has one channel do the atomics of all that have the same address.
	UniformAtomics bool
	// ShortResponses has a sampler's header drop the trailing channels that nothing reads.
	ShortResponses bool
	// FencesCommit asks for a response even to a fence that nothing need wait for.
	FencesCommit bool
	// ThreeSourceImmediates leaves a 16-bit immediate in a three-source instruction.
	ThreeSourceImmediates bool
	// PushBenefit weighs a load that pushing saves against a chunk of uniforms that it takes.
	PushBenefit int32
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
}

// Latencies is the cycles from issue to result that the scheduler believes in.
// They are cruder than Timing, and they decide the order.
type Latencies struct {
	ALU, Mad, Math, Pow int32

	Sample  int32
	Query   int32 // a surface's size, or its samples
	Block   int32 // a whole block of memory, or any message to the URB
	Fill    int32 // a block of scratch memory, without a header
	Memory  int32 // scattered accesses, and blocks of the load/store cache
	Surface int32 // other accesses to buffers and images
	Target  int32 // a write to a render target

	Atomic, LSCAtomic int32
	// RareSample is for a bias, a gather, a query of the level and a multisampled fetch.
	RareSample int32
}

// Allocation has the register allocator's heuristics.
type Allocation struct {
	// How often a loop's body and a branch's arm are taken to run, when spills are priced.
	LoopWeight, ArmWeight float64
	// ReservesSpillPayload sets the last registers aside for scratch messages, as if they were message registers.
	ReservesSpillPayload bool
	// UnusedTakeTurns lets a virtual register that fell out of use still move the rotation on.
	UnusedTakeTurns bool
	// SamplerSpares is the unused virtual registers that each sampler message
	// numbers. By taking turns, they keep one payload from landing on the last.
	SamplerSpares int
}

// Estimate has the guesses about control flow behind the cycle count.
type Estimate struct {
	Iterations float64 // of each loop
	// Survivors is the share of threads, up to SIMD16, that go on after a discard.
	Survivors float64
}

// Counting says what the figures of a log take in.
type Counting struct {
	Nops     bool // the padding that an erratum asks for, as instructions
	SyncNops bool // a sync that only carries an annotation, likewise
	Scratch  bool // spills and fills, as sends
}
