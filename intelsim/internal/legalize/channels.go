package legalize

import "nirlab/intelsim/internal/eu"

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
	isDerivative := func(in *eu.Inst) bool { return in.Op.IsDerivative() }
	return p.Platform.AlignedRegions && p.Rewrite(isDerivative, func(b eu.Builder, _ int, in *eu.Inst) {
		src := in.Src[0]
		if src.HasModifiers() || !src.IsContiguous() {
			src = b.Value(eu.Mov, src.Type, src)
		}
		difference := *in
		difference.Op = eu.Add
		terms := derivativeTerms[in.Op]
		p.SetSources(&difference, gather(b, src, terms[0]).Neg(), gather(b, src, terms[1]))
		b.Append(difference)
	})
}

func gather(b eu.Builder, src eu.Reg, pattern quadPattern) eu.Reg {
	temp, width := b.Temp(src.Type), b.ExecSize
	if pattern.vstride == 0 {
		width, b.NoMask = quad, true
		b.Undef(temp)
	}
	for first := 0; first < b.ExecSize; first += width {
		picked := src.FromChannel(first+pattern.first).Region(pattern.vstride, pattern.width, pattern.stride)
		rawMove(b.Slice(width, first/width), temp.FromChannel(first), picked)
	}
	return temp
}

// LiveChannels computes the first enabled channel from the execution mask.
func LiveChannels(p *eu.Program) bool {
	return p.Replace(eu.FindLiveChannel, func(b eu.Builder, _ int, in *eu.Inst) {
		if !in.IsPartialWrite() {
			b.Undef(in.Dst)
		}
		b.Unmasked(1).Emit(eu.Fbl, in.Dst.As(eu.UD), enabledChannels(b, in.FlagSub))
	})
}

// StartsAtChannelZero reports whether every thread is dispatched with its first channel on.
func StartsAtChannelZero(p *eu.Program) bool {
	return p.Stage != eu.Fragment || !p.Platform.SparsePixels
}

// enabledChannels returns a scalar with a bit for each enabled channel.
func enabledChannels(b eu.Builder, flagSub uint8) eu.Reg {
	const dispatchMaskDword = 3
	p, one := b.Program, b.Unmasked(1)
	if p.Platform.ChannelMask {
		mask := eu.Arch(eu.ARFChannelMask, eu.UD).Component(0)
		if StartsAtChannelZero(p) {
			return mask
		}
		dispatched := one.Value(eu.Mov, eu.UD, eu.Arch(eu.ARFState, eu.UD).Component(dispatchMaskDword))
		one.Emit(eu.And, dispatched, mask, dispatched.Component(0))
		return dispatched.Component(0)
	}

	// A masked move of zero sets the flag of exactly the enabled channels.
	flagSub &^= 1
	flag := eu.Flag(int(flagSub)).As(eu.UD)
	one.Mov(flag, eu.ImmUD(0))
	b.NoMask, b.Group, b.ExecSize = false, 0, p.Width
	for width, n := min(p.Width, simd16), 0; n*width < p.Width; n++ {
		test := b.Slice(width, n).Mov(eu.Null(eu.UW), eu.ImmUW(0))
		test.Cond, test.FlagSub = eu.CondZ, flagSub
	}
	return flag
}
