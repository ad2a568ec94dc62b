package eu

// With platform.Regions.NarrowIntegers, the integer pipe packs bytes and words only from certain layouts.

// ResultPitch returns the bytes from one channel's result to the next.
func (in *Inst) ResultPitch() int { return max(in.Dst.ByteStride(), in.Dst.Type.Size()) }

// PacksNarrow reports whether the instruction would pack src, so that its layout matters. A region
// without one stride counts as far apart.
func (p *Program) PacksNarrow(in *Inst, src *Reg) bool {
	if !p.Hardware.Regions.NarrowIntegers || in.ResultPitch() >= DwordSize || in.Dst.Type.IsFloat() {
		return false
	}
	if src.File == Imm || src.Type.IsFloat() || src.Type.Size() >= DwordSize {
		return false
	}
	packsBytes := src.Type.Size() == 1 && in.ResultPitch() == 1
	return !src.IsLinear() || src.ByteStride() >= DwordSize || packsBytes && src.ByteStride() > 1
}

// IsLinear reports whether all of a region's channels are one stride apart.
func (r *Reg) IsLinear() bool { return int(r.VStride) == int(r.Width)*int(r.Stride) }
