package flow

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
)

// Ranges says for how long each whole virtual register, and each register that
// the thread starts with, is occupied. Unlike Liveness, it is cheap to bring up
// to date after instructions have moved within their blocks.
type Ranges struct {
	VGRF []Interval
	// Payload gives the last instruction that needs each starting register, or None.
	Payload []int32

	live Liveness
	// anchors is the part of each interval that comes from crossing a block's
	// edge, which no order within the blocks changes.
	anchors []Interval
	change  []int32
}

// Graph returns the blocks of the analysed program.
func (r *Ranges) Graph() *Graph { return &r.live.Graph }

// Compute analyses a program.
func (r *Ranges) Compute(p *eu.Program) {
	r.live.Compute(p)
	r.anchors = buffer.Filled(r.anchors, len(p.VGRFSize), Never)
	r.Reordered(p)
	for nr, mentioned := range r.VGRF {
		span := r.live.VGRFSpan(int32(nr))
		if span.Start < mentioned.Start {
			r.anchors[nr].Start = span.Start
		}
		if span.End > mentioned.End {
			r.anchors[nr].End = span.End
		}
		r.VGRF[nr] = span
	}
}

// Reordered updates the ranges after the instructions of each block were permuted.
func (r *Ranges) Reordered(p *eu.Program) {
	r.VGRF = append(r.VGRF[:0], r.anchors...)
	r.Payload = buffer.Filled(r.Payload, p.PayloadRegs, None)
	g := r.Graph()
	for _, block := range g.Blocks {
		// Nothing rewrites a starting register, so a loop needs it to its end.
		loopEnd := None
		if block.OuterLoop != None {
			loopEnd = g.Partner[g.Blocks[block.OuterLoop].Start]
		}
		for at := block.Start; at < block.End; at++ {
			r.mention(p, at, max(at, loopEnd))
		}
	}
}

// headerRegs is the starting registers that the hardware may read as a thread ends. [Mesa]
const headerRegs = 2

func (r *Ranges) mention(p *eu.Program, at, payloadEnd int32) {
	in := &p.Insts[at]
	sources := p.Sources(in)
	for i := range sources {
		switch src := &sources[i]; src.File {
		case eu.VGRF:
			r.VGRF[src.Nr] = r.VGRF[src.Nr].Union(Interval{at, at})
		case eu.GRF:
			r.keepPayload(int(p.RegOf(src)), p.RegsRead(in, i), payloadEnd)
		}
	}
	switch in.Dst.File {
	case eu.VGRF:
		r.VGRF[in.Dst.Nr] = r.VGRF[in.Dst.Nr].Union(Interval{at, at})
	case eu.GRF:
		r.keepPayload(int(p.RegOf(&in.Dst)), p.RegsWritten(in), payloadEnd)
	}
	switch {
	case !in.EOT() || !p.Release.Allocation.KeepsHeader:
	case in.Msg.Kind == eu.EndThread:
		r.keepPayload(0, 1, payloadEnd)
	default:
		r.keepPayload(0, headerRegs, payloadEnd)
	}
}

func (r *Ranges) keepPayload(first, count int, until int32) {
	for reg := first; reg < min(first+count, len(r.Payload)); reg++ {
		r.Payload[reg] = until
	}
}

// Peak returns the most units that are occupied at an instruction, as Mesa reckons them to compare orders:
// a value counts at both ends of its range, a starting register as one unit, and g0 to the end.
func (r *Ranges) Peak(p *eu.Program) int32 {
	r.change = buffer.Zeroed(r.change, len(p.Insts)+1)
	for nr, span := range r.VGRF {
		if span != Never {
			r.change[span.Start] += p.UnitsIn(p.VGRFSize[nr])
			r.change[span.End+1] -= p.UnitsIn(p.VGRFSize[nr])
		}
	}
	for reg, last := range r.Payload {
		if reg == 0 {
			last = int32(len(p.Insts) - 1)
		}
		r.change[0]++
		r.change[max(last, 0)]--
	}
	return highestSum(r.change)
}

// Carried returns the most registers that are occupied from one block into the
// next. No order of the instructions within the blocks needs fewer.
func (r *Ranges) Carried(p *eu.Program) int32 {
	blockOf := r.live.BlockOf
	r.change = buffer.Zeroed(r.change, len(r.live.Blocks))
	for nr, span := range r.VGRF {
		if span != Never {
			r.change[blockOf[span.Start]] += p.VGRFSize[nr]
			r.change[blockOf[span.End]] -= p.VGRFSize[nr]
		}
	}
	for _, last := range r.Payload {
		if last != None {
			r.change[0]++
			r.change[blockOf[last]]--
		}
	}
	return highestSum(r.change)
}

func highestSum(changes []int32) (highest int32) {
	var sum int32
	for _, change := range changes {
		sum += change
		highest = max(highest, sum)
	}
	return highest
}
