package eu

// Op is an opcode.
type Op uint8

// The real opcodes, then the virtual ones.
const (
	Nop Op = iota
	Mov
	Sel // predicated: src0 where true; with CondL or CondGE: minimum or maximum, and no flag is written
	Not
	And
	Or
	Xor
	Shr
	Shl
	Asr
	Ror
	Rol
	Cmp
	F32To16
	F16To32
	Bfrev
	Bfe  // width, offset, value
	Bfi1 // width, offset: the mask
	Bfi2 // mask, insert, base: insert is shifted up to the mask's lowest bit
	Bfn  // the bits of src1 where src0 has a 1, and elsewhere those of src2: the one function that is selected
	Csel // src0 where src2 compares with 0 as Cond says, and elsewhere src1; no flag is written
	Add
	Add3
	Mul
	Frc
	Rndd
	Rnde
	Rndz
	Mach // high half of src0*src1, given the accumulator from a MUL by src1's low word
	Mac  // the accumulator + src0*src1
	Lzd
	Fbh
	Fbl
	Cbit
	Dim  // moves an immediate double
	Dp4a // src0 + the sum of the four products of a byte of src1 and the same byte of src2
	Mad  // src0 + src1*src2
	Lrp  // src0*src1 + (1-src0)*src2
	Pln  // src0.0*i + src0.1*j + src0.3; src1 holds registers of i and of j in turn

	// Functions of the math instruction.
	Rcp
	Rsq
	Sqrt
	Exp2
	Log2
	Sin
	Cos
	Pow
	IntDiv
	IntRem

	If // predicated, or on Sandy Bridge comparing two sources with Cond
	Else
	EndIf
	Do // marks a loop's head; it has no encoding and is not counted
	While
	Break
	Continue
	Halt       // turns channels off until HaltTarget
	HaltTarget // where halted channels resume; encoded as a halt
	Send       // payload, second payload or none, descriptor or none; see Message
	Sync       // waits for what its scoreboard annotation and Inst.Sync name
	Wait       // waits for the workgroup's barrier

	// LoadPayload gathers its sources: first Header whole registers, copied with
	// NoMask, then one component per source. A source in no file leaves a gap.
	LoadPayload
	// Logical is a send whose sources are still separate values, each a
	// vector of Message.Args components. One of a single component may be an
	// immediate or a scalar, or have modifiers.
	Logical
	// LoadReg copies a whole virtual register, as values of its own width and type. It is a def
	// whatever it reads: see flow.Defs.
	LoadReg
	// Filler is a NOP that stays in the program.
	Filler
	// Undef says that its destination's earlier contents are dead.
	Undef
	// MulHigh is the high half of a 32 by 32-bit product.
	MulHigh
	// PackHalf converts two floats to halves, the first in the low word.
	PackHalf
	// Pack joins two integers into one of twice the size, the first in the low half.
	Pack
	DdxCoarse
	DdxFine
	DdyCoarse
	DdyFine
	// QuadSwizzle is a move whose source's region picks from each channel's quad.
	QuadSwizzle
	// PixelX and PixelY pick from words that hold four x, then four y, per quad.
	PixelX
	PixelY
	// MovIndirect reads src0 at the byte offsets src1, within the immediate src2 bytes.
	MovIndirect
	// SelectEnabled writes every channel: src0 in the enabled ones, and src1 in the others.
	SelectEnabled
	// Lanes gives each channel of the thread its number.
	Lanes
	// FindLiveChannel gives the number of the first enabled channel.
	FindLiveChannel
	// Broadcast reads channel src1 of src0, which spans the dispatch width.
	Broadcast
	// ScratchHeader fills a register that locates the thread's scratch memory, from g0 in src0.
	ScratchHeader
	// Relocation moves an immediate that the driver fills in, so that no pass may fold it.
	Relocation
	// SetControls gives the Controls in the immediate src1 the values that they have in src0.
	SetControls
	// LoadLiveChannels sets flag FlagSub to the enabled channels.
	LoadLiveChannels
	// SchedulingFence keeps its place, and waits for its sources.
	SchedulingFence

	OpCount
)

// Trait is a set of properties of an opcode.
type Trait uint16

// The traits.
const (
	Virtual     Trait = 1 << iota // expanded before the program is final
	Commutes                      // sources 0 and 1 may swap (for MUL, when their sizes agree)
	Modifiers                     // takes negate and absolute
	Saturates                     // takes .sat
	SetsCond                      // takes a conditional modifier that tests its result
	Logic                         // bitwise; negate means complement where the platform allows it
	Math                          // runs on the math unit
	ThreeSource                   // has the three-source encoding
	ControlFlow
)

const (
	arithmetic = Modifiers | Saturates | SetsCond
	bitwise    = Modifiers | SetsCond | Logic
	mathUnit   = Modifiers | Saturates | Math
)

// Variadic is the source count of an opcode that takes any number.
const Variadic = -1

