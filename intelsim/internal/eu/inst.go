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
	AccWrite bool  // the result also goes to the accumulator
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
	return c&^3 | int(s>>(c&3*2))&3
}

// SyncFunc is what a Sync instruction waits for, besides its annotation.
type SyncFunc uint8

// The sync functions.
const (
	SyncNop SyncFunc = iota
	SyncAllRead
	SyncAllWrite
	SyncBarrier
)

// Pipe is an in-order pipeline that a scoreboard distance counts in.
type Pipe uint8

// The pipes. PipeNone is the only one before DG2.
const (
	PipeNone Pipe = iota
	PipeFloat
	PipeInt
	PipeLong
	PipeAll
)

// TokenMode says what an instruction does with a scoreboard token.
type TokenMode uint8

// The token modes.
const (
	TokenNone TokenMode = iota
	TokenSrc            // waits until the token's holder has read its sources
	TokenDst            // waits until it has written its destination
	TokenSet            // holds the token
)

// Tokens is the number of scoreboard tokens.
const Tokens = 16

// SWSB is a software scoreboard annotation.
type SWSB struct {
	Distance uint8 // waits for the in-order instruction this far back; 0 for none
	Pipe     Pipe
	Mode     TokenMode
	Token    uint8
}

// Predicate makes the instruction depend on its flag, and returns it.
func (in *Inst) Predicate(invert bool) *Inst {
	in.Pred, in.Invert = PredNormal, invert
	return in
}

// IsSend reports whether the instruction is a message, logical or real.
func (in *Inst) IsSend() bool { return in.Op == Send || in.Op == Logical }

// BuildsHeader reports whether a send that is not yet final stands for the moves
// that fill its header too, as Sandy Bridge's loads do. Until then Msg.Offset
// holds the address, or the sampler's control dword.
func (in *Inst) BuildsHeader() bool {
	return in.Header > 0 && in.Src[SendPayload].File == MRF && (in.Msg.Kind == Sample || in.Msg.Kind == BlockLoad)
}

// EOT reports whether the instruction ends the thread.
func (in *Inst) EOT() bool { return in.Msg.EOT }

// HasSideEffects reports whether the instruction does more than write its
// destination and flags. Control flow and halts are not counted.
func (in *Inst) HasSideEffects() bool {
	switch in.Op {
	case Send, Logical:
		return in.Msg.EOT || in.Msg.Kind.HasSideEffects()
	case Sync, Wait, SchedulingFence:
		return true
	}
	return false
}

// IsVolatile reports whether the instruction reads memory that may change.
func (in *Inst) IsVolatile() bool {
	return in.IsSend() && in.Msg.Space.Writable() && !in.Msg.Kind.HasSideEffects()
}

// IsPartialWrite reports whether some bytes of the registers that the
// instruction touches keep their value, even with every channel enabled.
func (in *Inst) IsPartialWrite() bool {
	if in.Pred != PredNone && in.Op != Sel || in.Dst.Offset%RegSize != 0 {
		return true
	}
	if in.Op == Send || in.Op == Undef {
		return in.Written%RegSize != 0
	}
	return int(in.ExecSize)*in.Dst.Type.Size() < RegSize || !in.Dst.IsContiguous()
}

// RegsWritten returns how many registers the destination touches.
func (in *Inst) RegsWritten() int { return regsTouched(&in.Dst, int(in.Written)) }

func regsTouched(r *Reg, size int) int {
	if size == 0 {
		return 0
	}
	if r.Stride > 1 && r.Width == 0 {
		size = max(size-int(r.Stride-1)*types[r.Type].size, 1) // the gap after the last element
	}
	return int((uint(r.Offset)%RegSize + uint(size) + RegSize - 1) / RegSize)
}

// ReadsAccumulator reports whether the accumulator is an implicit source.
func (in *Inst) ReadsAccumulator() bool { return in.Op == Mach }

// WritesAccumulator reports whether the accumulator is an implicit destination.
func (in *Inst) WritesAccumulator() bool {
	return in.AccWrite || in.Op == Mach
}

// MayUseFlags is a quick test that fails for most instructions, and never for one
// that reads or writes a flag.
func (in *Inst) MayUseFlags() bool {
	return uint8(in.Pred)|uint8(in.Cond) != 0 || in.Op >= FindLiveChannel ||
		in.Dst.File == ARF || in.Src[0].File == ARF || in.Src[1].File == ARF || in.Src[2].File == ARF
}

