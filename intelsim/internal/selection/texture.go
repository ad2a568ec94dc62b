package selection

import (
	"math/bits"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/internal/ir"
)

// The control dword of a sampler header. [Mesa]
const (
	gatherChannelShift = 16
	residencyBit       = 1 << 23 // [observed]
	texelOffsetBits    = 4
	minTexelOffset     = -8
	maxTexelOffset     = 7
)

// sampleOps gives each texture op's message, without and with a comparison.
var sampleOps = [ir.OpCount][2]eu.SampleOp{
	ir.OpTex:            {eu.SamplePlain, eu.SampleC},
	ir.OpTxb:            {eu.SampleB, eu.SampleBC},
	ir.OpTxl:            {eu.SampleL, eu.SampleLC},
	ir.OpTxd:            {eu.SampleD, eu.SampleDC},
	ir.OpTg4:            {eu.Gather, eu.GatherC},
	ir.OpTxf:            {eu.Ld, eu.Ld},
	ir.OpTxfMs:          {eu.LdMS, eu.LdMS},
	ir.OpLod:            {eu.QueryLod, eu.QueryLod},
	ir.OpTxs:            {eu.ResInfo, eu.ResInfo},
	ir.OpQueryLevels:    {eu.ResInfo, eu.ResInfo},
	ir.OpTextureSamples: {eu.SampleInfo, eu.SampleInfo},
}

func describeTexture(request *message.Request, in *ir.Instr) {
	request.Dim = uint8(in.Get(ir.Dim))
	request.Array = in.Get(ir.Arrayed) != 0
	request.Result = typeOf(ir.Kind(in.Get(ir.DataKind)), 32)
}

func (s *selector) texture(v ir.Value) {
	request := s.samplerRequest(v)
	op := s.ir.Op(v)
	if s.ir.Comps(v) == ir.SparseComps {
		s.sparseTexture(v, request)
		return
	}
	returned := ir.MaxComps
	if s.Release.Selection.ShortResponses && op != ir.OpTg4 && op != ir.OpQueryLevels {
		returned = bits.Len16(s.ir.ReadMask(v))
	}
	request.Components = uint8(returned)
	isLoose := s.Release.Selection.Messages.LooseParameters
	if isLoose && op == ir.OpTxs && s.webs.Of(v) == 0 { // it has room for the levels too
		s.vgrfs[v] = s.b.Vector(eu.F, ir.MaxComps).Nr + 1
	}
	if isLoose && s.ir.Comps(v) >= returned {
		request.Emit(s.b, s.dest(v, ir.Float), returned)
		return
	}
	response := s.b.Vector(request.Result, ir.MaxComps)
	request.Emit(s.b, response, returned)

	dst := s.dest(v, ir.Uint).As(response.Type)
	if op == ir.OpQueryLevels {
		s.b.Mov(dst, s.b.Nth(response, ir.MaxComps-1))
		return
	}
	var components [ir.MaxComps]eu.Reg
	for c := range components {
		components[c] = s.b.Nth(response, c)
	}
	s.b.LoadPayload(dst, 0, components[:s.ir.Comps(v)]...)
}

// sparseTexture gives each channel its bit of the mask that follows the texels, in each message of its own.
func (s *selector) sparseTexture(v ir.Value, request message.Request) {
	request.Sparse = true
	request.Offset |= residencyBit
	request.Components = ir.MaxComps
	response := s.b.Vector(request.Result, ir.SparseComps)
	request.Emit(s.b, response, ir.SparseComps)

	dst := s.dest(v, ir.Uint)
	for c := range ir.MaxComps {
		s.b.Mov(s.b.Nth(dst, c).As(response.Type), s.b.Nth(response, c))
	}
	width := min(s.b.ExecSize, request.MaxWidth(s.program))
	for group := range s.b.ExecSize / width {
		b := s.b.Slice(width, group)
		mask := s.b.Nth(response, ir.MaxComps).As(eu.UD).Component(b.Group)
		bit := b.Value(eu.Shr, eu.UD, mask, s.laneNumbers())
		b.Emit(eu.And, s.b.Nth(dst, ir.MaxComps).FromChannel(b.Group), bit, eu.ImmUD(1))
	}
}

