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
	return l.Offset != 0 || l.isHighSampler() || isFetch && l.program.Hardware.Sampler.FetchHeader
}

// isHighSampler reports whether the sampler may lie past the descriptor's reach.
func (l *lowering) isHighSampler() bool {
	return l.program.Hardware.Sampler.HighSamplers && (l.Args[Sampler] > 0 || l.Sampler >= samplersPerTable)
}

// samplerHeader builds a header. Until now Offset has held its control dword.
func (l *lowering) samplerHeader() eu.Reg {
	one := l.b.Unmasked(1)
	header := l.b.WholeReg().Value(eu.Mov, eu.UD, eu.G0(eu.UD))

	control := uint32(l.Offset)
	if returned := int(l.logical.Written) / (eu.DwordSize * l.b.ExecSize); returned < ir.MaxComps {
		dropped := uint32(0xf<<returned) & 0xf
		control |= dropped << responseMaskShift
	}
	// Only vertex and fragment threads start with nothing in this dword.
	if stage := l.program.Stage; control != 0 || stage != ir.Vertex && stage != ir.Fragment {
		one.Mov(header.Component(eu.SamplerControlDword), eu.ImmUD(control))
	}

	states := header.Component(headerSamplerState)
	if l.Bindless && l.Args[Sampler] > 0 {
		one.Mov(states, l.sources[Sampler])
		return header
	}
	pointer := eu.G0(eu.UD).Component(headerSamplerState)
	if l.program.Hardware.Sampler.SharedPointer {
		aligned := states
		if l.isHighSampler() {
			aligned = one.Temp(eu.UD)
		}
		one.Emit(eu.And, aligned, pointer, eu.ImmUD(^uint32(samplerStateAlign-1)))
		pointer = aligned
	}
	if l.isHighSampler() {
		one.Emit(eu.Add, states, pointer, l.samplerTableOffset())
	}
	return header
}

// samplerTableOffset returns the bytes to the table of sixteen that holds the sampler.
func (l *lowering) samplerTableOffset() eu.Reg {
	if l.Args[Sampler] == 0 {
		firstOfTable := uint32(l.Sampler) &^ (samplersPerTable - 1)
		return eu.ImmUD(firstOfTable * samplerStateSize)
	}
	const log2StateSize = 4
	one := l.b.Unmasked(1)
	table := one.Value(eu.And, eu.UD, l.sources[Sampler], eu.ImmUD(surfaceMask&^(samplersPerTable-1)))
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
