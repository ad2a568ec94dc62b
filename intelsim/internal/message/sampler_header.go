package message

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// The sampler header, and the descriptor. [Mesa]
const (
	headerSamplerState = 3 // dword: where the sampler states start
	responseMaskShift  = 12
	samplersPerTable   = 16
	samplerStateSize   = 16
	samplerStateAlign  = 32
	surfaceMask        = 0xff
	samplerShift       = 8
	samplerDescMask    = 0xfff
)

func (l *lowering) needsSamplerHeader() bool {
	switch l.Sample {
	case eu.Gather, eu.GatherC, eu.GatherPO, eu.GatherPOC, eu.SampleInfo:
		return true
	}
	isFetch := l.Sample == eu.Ld || l.Sample == eu.LdLZ
	return l.Offset != 0 || l.HasOffset || l.isHighSampler() || isFetch && l.program.Hardware.Sampler.FetchHeader
}

// isHighSampler reports whether the sampler may lie past the descriptor's reach.
func (l *lowering) isHighSampler() bool {
	return l.program.Hardware.Sampler.HighSamplers && (l.Args[Sampler] > 0 || l.Sampler >= samplersPerTable)
}

// samplerHeader builds a header. Until now Offset has held its control dword.
func (l *lowering) samplerHeader(header eu.Reg) eu.Reg {
	one := l.b.Unmasked(1)
	isCleared := l.program.Release.Selection.Messages.ClearedHeaders
	if isCleared {
		l.b.WholeReg().Mov(header, eu.ImmUD(0))
	} else {
		l.b.WholeReg().Mov(header, eu.G0(eu.UD))
	}

	control := uint32(l.Offset)
	if returned := int(l.logical.Written) / (eu.DwordSize * l.b.ExecSize); returned < ir.MaxComps {
		dropped := uint32(0xf<<returned) & 0xf
		control |= dropped << responseMaskShift
	}
	// Only vertex and fragment threads start with nothing in this dword.
	if stage := l.program.Stage; control != 0 || !isCleared && stage != ir.Vertex && stage != ir.Fragment {
		one.Mov(header.Component(eu.SamplerControlDword), eu.ImmUD(control))
	}

	states := header.Component(headerSamplerState)
	if l.Bindless && l.Args[Sampler] > 0 {
		one.Mov(states, l.sources[Sampler])
		return header
	}
	pointer := eu.G0(eu.UD).Component(headerSamplerState)
	alignment := eu.ImmUD(^uint32(samplerStateAlign - 1))
	switch {
	case !l.program.Hardware.Sampler.SharedPointer:
	case l.isHighSampler():
		pointer = l.scalarBuilder().Value(eu.And, eu.UD, pointer, alignment)
	case !isCleared || l.readsSamplerState():
		one.Emit(eu.And, states, pointer, alignment)
	}
	if l.isHighSampler() {
		one.Emit(eu.Add, states, pointer, l.samplerTableOffset())
	}
	return header
}

func (l *lowering) readsSamplerState() bool {
	return l.Sample != eu.Ld && l.Sample != eu.LdLZ && l.Sample != eu.ResInfo && l.Sample != eu.SampleInfo
}

// scalarBuilder returns the builder for a value that one channel will read.
func (l *lowering) scalarBuilder() eu.Builder {
	if l.program.Release.Selection.Values.Convergent {
		return l.b.Convergent()
	}
	return l.b.Unmasked(1)
}

// samplerTableOffset returns the bytes to the table of sixteen that holds the sampler.
func (l *lowering) samplerTableOffset() eu.Reg {
	if l.Args[Sampler] == 0 {
		firstOfTable := uint32(l.Sampler) &^ (samplersPerTable - 1)
		return eu.ImmUD(firstOfTable * samplerStateSize)
	}
	const log2StateSize = 4
	one := l.scalarBuilder()
	table := one.Value(eu.And, eu.UD, inRegister(one, l.sources[Sampler]), eu.ImmUD(surfaceMask&^(samplersPerTable-1)))
	one.Emit(eu.Shl, table, table, eu.ImmUD(log2StateSize))
	return table
}

func (l *lowering) samplerDescriptor() {
	surface, sampler := l.sources[Surface], l.sources[Sampler]
	if l.Bindless || surface.File == eu.None && sampler.File == eu.None {
		l.surfaceDescriptor()
		return
	}
	one := l.b.Unmasked(1)
	desc := one.Temp(eu.UD)
	switch {
	case surface == sampler:
		one.Emit(eu.Mul, desc, inRegister(one, surface), eu.ImmUD(1<<samplerShift|1))
	case sampler.File == eu.None:
		one.Mov(desc, surface)
	default:
		one.Emit(eu.Shl, desc, inRegister(one, sampler), eu.ImmUD(samplerShift))
		if surface.File != eu.None {
			one.Emit(eu.Or, desc, desc, surface)
		}
	}
	one.Emit(eu.And, desc, desc, eu.ImmUD(samplerDescMask))
	l.descriptor = desc.Component(0)
}

// inRegister returns r, or a copy if it is an immediate, which source 0 cannot be.
func inRegister(b eu.Builder, r eu.Reg) eu.Reg {
	if r.File == eu.Imm {
		return b.Value(eu.Mov, r.Type, r)
	}
	return r
}
