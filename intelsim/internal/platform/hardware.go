package platform

// Hardware is what one chip can do, whoever compiles for it.
type Hardware struct {
	Name  string // the value of the setting platform
	Title string
	// generation is for the rows of drivers and releases, which draw their lines by it.
	generation generation

	Registers   Registers
	Scoreboard  Scoreboard
	Annotations Annotations
	Pipes       Pipes
	Threads     Threads
	Patches     Patches
	ALU         ALU
	Math        Math
	Regions     Regions
	Sends       Sends
	Sampler     Sampler
	Memory      Memory
	Pixels      Pixels
	Errata      Errata
	Timing      Timing
	Compaction  Compaction
}

// Registers describes a thread's register files. [Mesa]
type Registers struct {
	Size    RegisterSize // of a general register, a message register and an accumulator
	General int          // at most MaxRegisters
	Message int          // registers in a file of their own, for payloads; 0 where sends read general ones
	Flags   int          // of 32 bits each
	// ChannelMask says that ce0 gives the enabled channels. Haswell's reads as all ones under NoMask.
	ChannelMask bool
	// SourceReuse says that a three-source instruction reads a repeated register
	// once, and so without a bank conflict. Mesa found this by measuring.
	SourceReuse bool
	// WholePredicates says that a predicate which asks for any channel means all of the instruction's, and no group.
	WholePredicates bool
	// Budgets lists the sizes in which a thread is given registers, the least first. It is empty where all get General.
	Budgets []Budget
}

// Budget is a number of registers, and how many threads of an EU can have that many. [Mesa]
type Budget struct{ Registers, Threads int }

// HasBudgets reports whether the number of threads depends on the registers that a program needs.
func (h *Hardware) HasBudgets() bool { return len(h.Registers.Budgets) > 0 }

// BudgetFor returns what a program is given that needs so many registers.
func (h *Hardware) BudgetFor(registers int) Budget {
	for _, budget := range h.Registers.Budgets {
		if registers <= budget.Registers {
			return budget
		}
	}
	return Budget{Registers: h.Registers.General, Threads: h.Threads.PerEU}
}

// MaxRegisters is the most general registers that a chip may have. It sizes sets and arrays.
const MaxRegisters = 256

// RegisterSize is the bytes of a register as a power of two, so that dividing by it is a shift.
type RegisterSize uint8

// The sizes.
const (
	Bytes32 RegisterSize = 5
	Bytes64 RegisterSize = 6
)

// MaxRegisterBytes is the largest of them. It sizes arrays.
const MaxRegisterBytes = 1 << Bytes64

// HasMRFs reports whether sends read message registers, and not general ones.
func (h *Hardware) HasMRFs() bool { return h.Registers.Message > 0 }

// Scoreboard says who makes an instruction wait for those that it depends on. [Mesa]
type Scoreboard uint8

// The scoreboards.
const (
	InHardware    Scoreboard = iota
	OnePipe                  // annotations do, and a distance counts every in-order instruction
	SeparatePipes            // likewise, but the float, integer and long pipes are counted apart
)

// Annotations has the sizes of a software scoreboard. [Mesa]
type Annotations struct {
	Tokens      int   // for sends and math; at most eu.Tokens
	MaxDistance int32 // the furthest back that an annotation can name an in-order instruction
	Depth       int32 // one that is further back in its pipe has finished
	LongDepth   int32 // the same for the long pipe
	// PipeBesideToken says that a send's annotation cannot wait for a token, but can name a pipe beside its own.
	PipeBesideToken bool
}

// Pipes says where the instructions run that are for neither the float nor the integer pipe. [Mesa]
type Pipes struct {
	Long bool // operands of 64 bits have an in-order pipe
	Math bool // so has math, which otherwise finishes in any order
	// DoublesInMath says that the math unit does all work on doubles, in any order.
	DoublesInMath bool
}

// NeedsAnnotations reports whether dependencies are tracked in software.
func (h *Hardware) NeedsAnnotations() bool { return h.Scoreboard != InHardware }

