package message

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// The sampler header, and the descriptor.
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

// Where Sandy Bridge builds messages. Pulls keep clear of the others' registers.
const (
	renderMRF  = 1
	samplerMRF = 2
	pullMRF    = 16
)

func (l *lowering) sample() {
	l.Unit = eu.UnitSampler
	if l.Space == eu.SpaceUniform || l.Space == eu.SpaceConstant {
		l.samplerPull()
		return
	}
	l.dropZeroLevel()
	if l.program.Hardware.HasMRFs() {
		l.sampleFromMRFs()
	} else {
		var v values
		for range l.program.Release.Allocation.SamplerSpares {
			l.b.Temp(eu.F)
		}
		if l.needsSamplerHeader() {
			l.header = 1
			v.add(l.samplerHeader())
		}
		l.addParams(&v, eu.ImmD(0))
		l.payload, l.Length = l.gather(&v, l.header, eu.F)
		l.Offset = 0
	}
	l.samplerDescriptor()
}

// dropZeroLevel picks the shorter message for level 0, where there is one.
func (l *lowering) dropZeroLevel() {
	lod := l.sources[Lod]
	zero := lod.IsZero() || lod.File == eu.Imm && lod.Type == eu.F && lod.Float() == 0
	if !zero || !l.program.Hardware.Sampler.LevelZero {
		return
	}
	switch l.Sample {
	case eu.SampleL:
		l.Sample = eu.SampleLZ
	case eu.SampleLC:
		l.Sample = eu.SampleCLZ
	case eu.Ld:
		l.Sample = eu.LdLZ
	}
}

var paramSources = [eu.ParamCount]struct {
	arg       Arg
	component int
}{
	eu.ParamU: {Address, 0}, eu.ParamV: {Address, 1}, eu.ParamR: {Address, 2}, eu.ParamAI: {Address, 3},
	eu.ParamDUDX: {Lod, 0}, eu.ParamDVDX: {Lod, 1}, eu.ParamDRDX: {Lod, 2},
	eu.ParamDUDY: {Ddy, 0}, eu.ParamDVDY: {Ddy, 1}, eu.ParamDRDY: {Ddy, 2},
	eu.ParamRef: {Data, 0}, eu.ParamLod: {Lod, 0},
	eu.ParamOffsetU: {TexelOffset, 0}, eu.ParamOffsetV: {TexelOffset, 1},
	eu.ParamSample: {SampleIndex, 0}, eu.ParamMCS: {MCS, 0}, eu.ParamMCSHigh: {MCS, 1},
}

// addParams adds the parameters up to the last one given, with gap for the others.
func (l *lowering) addParams(v *values, gap eu.Reg) {
	end := v.n
	for _, param := range l.Params(l.program.Target) {
		source := paramSources[param]
		if r := l.component(source.arg, source.component); r.File != eu.None {
			// Mesa types the parameters of ld, at the price of a move for an unsigned one.
			if (l.Sample == eu.Ld || l.Sample == eu.LdLZ) && r.Type != eu.D && !l.program.Hardware.HasMRFs() {
				r = l.b.Value(eu.Mov, eu.D, r)
			}
			v.add(r)
			end = v.n
		} else {
			v.add(gap)
		}
	}
	if l.Sample == eu.LdLZ {
		end = max(end, l.header+2) // Mesa gives even a buffer its v
	}
	v.n = end
}

func (l *lowering) sampleFromMRFs() {
	var v values
	l.addParams(&v, eu.Reg{})
	for i, r := range v.list[:v.n] {
		if r.File != eu.None {
			l.b.Mov(l.b.Nth(l.program.MRF(samplerMRF, r.Type), i), r)
		}
	}
	if l.needsSamplerHeader() {
		l.header = 1
	}
	l.payload = l.program.MRF(samplerMRF-l.header, eu.F)
	l.Length = uint8(l.header + v.n*l.b.ExecSize/l.program.DwordsPerReg())
}

func (l *lowering) needsSamplerHeader() bool {
	switch l.Sample {
	case eu.Gather, eu.GatherC, eu.GatherPO, eu.GatherPOC, eu.SampleInfo:
		return true
	}
	return l.Offset != 0 || l.isHighSampler()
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
		control |= (0xf << returned & 0xf) << responseMaskShift
	}
	// Only compute threads start with something in this dword.
	if control != 0 || l.program.Stage == ir.Compute {
		one.Mov(header.Component(eu.SamplerControlDword), eu.ImmUD(control))
	}

	states := header.Component(headerSamplerState)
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
		return eu.ImmUD(uint32(l.Sampler) &^ (samplersPerTable - 1) * samplerStateSize)
	}
	const log2StateSize = 4
	one := l.b.Unmasked(1)
	table := one.Value(eu.And, eu.UD, l.sources[Sampler], eu.ImmUD(surfaceMask&^(samplersPerTable-1)))
	one.Emit(eu.Shl, table, table, eu.ImmUD(log2StateSize))
	return table
}

func (l *lowering) samplerDescriptor() {
	surface, sampler := l.sources[Surface], l.sources[Sampler]
	if surface.File == eu.None && sampler.File == eu.None {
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

// samplerPull loads uniforms at varying addresses as texels of a buffer.
func (l *lowering) samplerPull() {
	l.Length = uint8(l.b.ExecSize / l.program.DwordsPerReg())
	if l.program.Hardware.HasMRFs() {
		l.payload = l.program.MRF(pullMRF, eu.UD)
		l.header = 1
		l.Length++
		l.b.Mov(l.program.PlusRegs(l.payload, 1), l.sources[Address])
	} else {
		l.payload = l.b.Value(eu.Mov, eu.UD, l.sources[Address])
	}
	l.surfaceDescriptor()
}
