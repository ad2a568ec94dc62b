package regalloc

import (
	"math"

	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
	"nirlab/intelsim/internal/rank"
)

// A value whose neighbours cannot rule out all of its places is easy: it will fit whatever they get. Taking it
// out of the graph makes them easier in turn. When none is easy, one is taken out in hope. The values are then
// placed in the reverse order, and only a hopeful one can be stuck.
//
//	a - b - c, in 2 registers:  out go c, b and a;  then a gets g0, b g1, and c g0

// colourer is the state of one colouring.
type colourer struct {
	// stuck lists the nodes for which there was no place.
	stuck []int32

	program *eu.Program
	graph   *graph
	removed []bool
	stack   []int32
	// certain is how many nodes were removed before the first that may not fit.
	certain int
	// blocked is the most places that a waiting node's neighbours can rule out.
	blocked []int32
	waiting rank.Queue
	doubts  int     // waiting nodes that may not fit
	stale   []int32 // those whose keys are out of date
	isStale []bool
	// The sweep that is under way, and the virtual register that it has reached.
	sweep  uint64
	cursor int32

	remaining census
	occupied  occupancy
}

// stuckPolicy says whether the nodes after one that finds no place are still tried.
type stuckPolicy bool

const (
	stopWhenStuck stuckPolicy = false
	goOnWhenStuck stuckPolicy = true
)

// load starts over with the whole of a graph, and leaves the places as they are.
func (c *colourer) load(p *eu.Program, g *graph) {
	c.program = p
	c.graph = g
	c.removed = buffer.Zeroed(c.removed, len(g.nodes))
	c.remaining.reset(g.extents)
}

func (c *colourer) colour(p *eu.Program, g *graph, policy stuckPolicy) bool {
	c.load(p, g)
	c.stack = c.stack[:0]
	c.stuck = c.stuck[:0]
	c.certain = len(g.nodeOf)
	if c.removeEasy() {
		c.removeRest()
	}
	c.placeFixed()
	c.place(policy)
	return len(c.stuck) == 0
}

// places returns the number of registers at which a node could start, within the allocator's goal.
func (c *colourer) places(n int32) int32 {
	return c.program.Release.Allocation.Goal - c.graph.extents[n].size + 1
}

// countBlocked adds up what the remaining neighbours can rule out: a value of
// size a overlaps one of size b at a+b-1 places.
func (c *colourer) countBlocked(n int32) int32 {
	g := c.graph
	size := g.extents[n].size
	others := c.remaining.around(n, g.extents[n])
	for e := g.nodes[n].lastExtra; e != flow.None; e = g.extras[e].previous {
		if other := g.extras[e].to; !c.removed[other] {
			others = others.plus(tally{1, g.extents[other].size})
		}
	}
	return g.nodes[n].staleLoad + size*g.nodes[n].forbidden.count() + (size-1)*others.values + others.regs
}

func (c *colourer) remove(n int32) {
	c.removed[n] = true
	c.stack = append(c.stack, n)
}

// removeEasy makes one sweep from the last virtual register to the first, and
// reports whether it left any. In most programs it leaves few.
func (c *colourer) removeEasy() (left bool) {
	g := c.graph
	for nr := len(g.nodeOf) - 1; nr >= 0; nr-- {
		switch n := g.nodeOf[nr]; {
		case n == flow.None:
			c.stack = append(c.stack, flow.None)
		case g.nodes[n].place != flow.None:
		case c.countBlocked(n) < c.places(n):
			c.remove(n)
			c.remaining.remove(n, g.extents[n])
		default:
			left = true
		}
	}
	return left
}

// doubtful marks the key of a node that may not fit; such nodes leave last.
const doubtful = 1 << 32

