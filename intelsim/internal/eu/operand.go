package eu

// ExecType returns the type that the instruction computes in: its widest
// source's, with bytes widened to words, and half floats to floats in a conversion.
func (in *Inst) ExecType() Type {
	exec := in.Dst.Type
	for i, src := range in.Src {
		if src.File == None {
			break
		}
		t := src.Type.computed()
		outranks := t.Size() > exec.Size() || t.Size() == exec.Size() && t.IsFloat()
		if i == 0 || outranks {
			exec = t
		}
	}
	switch {
	case exec == HF && in.Dst.Type != HF:
		return F
	case exec.Size() == 2 && exec != HF && in.Dst.Type == HF:
		return D
	}
	return exec
}

func (t Type) computed() Type {
	switch t {
	case B, V:
		return W
	case UB, UV:
		return UW
	}
	return t
}

// IsRawMove reports whether the instruction is a MOV that changes no bit.
func (in *Inst) IsRawMove() bool {
	return in.Op == Mov && in.Dst.Type == in.Src[0].Type && !in.Saturate && !in.Src[0].HasModifiers()
}

// IsDwordProduct reports whether the instruction multiplies 32 by 32 bits.
func (in *Inst) IsDwordProduct() bool {
	x, y := in.Src[0].Type, in.Src[1].Type
	return in.Op == Mul && !x.IsFloat() && x.Size() == DwordSize && y.Size() == DwordSize
}

// ReadsPerChannel reports whether each channel takes from source i just the one
// element that the source's region gives it.
func (in *Inst) ReadsPerChannel(i int) bool {
	switch in.Op {
	case Send, LoadReg, Pln, PixelX, PixelY, SchedulingFence:
		return false
	case Logical:
		return in.Msg.Args[i] <= 1
	case MovIndirect, Broadcast:
		return i == 1
	}
	return !in.Op.IsDerivative() && in.Swizzle == [2]Swizzle{}
}

// TakesModifiers reports whether the instruction's sources may be negated or absolute. Those of an
// integer division may not. [via Mesa: BDW PRM 2a, "Extended Math Function"]
func (p *Program) TakesModifiers(in *Inst) bool {
	switch {
	case in.Op.Is(Math) && !p.Hardware.Math.Regions:
		return false
	case in.Op == Mul && p.Hardware.Errata.PlainWordMul && !in.Src[0].Type.IsFloat():
		return in.Src[0].Type.Size() == in.Src[1].Type.Size()
	}
	return in.Op.Is(Modifiers)
}

// TakesRegion reports whether src has a region that the instruction, which is
// no send, can read per channel.
func (p *Program) TakesRegion(in *Inst, src Reg) bool {
	switch {
	case in.Op.Is(ThreeSource) && src.Type.Size() != DwordSize && !p.takesThirdSize(&src):
		return false
	case src.IsScalar():
		needsVector := !p.Hardware.Math.Regions || src.Type == HF && p.Hardware.Errata.VectorHalfMath
		return !in.Op.Is(Math) || !needsVector
	case p.PacksNarrow(in, &src):
		return false
	case in.Op.Is(Math):
		return src.Width == 0 && src.Stride == in.Dst.Stride || src.IsContiguous() && in.Dst.Stride == 1
	case in.Op.Is(ThreeSource) && !src.IsContiguous():
		return false
	case p.Hardware.Regions.Aligned && in.NeedsAlignedSources() && src.File != Imm && in.ExecSize > 1:
		return src.IsLinear() && src.ByteStride() == in.Dst.ByteStride() && p.SubRegOf(&src) == p.SubRegOf(&in.Dst)
	}
	return true
}

// NeedsAlignedSources reports whether platform.Regions.Aligned concerns the instruction.
func (in *Inst) NeedsAlignedSources() bool {
	if in.Op.Is(Virtual) && in.Op != SelectEnabled {
		return in.Op == PackHalf || in.Dst.Type.IsFloat() && !in.Dst.Type.IsLong()
	}
	return in.Dst.Type.IsFloat() || in.Dst.Type.IsLong() || in.ExecType().IsLong() || in.IsDwordProduct()
}

// takesThirdSize reports whether a three-source instruction can read a region of words or quadwords. Its scalars
// are replicated dwords [via Mesa: BDW PRM 7, p. 944], and in the Align16 mode they start at a dword. [Mesa]
func (p *Program) takesThirdSize(src *Reg) bool {
	switch {
	case src.Type.IsLong():
		return !src.IsScalar() || !p.Hardware.Regions.Align16
	case p.Hardware.Errata.WholeHalfMad:
		return !src.IsScalar() && p.SubRegOf(src) == 0
	}
	return !p.Hardware.Regions.Align16 || src.File == Imm || src.Offset%DwordSize == 0
}
