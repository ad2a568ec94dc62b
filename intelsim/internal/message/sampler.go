package message

import "nirlab/intelsim/internal/eu"

// Where Sandy Bridge builds messages. Pulls keep clear of the others' registers. [Mesa]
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
	if !l.Loose {
		l.dropZeroLevel(l.program)
	}
	switch {
	case l.Loose:
		l.sampleLoosely()
	case l.program.Hardware.HasMRFs():
		l.sampleFromMRFs()
	default:
		var v values
		for range l.program.Release.Allocation.SamplerSpares {
			l.b.Temp(eu.F)
		}
		if l.needsSamplerHeader() {
			l.header = 1
			v.add(l.samplerHeader(l.b.WholeReg().Temp(eu.UD)))
		}
		l.addParams(&v, eu.ImmD(0))
		l.payload, l.Length = l.gather(&v, l.header, eu.F)
		l.Offset = 0
	}
	if l.Sparse {
		l.logical.Written = int32(int(l.Components)*l.b.ExecSize*eu.DwordSize + l.program.RegSize())
	}
	l.samplerDescriptor()
}

// dropZeroLevel picks the shorter message for level 0, where there is one.
func (r *Request) dropZeroLevel(p *eu.Program) {
	lod := r.sources[Lod]
	zero := lod.IsZero() || lod.File == eu.Imm && lod.Type == eu.F && lod.Float() == 0
	if !zero || !p.Hardware.Sampler.LevelZero {
		return
	}
	switch r.Sample {
	case eu.SampleL:
		r.Sample = eu.SampleLZ
	case eu.SampleLC:
		r.Sample = eu.SampleCLZ
	case eu.Ld:
		r.Sample = eu.LdLZ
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
	// Mesa types the parameters of ld, at the price of a move for an unsigned one.
	wantsSigned := (l.Sample == eu.Ld || l.Sample == eu.LdLZ) && !l.program.Hardware.HasMRFs()
	end := v.n
	for _, param := range l.Params(l.program.Target) {
		source := paramSources[param]
		r := l.component(source.arg, source.component)
		if r.File == eu.None {
			v.add(gap)
			continue
		}
		if wantsSigned && r.Type != eu.D {
			r = l.b.Value(eu.Mov, eu.D, r)
		}
		v.add(r)
		end = v.n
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
