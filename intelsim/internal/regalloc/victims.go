package regalloc

import (
	"math"

	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
	"nirlab/intelsim/internal/rank"
)

// The best value to spill is one that is in the way of many others, for long, and is seldom used. Where too
// many are live, the best of them go, until the rest fit; the same holds around a value that found no place.

// minWeight keeps the cost of a value in deeply nested branches above zero.
const minWeight = 1e-9

// measureTraffic counts the registers that each value would move to and from
// scratch, weighted by how often each access runs.
func (s *spiller) measureTraffic() []float64 {
	p := s.program
	traffic := buffer.Zeroed(s.worth, len(p.VGRFSize))
	weight := 1.0
	outer := s.weights[:0]
	for at := range p.Insts {
		in := &p.Insts[at]
		for i, src := range p.Sources(in) {
			if src.File == eu.VGRF {
				traffic[src.Nr] += float64(weight * float64(p.RegsRead(in, i)))
			}
		}
		if in.Dst.File == eu.VGRF {
			traffic[in.Dst.Nr] += float64(weight * float64(p.RegsWritten(in)))
		}
		switch in.Op {
		case eu.Do:
			outer = append(outer, weight)
			weight *= p.Release.Allocation.LoopWeight
		case eu.If:
			outer = append(outer, weight)
			weight = max(weight*p.Release.Allocation.ArmWeight, minWeight)
		case eu.While, eu.EndIf:
			weight = outer[len(outer)-1]
			outer = outer[:len(outer)-1]
		}
	}
	s.weights = outer
	return traffic
}

// appraise finds the worth of spilling each value: the share of its neighbours'
// places that it would free, over its traffic. Long lives are preferred, since
// a short one hardly shrinks. A worth of 0 means that it cannot be spilled.
func (s *spiller) appraise(ranges *flow.Ranges) {
	p := s.program
	// By instruction: the values that start before it, and that end at or before it.
	s.started = buffer.Filled(s.started, len(p.Insts)+1, tally{})
	s.ended = buffer.Filled(s.ended, len(p.Insts)+1, tally{})
	count := func(span flow.Interval, size int32) {
		s.started[span.Start+1] = s.started[span.Start+1].plus(tally{1, size})
		s.ended[span.End] = s.ended[span.End].plus(tally{1, size})
	}
	for nr, span := range ranges.VGRF {
		if span != flow.Never {
			count(span, p.VGRFSize[nr])
		}
	}
	for _, last := range ranges.Payload {
		count(flow.Interval{Start: flow.None, End: last + 1}, 1)
	}
	for at := range p.Insts {
		s.started[at+1] = s.started[at+1].plus(s.started[at])
		s.ended[at+1] = s.ended[at+1].plus(s.ended[at])
	}
	s.worth = s.measureTraffic()
	for nr, span := range ranges.VGRF {
		if nr >= s.firstTemp || span.Start >= span.End {
			s.worth[nr] = 0
			continue
		}
		size := p.VGRFSize[nr]
		started := s.started[span.End]
		ended := s.ended[span.Start]
		others := started.minus(ended).minus(tally{1, size})
		blocked := others.values*(size-1) + others.regs
		share := float64(blocked+1) / float64(max(p.RegCount()-size+1, 1))
		traffic := s.worth[nr]
		s.worth[nr] = share * math.Log(float64(span.End-span.Start+1)) / traffic
	}
}

// relievePressure walks the program, and wherever too many registers are live
// picks the values that are most worth spilling.
func (s *spiller) relievePressure(ranges *flow.Ranges, pressure []int32) []int32 {
	p := s.program
	s.appraise(ranges)
	s.byStart.sortNodes(p, ranges.VGRF)
	s.candidates.Reset(len(p.VGRFSize))
	s.returning = buffer.Zeroed(s.returning, len(p.Insts))
	s.victims = s.victims[:0]
	limit := p.RegCount() - int32(reservedRegs(p))
	var relief int32
	next := s.byStart.nodes
	for at := range int32(len(p.Insts)) {
		for ; len(next) > 0 && ranges.VGRF[next[0].vgrf].Start <= at; next = next[1:] {
			if nr := next[0].vgrf; s.worth[nr] > 0 {
				highestFirst := ^math.Float64bits(s.worth[nr])
				s.candidates.Set(nr, rank.Key{Major: highestFirst, Minor: uint64(nr)})
			}
		}
		relief -= s.returning[at]
		for pressure[at]-relief > limit && s.candidates.Len() > 0 {
			nr := s.candidates.Pop()
			if end := ranges.VGRF[nr].End; end > at {
				s.victims = append(s.victims, nr)
				relief += p.VGRFSize[nr]
				s.returning[end] += p.VGRFSize[nr]
			}
		}
	}
	return s.victims
}

// relieveNodes picks, for each node that found no place, the value most worth
// spilling among it and its neighbours. One victim may be enough for several.
func (s *spiller) relieveNodes(ranges *flow.Ranges, g *graph, stuck []int32) []int32 {
	s.appraise(ranges)
	s.victims = s.victims[:0]
	chosen := math.Inf(1)
	for _, n := range stuck {
		best := g.nodes[n].vgrf
		for _, other := range g.neighbours(n) {
			if nr := g.nodes[other].vgrf; s.worth[nr] > s.worth[best] {
				best = nr
			}
		}
		if s.worth[best] > 0 && s.worth[best] != chosen {
			s.worth[best] = chosen
			s.victims = append(s.victims, best)
		}
	}
	return s.victims
}
