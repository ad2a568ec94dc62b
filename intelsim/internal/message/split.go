package message

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

// A send that is too wide goes out once for each group of channels. A piece needs its own components
// side by side, so vectors are copied on the way in, and on the way out.
//
//	whole: u0-7 u8-15 v0-7 v8-15   =>  first piece: u0-7 v0-7     second piece: u8-15 v8-15

// wideSamplerParams is the most parameters that fit a sampler message of two registers' channels. [Mesa]
const wideSamplerParams = 5

// Split divides the logical sends, and the plane instructions that read the
// thread's payload, into pieces that the hardware takes.
func Split(p *eu.Program) bool {
	isTooWide := func(in *eu.Inst) bool {
		if in.Op == eu.Pln {
			return in.ExecSize > eu.FieldWidth
		}
		return in.Op == eu.Logical && int(in.ExecSize) > MaxWidth(p, &in.Msg)
	}
	return p.Rewrite(isTooWide, func(b eu.Builder, _ int, in *eu.Inst) {
		if in.Op == eu.Pln {
			splitPlane(b, in)
		} else {
			split(b, in, MaxWidth(p, &in.Msg))
		}
	})
}

// MaxWidth is the function of that name, for a request that is yet to be emitted.
func (r *Request) MaxWidth(p *eu.Program) int {
	logical := r.inLogicalForm(p.Builder())
	return MaxWidth(p, &logical.Message)
}

// MaxWidth returns the most channels that one piece of a logical message has.
func MaxWidth(p *eu.Program, m *eu.Message) int {
	isLongSample := m.Kind == eu.Sample && !fitsWideSample(p, m)
	isOldImage := m.Space == eu.SpaceImage && !p.Hardware.HasOnlyLSC()
	if m.DualSource || isOldImage || isLongSample {
		return p.DwordsPerReg()
	}
	switch memory := &p.Hardware.Memory; {
	case m.WideAddress && m.Kind == eu.Atomic:
		return memory.AddressAtomicChannels
	case m.WideAddress:
		return memory.AddressChannels
	case m.Space == eu.SpaceUniform && m.Kind == eu.Load: // by choice
		return eu.FieldWidth
	}
	return 2 * p.DwordsPerReg()
}

func fitsWideSample(p *eu.Program, m *eu.Message) bool {
	if m.Sample == eu.SampleD || m.Sample == eu.SampleDC {
		return false
	}
	params := int(m.Args[Address])
	if p.Hardware.Sampler.Parameters == platform.FixedPlaces && params > 0 {
		params = 4
		if m.Sample == eu.Ld || m.Sample == eu.LdMS {
			params = 3
		}
	}
	for _, n := range m.Args[Data:] {
		params += int(n)
	}
	return params <= wideSamplerParams
}

func split(all eu.Builder, in *eu.Inst, width int) {
	whole := newLowering(all, in)
	count := int(in.ExecSize) / width
	results := 0
	if in.Dst.File != eu.None {
		results = int(in.Written) / in.Dst.Span(int(in.ExecSize))
	}
	// The components of a piece are adjacent, and those of the whole are not.
	scatter := results > 1 && !in.Dst.IsNull()
	// Gathered pieces each get their response right after their arguments.
	isEarly := scatter && all.Program.Release.Selection.Messages.GatheredPieces
	var pieces [4]Request
	var responses [len(pieces)]eu.Reg
	for i := count - 1; i >= 0; i-- {
		pieces[i] = whole.piece(width, i)
		if isEarly {
			responses[i] = whole.b.Slice(width, i).Vector(in.Dst.Type, results)
		}
	}
	for i := range count {
		b := whole.b.Slice(width, i)
		if !scatter {
			responses[i] = in.Dst.FromChannel(i * width)
		} else if !isEarly {
			responses[i] = b.Vector(in.Dst.Type, results)
		}
		pieces[i].EOT = in.EOT() && i == count-1
		piece := pieces[i].Emit(b, responses[i], results)
		piece.CopyPredicate(in)
	}
	if !scatter {
		return
	}
	for i := count - 1; i >= 0; i-- {
		b := whole.b.Slice(width, i)
		for c := range results {
			isMask := in.Msg.Sparse && c == results-1 // and so belongs to no channel
			b.Mov(whole.b.Nth(in.Dst, c).FromChannel(i*width), b.Nth(responses[i], c)).NoMask = b.NoMask || isMask
		}
	}
}

// piece returns the request for the i-th group of channels, copying vector
// arguments so that their components are adjacent again.
func (l *lowering) piece(width, i int) Request {
	piece := l.Request
	b := l.b.Slice(width, i)
	for arg, src := range l.sources {
		n := int(l.Args[arg])
		if n <= 1 {
			piece.sources[arg] = src.FromChannel(i * width)
			continue
		}
		piece.sources[arg] = b.Vector(src.Type, n)
		var components values
		for c := range n {
			components.add(l.b.Nth(src, c).FromChannel(i * width))
		}
		if l.program.Release.Selection.Messages.GatheredPieces {
			b.LoadPayload(piece.sources[arg], 0, components.list[:n]...)
			continue
		}
		for c, component := range components.list[:n] {
			b.Mov(b.Nth(piece.sources[arg], c), component)
		}
	}
	return piece
}

// splitPlane halves a SIMD32 PLN. The second half's barycentrics lie in the
// second set of payload fields.
func splitPlane(b eu.Builder, in *eu.Inst) {
	p := b.Program
	low := *in
	low.ExecSize = eu.FieldWidth
	low.Written = in.Written / 2
	high := low
	high.Group += eu.FieldWidth
	high.Dst = in.Dst.FromChannel(eu.FieldWidth)
	high.Src[1] = in.Src[1].Plus(p.SizeRead(&low, 1))
	for _, f := range p.Fields {
		if in.Src[1].File == eu.GRF && int32(f.Reg) == p.RegOf(&in.Src[1]) {
			high.Src[1] = p.Field(f.Kind, f.Mode, eu.FieldWidth, eu.F)
		}
	}
	b.Append(low)
	b.Append(high)
}