// Threads describes how threads start and run. [Mesa]
type Threads struct {
	Compute bool // compute shaders, storage buffers, atomics and images exist
	// PerWorkgroup is the most threads of one workgroup: those of a subslice, on the usual size of the
	// part, and no more than the dispatcher can count. [via Mesa: PRM, GPGPU_WALKER]
	PerWorkgroup       int
	PerEU              int    // with all of the general registers each; 0 where nothing asks
	IDInG0             bool   // a compute thread finds its index in g0.2, not in push constants
	LoadsPushConstants bool   // a compute thread must load them by itself
	BarrierIDMask      uint32 // the bits of g0.2 that name a workgroup's barrier; 0 where a thread count is sent
	BarriersSkipEnded  bool   // a barrier can be told not to wait for threads that have ended
	WideBranches       bool   // SIMD32 threads can branch and discard
	Fused              bool   // two threads share an instruction pointer
	ShadingRate        bool   // a vertex's header starts with a shading rate
	Mesh               bool   // task and mesh shaders exist
}

// Patches describes the threads of a tessellation control shader, on the chips where it is scalar. [Mesa]
type Patches struct {
	InstanceMask uint32 // the bits of g0.2 that say which of a patch's threads this is
	// BarrierIDMask has those that name the patch's barrier. A message takes them BarrierIDShift bits further up,
	// and the number of threads at BarrierCountShift. The mask is 0 where the message is as a workgroup's.
	BarrierIDMask                     uint32
	BarrierIDShift, BarrierCountShift uint32
	// CacheFlag says that a patch's first dword can turn a cache off, so that every thread clears it.
	CacheFlag bool
}

// ALU lists the opcodes and the types of the ordinary pipes. [Mesa]
type ALU struct {
	Planes     Planes
	Multiplier Multiplier
	Halves     Halves

	LRP      bool // one instruction blends two floats
	ADD3     bool // one adds three integers
	BFN      bool // one computes any bitwise function of three
	CSEL     bool // one compares a float with 0, and selects
	Rotate   bool // ROL and ROR
	BitField bool // BFE, BFI1, BFI2, BFREV, CBIT, FBH and FBL
	DP4A     bool // one multiplies four pairs of bytes, and adds the products to a dword
	Int64    bool // the types Q and UQ
	Float64  bool // the type DF
	// Int64Logic says that logic, comparisons and selects take Q and UQ too, and not only sums, shifts and moves.
	Int64Logic bool
	// LongImmediates says how a 64-bit constant gets into a register.
	LongImmediates LongImmediates
	// SizedShifts says that a shift takes its count modulo the size of source 0, where that is a word or a
	// quadword. Otherwise it is modulo 32. [via Mesa: SKL PRM 2a, and for Broadwell's words its own tests]
	SizedShifts bool
	// MixedFloats says that arithmetic may have operands of both F and HF. [via Mesa: SKL PRM, mixed mode]
	MixedFloats bool
	// LateBytes says that sources other than the first may be bytes.
	LateBytes bool
	// MachAfterWord says that the MUL before a MACH names the low word of source 1,
	// which then takes no modifiers. [via Mesa: BSpec, "Multiply Accumulate High"]
	MachAfterWord bool
	// AccumulatorBit says that an instruction which writes the accumulator on the side has a bit that says so.
	AccumulatorBit bool
	LogicalNegate  bool // a negated source of a logic instruction is its complement

	ThreeSourceIntegers   bool // three-source instructions take integer types
	ThreeSourceImmediates bool // they take a 16-bit immediate in source 0 or 2
}

// LongImmediates says which instructions hold 64 bits of immediate.
type LongImmediates uint8

// The instructions that do.
const (
	NoLongImmediates LongImmediates = iota
	InDIM                           // only DIM, which is a move of one double
	InOneSource                     // any with one source
)

// ShiftModulus returns the number at which the count wraps, in a shift of so many bytes.
func (a *ALU) ShiftModulus(size int) uint64 {
	if a.SizedShifts && size > 1 {
		return uint64(8 * size)
	}
	return 32
}

