// Package platform is the one table of differences between Intel's GPU
// generations. The rest of the back end tests its feature fields, never a name.
package platform

// Platform describes one GPU generation.
type Platform struct {
	Name  string
	Title string
	// Version is the graphics version times ten. It selects rows of per-generation
	// data (timings, compaction); other behaviour is keyed on the fields below.
	Version int

	// Stages.
	ScalarVertex bool // vertex shaders use this back end, not the vec4 one
	Compute      bool // compute shaders, storage buffers, atomics and images exist
	MaxThreads   int  // hardware threads that one workgroup may occupy

	// Registers.
	MRFs            int  // message registers in a file of their own; 0 when sends read GRFs
	RenderViaMRF    bool // spill payloads are built in GRFs that stand in for message registers
	FlagRegisters   int  // 32-bit flag registers
	Scoreboard      bool // dependencies are tracked in software
	InOrderPipes    bool // the scoreboard counts float, integer and long pipes apart
	Align16         bool // three-source instructions and swizzles use the Align16 mode
	HalfFloat       bool // the HF type
	LogicalNegate   bool // a negated source of a logic instruction is its complement
	AlignedRegions  bool // float destinations need sources at the same stride and offset
	BasicRegioning  bool // a destination of two registers needs sources of two registers
	ShortThreeSrc   bool // three-source instructions stop at one register per operand
	NarrowCondition bool // instructions with a conditional modifier cannot address the upper flags in SIMD32
	FusedEUs        bool // a NoMask send may run with every channel off
	SendSparesLast  bool // the response of a SIMD8 send may not land in the last register
	EvenPlanes      bool // the barycentric source of PLN starts at an even register
	SourceReuse     bool // a three-source instruction reads a repeated register once

	// ALU.
	PLN               bool // one instruction interpolates an input
	LRP               bool // one blends two floats
	ADD3              bool // one adds three integers
	Rotate            bool // ROL and ROR
	BitField          bool // BFE, BFI1, BFI2, BFREV, CBIT, FBH, FBL
	HalfConversion    bool // floats convert to and from halves in one instruction
	ThreeSrcInt       bool // three-source instructions take integer types
	ThreeSrcImm       bool // three-source instructions take a 16-bit immediate in source 0 or 2
	Int64             bool // 64-bit integer types
	DwordMul          bool // MUL multiplies 32 by 32 bits
	MulWordSrc0       bool // a 32 by 16-bit MUL reads the word from source 0, not source 1
	IntDivide         bool // the math unit divides integers
	Pow               bool // the math unit has POW
	MathImm           bool // math takes an immediate
	MathRegions       bool // math takes source modifiers and scalar regions
	MathSIMD16        bool // math runs 16 channels at once
	SplitCompare      bool // CMP to a register runs at most 8 channels at once
	SplitInsert       bool // so do BFI1 and BFI2
	CoIssue           bool // simple float instructions issue in pairs, unless they have an immediate
	MadHalfImm        bool // a half-float immediate in source 0 of MAD gives correct results
	PlainWordMul      bool // a 32 by 16-bit MUL takes no source modifiers
	SingleAccumulator bool // MACH finds the accumulator only from channel group 0
	ChannelMask       bool // ce0 can be read
	SparsePixels      bool // a fragment thread's first channel may be off
	QuickLongOps      bool // the scheduler expects the results of MAD and math a little sooner
	NopAfterPow       bool // a two-register write may not directly follow POW

	// Messages.
	SplitSends       bool   // a send takes two payloads
	UnifiedSends     bool   // every send has the split encoding, and is spelled send
	LSC              bool   // memory goes through the load/store cache
	SampleLZ         bool   // sample_lz, sample_c_lz and ld_lz
	FixedSamplerArg  bool   // sampler parameters sit at fixed places after four coordinates
	LdLodAfterV      bool   // ld takes u, v, lod, r in place of u, lod, v, r
	WideMCS          bool   // the multisample control value has two dwords
	ShortResponse    bool   // a sampler header can drop trailing channels of the response
	SampleDCompare   bool   // sample_d_c
	SampleD3D        bool   // sample_d on 3D and array surfaces
	HeaderlessRT     bool   // render-target writes carry the target index without a header
	HeaderlessKill   bool   // render-target writes take the pixel mask from their predicate
	HeaderlessData   bool   // surface messages need no header for the pixel mask
	WideSurfaceOps   bool   // typed and untyped messages of the second data-cache port
	PixelInterp      bool   // the pixel interpolator shared function
	WidePixelCoords  bool   // one ADD computes both pixel coordinates of every channel
	PixelOffsetsAdd  bool   // pixel coordinates take a second ADD with a general region
	FacingInG1       bool   // the back-facing bit is in g1.1, not g0.0
	ThreadIDInG0     bool   // a compute thread finds its index in g0.2, not in push constants
	PushRanges       int    // ranges of uniform blocks that the driver can push
	SamplerPull      bool   // uniform loads with varying addresses go through the sampler
	Crocus           bool   // the older driver, which pads uniforms and binds constant tables as a uniform block
	CoherentFetch    bool   // the render cache can read a render target
	FenceCommits     bool   // every fence has a response
	BarrierIDMask    uint32 // the bits of g0.2 that name a workgroup's barrier; 0 where a thread count is sent
	SamplerPointer   bool   // a sampler header must clear the low bits of its state pointer
	HighSamplers     bool   // a header reaches samplers past the sixteenth
	ShadingRate      bool   // the vertex header starts with a shading rate
	NarrowDepth      bool   // only SIMD8 threads write depth
	NarrowDualSource bool   // only SIMD8 threads blend two sources
	UniformAtomics   bool   // one channel does the atomics of all that have the same address
	WideBranches     bool   // SIMD32 threads can branch and discard
	SeparateSLM      bool   // shared memory has a fence of its own
}

// Lookup returns the platform with the given name, or nil.
func Lookup(name string) *Platform {
	for _, p := range All {
		if p.Name == name {
			return p
		}
	}
	return nil
}
