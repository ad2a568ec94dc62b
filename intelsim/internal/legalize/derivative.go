package legalize

import "nirlab/intelsim/internal/eu"

// A derivative subtracts one pixel of a quad from another. Where float instructions cannot read across
// channels (see platform.Regions), integer moves first bring both to each channel.
//
//	ddx_coarse v1F v0F   =>  mov v2UD v0<4,4,0>UD; mov v3UD v0.1<4,4,0>UD; add v1F -v2F v3F

// quadPattern picks, for each channel, an element of its quad: the first, then
// the region that spreads it.
type quadPattern struct{ first, vstride, width, stride int }

// derivativeTerms gives the two picks that each derivative subtracts. A vertical
// stride of 0 cannot step from quad to quad.
var derivativeTerms = [...][2]quadPattern{
	eu.DdxCoarse: {{0, 4, 4, 0}, {1, 4, 4, 0}},
	eu.DdxFine:   {{0, 2, 2, 0}, {1, 2, 2, 0}},
	eu.DdyCoarse: {{0, 4, 4, 0}, {2, 4, 4, 0}},
	eu.DdyFine:   {{0, 0, 2, 1}, {2, 0, 2, 1}},
}

// Derivatives gathers the terms of each derivative with integer moves, on a
// platform whose float instructions cannot read across channels.
func Derivatives(p *eu.Program) bool {
	if !p.Hardware.Regions.Aligned {
		return false
	}
	isDerivative := func(in *eu.Inst) bool { return in.Op.IsDerivative() }
	return p.Rewrite(isDerivative, func(b eu.Builder, _ int, in *eu.Inst) {
		src := in.Src[0]
		if src.HasModifiers() || !src.IsContiguous() {
			src = b.Value(eu.Mov, src.Type, src)
		}
		difference := *in
		difference.Op = eu.Add
		terms := derivativeTerms[in.Op]
		near := gather(b, src, terms[0])
		far := gather(b, src, terms[1])
		p.SetSources(&difference, near.Neg(), far)
		b.Append(difference)
	})
}

func gather(b eu.Builder, src eu.Reg, pattern quadPattern) eu.Reg {
	temp := b.Temp(src.Type)
	swizzles := b.Program.Release.Optimizer.Lowerings.QuadSwizzles
	width := b.ExecSize
	if pattern.vstride == 0 {
		width = quad
	}
	b.NoMask = b.NoMask || swizzles || width == quad
	if width == quad && !swizzles {
		b.Undef(temp)
	}
	for first := 0; first < b.ExecSize; first += width {
		slice := b.Slice(width, first/width)
		picked := src.FromChannel(first+pattern.first).Region(pattern.vstride, pattern.width, pattern.stride)
		if swizzles && src.Type.Size() == eu.DwordSize {
			slice.Emit(eu.QuadSwizzle, temp.FromChannel(first).As(eu.UD), picked.As(eu.UD))
		} else {
			rawMove(slice, temp.FromChannel(first), picked)
		}
	}
	return temp
}
