package emit

import (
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
		like(in, b.Mov(in.Dst, in.Src[0].Plus(quad*in.Src[0].Type.Size()).Region(2*quad, quad, 1)))
	case in.Op == eu.PackHalf:
		e.packHalf(b, in)
	case in.Op == eu.MovIndirect:
		e.movIndirect(b, in)
	case in.Op == eu.Broadcast:
		e.broadcast(b.Unmasked(1), in)
	case in.Op == eu.SelectEnabled:
		b.Mov(in.Dst, in.Src[1])
		b.Mov(in.Dst, in.Src[0]).NoMask = false
	case in.Op == eu.Relocation:
		like(in, b.Mov(in.Dst, in.Src[0]))
	case in.Op == eu.ScratchHeader:
		scratchHeader(b, in.Dst, in.Src[0])
	case in.Op == eu.LoadLiveChannels:
		b.Unmasked(1).Mov(eu.Flag(int(in.FlagSub)).As(eu.UD), eu.Arch(eu.ARFChannelMask, eu.UD).Component(0))
	case in.Op == eu.SchedulingFence:
		e.fence(b, in)
	default:
		// The validator reports an opcode that should have been lowered.
		b.Append(*in)
	}
}

func scratchHeader(b eu.Builder, header, g0 eu.Reg) {
	b.Mov(header, eu.ImmUD(0))
	one := b.Unmasked(1)
	one.Emit(eu.And, header.Component(eu.ScratchSizeDword), g0.Component(eu.ScratchSizeDword), eu.ImmUD(eu.ScratchSizeMask))
	one.Emit(eu.And, header.Component(eu.ScratchBaseDword), g0.Component(eu.ScratchBaseDword), eu.ImmUD(eu.ScratchBaseMask))
}

// like gives the instruction that writes the result the controls of the virtual one.
func like(virtual, last *eu.Inst) *eu.Inst {
	last.Pred = virtual.Pred
	last.Invert = virtual.Invert
	last.FlagSub = virtual.FlagSub
	last.Saturate, last.Cond = virtual.Saturate, virtual.Cond
	return last
}

// differences gives, for each derivative, the pixel of the quad that each
// channel subtracts, and the one that it subtracts from.
var differences = [...][2][quad]int{
	eu.DdxCoarse: {{0, 0, 0, 0}, {1, 1, 1, 1}},
	eu.DdxFine:   {{0, 0, 2, 2}, {1, 1, 3, 3}},
	eu.DdyCoarse: {{0, 0, 0, 0}, {2, 2, 2, 2}},
	eu.DdyFine:   {{0, 1, 0, 1}, {2, 3, 2, 3}},
}

func (e *emitter) derivative(b eu.Builder, in *eu.Inst) {
	regions := &e.program.Hardware.Regions
	src := in.Src[0]
	pixels := differences[in.Op]
	far := src.FromChannel(pixels[1][0])
	switch {
	case src.IsScalar():
		like(in, b.Emit(eu.Add, in.Dst, src.Neg(), src))
	case regions.RigidHalves || regions.Align16 && in.Op == eu.DdyFine:
		add := like(in, b.Emit(eu.Add, in.Dst, src.Neg(), src))
		for i, p := range pixels {
			add.Swizzle[i] = eu.MakeSwizzle(p[0], p[1], p[2], p[3])
		}
	case in.Op == eu.DdyFine:
		// No Align1 region repeats each pair once, so every quad takes an instruction.
		for q := range b.ExecSize / quad {
			row := func(r eu.Reg) eu.Reg { return r.FromChannel(q*quad).Region(0, 2, 1) }
			like(in, b.Slice(quad, q).Emit(eu.Add, in.Dst.FromChannel(q*quad), row(src).Neg(), row(far)))
		}
	case in.Op == eu.DdyCoarse:
		like(in, b.Emit(eu.Add, in.Dst, src.Region(quad, quad, 0).Neg(), far.Region(quad, quad, 0)))
	default:
		width := quad
		if in.Op == eu.DdxFine {
			width = 2
		}
		like(in, b.Emit(eu.Add, in.Dst, far.Region(width, width, 0), src.Region(width, width, 0).Neg()))
	}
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

// raw returns r with the unsigned type of its size.
func raw(r eu.Reg) eu.Reg { return r.As(eu.IntType(r.Type.Size(), false)) }

// indirect returns the operand that reads at the addresses in a0, plus an offset.
func indirect(t eu.Type, offset int) eu.Reg {
	r := eu.G0(t).Plus(offset)
	r.Indirect = true
	return r
}

func (e *emitter) movIndirect(b eu.Builder, in *eu.Inst) {
	dst := raw(in.Dst)
	table := raw(in.Src[0])
	offsets := in.Src[1]
	if offsets.File == eu.Imm {
		like(in, b.Mov(dst, table.Plus(int(offsets.Bits()))))
		return
	}
	addresses := address.As(eu.UW)
	base := eu.ImmUW(uint16(table.Start()))
	if !e.program.Hardware.HasMRFs() {
		// The hardware follows the addresses of disabled channels too.
		b.Unmasked(b.ExecSize).Mov(addresses, base)
	}
	b.Emit(eu.Add, addresses, offsets.Subscript(eu.UW, 0), base)
	like(in, b.Mov(dst, indirect(table.Type, 0))).SWSB = e.afterPrevious()
}

// maxIndirectOffset bounds the immediate that an indirect operand adds.
const maxIndirectOffset = 512

func (e *emitter) broadcast(b eu.Builder, in *eu.Inst) {
	dst := raw(in.Dst)
	values := raw(in.Src[0])
	channel := in.Src[1]
	switch {
	case values.IsScalar():
		b.Mov(dst, values)
		return
	case channel.File == eu.Imm:
		b.Mov(dst, values.Component(int(channel.Bits())))
		return
	}
	b.Emit(eu.Shl, address, channel.Component(0), eu.ImmUD(uint32(bits.TrailingZeros(uint(values.ByteStride())))))
	near := values.Start() % maxIndirectOffset
	if far := values.Start() - near; far > 0 {
		b.Emit(eu.Add, address, address, eu.ImmUD(uint32(far))).SWSB = e.afterPrevious()
	}
	b.Mov(dst, indirect(values.Type, near).Strided(0)).SWSB = e.afterPrevious()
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