func (s *selector) samplerRequest(v ir.Value) message.Request {
	in := s.ir.At(v)
	request := s.surface(eu.SpaceTexture, s.ir.TexArg(v, ir.TexTexture))
	describeTexture(&request, in)
	op := in.Op
	compares := 0
	if s.ir.TexArg(v, ir.TexComparator) != ir.None {
		compares = 1
	}
	if op == ir.OpTex && s.ir.Stage != ir.Fragment {
		op = ir.OpTxl
	}
	request.Kind = eu.Sample
	request.Sample = sampleOps[op][compares]

	kind := ir.Float
	switch op {
	case ir.OpTxf, ir.OpTxs, ir.OpQueryLevels, ir.OpTxfMs:
		kind = ir.Int
	case ir.OpTg4:
		request.Offset = in.Get(ir.Component) << gatherChannelShift
	}
	if request.Sample == eu.Ld || request.Sample == eu.ResInfo || op == ir.OpTxl {
		request.Set(message.Lod, eu.ImmOf(typeOf(kind, 32), 0), 1)
	}
	for _, src := range s.ir.Srcs(v) {
		s.addSamplerArgument(&request, src, kind)
	}
	s.packLayer(&request)
	if op == ir.OpTxfMs && s.Hardware.Sampler.MCS {
		s.fetchSampleLayout(&request)
	}
	return request
}

func (s *selector) addSamplerArgument(request *message.Request, src ir.Src, kind ir.Kind) {
	n := s.ir.Comps(src.Value)
	switch src.Tag {
	case ir.TexTexture:
	case ir.TexCoord:
		request.Coords = uint8(n)
		request.Set(message.Address, s.whole(src.Value, kind), n)
	case ir.TexComparator:
		request.Set(message.Data, s.whole(src.Value, ir.Float), n)
	case ir.TexLod, ir.TexBias:
		level := s.whole(src.Value, kind)
		if bits, ok := s.constantIn(src.Value, 0); ok && (bits == 0 || !s.convergent[src.Value]) {
			level = eu.ImmOf(level.Type, uint64(bits))
		}
		request.Set(message.Lod, level, n)
	case ir.TexDdx:
		request.Set(message.Lod, s.whole(src.Value, ir.Float), n)
	case ir.TexDdy:
		request.Set(message.Ddy, s.whole(src.Value, ir.Float), n)
	case ir.TexSample:
		request.Set(message.SampleIndex, s.whole(src.Value, ir.Uint), n)
	case ir.TexOffset:
		s.addTexelOffset(request, src.Value)
	default:
		s.unlowered(s.current)
	}
}

// addTexelOffset puts small constant offsets in the header. Only a gather takes others.
func (s *selector) addTexelOffset(request *message.Request, offset ir.Value) {
	packed := int32(0)
	fits := true
	for c := range s.ir.Comps(offset) {
		bits, known := s.constantIn(offset, c)
		fits = fits && known && int32(bits) >= minTexelOffset && int32(bits) <= maxTexelOffset
		shift := (2 - c) * texelOffsetBits // u is highest
		packed |= int32(bits) & (1<<texelOffsetBits - 1) << shift
	}
	switch {
	case fits:
		request.Offset |= packed
		request.HasOffset = s.Release.Selection.Messages.LooseParameters
	case request.Sample == eu.Gather || request.Sample == eu.GatherC:
		s.require(s.Hardware.Sampler.GatherOffsets, "gathers with variable or large offsets")
		request.Sample += eu.GatherPO - eu.Gather
		request.Set(message.TexelOffset, s.whole(offset, ir.Int), s.ir.Comps(offset))
	default:
		s.fail("a texel offset must be a constant from %d to %d", minTexelOffset, maxTexelOffset)
	}
}

// fetchSampleLayout reads the control value that says where a compressed
// multisampled texel keeps each sample.
func (s *selector) fetchSampleLayout(request *message.Request) {
	lookup := *request
	lookup.Sample = eu.LdMCS
	lookup.Components = ir.MaxComps
	lookup.Result = eu.UD
	lookup.Set(message.SampleIndex, eu.Reg{}, 0)
	control := s.b.Vector(eu.UD, ir.MaxComps)
	lookup.Emit(s.b, control, ir.MaxComps)
	dwords := 1
	if s.Driver.WideMCS {
		dwords = 2
	}
	request.Set(message.MCS, control, dwords)
}
