package message

import "nirlab/intelsim/internal/eu"

// The header of render-target messages is a copy of g0, and one of the pixel quads. [Mesa]
const (
	renderHeaderRegs   = 2
	renderWriteOnlyBit = 0xf << 11 // of the first dword
	renderStencilBit   = 1 << 14   // likewise
	headerTarget       = 2         // dword of the first register
	headerPolygon      = 1         // dword of the second
	headerLivePixels   = 7         // likewise
)

func (l *lowering) renderWrite() {
	l.Unit = eu.UnitRender
	p := l.program
	var v values
	namesTarget := (l.DualSource || l.Multiple) && !p.Hardware.Pixels.HeaderlessTargets
	masksPixels := p.Discards && !p.Hardware.Pixels.HeaderlessKill
	if namesTarget || masksPixels {
		header := l.writeHeader()
		v.add(header)
		v.add(p.PlusRegs(header, 1))
	}
	l.header = v.n
	if l.SampleMask {
		v.add(l.sampleMaskWords())
	}
	whole := v.n
	l.addArg(&v, Data)
	l.addArg(&v, SecondColor)
	l.addArg(&v, Depth)
	if l.Stencil {
		v.add(l.stencilBytes())
	}

	if !p.Hardware.HasMRFs() {
		l.payload, l.Length = l.gather(&v, whole, eu.F)
		return
	}
	l.payload = l.program.MRF(renderMRF, eu.F)
	l.Length = uint8(p.RegsWritten(l.b.LoadPayload(l.payload, whole, v.list[:v.n]...)))
}

// writeHeader returns renderHeader with what a write has to add.
func (l *lowering) writeHeader() eu.Reg {
	header := l.renderHeader()
	one := l.b.Unmasked(1)
	if l.Stencil {
		one.Emit(eu.Or, header.Component(0), eu.G0(eu.UD).Component(0), eu.ImmUD(renderStencilBit))
	}
	if l.Surface > 0 {
		one.Mov(header.Component(headerTarget), eu.ImmUD(uint32(l.Surface)))
	}
	if l.program.Discards {
		one.Mov(l.program.PlusRegs(header, 1).Component(headerLivePixels).As(eu.UW), l.livePixels())
	}
	return header
}

// stencilBytes returns one register that starts with the low byte of each channel's stencil value.
func (l *lowering) stencilBytes() eu.Reg {
	value := l.component(Stencil, 0).As(eu.UD)
	if value.File == eu.Imm { // none is a byte
		value = l.b.Value(eu.Mov, eu.UD, value)
	}
	bytes := l.b.Fresh(eu.UD)
	l.b.Unmasked(l.b.ExecSize).Mov(bytes.As(eu.UB), value.Subscript(eu.UB, 0))
	return bytes
}

// sampleMaskWords returns one register with the sample mask of each channel, as a word.
func (l *lowering) sampleMaskWords() eu.Reg {
	mask := l.program.NewVGRF(1, eu.UD)
	unmasked := l.b
	unmasked.NoMask = true
	l.b.Undef(mask)
	words := l.component(SampleMask, 0).As(eu.UD).Subscript(eu.UW, 0)
	unmasked.Mov(mask.As(eu.UW).FromChannel(l.b.Group%(2*l.program.DwordsPerReg())), words)
	return mask
}

// renderHeader returns a copy of g0 and of the send's quads.
func (l *lowering) renderHeader() eu.Reg {
	header := l.program.NewVGRF(renderHeaderRegs, eu.UD)
	if l.b.Group < eu.FieldWidth {
		l.b.Unmasked(renderHeaderRegs*l.program.DwordsPerReg()).Mov(header, eu.G0(eu.UD))
	} else {
		quads := l.program.Field(eu.PixelQuads, 0, l.b.Group, eu.UD)
		l.b.WholeReg().LoadPayload(header, 0, eu.G0(eu.UD), quads)
	}
	return header
}

func (l *lowering) renderRead() {
	header := l.renderHeader()
	one := l.b.Unmasked(1)
	if l.b.Group >= eu.FieldWidth && l.program.Hardware.Pixels.PolygonInG1 {
		one.Mov(l.program.PlusRegs(header, 1).Component(headerPolygon), l.program.GRF(1, eu.UD).Component(1))
	}
	one.Emit(eu.And, header.Component(0), header.Component(0), eu.ImmUD(^uint32(renderWriteOnlyBit)))
	l.Unit = eu.UnitRender
	l.payload = header
	l.header = renderHeaderRegs
	l.Length = renderHeaderRegs
}

// urbThroughCache lowers a load or a store of dwords, whose handles are byte addresses.
func (l *lowering) urbThroughCache() {
	l.Unit = eu.UnitURB
	l.payload, l.Length = l.b.Value(eu.Mov, eu.UD, l.sources[Address]), 1
	var data values
	l.addArg(&data, Data)
	l.payload2, l.Length2 = l.gather(&data, 0, eu.F)
}

func (l *lowering) urb() {
	if l.program.Hardware.HasOnlyLSC() {
		l.urbThroughCache()
		return
	}
	var v values
	l.addArg(&v, Address)
	l.addArg(&v, SlotOffsets)
	l.addArg(&v, ChannelMask)
	l.header = v.n
	l.addArg(&v, Data)
	l.Unit = eu.UnitURB
	l.PerSlot = l.Args[SlotOffsets] > 0
	l.Masked = l.Args[ChannelMask] > 0
	if handles := v.list[0]; v.n == 1 && l.Kind == eu.URBRead && handles.IsContiguous() {
		l.payload, l.Length = handles, 1
		return
	}
	l.payload, l.Length = l.gather(&v, l.header, eu.F)
}

func (l *lowering) interpolate() {
	l.Unit = eu.UnitInterpolator
	if !l.PerChannel {
		// A message cannot be empty.
		l.payload = eu.G0(eu.UD)
		l.Length = 1
		return
	}
	var v values
	l.addArg(&v, Address)
	l.payload, l.Length = l.gather(&v, 0, eu.D)
}
