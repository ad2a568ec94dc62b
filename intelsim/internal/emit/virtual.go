package emit

import (
	"math"
	"math/bits"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

const quad = 4

func (e *emitter) expand(b eu.Builder, in *eu.Inst) {
	switch {
	case in.Op.IsDerivative():
		e.derivative(b, in)
	case in.Op == eu.PixelX:
		like(in, b.Mov(in.Dst, in.Src[0].Region(2*quad, quad, 1)))
	case in.Op == eu.PixelY:
		firstY := in.Src[0].Plus(quad * in.Src[0].Type.Size())
		like(in, b.Mov(in.Dst, firstY.Region(2*quad, quad, 1)))
	case in.Op == eu.PackHalf:
		e.packHalf(b, in)
	case in.Op == eu.MovIndirect:
		e.movIndirect(b, in)
	case in.Op == eu.Broadcast:
		e.broadcast(b.Unmasked(1), in)
	case in.Op == eu.Filler:
		b.Emit(eu.Nop, eu.Reg{})
	case in.Op == eu.QuadSwizzle:
		like(in, b.Mov(in.Dst, in.Src[0]))
	case in.Op == eu.SelectEnabled:
		b.Mov(in.Dst, in.Src[1])
		b.Mov(in.Dst, in.Src[0]).NoMask = false
	case in.Op == eu.Relocation:
		like(in, b.Mov(in.Dst, in.Src[0]))
	case in.Op == eu.SetControls:
		e.setControls(b, in)
	case in.Op == eu.ScratchHeader:
		scratchHeader(b, in.Dst, in.Src[0])
	case in.Op == eu.LoadLiveChannels:
		loadLiveChannels(b, in)
	case in.Op == eu.SchedulingFence:
		e.fence(b, in)
	default:
		// The validator reports an opcode that should have been lowered.
		b.Append(*in)
	}
}

func loadLiveChannels(b eu.Builder, in *eu.Inst) *eu.Inst {
	enabled := eu.Arch(eu.ARFChannelMask, eu.UD).Component(0)
	return b.Unmasked(1).Mov(eu.Flag(int(in.FlagSub)).As(eu.UD), enabled)
}

// readState reads ce0 or sr0 after all that came before, and lets nothing start until it has.
func (e *emitter) readState(b eu.Builder, in *eu.Inst) {
	if in.SWSB.Mode != eu.TokenNone {
		b.SyncOn(in.SWSB)
	}
	if in.Op == eu.LoadLiveChannels {
		loadLiveChannels(b, in).SWSB = e.afterPrevious()
		b.SyncOn(e.afterPrevious())
		return
	}
	b.Append(*in).SWSB = e.afterPrevious()
	b.Emit(eu.And, in.Dst, in.Dst, eu.ImmUD(math.MaxUint32)).SWSB = e.afterPrevious()
}

func scratchHeader(b eu.Builder, header, g0 eu.Reg) {
	b.Mov(header, eu.ImmUD(0))
	one := b.Unmasked(1)
	keep := func(dword int, mask uint32) {
		one.Emit(eu.And, header.Component(dword), g0.Component(dword), eu.ImmUD(mask))
	}
	keep(eu.ScratchSizeDword, eu.ScratchSizeMask)
	keep(eu.ScratchBaseDword, eu.ScratchBaseMask)
}

// like gives the instruction that writes the result the controls of the virtual one.
func like(virtual, last *eu.Inst) *eu.Inst {
	last.CopyPredicate(virtual)
	last.Saturate, last.Cond = virtual.Saturate, virtual.Cond
	return last
}

// packHalf converts into the low word twice, since a conversion cannot write the high one.
func (e *emitter) packHalf(b eu.Builder, in *eu.Inst) {
	const wordBits = 16
	convert := eu.F32To16
	dst := in.Dst.As(eu.UD)
	low := dst.Subscript(eu.W, 0)
	if e.program.Hardware.ALU.Halves == platform.HalfType {
		convert = eu.Mov
		low = low.As(eu.HF)
	}
	like(in, b.Emit(convert, low, in.Src[1]))
	like(in, b.Emit(eu.Shl, dst, dst, eu.ImmUD(wordBits))).SWSB = e.afterPrevious()
	like(in, b.Emit(convert, low, in.Src[0])).SWSB = e.afterPrevious()
}

// setControls clears the fields and then sets them. The hardware does not see that other instructions
// depend on cr0, so each step waits for the one before. [via Mesa: SKL PRM 7, p. 760]
func (e *emitter) setControls(b eu.Builder, in *eu.Inst) {
	cr0 := eu.Arch(eu.ARFControl, eu.UD)
	values, fields := uint32(in.Src[0].Bits()), uint32(in.Src[1].Bits())
	b.Emit(eu.And, cr0, cr0.Component(0), eu.ImmUD(^fields)).SWSB = e.afterPrevious()
	if values&fields != 0 {
		b.Emit(eu.Or, cr0, cr0.Component(0), eu.ImmUD(values&fields)).SWSB = e.afterPrevious()
	}
	if e.program.Hardware.NeedsAnnotations() {
		b.SyncOn(e.afterPrevious())
	}
}

// moveBits moves as unsigned integers, and a quadword by halves on a chip that has none, or none across channels.
// The first move waits as the annotation says, and each has the controls of the virtual instruction.
func moveBits(b eu.Builder, in *eu.Inst, src eu.Reg, wait eu.SWSB) {
	t := in.Dst.Type.Raw()
	isAligned := b.Program.Hardware.Regions.Aligned && !src.IsScalar()
	if !b.Program.HasType(t) || t.IsLong() && isAligned {
		t = eu.UD
	}
	for i := range in.Dst.Type.Size() / t.Size() {
		like(in, b.Mov(in.Dst.Subscript(t, i), src.Subscript(t, i))).SWSB = wait
		wait = eu.SWSB{}
	}
}

// indirect returns the operand that reads an instruction's first source at the addresses in a0, plus an offset.
func (e *emitter) indirect(in *eu.Inst, offset int) eu.Reg {
	table := in.Src[0]
	r := eu.G0(table.Type).Plus(offset)
	r.Mode = eu.Indirect
	return r.Reaching(table.Start(), table.Start()+e.program.SizeRead(in, 0))
}

func (e *emitter) movIndirect(b eu.Builder, in *eu.Inst) {
	table := in.Src[0]
	offsets := in.Src[1]
	if offsets.File == eu.Imm {
		moveBits(b, in, table.Plus(int(offsets.Bits())), eu.SWSB{})
		return
	}
	addresses := address.As(eu.UW)
	base := eu.ImmUW(uint16(table.Start()))
	if !e.program.Hardware.HasMRFs() {
		// The hardware follows the addresses of disabled channels too. [Mesa]
		b.Unmasked(b.ExecSize).Mov(addresses, base)
	}
	b.Emit(eu.Add, addresses, offsets.Subscript(eu.UW, 0), base)
	moveBits(b, in, e.indirect(in, 0), e.afterPrevious())
}

// maxIndirectOffset bounds the immediate that an indirect operand adds. [Mesa]
const maxIndirectOffset = 512

func (e *emitter) broadcast(b eu.Builder, in *eu.Inst) {
	values := in.Src[0]
	channel := in.Src[1]
	switch {
	case values.IsScalar():
		moveBits(b, in, values, eu.SWSB{})
		return
	case channel.File == eu.Imm:
		moveBits(b, in, values.Component(int(channel.Bits())), eu.SWSB{})
		return
	}
	log2Stride := bits.TrailingZeros(uint(values.ByteStride()))
	b.Emit(eu.Shl, address, channel.Component(0), eu.ImmUD(uint32(log2Stride)))
	near := values.Start() % maxIndirectOffset
	if far := values.Start() - near; far > 0 {
		b.Emit(eu.Add, address, address, eu.ImmUD(uint32(far))).SWSB = e.afterPrevious()
	}
	moveBits(b, in, e.indirect(in, near).Strided(0), e.afterPrevious())
}

// fence stalls until its sources are written.
func (e *emitter) fence(b eu.Builder, in *eu.Inst) {
	sources := e.program.Sources(in)
	if e.program.Hardware.NeedsAnnotations() && len(sources) > 0 {
		b.SyncOn(in.SWSB)
		return
	}
	for _, src := range sources {
		b.Mov(eu.Null(eu.UW), src.As(eu.UW))
	}
}
