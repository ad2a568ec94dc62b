package execute

import (
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/machine"
)

// scratchBase is where g0 says that the thread's scratch memory is.
const scratchBase = 0x00abc400

// newDispatch prepares the registers that every thread of a call starts with.
func (e *executor) newDispatch(b *machine.Bindings) *dispatch {
	d := &dispatch{bindings: b, initial: make(registers, grfBase+e.grfSize()+e.mrfSize())}
	d.urb.inBytes = e.Hardware.HasOnlyLSC()
	for at := 0; at < len(d.initial); at += eu.DwordSize {
		d.initial.setDword(at, poison)
	}
	clear(d.initial[grfBase:e.grfAt(e.PayloadRegs, 0)])
	d.initial.setDword(e.grfAt(0, eu.ScratchBaseDword), scratchBase)
	at := e.grfAt(e.PushStart, 0)
	for _, r := range e.Push {
		block := b.UniformBuffer(uint32(r.Block))
		for offset := r.Offset; offset < r.Offset+r.Size; offset += eu.DwordSize {
			d.initial.setDword(at, block.Load(uint32(offset)))
			at += eu.DwordSize
		}
	}
	return d
}

// ShadeVertices runs a thread for each group of vertices.
func (e *executor) ShadeVertices(b *machine.Bindings, vertices []machine.Vertex) error {
	if e.fault != nil {
		return e.fault
	}
	t := &thread{executor: e, dispatch: e.newDispatch(b)}
	for group := range slices.Chunk(vertices, e.Width) {
		t.urb.reset()
		t.start(len(group))
		for c := range group {
			t.deliverVertex(c, &group[c])
		}
		if err := t.makeVertices(len(group), func(c int) *machine.Slots { return &group[c].Out }); err != nil {
			return err
		}
	}
	return nil
}

func (t *thread) deliverVertex(c int, v *machine.Vertex) {
	for slot, input := range t.Inputs {
		var values [4]uint32
		switch {
		case input.Location == eu.SlotVertexIDs:
			values = [4]uint32{v.First, 0, v.ID - v.First, v.Instance}
		case input.Location >= 0:
			values = v.In[input.Location]
		}
		for i, value := range values {
			t.regs.setDword(t.grfAt(t.InputStart+slot*len(values)+i, c), value)
		}
	}
}

// ShadeQuads runs a thread for each group of quads, with the helper pixels enabled.
func (e *executor) ShadeQuads(b *machine.Bindings, p *machine.Primitive, quads []machine.Quad) error {
	if e.fault != nil {
		return e.fault
	}
	t := &thread{executor: e, dispatch: e.newDispatch(b)}
	t.deliverPrimitive(p)
	for group := range slices.Chunk(quads, e.Width/machine.QuadLanes) {
		t.quads = group
		channels := len(t.quads) * machine.QuadLanes
		t.start(channels)
		for _, field := range e.Fields {
			for c := int(field.Group); c < min(channels, int(field.Group)+eu.FieldWidth); c++ {
				t.deliverPixel(field, c)
			}
		}
		t.deliverPositionPlanes(p.Rasterized)
		if err := t.run(); err != nil {
			return err
		}
		for i := range t.quads {
			t.quads[i].Covered &= uint8(t.rendered >> (i * machine.QuadLanes))
		}
	}
	return nil
}

func (t *thread) deliverPrimitive(p *machine.Primitive) {
	t.deliverPolygon(p)
	for slot, input := range t.Inputs {
		var planes [4]machine.Plane
		if input.Location >= 0 {
			planes = p.Planes[input.Location]
		}
		for c, plane := range planes {
			set := func(element int, term uint32) {
				t.initial.setDword(t.grfAt(t.InputStart, 0)+t.PlaneElement(slot*len(planes)+c, element), term)
			}
			set(eu.PlaneI, plane.DX)
			set(eu.PlaneJ, plane.DY)
			set(eu.PlaneConstant, plane.Origin)
		}
	}
}

// deliverPolygon says which way the primitive faces, and to which layer it goes.
func (t *thread) deliverPolygon(p *machine.Primitive) {
	const backFacing, triangleList = 1 << 15, 4
	back := uint32(1)
	if p.FrontFacing {
		back = 0
	}
	switch pixels := &t.Hardware.Pixels; {
	case pixels.QuadsInHeader:
		word := back<<eu.BackFacingBit | p.Layer()
		for group := 0; group < t.Width; group += eu.FieldWidth {
			words := t.Field(eu.PixelQuads, 0, group, eu.UW).FromChannel(eu.PolygonWord)
			t.initial.setDword(grfBase+words.Start(), word|word<<eu.HalfBits)
		}
	case pixels.PolygonInG1:
		t.initial.setDword(t.grfAt(1, 1), triangleList|back*backFacing|p.Layer()<<eu.HalfBits)
	default:
		t.initial.setDword(t.grfAt(0, 0), triangleList|back*backFacing|p.Layer()<<eu.HalfBits)
	}
}

// pixel returns the quad of one of the thread's channels, and its lane there.
func (t *thread) pixel(c int) (*machine.Quad, int) {
	return &t.quads[c/machine.QuadLanes], c % machine.QuadLanes
}

func (t *thread) deliverPixel(field eu.Field, channel int) {
	const firstQuadDword, coveredDword = 2, 7
	quad, lane := t.pixel(channel)
	reg := int(field.Reg)
	c := channel - int(field.Group)
	covered := uint32(quad.Covered >> lane & 1)
	switch field.Kind {
	case eu.PixelQuads:
		corner := uint32(uint16(quad.X)) | uint32(quad.Y)<<16
		t.regs.setDword(t.grfAt(reg, firstQuadDword+c/machine.QuadLanes)+int(field.Byte), corner)
		mask := t.grfAt(reg, coveredDword) + int(field.Byte)
		t.regs.setDword(mask, t.regs.dword(mask)|covered<<c)
	case eu.Barycentric:
		kind := barycentricKind(field.Mode >= eu.LinearPixel)
		t.setBarycentric(t.grfAt(reg, 0), c, quad.Barycentric[kind][lane])
	case eu.SourceDepth:
		t.regs.setFloat(t.grfAt(reg, c), quad.Depth[lane])
	case eu.SourceW:
		t.regs.setFloat(t.grfAt(reg, c), quad.W[lane])
	case eu.CoverageMask:
		t.regs.setDword(t.grfAt(reg, c), covered)
	}
}

func barycentricKind(linear bool) int {
	if linear {
		return machine.Linear
	}
	return machine.Perspective
}

// setBarycentric writes a channel's coordinates as PLN reads them.
func (t *thread) setBarycentric(base, c int, coordinates [2]float32) {
	perReg := t.DwordsPerReg()
	for i, value := range coordinates {
		reg := c/perReg*2 + i
		t.regs.setFloat(base+(reg*perReg+c%perReg)*eu.DwordSize, value)
	}
}
