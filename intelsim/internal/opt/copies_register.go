package opt

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

// readThrough makes source i read the register that c copied, if the instruction can.
func (o *optimizer) readThrough(in *eu.Inst, i int, c *knownCopy) bool {
	src := o.Sources(in)[i]
	if c.partial && in.Op != eu.Mov || c.gathered && o.isPlainGather(in) {
		return false
	}
	direct, ok := compose(src, c)
	if !ok || !o.canRead(in, i, direct) {
		return false
	}
	switch {
	case !c.src.HasModifiers():
	case o.ignoresSign(in, i, c):
		direct.Abs = src.Abs
		direct.Negate = src.Negate
	case !o.canApplyModifiers(in, i, c.src):
		return false
	case src.Type != c.src.Type:
		o.retype(in, c.src.Type)
		direct.Type = c.src.Type
	}
	o.Sources(in)[i] = direct
	return true
}

// compose returns the operand that reads, from a copy's source, what read takes
// from its destination.
func compose(read eu.Reg, c *knownCopy) (eu.Reg, bool) {
	size := c.src.Type.Size()
	offset := int(read.Offset - c.dst.Offset)
	stride := int(read.Stride) * int(c.src.Stride)
	straddlesElements := c.src.Stride != 1 && read.ByteStride()%size != 0
	if read.Type.Size() > size || stride > eu.MaxStride || straddlesElements {
		return eu.Reg{}, false
	}
	start := c.src.FromChannel(offset / size).Plus(offset % size)
	direct := start.As(read.Type).Strided(stride)
	direct.Mode = read.Mode // Mesa leaves the mark with the operand
	if read.Abs {
		direct = direct.Absolute()
	}
	direct.Negate = direct.Negate != read.Negate
	return direct, true
}

// canRead reports whether the instruction could have src, with its region, as source i.
func (o *optimizer) canRead(in *eu.Inst, i int, src eu.Reg) bool {
	switch {
	case in.Op == eu.Send && in.EOT() && !o.fitsLastRegisters(in, i, src):
		return false
	case in.EOT() && src.File != eu.VGRF && o.Release.Optimizer.Copies.VirtualLastSend:
		return false
	case in.Op == eu.LoadReg:
		return src.IsScalar() || src.IsContiguous() && src.Offset == 0
	case in.Op == eu.Pln && i == 1 && !o.canStartBarycentrics(&src):
		return false
	case !in.ReadsPerChannel(i):
		return src.IsContiguous() && o.SubRegOf(&src) == 0
	case in.Op == eu.Logical, in.Op == eu.LoadPayload:
		return true
	case in.Op == eu.MovIndirect, in.Op == eu.Broadcast, in.Op.Is(eu.ThreeSource) && src.Type.IsLong():
		return src.IsContiguous()
	case src.File == eu.GRF && in.Dst.Span(int(in.ExecSize)) > src.Span(int(in.ExecSize)):
		return false
	}
	return o.TakesRegion(in, src)
}

func (o *optimizer) canStartBarycentrics(src *eu.Reg) bool {
	return o.Hardware.ALU.Planes != platform.EvenPLN || src.Start()%(2*o.RegSize()) == 0
}

// fitsLastRegisters reports whether the thread's last send could take src as a
// payload: both payloads are allocated, whole, at the top of the register file.
func (o *optimizer) fitsLastRegisters(in *eu.Inst, i int, src eu.Reg) bool {
	if src.File != eu.VGRF {
		return false
	}
	if in.Gathers() {
		return true
	}
	regs := o.VGRFSize[src.Nr]
	for j, other := range in.Src[:eu.SendDescriptor] {
		if j != i && other.File == eu.VGRF {
			if other.Nr == src.Nr {
				return false
			}
			regs += o.VGRFSize[other.Nr]
		}
	}
	return regs <= o.Release.Optimizer.LastSendRegs
}

// ignoresSign reports whether source i of an AND gives only the lowest bit of an integer.
func (o *optimizer) ignoresSign(in *eu.Inst, i int, c *knownCopy) bool {
	if in.Op != eu.And || !o.Release.Optimizer.Copies.IgnoresSigns {
		return false
	}
	mask := &in.Src[1-i]
	return mask.File == eu.Imm && mask.Bits() == 1 && c.src.Type == eu.D && in.Src[i].Type.Size() == eu.DwordSize
}

// canApplyModifiers reports whether source i could apply the modifiers of a copy's source itself.
func (o *optimizer) canApplyModifiers(in *eu.Inst, i int, copied eu.Reg) bool {
	read := &o.Sources(in)[i]
	switch {
	case copied.Negate && !copied.Type.IsSigned(), in.Op.Is(eu.Logic) && o.Hardware.ALU.LogicalNegate:
		return false
	case in.Op == eu.LoadPayload && !o.Release.Optimizer.Copies.RetypesPayloads:
		return in.Header == 0 && read.Type == copied.Type
	case !o.takesModifiersAt(in, i):
		return false
	}
	return read.Type == copied.Type || read.Type.Size() == copied.Type.Size() && o.isTypeless(in)
}

// isPlainGather reports whether a LoadPayload copies either all of one virtual
// register or parts of several. Reading through another LoadPayload would undo
// what CSE made, or what coalescing is about to delete.
func (o *optimizer) isPlainGather(in *eu.Inst) bool {
	if in.Op != eu.LoadPayload {
		return false
	}
	sources := o.Sources(in)
	several := false
	for _, src := range sources {
		if src.File != eu.VGRF || src.HasModifiers() || !src.IsContiguous() {
			return false
		}
		several = several || src.Nr != sources[0].Nr
	}
	return several || o.copiesWholeRegister(in)
}
