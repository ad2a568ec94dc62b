// Package platform is the one table of differences between Intel's GPU
// generations. The rest of the back end tests its feature fields, never a name
// or a generation number.
package platform

// Platform describes one GPU generation.
type Platform struct {
	Name  string
	Title string
	// Version is the graphics version times ten. It selects rows of per-generation
	// data (timings, compaction tables); behaviour is keyed on the fields below.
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
	PLN               bool
	LRP               bool
	CSEL              bool
	ADD3              bool
	Rotate            bool
	BitField          bool // BFE, BFI1, BFI2, BFREV, CBIT, FBH, FBL, ADDC, SUBB
	HalfConversion    bool // floats convert to and from halves in one instruction
	ThreeSrcInt       bool // three-source instructions take integer types
	ThreeSrcImm       bool // three-source instructions take a 16-bit immediate in source 0 or 2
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
	WideBranches     bool   // SIMD32 threads can branch and discard
	SeparateSLM      bool   // shared memory has a fence of its own
}

// All lists the platforms, oldest first. Each is its predecessor with changes.
var All = build()

// Lookup returns the platform with the given name, or nil.
func Lookup(name string) *Platform {
	for _, p := range All {
		if p.Name == name {
			return p
		}
	}
	return nil
}

func build() []*Platform {
	var all []*Platform
	var p Platform
	add := func(name, title string, version int) {
		next := p
		next.Name, next.Title, next.Version = name, title, version
		all = append(all, &next)
	}

	p.MRFs, p.FlagRegisters = 24, 1
	p.Align16, p.PLN, p.LRP, p.IntDivide, p.Pow = true, true, true, true, true
	p.BasicRegioning, p.ShortThreeSrc, p.NarrowCondition = true, true, true
	p.MulWordSrc0, p.FixedSamplerArg, p.SampleD3D = true, true, true
	p.SamplerPull, p.Crocus, p.NarrowDepth = true, true, true
	p.EvenPlanes = true
	add("snb", "Sandy Bridge", 60)

	p.MRFs, p.RenderViaMRF, p.FlagRegisters = 0, true, 2
	p.Compute, p.MaxThreads = true, 64
	p.BitField, p.ThreeSrcInt, p.MathRegions, p.MathSIMD16 = true, true, true, true
	p.SplitCompare, p.PixelInterp, p.HalfConversion = true, true, true
	p.MulWordSrc0, p.FixedSamplerArg = false, false
	p.PushRanges, p.BarrierIDMask, p.WideBranches = 3, 0x0f000000, true
	p.CoIssue, p.SingleAccumulator = true, true
	p.EvenPlanes = false
	p.NarrowDepth = false
	add("ivb", "Ivy Bridge", 70)

	p.ShortThreeSrc, p.SplitCompare = false, false
	p.SampleDCompare, p.HeaderlessKill, p.WideSurfaceOps, p.HighSamplers = true, true, true, true
	p.SplitInsert, p.SingleAccumulator = true, false
	add("hsw", "Haswell", 75)

	p.ScalarVertex, p.HalfFloat, p.LogicalNegate, p.CSEL = true, true, true, true
	p.DwordMul, p.MathImm, p.WidePixelCoords = true, true, true
	p.BasicRegioning, p.NarrowCondition, p.MaxThreads = false, false, 56
	p.PushRanges, p.Crocus = 4, false
	p.SplitInsert, p.CoIssue, p.ChannelMask = false, false, true
	p.SendSparesLast, p.NopAfterPow = true, true
	add("bdw", "Broadwell", 80)

	p.SplitSends, p.SampleLZ, p.LdLodAfterV, p.WideMCS = true, true, true, true
	p.ShortResponse, p.HeaderlessData, p.RenderViaMRF = true, true, false
	p.CoherentFetch, p.FenceCommits, p.BarrierIDMask = true, true, 0x8f000000
	p.SourceReuse = true
	add("skl", "Skylake", 90)

	p.Align16, p.PLN, p.LRP, p.DwordMul = false, false, false, false
	p.Rotate, p.HeaderlessRT, p.SeparateSLM = true, true, true
	p.SamplerPointer, p.BarrierIDMask = true, 0x7f000000
	p.NopAfterPow = false
	p.NarrowDualSource = true
	add("icl", "Ice Lake", 110)

	p.Scoreboard, p.UnifiedSends, p.ThreeSrcImm, p.FusedEUs = true, true, true, true
	p.FacingInG1, p.Pow, p.MaxThreads = true, false, 64
	p.SamplerPull = false
	p.MadHalfImm, p.PlainWordMul = true, true
	add("tgl", "Tiger Lake", 120)

	p.InOrderPipes, p.AlignedRegions, p.ADD3, p.LSC = true, true, true, true
	p.PixelOffsetsAdd, p.ThreadIDInG0 = true, true
	p.IntDivide, p.SampleD3D, p.WidePixelCoords = false, false, false
	p.ShadingRate, p.BarrierIDMask = true, 0
	p.MadHalfImm, p.SparsePixels = false, true
	add("dg2", "DG2", 125)
	return all
}
