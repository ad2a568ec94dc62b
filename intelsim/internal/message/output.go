package message

import "nirlab/intelsim/internal/eu"

// The two-register header of render-target messages.
const (
	renderHeaderRegs   = 2
	headerTarget       = 2  // dword
	headerPolygon      = 9  // dword
	headerLivePixels   = 15 // dword
	renderWriteOnlyBit = 0xf << 11
)

func (l *lowering) renderWrite() {
	l.Unit = eu.UnitRender
	p := l.program
	var v values
	if l.program.Discards && !p.Hardware.Pixels.HeaderlessKill || (l.DualSource || l.Multiple) && !p.Hardware.Pixels.HeaderlessTargets {
		header, one := l.renderHeader(), l.b.Unmasked(1)
		if l.Surface > 0 {
			one.Mov(header.Component(headerTarget), eu.ImmUD(uint32(l.Surface)))
		}
		if l.program.Discards {
			one.Mov(header.Component(headerLivePixels).As(eu.UW), l.livePixels())
		}
		v.add(header)
		v.add(header.Plus(eu.RegSize))
	}
	l.header = v.n
	if l.SampleMask {
		mask, unmasked := l.program.NewVGRF(1, eu.UD), l.b
		unmasked.NoMask = true
		l.b.Undef(mask)
		words := l.component(SampleMask, 0).As(eu.UD).Subscript(eu.UW, 0)
		unmasked.Mov(mask.As(eu.UW).FromChannel(l.b.Group%eu.FieldWidth), words)
		v.add(mask)
	}
	whole := v.n
	l.addArg(&v, Data)
	l.addArg(&v, SecondColor)
	l.addArg(&v, Depth)

	if !p.Hardware.HasMRFs() {
		l.payload, l.Length = l.gather(&v, whole, eu.F)
		return
	}
	l.payload = messageRegister(renderMRF, eu.F)
	l.Length = uint8(l.b.LoadPayload(l.payload, whole, v.list[:v.n]...).RegsWritten())
}

// renderHeader returns a copy of g0 and of the send's quads.
func (l *lowering) renderHeader() eu.Reg {
	header := l.program.NewVGRF(renderHeaderRegs, eu.UD)
	if l.b.Group < eu.FieldWidth {
		l.b.Unmasked(16).Mov(header, threadHeader())
	} else {
		l.b.Unmasked(8).LoadPayload(header, 0, threadHeader(), l.program.Field(eu.PixelQuads, 0, l.b.Group, eu.UD))
	}
	return header
}

func (l *lowering) renderRead() {
	header, one := l.renderHeader(), l.b.Unmasked(1)
	if l.b.Group >= eu.FieldWidth && l.program.Hardware.Pixels.PolygonInG1 {
		one.Mov(header.Component(headerPolygon), eu.Fixed(1, eu.UD).Component(1))
	}
	one.Emit(eu.And, header.Component(0), header.Component(0), eu.ImmUD(^uint32(renderWriteOnlyBit)))
	l.Unit, l.payload, l.header, l.Length = eu.UnitRender, header, renderHeaderRegs, renderHeaderRegs
}

func (l *lowering) urbWrite() {
	var v values
	l.addArg(&v, Address)
	l.addArg(&v, Data)
	l.Unit, l.header = eu.UnitURB, 1
	l.payload, l.Length = l.gather(&v, l.header, eu.F)
}

func (l *lowering) interpolate() {
	l.Unit = eu.UnitInterpolator
	if !l.PerChannel {
		// A message cannot be empty.
		l.payload, l.Length = threadHeader(), 1
		return
	}
	var v values
	l.addArg(&v, Address)
	l.payload, l.Length = l.gather(&v, 0, eu.D)
}
