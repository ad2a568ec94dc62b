// Package message turns logical sends, whose arguments are ordinary values that
// the optimizer can work on, into the payloads and sends of each platform.
//
//	logical_send v3 (store) address=v0 data=v1   =>  load_payload v9 v0 v1; send v9
package message

import "nirlab/intelsim/internal/eu"

// Arg names a source of a logical send.
type Arg int

// The arguments. Surface and Sampler are scalars that add to the numbers in the
// message, and are absent where those are constant.
const (
	Surface Arg = iota
	Sampler
	Address // byte address, coordinates, or the handles of a URB message
	Data    // values to store, atomic operands, colour, or the depth reference
	Lod     // level, bias, or the derivatives in x
	Ddy
	SampleIndex
	TexelOffset
	MCS

	SecondColor = Lod
	Depth       = Ddy
	SampleMask  = SampleIndex

	SlotOffsets = Lod
	ChannelMask = Ddy
	Stencil     = TexelOffset
)

// Request is a logical send in the making.
type Request struct {
	eu.Message
	sources [eu.MaxArgs]eu.Reg
}

// Set gives the request an argument of n components.
func (r *Request) Set(arg Arg, value eu.Reg, n int) {
	if value.File == eu.None {
		n = 0
	}
	r.sources[arg] = value
	r.Args[arg] = uint8(n)
}

// Get returns an argument, or no operand.
func (r *Request) Get(arg Arg) eu.Reg { return r.sources[arg] }

// Emit adds the logical send, with a response of n components in dst.
func (r *Request) Emit(b eu.Builder, dst eu.Reg, n int) *eu.Inst {
	request := r.inLogicalForm(b)
	count := 0
	for i, src := range request.sources {
		if src.File != eu.None {
			count = i + 1
			request.sources[i] = sideBySide(b, src, int(request.Args[i]))
		}
	}
	in := b.Emit(eu.Logical, dst, request.sources[:count]...)
	in.Msg = request.Message
	in.Written *= int32(n)
	return in
}

// sideBySide returns a vector whose components each span the channels, which a convergent one's may not.
func sideBySide(b eu.Builder, vector eu.Reg, n int) eu.Reg {
	if n <= 1 || !vector.IsConvergent() {
		return vector
	}
	if b.ExecSize == b.Program.DwordsPerReg() {
		vector.Mode = eu.Direct
		return vector.Strided(1)
	}
	var components values
	for c := range n {
		components.add(b.Nth(vector, c))
	}
	spread := b.Vector(vector.Type, n)
	b.LoadPayload(spread, 0, components.list[:n]...)
	return spread
}

// lowering is one logical send on its way to a real one.
type lowering struct {
	Request
	b       eu.Builder
	program *eu.Program
	logical eu.Inst

	header                        int // registers at the start of the payload
	payload, payload2, descriptor eu.Reg
}

func newLowering(b eu.Builder, in *eu.Inst) lowering {
	p := b.Program
	l := lowering{b: b, program: p, logical: *in}
	l.Message = in.Msg
	copy(l.sources[:], p.Sources(in))
	return l
}

// Lower replaces the logical sends with payloads and real sends. Block loads at
// constant offsets wait for LowerBlockLoads, so that equal ones can still be merged.
func Lower(p *eu.Program) bool {
	return p.Replace(eu.Logical, func(b eu.Builder, _ int, in *eu.Inst) {
		if in.Msg.Kind != eu.BlockLoad || in.Msg.Transposed {
			lower(b, in)
		}
	})
}

// LowerBlockLoads lowers the logical sends that Lower leaves.
func LowerBlockLoads(p *eu.Program) bool {
	return p.Replace(eu.Logical, func(b eu.Builder, _ int, in *eu.Inst) { lower(b, in) })
}

func lower(b eu.Builder, in *eu.Inst) {
	l := newLowering(b, in)
	switch l.Kind {
	case eu.Sample:
		l.sample()
	case eu.RenderWrite:
		l.renderWrite()
	case eu.RenderRead:
		l.renderRead()
	case eu.URBWrite, eu.URBRead:
		l.urb()
	case eu.Interpolate:
		l.interpolate()
	case eu.BlockLoad:
		l.blockLoad()
	default:
		l.memory()
	}
	send := l.logical
	send.Op = eu.Send
	send.Header = uint8(l.header)
	send.Msg = l.Message
	send.Msg.Loose = false
	send.Msg.Args = [eu.MaxArgs]uint8{}
	if send.Dst.File == eu.None {
		send.Dst = eu.Null(eu.UD)
	}
	b.Program.SetSources(&send, l.payload, l.payload2, l.descriptor)
	l.b.Append(send)
}

// values is a list of payload values, which never outgrows its array.
type values struct {
	list [16]eu.Reg
	n    int
}

func (v *values) add(r eu.Reg) {
	v.list[v.n] = r
	v.n++
}

// component returns one component of an argument, in a form that a payload can copy.
func (l *lowering) component(arg Arg, i int) eu.Reg {
	if i >= int(l.Args[arg]) {
		return eu.Reg{}
	}
	r := l.b.Nth(l.sources[arg], i)
	if r.HasModifiers() && !l.program.Release.Selection.Messages.PayloadModifiers {
		return l.b.Value(eu.Mov, r.Type, r)
	}
	return r
}

func (l *lowering) addArg(v *values, arg Arg) {
	for i := range int(l.Args[arg]) {
		v.add(l.component(arg, i))
	}
}

// gather copies values, of which the first whole are single registers, into
// adjacent registers. It returns those and their number.
func (l *lowering) gather(v *values, whole int, t eu.Type) (eu.Reg, uint8) {
	if v.n == 0 {
		return eu.Reg{}, 0
	}
	regs := whole
	for _, value := range v.list[whole:v.n] {
		regs += l.program.RegsFor(l.b.ExecSize * max(t.Size(), value.Type.Size()))
	}
	dst := l.program.NewVGRF(regs, t)
	l.b.LoadPayload(dst, whole, v.list[:v.n]...)
	return dst, uint8(regs)
}
