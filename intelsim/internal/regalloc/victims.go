package regalloc

import (
	"math"

	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
	"nirlab/intelsim/internal/rank"
)

// The best value to spill is one that is in the way of many others, for long, and is seldom used. Mesa spills
// the best of those that had been placed when colouring failed, and tries again. In haste, wherever too many
// are live the best of them go, until the rest fit; the same holds around a value that found no place.

// The weight of an access stays within these, however deeply branches and loops nest.
const minWeight, maxWeight = 1e-9, 1e24

// price works out the cost of spilling each value: the units that it would move to and from scratch,
// weighted by how often each access runs. A long life is cheaper, since a short one hardly shrinks.
func (s *spiller) price(spans []flow.Interval) {
	p := s.program
	s.cost = buffer.Zeroed(s.cost, len(p.VGRFSize))
	s.loopsBefore = buffer.Sized(s.loopsBefore, len(p.Insts))
	weight := float32(1)
	outer := s.weights[:0]
	var loops int32
	for at := range p.Insts {
		in := &p.Insts[at]
		s.loopsBefore[at] = loops
		s.addTraffic(in, weight)
		switch in.Op {
		case eu.Do:
			loops++
			outer = append(outer, weight)
			weight = min(weight*p.Release.Allocation.LoopWeight, maxWeight)
		case eu.If:
			outer = append(outer, weight)
			weight = max(weight*p.Release.Allocation.ArmWeight, minWeight)
		case eu.While, eu.EndIf:
			weight = outer[len(outer)-1]
			outer = outer[:len(outer)-1]
		}
	}
	s.weights = outer
	for nr, span := range spans {
		length := s.lengthOf(span)
		if length <= 1 {
			s.cost[nr] = unspillable
		} else {
			s.cost[nr] /= float32(math.Log(float64(length)))
		}
	}
}

// unspillable is the cost of a value that has been spilled, or is too short-lived to gain by it.
const unspillable = 0

func (s *spiller) addTraffic(in *eu.Inst, weight float32) {
	for i, src := range s.program.Sources(in) {
		if src.File == eu.VGRF {
			s.cost[src.Nr] += float32(weight * float32(s.program.UnitsRead(in, i)))
		}
	}
	if in.Dst.File == eu.VGRF {
		s.cost[in.Dst.Nr] += float32(weight * float32(in.UnitsWritten()))
	}
}

func (s *spiller) lengthOf(span flow.Interval) int32 {
	if span == flow.Never {
		return 0
	}
	length := span.End - span.Start
	if s.program.Release.Allocation.MarksLoopBodies {
		length += s.loopsBefore[span.End] - s.loopsBefore[span.Start]
	}
	return length
}

// appraise finds the worth of spilling each value: the share of its places that
// its neighbours could rule out, over its cost. It is 0 for one that cannot be spilled.
func (s *spiller) appraise(c *colourer) {
	c.load(s.program, c.graph)
	s.worth = buffer.Zeroed(s.worth, len(s.program.VGRFSize))
	for n := range int32(len(c.graph.nodes)) {
		if nr := c.graph.nodes[n].vgrf; int(nr) < len(s.cost) && s.cost[nr] != unspillable {
			share := float32(c.countBlocked(n)) / float32(max(c.places(n), 1))
			s.worth[nr] = share / s.cost[nr]
		}
	}
	s.victims = s.victims[:0]
}

// pickOne returns the value most worth spilling, of those that have a place and the one that found none.
func (s *spiller) pickOne(c *colourer) []int32 {
	s.appraise(c)
	var best float32
	for nr, n := range c.graph.nodeOf {
		if s.worth[nr] > best && (c.graph.nodes[n].place != flow.None || n == c.stuck[0]) {
			best = s.worth[nr]
			s.victims = append(s.victims[:0], int32(nr))
		}
	}
	for _, nr := range s.victims {
		load := c.countBlocked(c.graph.nodeOf[nr])
		s.lives.ghosts = append(s.lives.ghosts, ghost{nr, s.lives.vgrf[nr], load, int32(len(s.lives.vgrf))})
	}
	return s.victims
}

// relievePressure walks the program, and wherever too many registers are live
// picks the values that are most worth spilling.
func (s *spiller) relievePressure(c *colourer, pressure []int32) []int32 {
	p := s.program
	s.appraise(c)
	s.candidates.Reset(len(p.VGRFSize))
	s.returning = buffer.Zeroed(s.returning, len(pressure))
	limit := p.RegCount() - int32(reservedRegs(p))
	var relief int32
	next := c.graph.nodes
	for at := range int32(len(pressure)) {
		for ; len(next) > 0 && s.lives.vgrf[next[0].vgrf].Start <= at; next = next[1:] {
			if nr := next[0].vgrf; s.worth[nr] > 0 {
				highestFirst := ^math.Float32bits(s.worth[nr])
				s.candidates.Set(nr, rank.Key{Major: uint64(highestFirst), Minor: uint64(nr)})
			}
		}
		relief -= s.returning[at]
		for pressure[at]-relief > limit && s.candidates.Len() > 0 {
			nr := s.candidates.Pop()
			if end := s.lives.vgrf[nr].End; end > at {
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
func (s *spiller) relieveNodes(c *colourer) []int32 {
	s.appraise(c)
	g := c.graph
	chosen := float32(math.Inf(1))
	for _, n := range c.stuck {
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