// Planes says whether PLN, which interpolates an input in one instruction, exists.
type Planes uint8

// The forms of PLN.
const (
	NoPLN   Planes = iota
	EvenPLN        // its barycentrics must start at an even register [via Mesa: SNB PRM 4.2, 8.3.53 "Plane"]
	AnyPLN
)

// Multiplier says what MUL takes of two integers.
type Multiplier uint8

// The multipliers.
const (
	WordInSource0 Multiplier = iota // 16 by 32 bits
	WordInSource1                   // 32 by 16 bits
	TwoDwords                       // 32 by 32 bits
)

// Halves says what there is of 16-bit floats.
type Halves uint8

// The support for halves.
const (
	NoHalves        Halves = iota
	HalfConversions        // the opcodes F32TO16 and F16TO32
	HalfType               // the type HF, which MOV converts
)

// Math describes the unit for reciprocals, roots and the like. [Mesa]
type Math struct {
	IntDivide bool
	Pow       bool
	Immediate bool // source 1 may be one
	Regions   bool // sources may be scalars, and have modifiers
	SIMD16    bool // two registers' channels run at once, except in an integer division or on halves
	Halves    bool // it takes the type HF
}

// Regions has the limits on where an instruction's operands lie.
type Regions struct {
	// Align16 is the mode with swizzles. Three-source instructions are encoded in it. [Mesa]
	Align16 bool
	// NarrowAlign16 holds that mode to one register of dwords for each operand. [via Mesa: IVB PRM 4.3, 3.3.9]
	NarrowAlign16 bool
	// RigidHalves says that the second half of an instruction that writes two registers is always one register on
	// in each source, and eight channels on in the mask, or four if it computes in 64 bits. Only 16 bits of the
	// mask apply. [via Mesa: IVB and HSW PRMs, regions]
	RigidHalves bool
	// PairedDoubles says that a double counts as two floats. Both halves of an instruction then get the same mask,
	// a scalar double is a region like any other, and a conversion from doubles also writes the gaps in its
	// destination. [via Mesa: IVB PRM, "Special Requirements for Handling Double Precision Data Types"]
	PairedDoubles bool
	// EvenSplit says that a destination has as many channels in each of its two registers; or, if it has one register
	// and a source has two, that it lies in one half of it, or evenly in both. [via Mesa: SNB to BDW PRMs, regions]
	EvenSplit bool
	// Aligned says that a float destination, or a product of dwords, needs sources at its own stride and offset.
	// [via Mesa: BSpec, regions]
	Aligned bool
	// NarrowIntegers says that integers which are less than a dword apart cannot be computed from narrow
	// ones that are further apart, except at certain offsets. [via Mesa: BSpec 56640]
	NarrowIntegers bool
	// IndirectWords says that an indirect operand cannot be a byte. [Mesa]
	IndirectWords bool
	// NarrowCondition says that a SIMD32 instruction takes no conditional modifier. [via Mesa: IVB PRM]
	NarrowCondition bool
	// IndirectChannels is how many channels can have an address of their own. [via Mesa: IVB and HSW PRMs]
	IndirectChannels int
}

// Sends describes the instruction that sends a message.
type Sends struct {
	Payloads Payloads
	// SparesLast says that a response which overlaps its payload may not reach
	// the last register. [via Mesa: BDW PRM 7, "Send Message", p. 990]
	SparesLast bool
	// EndsAnywhere says that a thread's last payload need not lie in the last registers. [Mesa]
	EndsAnywhere bool
	// Gathers says that a payload may be a list of registers, which the scalar register holds. [via Mesa: BSpec 71168]
	Gathers bool
}

// Payloads says how many runs of registers a send reads. [Mesa]
type Payloads uint8

// The forms of send.
const (
	OnePayload  Payloads = iota
	SplitOpcode          // SENDS takes two, and SEND one
	AlwaysSplit          // SEND takes two
)

// HasSplitSends reports whether a send can take two payloads.
func (h *Hardware) HasSplitSends() bool { return h.Sends.Payloads != OnePayload }