// FlagsRead returns the bytes of the flag registers that the instruction reads,
// one bit each: 0 and 1 are f0.0.
func (in *Inst) FlagsRead() uint8 {
	var mask uint8
	if in.Pred != PredNone {
		mask = in.channelFlags(in.Pred.GroupSize())
	}
	for i := range in.Src {
		if src := &in.Src[i]; src.IsArch(ARFFlag) {
			mask |= byteMask(int(src.Offset), src.Span(int(in.ExecSize)))
		}
	}
	return mask
}

// FlagsWritten returns the bytes of the flag registers that the instruction
// writes, as FlagsRead does.
func (in *Inst) FlagsWritten() uint8 {
	switch {
	case in.Op == FindLiveChannel || in.Op == LoadLiveChannels:
		return in.channelFlags(32)
	case in.Cond != CondNone && in.Op != Sel && in.Op != If && in.Op != While:
		return in.channelFlags(1)
	case in.Dst.IsArch(ARFFlag):
		return byteMask(int(in.Dst.Offset), int(in.Written))
	}
	return 0
}

// channelFlags returns the flag bytes of the instruction's channels, widened
// to whole groups.
func (in *Inst) channelFlags(group int) uint8 {
	first := (int(in.FlagSub)*16 + int(in.Group)) &^ (group - 1)
	end := first + max(int(in.ExecSize), group)
	return byteMask(first/8, (end+7)/8-first/8)
}

func byteMask(first, count int) uint8 { return uint8((1<<count - 1) << first) }

// Sources returns the instruction's sources, which may be changed in place.
// The slice is valid until the next variadic instruction is made.
func (p *Program) Sources(in *Inst) []Reg {
	if in.listEnd != 0 {
		return p.operands[in.listEnd-int32(in.NumSrc) : in.listEnd]
	}
	return in.Src[:in.NumSrc]
}

// SetSources gives the instruction a copy of the sources. Set its opcode first.
func (p *Program) SetSources(in *Inst, sources ...Reg) {
	var inline [3]Reg
	in.NumSrc, in.listEnd = uint8(len(sources)), 0
	if in.Op.Sources() == Variadic {
		p.operands = append(p.operands, sources...)
		in.listEnd = int32(len(p.operands))
	} else {
		copy(inline[:], sources)
	}
	in.Src = inline
}

// Clone returns a copy of the instruction with sources of its own.
func (p *Program) Clone(in *Inst) Inst {
	clone := *in
	p.SetSources(&clone, p.Sources(in)...)
	return clone
}

// ReadsRegions reports whether each source covers just its region, as in most instructions.
func (in *Inst) ReadsRegions() bool { return in.Op < Pln }

// SizeRead returns the bytes that source i covers.
func (p *Program) SizeRead(in *Inst, i int) int {
	src := &p.Sources(in)[i]
	switch {
	case src.File == None:
		return 0
	case in.ReadsRegions():
		return src.Span(int(in.ExecSize))
	case in.Op == Send && i == SendPayload:
		return int(in.Msg.Length) * RegSize
	case in.Op == Send && i == SendPayload2:
		return int(in.Msg.Length2) * RegSize
	case in.Op == Logical:
		return int(in.Msg.Args[i]) * src.Span(int(in.ExecSize))
	case in.Op == LoadPayload && i < int(in.Header):
		whole := src.As(UD)
		return whole.Span(DwordsPerReg)
	case in.Op == Pln && i == 0:
		return PlaneSize
	case in.Op == Pln, in.Op == PixelX, in.Op == PixelY:
		return 2 * src.Span(int(in.ExecSize))
	case in.Op == MovIndirect && i == 0:
		return int(in.Src[2].Bits())
	case in.Op == Broadcast && i == 0:
		return src.Span(p.Width)
	}
	return src.Span(int(in.ExecSize))
}

// RegsRead returns how many registers source i touches.
func (p *Program) RegsRead(in *Inst, i int) int {
	src := &p.Sources(in)[i]
	switch {
	case src.File == Imm || src.File == None:
		return 0
	case in.ReadsRegions() && src.Width == 0:
		return src.LinearRegs(in.ExecSize)
	}
	return regsTouched(src, p.SizeRead(in, i))
}

// PayloadSize returns the bytes of a LoadPayload's destination that source i fills.
func (in *Inst) PayloadSize(i int, src Reg) int {
	if i < int(in.Header) {
		return RegSize
	}
	return int(in.ExecSize) * src.Type.Size() * int(in.Dst.Stride)
}
