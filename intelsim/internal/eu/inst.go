// Package eu describes programs for Intel's execution units: operands,
// instructions, messages, and the registers that a thread starts with. One
// representation serves from instruction selection to the final program.
package eu

// Inst is one instruction. It holds no pointer, and is copied freely, except
// that a copy shares the sources of a variadic opcode: see Program.Clone.
type Inst struct {
	Op       Op
	ExecSize uint8 // channels
	Group    uint8 // the first channel, for the execution mask and the flags
	NoMask   bool  // runs whatever the execution mask says
	Saturate bool
	Cond     Cond
	Pred     Pred
	Invert   bool  // inverts the predicate
	FlagSub  uint8 // 16-bit flag subregister of Pred and Cond; channel c uses bit 16*FlagSub+Group+c
	Header   uint8 // leading whole registers of a LoadPayload, or of a send's payload
	// Swizzle is 0, or makes this an Align16 instruction: two bits per channel of a
	// quad, lowest first, pick that channel's element of the source's quad.
	Swizzle   [2]Swizzle
	NumSrc    uint8
	Sync      SyncFunc
	SWSB      SWSB
	Compacted bool
	Spill     bool // made by the register allocator

	Written int32 // bytes that the destination covers
	Line    int32 // source line, or 0
	listEnd int32 // where a variadic opcode's sources end in Program.operands, or 0

	Dst Reg
	Src [3]Reg // unused by variadic opcodes; Program.Sources serves every opcode
	Msg Message
}

// Swizzle picks elements within each group of four channels.
type Swizzle uint16

const swizzlePresent Swizzle = 1 << 8

// MakeSwizzle returns the swizzle that gives a quad's channels these elements.
func MakeSwizzle(x, y, z, w int) Swizzle { return swizzlePresent | Swizzle(x|y<<2|z<<4|w<<6) }

// Element returns the element that channel c reads.
func (s Swizzle) Element(c int) int {
	if s == 0 {
		return c
	}
	quadStart, lane := c&^3, c&3
	return quadStart | int(s>>(2*lane))&3
}

// Predicate makes the instruction depend on its flag, and returns it.
func (in *Inst) Predicate(invert bool) *Inst {
	in.Pred, in.Invert = PredNormal, invert
	return in
}

// CopyPredicate makes the instruction depend on its flag as another does.
func (in *Inst) CopyPredicate(from *Inst) {
	in.Pred = from.Pred
	in.Invert = from.Invert
	in.FlagSub = from.FlagSub
}

// IsSend reports whether the instruction is a message, logical or real.
func (in *Inst) IsSend() bool { return in.Op == Send || in.Op == Logical }

// BuildsHeader reports whether a send that is not yet final stands for the moves
// that fill its header too, as Sandy Bridge's loads do. Until then Msg.Offset
// holds the address, or the sampler's control dword.
func (in *Inst) BuildsHeader() bool {
	isLoad := in.Msg.Kind == Sample || in.Msg.Kind == BlockLoad
	return isLoad && in.Header > 0 && in.Src[SendPayload].File == MRF
}

// EOT reports whether the instruction ends the thread.
func (in *Inst) EOT() bool { return in.Msg.EOT }

// HasSideEffects reports whether the instruction does more than write its
// destination and flags. Control flow and halts are not counted.
func (in *Inst) HasSideEffects() bool {
	switch in.Op {
	case Send, Logical:
		return in.Msg.EOT || in.Msg.Kind.HasSideEffects()
	case Sync, Wait, SchedulingFence, SetControls:
		return true
	}
	return false
}

// IsVolatile reports whether the instruction reads memory that may change.
func (in *Inst) IsVolatile() bool {
	mayChange := in.Msg.Space.Writable() || in.Msg.Kind == URBRead
	return in.IsSend() && mayChange && !in.Msg.Kind.HasSideEffects()
}

// SkipsChannels reports whether a predicate leaves some channels of the destination as they were.
func (in *Inst) SkipsChannels() bool { return in.Pred != PredNone && in.Op != Sel }

// UsesAccumulator reports whether the accumulator is an implicit source and destination.
func (in *Inst) UsesAccumulator() bool { return in.Op == Mach }

// ReadsAccumulator reports whether it is an implicit source.
func (in *Inst) ReadsAccumulator() bool { return in.Op == Mach || in.Op == Mac }

// Gathers reports whether a send has sources from SendGathered on. Only Program.Sources has its sources then.
func (in *Inst) Gathers() bool { return in.Op == Send && in.NumSrc > SendGathered }