// ops gives the traits that each opcode has on every chip that has it. [Mesa]
var ops = [OpCount]struct {
	name    string
	sources int
	traits  Trait
}{
	Nop:     {"nop", 0, 0},
	Mov:     {"mov", 1, arithmetic},
	Sel:     {"sel", 2, Modifiers | Saturates},
	Not:     {"not", 1, bitwise},
	And:     {"and", 2, bitwise | Commutes},
	Or:      {"or", 2, bitwise | Commutes},
	Xor:     {"xor", 2, bitwise | Commutes},
	Shr:     {"shr", 2, arithmetic},
	Shl:     {"shl", 2, arithmetic},
	Asr:     {"asr", 2, arithmetic},
	Ror:     {"ror", 2, 0},
	Rol:     {"rol", 2, 0},
	Cmp:     {"cmp", 2, Modifiers | SetsCond},
	F32To16: {"f32to16", 1, arithmetic},
	F16To32: {"f16to32", 1, arithmetic},
	Bfrev:   {"bfrev", 1, 0},
	Bfe:     {"bfe", 3, ThreeSource},
	Bfi1:    {"bfi1", 2, 0},
	Bfi2:    {"bfi2", 3, ThreeSource},
	Bfn:     {"bfn", 3, ThreeSource},
	Csel:    {"csel", 3, Modifiers | Saturates | ThreeSource},
	Add:     {"add", 2, arithmetic | Commutes},
	Add3:    {"add3", 3, arithmetic | Commutes | ThreeSource},
	Mul:     {"mul", 2, arithmetic | Commutes},
	Frc:     {"frc", 1, Modifiers | SetsCond},
	Rndd:    {"rndd", 1, arithmetic},
	Rnde:    {"rnde", 1, arithmetic},
	Rndz:    {"rndz", 1, arithmetic},
	Mach:    {"mach", 2, Modifiers | SetsCond},
	Mac:     {"mac", 2, Modifiers},
	Lzd:     {"lzd", 1, Modifiers | SetsCond},
	Fbh:     {"fbh", 1, 0},
	Fbl:     {"fbl", 1, 0},
	Cbit:    {"cbit", 1, 0},
	Dim:     {"dim", 1, 0},
	Dp4a:    {"dp4a", 3, Saturates | ThreeSource},
	Mad:     {"mad", 3, arithmetic | ThreeSource},
	Lrp:     {"lrp", 3, arithmetic | ThreeSource},
	Pln:     {"pln", 2, Saturates | SetsCond},

	Rcp:    {"math inv", 1, mathUnit},
	Rsq:    {"math rsq", 1, mathUnit},
	Sqrt:   {"math sqrt", 1, mathUnit},
	Exp2:   {"math exp", 1, mathUnit},
	Log2:   {"math log", 1, mathUnit},
	Sin:    {"math sin", 1, mathUnit},
	Cos:    {"math cos", 1, mathUnit},
	Pow:    {"math pow", 2, mathUnit},
	IntDiv: {"math intdiv", 2, Math},
	IntRem: {"math intmod", 2, Math},

	If:         {"if", 0, ControlFlow},
	Else:       {"else", 0, ControlFlow},
	EndIf:      {"endif", 0, ControlFlow},
	Do:         {"do", 0, ControlFlow},
	While:      {"while", 0, ControlFlow},
	Break:      {"break", 0, ControlFlow},
	Continue:   {"cont", 0, ControlFlow},
	Halt:       {"halt", 0, 0},
	HaltTarget: {"halt", 0, 0},
	Send:       {"send", 3, 0},
	Sync:       {"sync", 0, 0},
	Wait:       {"wait", 0, 0},

	LoadPayload:      {"load_payload", Variadic, Virtual},
	Logical:          {"logical_send", Variadic, Virtual | Modifiers},
	LoadReg:          {"load_reg", 1, Virtual},
	Filler:           {"filler", 0, Virtual},
	Undef:            {"undef", 0, Virtual},
	MulHigh:          {"mulh", 2, Virtual | Modifiers | Commutes},
	PackHalf:         {"pack_half", 2, Virtual | Modifiers},
	Pack:             {"pack", 2, Virtual},
	DdxCoarse:        {"ddx_coarse", 1, Virtual | Modifiers},
	DdxFine:          {"ddx_fine", 1, Virtual | Modifiers},
	DdyCoarse:        {"ddy_coarse", 1, Virtual | Modifiers},
	DdyFine:          {"ddy_fine", 1, Virtual | Modifiers},
	QuadSwizzle:      {"quad_swizzle", 1, Virtual},
	PixelX:           {"pixel_x", 1, Virtual},
	PixelY:           {"pixel_y", 1, Virtual},
	MovIndirect:      {"mov_indirect", 3, Virtual},
	SelectEnabled:    {"sel_exec", 2, Virtual},
	Lanes:            {"load_subgroup_invocation", 0, Virtual},
	FindLiveChannel:  {"find_live_channel", 0, Virtual},
	Broadcast:        {"broadcast", 2, Virtual},
	ScratchHeader:    {"scratch_header", 1, Virtual},
	Relocation:       {"mov_reloc", 1, Virtual},
	SetControls:      {"set_controls", 2, Virtual},
	LoadLiveChannels: {"load_live_channels", 0, Virtual},
	SchedulingFence:  {"scheduling_fence", Variadic, Virtual},
}

func (op Op) String() string { return ops[op].name }

// Sources returns the number of sources that op takes, or Variadic.
func (op Op) Sources() int { return ops[op].sources }

// Is reports whether op has any of the traits.
func (op Op) Is(traits Trait) bool { return ops[op].traits&traits != 0 }

// Nesting returns how the opcode changes the depth of control flow.
func (op Op) Nesting() int {
	switch op {
	case If, Do:
		return 1
	case EndIf, While:
		return -1
	}
	return 0
}

// IsDerivative reports whether op subtracts within quads.
func (op Op) IsDerivative() bool { return op >= DdxCoarse && op <= DdyFine }