// Sampler lists the sampler's messages. [Mesa]
type Sampler struct {
	Parameters Parameters

	LevelZero       bool // sample_lz, sample_c_lz and ld_lz
	GradientCompare bool // sample_d_c
	GatherOffsets   bool // gather4_po, with offsets for each channel
	MCS             bool // ld_mcs, which says where a compressed texel keeps its samples
	WideMCS         bool // a fetch can take two dwords of that
	HighSamplers    bool // a header reaches past the descriptor's sixteen samplers
	FetchHeader     bool // ld and ld_lz need a header
	SharedPointer   bool // in a header, the low bits of the pointer to the samplers mean something else
}

// Parameters is the order of a sampler message's payload.
type Parameters uint8

// The orders.
const (
	FixedPlaces  Parameters = iota // four coordinates, then the rest
	LodBeforeV                     // the rest, then the coordinates; but ld takes u, lod, v, r
	LodAfterV                      // likewise; but ld takes u, v, lod, r
	PackedLayers                   // likewise; but a cube's layer shares the place of its level
)

// Memory describes the way to buffers, images, shared memory and scratch.
type Memory struct {
	Port Port
	// HeaderlessImages says that typed messages need no header for the pixel mask. [via Mesa: BDW PRM 7, p. 147]
	HeaderlessImages bool
	// ImageReads says which formats a typed load takes.
	ImageReads ImageReads
	// SharedFence says that shared memory has a fence of its own. [Mesa]
	SharedFence bool
	// AddressChannels is the most channels of a load or store at 64-bit addresses, and AddressAtomicChannels
	// of an atomic there. They are 0 where there are no such addresses. [Mesa]
	AddressChannels, AddressAtomicChannels int
	// ImmediateOffsets says that a descriptor can hold bytes to add to each address. [Mesa]
	ImmediateOffsets bool
	// Atomics lists those beyond 32-bit integers.
	Atomics Atomics
}

// ImageReads is a set of formats. Each holds those before it, and none has channels of different sizes. [Mesa]
type ImageReads uint8

// The sets.
const (
	ScalarReads       ImageReads = iota // one unsigned channel
	UnsignedReads                       // unsigned channels, up to 64 bits in all
	UnnormalizedReads                   // integers and floats
	NormalizedReads
)

// Atomics lists the rarer atomic operations. Where there are 64-bit addresses, those take 64-bit integers. [Mesa]
type Atomics struct {
	FloatBounds bool // the minimum and the maximum of floats
	FloatAdd    bool // their sum, in buffers
	Words       bool // 16 bits
	// LongOffsets says that 64 bits need no address, and can be at an offset.
	// [via Mesa: SKL PRM 2a has no such message]
	LongOffsets bool
}

// Port is the shared function that serves memory. [Mesa]
type Port uint8

// The ports.
const (
	OneDataPort        Port = iota // images go through the render cache
	TwoDataPorts                   // the second takes typed and untyped messages
	LoadStoreCache                 // it takes over the untyped ones
	OnlyLoadStoreCache             // and then the typed ones, and the URB
)

// HasLSC reports whether memory goes through the load/store cache.
func (h *Hardware) HasLSC() bool { return h.Memory.Port >= LoadStoreCache }

// HasOnlyLSC reports whether images and the URB do too.
func (h *Hardware) HasOnlyLSC() bool { return h.Memory.Port == OnlyLoadStoreCache }

// Pixels describes a fragment thread's payload and its render targets. [Mesa]
type Pixels struct {
	Interpolator bool // the shared function that interpolates at an offset
	PolygonInG1  bool // the back-facing bit, with the rest of its dword, is in g1.1 and not g0.0
	Sparse       bool // a thread's first channel may be off
	TargetReads  bool // the render cache can read a render target
	NarrowDepth  bool // only SIMD8 messages write depth
	// QuadsInHeader says that each 16 channels have a header of their own, whose upper half describes their quads.
	QuadsInHeader bool
	// PackedPlanes says that an input's plane takes three floats, and not four.
	PackedPlanes bool
	// PositionPlanes says that a thread can be given the planes of the barycentrics, and interpolates by itself.
	PositionPlanes bool
	// MaskInFlag says that only a flag keeps helper pixels from writing memory, with or without a discard.
	MaskInFlag bool
	// Stencil says that the narrowest writes can have stencil values. [via Mesa: SKL PRM, "Render Target Write"]
	Stencil bool
	// HeaderlessTargets says that a write needs no header to name its target, or to blend two sources.
	HeaderlessTargets bool
	// HeaderlessKill says that a write takes the live pixels from its predicate. [via Mesa: SNB PRM 4, p. 198]
	HeaderlessKill bool
}

