package message

import (
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// A loose sample lists its parameters in the order of the payload, so that a copy or a constant can be folded into
// each by itself. Those at the end that are 0 need not be sent.
//
//	sample_l coordinates=v0 (2) lod=v1   =>  sample_l v1 v0 v0+1

// firstParameter is the source after the surface and the sampler.
const firstParameter = Address

// parameterRegisters is how many Mesa makes for each sample, used or not.
const parameterRegisters = 12

// inLogicalForm returns the request with its parameters one by one, if it is a sample and the release has them so.
func (r *Request) inLogicalForm(b eu.Builder) Request {
	p := b.Program
	isPull := r.Space == eu.SpaceUniform || r.Space == eu.SpaceConstant
	if r.Kind != eu.Sample || r.Loose || isPull || !p.Release.Selection.Messages.LooseParameters {
		return *r
	}
	vectors := *r
	vectors.dropZeroLevel(p)
	loose := vectors
	loose.Loose = true
	clear(loose.sources[firstParameter:])
	clear(loose.Args[firstParameter:])

	count := loose.requiredParameters(p)
	var parameters values
	for i, param := range loose.Params(p.Target) {
		source := paramSources[param]
		if source.component >= int(vectors.Args[source.arg]) {
			parameters.add(eu.ImmD(0))
			continue
		}
		parameters.add(b.Nth(vectors.sources[source.arg], source.component).As(eu.D))
		count = max(count, i+1)
	}
	for i, value := range parameters.list[:count] {
		loose.Set(firstParameter+Arg(i), value, 1)
	}
	return loose
}

// requiredParameters returns how many are sent even if they are 0.
func (r *Request) requiredParameters(p *eu.Program) int {
	const cubeCoordinates = 3
	last, coordinates := eu.ParamU, 0
	switch r.Sample {
	case eu.SampleInfo:
		return 0
	case eu.SamplePlain:
		last = eu.ParamV
	case eu.SampleD, eu.SampleDC:
		last = eu.ParamDUDY
	case eu.Ld, eu.ResInfo:
		last = eu.ParamLod
	case eu.GatherPO, eu.GatherPOC:
		last = eu.ParamOffsetU
	}
	if r.Dim == ir.DimCube && r.Sample != eu.ResInfo && p.Hardware.Errata.WholeCubeCoordinates {
		coordinates = slices.Index(r.Params(p.Target), eu.ParamU+cubeCoordinates-1) + 1
	}
	return max(slices.Index(r.Params(p.Target), last)+1, coordinates)
}

// DropZeroParameters takes the parameters that are 0 off the end of each loose sample.
func DropZeroParameters(p *eu.Program) (changed bool) {
	for at := range p.Insts {
		in := &p.Insts[at]
		if in.Op != eu.Logical || !in.Msg.Loose {
			continue
		}
		sources := p.Sources(in)
		least := int(firstParameter) + (&Request{Message: in.Msg}).requiredParameters(p)
		count := len(sources)
		for count > least && sources[count-1].IsZero() {
			count--
			in.Msg.Args[count] = 0
		}
		if count < len(sources) {
			p.SetSources(in, sources[:count]...)
			changed = true
		}
	}
	return changed
}

// sampleLoosely moves each parameter to a register of its own, and gathers those.
func (l *lowering) sampleLoosely() {
	var registers [parameterRegisters]eu.Reg
	for i := range registers {
		registers[i] = l.b.Temp(eu.UD)
	}
	var v values
	if l.needsSamplerHeader() {
		l.header = 1
		v.add(l.samplerHeader(registers[0]))
	}
	for _, parameter := range l.sources[firstParameter:] {
		if parameter.File == eu.None {
			break
		}
		register := registers[v.n]
		if parameter.HasModifiers() {
			l.b.Mov(register.As(parameter.Type), parameter)
		} else {
			l.b.Mov(register, parameter.As(eu.UD))
		}
		v.add(register)
	}
	// Mesa takes room for the header as if it were a parameter.
	l.payload = l.b.Vector(eu.UD, v.n)
	l.Length = uint8(l.program.RegsWritten(l.b.LoadPayload(l.payload, l.header, v.list[:v.n]...)))
	l.Offset = 0
}
