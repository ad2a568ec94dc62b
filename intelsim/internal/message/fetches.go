package message

import (
	"math/bits"
	"slices"

	"nirlab/intelsim/internal/eu"
)

// A texel fetch at a constant place asks the same of every channel. So several from one buffer or 1D texture can
// be one NoMask message, with a channel for each.
//
//	ld v1 3; ld v2 5   =>  load_payload(1) v8 3 5 5 ...; ld(8) v9 v8; mov v1 v9.0<0>; mov v2 v9.1<0>

// mostFetches is how many of one kind Mesa collects in a block.
const mostFetches = 32

// fetchBatch is the fetches that share a message.
type fetchBatch struct {
	members []int // positions
	// The registers of the message's coordinates and of its response, which has so many components.
	places, texels eu.Reg
	components     int
}

// MergeFetches merges such fetches in each block, if they are like its first one of their kind.
func MergeFetches(p *eu.Program) bool {
	var batches []*fetchBatch
	var withLevel, atLevelZero []int
	for at := range p.Insts {
		in := &p.Insts[at]
		switch {
		case len(withLevel) == mostFetches || len(atLevelZero) == mostFetches || !isConstantFetch(p, in):
		case in.Msg.Sample == eu.Ld:
			withLevel = collect(p, withLevel, at)
		default:
			atLevelZero = collect(p, atLevelZero, at)
		}
		if in.Op.Is(eu.ControlFlow) || at == len(p.Insts)-1 {
			batches = addBatches(p, addBatches(p, batches, withLevel), atLevelZero)
			withLevel, atLevelZero = nil, nil
		}
	}
	if len(batches) == 0 {
		return false
	}
	batchOf := make([]*fetchBatch, len(p.Insts))
	for _, batch := range batches {
		for _, at := range batch.members {
			batchOf[at] = batch
		}
	}
	return p.Replace(eu.Logical, func(b eu.Builder, at int, in *eu.Inst) {
		if batch := batchOf[at]; batch != nil {
			batch.replace(b, at, in)
		}
	})
}

func isConstantFetch(p *eu.Program, in *eu.Inst) bool {
	m := &in.Msg
	isFetch := in.Op == eu.Logical && m.Kind == eu.Sample && (m.Sample == eu.Ld || m.Sample == eu.LdLZ)
	if !isFetch || !m.Loose || m.Coords != 1 || m.Sparse || m.Space != eu.SpaceTexture {
		return false
	}
	sources := p.Sources(in)
	isPlain := !in.NoMask && in.Pred == eu.PredNone && in.Dst.File == eu.VGRF && in.Dst.Type.Size() == eu.DwordSize
	if !isPlain || len(sources) <= int(firstParameter) || sources[firstParameter].File != eu.Imm {
		return false
	}
	return !slices.ContainsFunc(sources, func(src eu.Reg) bool {
		return src.File != eu.None && src.File != eu.Imm && src.File != eu.Uniform
	})
}

// collect adds a fetch to a list, if it differs from the first only in its place and its components.
func collect(p *eu.Program, list []int, at int) []int {
	if len(list) == 0 {
		return append(list, at)
	}
	first, in := &p.Insts[list[0]], &p.Insts[at]
	message := in.Msg
	message.Components = first.Msg.Components
	if message != first.Msg || !slices.Equal(p.Sources(in)[firstParameter+1:], p.Sources(first)[firstParameter+1:]) {
		return list
	}
	if !slices.Equal(p.Sources(in)[:firstParameter], p.Sources(first)[:firstParameter]) {
		return list
	}
	return append(list, at)
}

// addBatches cuts a list of fetches into messages, and makes their registers.
func addBatches(p *eu.Program, batches []*fetchBatch, list []int) []*fetchBatch {
	if len(list) < 2 {
		return batches
	}
	for members := range slices.Chunk(list, 2*p.DwordsPerReg()) {
		batch := &fetchBatch{members: members}
		for _, at := range members {
			batch.components = max(batch.components, componentsOf(&p.Insts[at]))
		}
		b := batch.builder(p.Builder())
		batch.places = b.Temp(eu.D)
		batch.texels = b.Vector(eu.UD, batch.components)
		batches = append(batches, batch)
	}
	return batches
}

func componentsOf(in *eu.Inst) int { return int(in.Written) / in.Dst.Span(int(in.ExecSize)) }

// builder returns one for the batch's message.
func (batch *fetchBatch) builder(b eu.Builder) eu.Builder {
	return b.Unmasked(max(1<<bits.Len(uint(len(batch.members)-1)), b.Program.DwordsPerReg()))
}

// replace emits a copy of a member's texel, and for the first member the message before that.
func (batch *fetchBatch) replace(b eu.Builder, at int, in *eu.Inst) {
	all := batch.builder(b)
	channel := slices.Index(batch.members, at)
	if channel == 0 {
		batch.send(all, in)
	}
	var texel values
	for c := range componentsOf(in) {
		texel.add(all.Nth(batch.texels, c).Component(channel))
	}
	if texel.n == 1 {
		b.Mov(in.Dst.As(eu.UD), texel.list[0])
	} else {
		b.LoadPayload(in.Dst.As(eu.UD), 0, texel.list[:texel.n]...)
	}
}

func (batch *fetchBatch) send(b eu.Builder, first *eu.Inst) {
	p := b.Program
	places := make([]eu.Reg, b.ExecSize)
	for i := range places {
		member := batch.members[min(i, len(batch.members)-1)]
		places[i] = p.Sources(&p.Insts[member])[firstParameter].As(eu.D)
	}
	b.Unmasked(1).LoadPayload(batch.places, 0, places...)
	request := newLowering(b, first).Request
	request.Components = uint8(batch.components)
	request.Set(firstParameter, batch.places, 1)
	request.Emit(b, batch.texels, batch.components)
}