// Errata lists the faults of a chip that a program must keep clear of.
type Errata struct {
	// SplitCompare holds a CMP to a register to 8 channels. [via Mesa: WaCMPInstFlagDepClearedEarly]
	SplitCompare bool
	// SplitInsert does the same to BFI1 and BFI2. [via Mesa: WaForceSIMD8ForBFIInstruction]
	SplitInsert bool
	// SingleAccumulator says that MACH finds the accumulator only from channel group 0. [Mesa]
	SingleAccumulator bool
	// NopAfterPow says that a write of two registers may not directly follow POW. [via Mesa: BDW PRM 7, regions]
	NopAfterPow bool
	// NarrowDualSource says that threads wider than SIMD8 may hang when they blend two sources. [Mesa]
	NarrowDualSource bool
	// PlainWordMul says that a 32 by 16-bit MUL takes no source modifiers. [via Mesa: Wa_1604601757]
	PlainWordMul bool
	// StrayNoMaskSends says that a NoMask send may run with every channel off. [via Mesa: Wa_1407528679]
	StrayNoMaskSends bool
	// WholeFirstMask says that a thread's first instruction needs its whole mask, or none. [via Mesa: Wa_14017989577]
	WholeFirstMask bool
	// WholeHalfMad says that an HF source of MAD must be a vector that starts a register. A scalar is read as
	// a pair [via Mesa: BDW PRM, "Special Restrictions"], and Mesa found the rest by test.
	WholeHalfMad bool
	// WholeLastDomainWrite says that the last URB write of an evaluation thread must have a whole slot
	// of data, and a valid handle in every channel. [via Mesa: Wa_1805992985]
	WholeLastDomainWrite bool
	// WholeCubeCoordinates says that a sample of a cube must send u, v and r, even if 0. [via Mesa: Wa_14012688258]
	WholeCubeCoordinates bool
	// NoGradients3D says that sample_d fails on 3D and array surfaces. [via Mesa: Wa_1209978020]
	NoGradients3D bool
	// EndWaits says that a thread's last send must wait for the instruction before it. [via Mesa: Wa_14013672992]
	EndWaits bool
	// VectorHalfMath says that math on half floats cannot read a scalar. [via Mesa: Wa_22016140776]
	VectorHalfMath bool
	// NopBeforeWhile says that the end of a loop may not directly follow control flow. [via Mesa: HSD 22020521218]
	NopBeforeWhile bool
	// AdjacentProducts says that some multiplies may not directly follow another reader of their
	// second source. [via Mesa: Wa_18035690555]
	AdjacentProducts bool
}

// Timing has the figures of the cycle estimate in which chips differ, in cycles. [Mesa]
type Timing struct {
	ALU        int // latency of a simple operation
	FloatExtra int // more for float arithmetic
	FlagExtra  int // more until the flags are written
	Math, Pow  int // latencies

	Branch, Broadcast, Pack, Controls int // time in the front end

	HalfRate bool // PLN, LRP, 32-bit integer products and 64-bit operations take two passes
	SlowMath bool // the math unit takes twice as long over a register as the FPU

	FastTargets bool // the render cache takes a ninth less time over a pixel
}

// Compaction names a set of the tables in package compact, after the chip that brought it.
type Compaction uint8

// The sets of tables.
const (
	SandyBridgeTables Compaction = iota
	IvyBridgeTables
	BroadwellTables
	TigerLakeTables
	DG2Tables
	LunarLakeTables
)
