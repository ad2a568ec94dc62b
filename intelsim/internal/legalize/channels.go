package legalize

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// The first enabled channel is the lowest bit of the execution mask. ce0 has that mask, but not which channels
// were dispatched, which sr0 says. Without ce0, a masked instruction writes it to a flag. [Mesa]

// LiveChannels computes the first enabled channel from the execution mask.
func LiveChannels(p *eu.Program) bool {
	return p.Replace(eu.FindLiveChannel, func(b eu.Builder, _ int, in *eu.Inst) {
		if !p.IsPartialWrite(in) {
			b.Undef(in.Dst)
		}
		b.Unmasked(1).Emit(eu.Fbl, in.Dst.As(eu.UD), enabledChannels(b, in.FlagSub))
	})
}

// Lanes expands the instructions that number the channels.
func Lanes(p *eu.Program) bool {
	return p.Replace(eu.Lanes, func(b eu.Builder, _ int, in *eu.Inst) {
		b.UndefFor(in)
		words := in.Dst.As(eu.UW)
		b.CountLanes(words)
		if in.Dst.Type != eu.UW {
			b.Mov(in.Dst, words)
		}
	})
}

// StartsAtChannelZero reports whether every thread is dispatched with its first channel on.
func StartsAtChannelZero(p *eu.Program) bool {
	return p.Stage != ir.Fragment || !p.Hardware.Pixels.Sparse
}

// enabledChannels returns a scalar with a bit for each enabled channel.
func enabledChannels(b eu.Builder, flagSub uint8) eu.Reg {
	p := b.Program
	one := b.Unmasked(1)
	if p.Hardware.Registers.ChannelMask {
		return dispatchedChannels(one)
	}

	// A masked move of zero sets the flag of exactly the enabled channels.
	flagSub &^= 1 // a whole flag register
	flag := eu.Flag(int(flagSub)).As(eu.UD)
	one.Mov(flag, eu.ImmUD(0))
	b.NoMask = false
	b.Group = 0
	b.ExecSize = p.Width
	width := min(p.Width, simd16)
	for n := range p.Width / width {
		test := b.Slice(width, n).Mov(eu.Null(eu.UW), eu.ImmUW(0))
		test.Cond = eu.CondZ
		test.FlagSub = flagSub
	}
	return flag
}

// dispatchedChannels is enabledChannels on a chip with ce0.
func dispatchedChannels(one eu.Builder) eu.Reg {
	const dispatchMaskDword = 3
	p := one.Program
	copies := p.Release.Optimizer.Lowerings.CopiesState
	copyOf := func(state eu.Reg) eu.Reg {
		value := one.Temp(eu.UD)
		if copies {
			one.Undef(value)
		}
		one.Mov(value, state)
		return value
	}
	mask := eu.Arch(eu.ARFChannelMask, eu.UD).Component(0)
	if copies {
		mask = copyOf(mask).Component(0).Converged()
	}
	if StartsAtChannelZero(p) {
		return mask
	}
	dispatched := copyOf(eu.Arch(eu.ARFState, eu.UD).Component(dispatchMaskDword))
	result := dispatched.Component(0)
	if copies {
		result = result.Converged()
	}
	one.Emit(eu.And, dispatched, mask, result)
	return result
}