// removeRest goes on in sweeps, without visiting nodes in vain: a node that
// becomes easy is queued for the sweep that would reach it next. When none is
// easy, the least blocked one is removed in the hope that it will fit.
func (c *colourer) removeRest() {
	g := c.graph
	c.blocked = buffer.Zeroed(c.blocked, len(g.nodes))
	c.stale = c.stale[:0]
	c.isStale = buffer.Zeroed(c.isStale, len(g.nodes))
	c.waiting.Reset(len(g.nodes))
	c.sweep = 0
	c.cursor = math.MaxInt32
	c.doubts = 0
	for n := range int32(len(g.nodes)) {
		if !c.removed[n] && g.nodes[n].place == flow.None {
			c.blocked[n] = c.countBlocked(n)
			if c.isDoubtful(n) {
				c.doubts++
			}
			c.enqueue(n)
		}
	}
	for c.waiting.Len() > 0 {
		if c.doubts == c.waiting.Len() {
			c.rankDoubtful()
		}
		n := c.waiting.Pop()
		if c.isDoubtful(n) {
			c.certain = min(c.certain, len(c.stack))
			c.cursor = math.MaxInt32
			c.doubts--
		} else {
			if g.nodes[n].vgrf > c.cursor {
				c.sweep++
			}
			c.cursor = g.nodes[n].vgrf
		}
		c.remove(n)
		if c.doubts > 0 {
			c.relieveNeighbours(n)
		}
	}
}

func (c *colourer) isDoubtful(n int32) bool { return c.blocked[n] >= c.places(n) }

func (c *colourer) enqueue(n int32) {
	vgrf := c.graph.nodes[n].vgrf
	key := rank.Key{Major: c.sweep, Minor: uint64(math.MaxInt32 - vgrf)}
	if c.isDoubtful(n) {
		key.Major = doubtful + uint64(c.blocked[n])
	} else if vgrf > c.cursor {
		key.Major++
	}
	c.waiting.Set(n, key)
}

// relieveNeighbours tells the doubtful ones that a node has been removed.
func (c *colourer) relieveNeighbours(n int32) {
	g := c.graph
	for _, other := range g.neighbours(n) {
		if c.waiting.Has(other) && c.isDoubtful(other) {
			c.blocked[other] -= g.extents[n].size + g.extents[other].size - 1
			if !c.isDoubtful(other) {
				c.doubts--
				c.enqueue(other)
			} else if !c.isStale[other] {
				c.isStale[other] = true
				c.stale = append(c.stale, other)
			}
		}
	}
}

// rankDoubtful brings their keys up to date, which matters only when no node is easy.
func (c *colourer) rankDoubtful() {
	for _, n := range c.stale {
		c.isStale[n] = false
		if c.waiting.Has(n) {
			c.enqueue(n)
		}
	}
	c.stale = c.stale[:0]
}

func (c *colourer) placeFixed() {
	g := c.graph
	c.occupied.reset(len(g.nodes))
	for n := range int32(len(g.nodes)) {
		if fixed := &g.nodes[n]; fixed.place != flow.None {
			c.occupied.take(n, g.extents[n].last, g.registers(n))
			if g.registers(n).meets(fixed.forbidden) {
				c.stuck = append(c.stuck, n)
			}
		}
	}
}

// place packs the doubtful nodes from the bottom of the file. The others go
// round it, so that a register is reused late and the scheduler has room.
func (c *colourer) place(policy stuckPolicy) {
	g := c.graph
	rotates := c.program.Release.Allocation.Goal == c.program.RegCount()
	var next int32
	for depth := len(c.stack) - 1; depth >= 0 && (policy == goOnWhenStuck || len(c.stuck) == 0); depth-- {
		n := c.stack[depth]
		if n == flow.None {
			if rotates {
				next = next%c.program.RegCount() + 1
			}
			continue
		}
		free := c.freePlaces(n)
		place := free.without(below(next)).first()
		if place == noReg {
			place = free.first()
		}
		if place == noReg {
			c.stuck = append(c.stuck, n)
			continue
		}
		g.nodes[n].place = place
		c.occupied.take(n, g.extents[n].last, g.registers(n))
		if rotates && depth <= c.certain+1 {
			next = place + 1
		}
	}
}

func (c *colourer) freePlaces(n int32) regSet {
	g := c.graph
	used := g.nodes[n].forbidden.with(c.occupied.taken(n, g.extents[n].last))
	for e := g.nodes[n].lastExtra; e != flow.None; e = g.extras[e].previous {
		if other := g.extras[e].to; g.nodes[other].place != flow.None {
			used = used.with(g.registers(other))
		}
	}
	free := below(c.program.RegCount() - g.extents[n].size + 1).without(used.widened(g.extents[n].size))
	if g.nodes[n].even {
		free = free.without(oddRegs)
	}
	return free
}
