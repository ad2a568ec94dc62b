package eu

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
	in.NumSrc = uint8(len(sources))
	in.listEnd = 0
	if in.Op.Sources() == Variadic || len(sources) > len(inline) {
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
	case in.Op == Send && src.IsArch(ARFScalar):
		return int(in.Msg.Length)
	case in.Op == Send && i >= SendGathered:
		return p.RegSize()
	case in.Op == Send && i == SendPayload:
		return int(in.Msg.Length) * p.RegSize()
	case in.Op == Send && i == SendPayload2:
		return int(in.Msg.Length2) * p.RegSize()
	case in.Op == Logical:
		return int(in.Msg.Args[i]) * src.Span(int(in.ExecSize))
	case in.Op == LoadPayload && i < int(in.Header):
		whole := src.As(UD)
		return whole.Span(p.DwordsPerReg())
	case in.Op == LoadReg && !src.IsScalar():
		return int(in.Written)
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

// PayloadSize returns the bytes of a LoadPayload's destination that source i fills.
func (p *Program) PayloadSize(in *Inst, i int, src Reg) int {
	if i < int(in.Header) {
		return p.RegSize()
	}
	return int(in.ExecSize) * src.Type.Size() * int(in.Dst.Stride)
}

// ReadsDestination reports whether any source overlaps the destination.
func (p *Program) ReadsDestination(in *Inst) bool {
	for i, src := range p.Sources(in) {
		if Overlaps(in.Dst, int(in.Written), src, p.SizeRead(in, i)) {
			return true
		}
	}
	return false
}
