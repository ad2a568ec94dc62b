package message

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
	"nirlab/internal/ir"
)

// Places in a header, and in a descriptor. [Mesa]
const (
	headerPixelMask = 7 // dword
	lscSurfaceShift = 24
)

// memory lowers loads, stores and atomics on buffers, images, shared memory and scratch.
func (l *lowering) memory() {
	l.Unit = l.memoryUnit()
	var first, second values
	maskInHeader := l.Space == eu.SpaceImage && !l.program.Hardware.Memory.HeaderlessImages
	switch {
	case maskInHeader:
		first.add(l.imageHeader())
	case l.Space == eu.SpaceScratch && !l.Unit.IsLSC():
		first.add(l.b.ScratchHeader())
	}
	l.header = first.n

	// A split send takes two of header, address and data as they are.
	isLate := l.program.Release.Selection.Messages.LateSplits
	switch split := l.program.Hardware.HasSplitSends() && (l.Unit.IsLSC() || !isLate); {
	case split && l.header == 0:
		l.addArg(&first, Address)
		l.addArg(&second, Data)
	case split && l.Args[Data] == 0:
		l.addArg(&second, Address)
	default:
		l.addArg(&first, Address)
		l.addArg(&first, Data)
	}
	switch address := first.list[0]; {
	case first.n == l.header:
		l.payload = address
		l.Length = 1
	case isLate && l.Unit.IsLSC() && l.Space != eu.SpaceUniform && l.isPayload(address):
		l.payload = address
		l.Length = uint8(l.program.RegsFor(first.n * address.Span(l.b.ExecSize)))
	default:
		l.payload, l.Length = l.gather(&first, l.header, eu.UD)
	}
	l.payload2, l.Length2 = l.gather(&second, 0, eu.UD)

	if l.masksHelpers() && !maskInHeader {
		l.predicateOnLivePixels()
	}
	if l.Space == eu.SpaceScratch {
		l.descriptor = l.sources[Surface]
	} else {
		l.surfaceDescriptor()
	}
}

// isPayload reports whether a send can read a value where it is.
func (l *lowering) isPayload(r eu.Reg) bool {
	fillsRegisters := l.program.SubRegOf(&r) == 0 && r.Span(l.b.ExecSize)%l.program.RegSize() == 0
	return r.File == eu.VGRF && r.IsContiguous() && !r.HasModifiers() && fillsRegisters
}

func (l *lowering) memoryUnit() eu.Unit {
	p := l.program
	switch {
	case l.Space == eu.SpaceImage && p.Hardware.Memory.Port == platform.OneDataPort:
		return eu.UnitRender
	case l.Space == eu.SpaceImage && p.Hardware.HasOnlyLSC():
		return eu.UnitTGM
	case l.Space == eu.SpaceImage:
		return eu.UnitData1
	case p.Hardware.HasLSC() && l.Space == eu.SpaceShared:
		return eu.UnitSLM
	case p.Hardware.HasLSC():
		return eu.UnitUGM
	case l.Scattered && !l.WideAddress || p.Hardware.Memory.Port == platform.OneDataPort:
		return eu.UnitData
	}
	return eu.UnitData1
}

// masksHelpers reports whether helper pixels must be kept from acting.
func (l *lowering) masksHelpers() bool {
	return l.program.Stage == ir.Fragment && l.Kind.HasSideEffects() && l.Space != eu.SpaceScratch
}

// livePixels returns the word whose bits are the live pixels of the send's 16 channels.
func (l *lowering) livePixels() eu.Reg {
	if l.program.HasLiveFlag() {
		return eu.Flag(l.program.SampleMaskFlag() + l.b.Group/eu.FieldWidth)
	}
	return CoveredPixels(l.program, l.b.Group)
}

// CoveredPixels returns the delivered word whose bits are the covered pixels of
// the 16 channels around the given one.
func CoveredPixels(p *eu.Program, channel int) eu.Reg {
	const maskWord = 14
	return p.Field(eu.PixelQuads, 0, channel, eu.UW).Component(maskWord)
}

func (l *lowering) predicateOnLivePixels() {
	flag := l.program.SampleMaskFlag()
	if !l.program.HasLiveFlag() {
		l.b.Unmasked(1).Mov(eu.Flag(flag+l.b.Group/eu.FieldWidth), l.livePixels())
	}
	l.logical.Predicate(false).FlagSub = uint8(flag)
}

