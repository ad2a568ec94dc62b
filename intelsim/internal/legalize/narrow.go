package legalize

import "nirlab/intelsim/internal/eu"

// Where an instruction packs narrow integers (see eu.Program.PacksNarrow), source 1 must be packed already. Any
// other has a dword for each channel, and lies as far into its 16 dwords as the result does into its 16 places.
// [via Mesa: BSpec 56640 and Wa_16012383669]
//
//	mov v1UW v0.1<2>UW   =>  mov v9<2>UW v0.1<2>UW; mov v1UW v9<2>UW

// narrowLayout returns the stride of such a source, and the byte of its register at which it starts.
func narrowLayout(p *eu.Program, in *eu.Inst, i int) (stride, offset int) {
	const places = 16
	src := &in.Src[i]
	if i != 1 {
		pitch := in.ResultPitch()
		return eu.DwordSize / src.Type.Size(), int(p.SubRegOf(&in.Dst)) % (places * pitch) * eu.DwordSize / pitch
	}
	if !src.IsLinear() {
		return 1, 0
	}
	// There, the move that packs it needs no copy of its own.
	return 1, int(p.SubRegOf(src)) / src.ByteStride() * src.Type.Size()
}

func hasNarrowLayout(p *eu.Program, in *eu.Inst, i int) bool {
	src := &in.Src[i]
	stride, offset := narrowLayout(p, in, i)
	return src.IsLinear() && int(src.Stride) == stride && int(p.SubRegOf(src)) == offset
}

// copyNarrow returns a copy of source i in that layout.
func copyNarrow(b eu.Builder, in *eu.Inst, i int) eu.Reg {
	src := in.Src[i]
	stride, offset := narrowLayout(b.Program, in, i)
	temp := b.Program.NewVGRF(b.Program.RegsFor(offset+b.ExecSize*stride*src.Type.Size()), src.Type)
	b.Undef(temp)
	temp = temp.Plus(offset).Strided(stride)
	rawMove(b, temp, src)
	temp.Negate, temp.Abs = src.Negate, src.Abs
	return temp
}
