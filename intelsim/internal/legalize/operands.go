package legalize

import (
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

// What an instruction cannot read or write itself goes through a temporary, with a move that can.
//
//	mad v2F 1F v0F v1F   =>  mov(1) v9F 1F; mad v2F v9<0>F v0F v1F
//	mov v1W v0F          =>  mov v9<2>W v0F; mov v1UW v9<2>UW

// Operands moves through temporaries whatever an instruction cannot read or
// write itself: immediates, modifiers and regions, and narrow destinations.
func Operands(p *eu.Program) bool {
	folded := FoldBroadcasts(p)
	if folded {
		LongMoves(p)
	}
	widened := widenConvergentDoubles(p)
	isIllegal := func(in *eu.Inst) bool {
		return in.Op != eu.Send && in.NumSrc > 0 && in.Op.Sources() != eu.Variadic && !isLegal(p, in)
	}
	rewritten := p.Rewrite(isIllegal, func(b eu.Builder, _ int, in *eu.Inst) { emitLegal(b, *in) })
	return rewritten || folded || widened
}

// widenConvergentDoubles has a MAD that cannot repeat one double read a convergent one from all its channels.
func widenConvergentDoubles(p *eu.Program) (changed bool) {
	if !p.Hardware.Regions.Align16 || !p.Release.Selection.Values.Convergent {
		return false
	}
	for at := range p.Insts {
		in := &p.Insts[at]
		if in.Op != eu.Mad || in.Dst.Type != eu.DF || int(in.ExecSize) > p.DwordsPerReg() {
			continue
		}
		for i, src := range in.Src {
			if src.File == eu.VGRF && src.IsConvergent() && src.IsScalar() {
				src.Mode = eu.Direct
				in.Src[i] = src.Strided(1)
				changed = true
			}
		}
	}
	return changed
}

// NullDestinations gives a register to each three-source instruction that only
// sets a flag, since that encoding cannot name the null register. [Mesa]
func NullDestinations(p *eu.Program) bool {
	changed := false
	for at := range p.Insts {
		if in := &p.Insts[at]; in.Op.Is(eu.ThreeSource) && in.Dst.IsNull() {
			in.Dst = p.BuilderLike(in, nil).Temp(in.Dst.Type)
			changed = true
		}
	}
	return changed
}

// FoldBroadcasts makes a move of each broadcast whose channel is known or does
// not matter.
func FoldBroadcasts(p *eu.Program) bool {
	changed := false
	for at := range p.Insts {
		if in := &p.Insts[at]; in.Op == eu.Broadcast && FoldBroadcast(p, in) {
			changed = true
		}
	}
	return changed
}

// FoldBroadcast does so for one.
func FoldBroadcast(p *eu.Program, in *eu.Inst) bool {
	value, channel := in.Src[0], in.Src[1]
	if !value.IsScalar() && channel.File != eu.Imm {
		return false
	}
	in.Op = eu.Mov
	in.NoMask = true
	p.SetSources(in, value.Component(int(channel.Bits()%uint64(p.Width))))
	return true
}

func isLegal(p *eu.Program, in *eu.Inst) bool {
	for i := range int(in.NumSrc) {
		if !isLegalSource(p, in, i) {
			return false
		}
	}
	return dstStride(p, in) == int(in.Dst.Stride) && !startsApart(p, in)
}

// startsApart reports whether a float destination lies inside a register, and a source that must be aligned
// with it elsewhere. All then move to the starts of registers, though moving that source would do. [observed]
func startsApart(p *eu.Program, in *eu.Inst) bool {
	isConcerned := p.Hardware.Regions.Aligned && alignsByType(in) && !in.Op.Is(eu.Virtual|eu.Math)
	if !isConcerned || in.ExecSize == 1 || p.SubRegOf(&in.Dst) == 0 {
		return false
	}
	return slices.ContainsFunc(in.Src[:in.NumSrc], func(src eu.Reg) bool {
		return src.File != eu.Imm && !src.IsScalar() && p.SubRegOf(&src) != p.SubRegOf(&in.Dst)
	})
}

// alignsByType reports whether platform.Regions.Aligned concerns an instruction, for the types that it has.
func alignsByType(in *eu.Inst) bool { return in.NeedsAlignedSources() && !in.IsDwordProduct() }

func isLegalSource(p *eu.Program, in *eu.Inst, i int) bool {
	switch src := &in.Src[i]; {
	case src.File == eu.Imm:
		return takesImmediate(p, in, i)
	case src.HasModifiers() && !p.TakesModifiers(in):
		return false
	case in.Op.IsDerivative():
		return src.IsContiguous()
	case in.ReadsPerChannel(i) && p.PacksNarrow(in, src):
		return hasNarrowLayout(p, in, i)
	default:
		return !in.ReadsPerChannel(i) || p.TakesRegion(in, *src)
	}
}

// takesImmediate reports whether source i may be one. The usual encoding has room only in the last source. [Mesa]
func takesImmediate(p *eu.Program, in *eu.Inst, i int) bool {
	last := i == int(in.NumSrc)-1
	switch {
	case in.Op == eu.PackHalf, in.Op == eu.Pack, in.Op == eu.MovIndirect, in.Op == eu.SelectEnabled,
		in.Op == eu.SetControls:
		return true
	case in.Src[i].Type.IsLong():
		return in.NumSrc == 1
	case in.Op.Is(eu.ThreeSource):
		isUsed := p.Release.Selection.ThreeSourceImmediates || p.Release.Optimizer.ThreeSource != platform.NoneKept
		return isUsed && i != 1 && in.Src[i].Type.Size() == 2
	case in.Op.Is(eu.Math):
		return p.Hardware.Math.Immediate && i == 1
	}
	return last && !in.Op.IsDerivative()
}

// dstStride returns the stride that the destination must have. A result that is narrower than its
// computation keeps the computation's spacing [via Mesa: PRM, regions, "General Restrictions Based
// on Operand Types"], unless it is a raw move [via Mesa: SKL PRM 2a, "Move"].
func dstStride(p *eu.Program, in *eu.Inst) int {
	stride := int(in.Dst.Stride)
	size := in.Dst.Type.Size()
	writesArch := in.Dst.File == eu.ARF && !in.Dst.IsNull()
	switch {
	case in.Op.Is(eu.Virtual | eu.Math | eu.ControlFlow), in.ExecSize == 1, writesArch:
		return stride
	case in.ExecType().Size() > size && !in.IsRawMove():
		return in.ExecType().Size() / size
	case p.Hardware.Regions.Aligned && alignsByType(in) && !in.Op.Is(eu.ThreeSource):
		// Spreading the result out is one move, however many sources are spread.
		for _, src := range in.Src[:in.NumSrc] {
			if src.Width == 0 {
				stride = max(stride, src.ByteStride()/size)
			}
		}
		return min(stride, eu.MaxStride)
	}
	return stride
}

// emitLegal emits an instruction with the moves that it needs around it.
func emitLegal(b eu.Builder, in eu.Inst) {
	p := b.Program
	result := in.Dst
	stride := dstStride(p, &in)
	staged := (stride != int(result.Stride) || startsApart(p, &in)) && !result.IsNull()
	in.Dst.Stride = uint8(stride)
	if staged {
		in.Dst = stridedTemp(b, result.Type, stride)
		if in.SkipsChannels() {
			rawMove(b, in.Dst, result)
		}
	}
	if in.Dst != result {
		in.Written = int32(in.Dst.Span(b.ExecSize))
	}
	for i := range int(in.NumSrc) {
		// A modifier that moves out may leave a region that is still illegal.
		if src := in.Src[i]; src.HasModifiers() && !p.TakesModifiers(&in) {
			in.Src[i] = resolveModifiers(b, src)
		}
		switch {
		case isLegalSource(p, &in, i):
		case p.PacksNarrow(&in, &in.Src[i]):
			in.Src[i] = copyNarrow(b, &in, i)
		default:
			in.Src[i] = copySource(b, &in, in.Src[i])
		}
	}
	b.Append(in)
	if staged {
		rawMove(b, result, in.Dst)
	}
}

func resolveModifiers(b eu.Builder, src eu.Reg) eu.Reg {
	temp := b.Temp(src.Type)
	var unchecked []eu.Inst
	aside := b
	aside.Out = &unchecked
	mov := *aside.Mov(temp, src)
	emitLegal(b, mov)
	return temp
}

// copySource returns a copy of a source, laid out as the instruction's destination is.
func copySource(b eu.Builder, in *eu.Inst, src eu.Reg) eu.Reg {
	p := b.Program
	if src.File == eu.Imm && src.IsScalar() && in.ReadsPerChannel(0) && p.TakesRegion(in, src) {
		return b.Unmasked(1).Value(eu.Mov, src.Type, src).Component(0)
	}
	stride, offset := 1, 0
	if p.Hardware.Regions.Aligned || in.Op.Is(eu.Math) {
		stride = max(in.Dst.ByteStride()/src.Type.Size(), 1)
		offset = int(p.SubRegOf(&in.Dst))
	}
	temp := stridedTemp(b, src.Type, stride)
	if offset != 0 {
		p.VGRFSize[temp.Nr]++
		b.Undef(temp)
		temp = temp.Plus(offset)
	}
	temp.Negate, temp.Abs = src.Negate, src.Abs
	rawMove(b, temp, src)
	return temp
}

// rawMove copies bits as integers of at most 32 bits, whose regions are restricted only where they are packed.
func rawMove(b eu.Builder, dst, src eu.Reg) {
	t := eu.IntType(min(dst.Type.Size(), eu.DwordSize), false)
	for i := range dst.Type.Size() / t.Size() {
		mov := b.Mov(dst.Plain().Subscript(t, i), src.Plain().Subscript(t, i))
		if b.Program.PacksNarrow(mov, &mov.Src[0]) && !hasNarrowLayout(b.Program, mov, 0) {
			emitLegal(b, b.TakeLast())
		}
	}
}