// imageHeader returns a header whose last dword masks the send's 16 channels.
func (l *lowering) imageHeader() eu.Reg {
	header := l.b.WholeReg().Value(eu.Mov, eu.UD, eu.ImmD(0))
	mask := eu.ImmD(1<<eu.FieldWidth - 1)
	if l.masksHelpers() {
		mask = l.livePixels()
	}
	l.b.Unmasked(1).Mov(header.Component(headerPixelMask), mask)
	return header
}

// ScratchSurface returns the descriptor by which the LSC finds the thread's scratch memory.
func ScratchSurface(b eu.Builder) eu.Reg {
	if b.Program.Release.Selection.Values.Convergent {
		const handleShift = 4
		once := b.Convergent()
		base := once.Value(eu.And, eu.UD, eu.G0(eu.UD).Component(eu.ScratchBaseDword), eu.ImmUD(eu.ScratchBaseMask))
		return once.Value(eu.Shr, eu.UD, base, eu.ImmUD(handleShift)).Component(0)
	}
	one := b.Unmasked(1)
	handle := one.Temp(eu.UD).Component(0)
	one.Emit(eu.And, handle, eu.G0(eu.UD).Component(eu.ScratchBaseDword), eu.ImmUD(eu.ScratchBaseMask))
	return handle
}

func (l *lowering) surfaceDescriptor() {
	surface := l.sources[Surface]
	one := l.b.Unmasked(1)
	switch {
	case surface.File == eu.None:
	case l.Bindless:
		l.descriptor = inRegister(one, surface).Component(0)
	case surface.File == eu.Imm:
		l.Surface += uint16(surface.Bits() & surfaceMask)
	case l.Unit.IsLSC():
		l.descriptor = one.Value(eu.Shl, eu.UD, surface, eu.ImmUD(lscSurfaceShift)).Component(0)
	default:
		l.descriptor = one.Value(eu.And, eu.UD, surface, eu.ImmUD(surfaceMask)).Component(0)
	}
}

// addressedBlock builds the payload of a block load whose address is an argument.
func (l *lowering) addressedBlock() {
	const owordShift = 4
	whole, one := l.b.WholeReg(), l.b.Unmasked(1)
	address := l.sources[Address]
	if l.program.Hardware.HasLSC() {
		l.Unit = l.memoryUnit()
		l.payload = whole.Temp(address.Type)
		whole.LoadPayload(l.payload, 0, address)
		return
	}
	l.header = 1
	l.logical.ExecSize = uint8(min(int(l.logical.Written)/eu.DwordSize, eu.FieldWidth))
	l.payload = whole.Value(eu.Mov, eu.UD, eu.ImmUD(0))
	place := l.payload.Component(eu.BlockAddressDword)
	switch {
	case l.WideAddress:
		l.Unit = eu.UnitData1
		l.b.Unmasked(2).Mov(l.payload, address.As(eu.UD).Strided(1))
	case l.Space == eu.SpaceShared:
		l.Unit = eu.UnitData
		l.Transposed = false
		one.Emit(eu.Shr, place, inRegister(one, address), eu.ImmUD(owordShift))
	default:
		if l.Space == eu.SpaceStorage {
			l.Unit = eu.UnitData
		}
		one.Mov(place, address)
	}
}

// blockLoad lowers a load of adjacent dwords. Without an argument, its address is in Offset.
func (l *lowering) blockLoad() {
	p := l.program
	whole := l.b.WholeReg()
	l.Unit = eu.UnitConstant
	l.Length = 1
	switch {
	case l.Args[Address] > 0:
		l.addressedBlock()
	case p.Hardware.HasMRFs():
		l.payload = l.program.MRF(eu.BlockLoadMRF, eu.UD)
		l.header = 1
	case p.Hardware.HasLSC():
		l.Unit = eu.UnitUGM
		l.Transposed = true
		l.logical.ExecSize = 1
		l.payload = whole.Value(eu.Mov, eu.UD, eu.ImmUD(uint32(l.Offset)))
		l.Offset = 0
	default:
		l.payload = whole.Value(eu.Mov, eu.UD, eu.G0(eu.UD))
		l.header = 1
		l.b.SetBlockAddress(l.payload, int(l.Offset))
		l.Offset = 0
	}
	l.surfaceDescriptor()
}
