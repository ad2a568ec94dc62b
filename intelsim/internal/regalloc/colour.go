package regalloc

import (
	"math"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
	"nirlab/intelsim/internal/rank"
)

// colourer takes the nodes out of a graph, easiest first, and places them in
// the reverse order.
type colourer struct {
	// stuck lists the nodes for which there was no place.
	stuck []int32

	graph   *graph
	removed []bool
	stack   []int32
	// certain is how many nodes were removed before the first that may not fit.
	certain int
	// blocked is the most places that a waiting node's neighbours can rule out.
	blocked []int32
	waiting rank.Queue
	taken   []regSet
}

func (c *colourer) colour(g *graph) bool {
	c.graph, c.stack, c.stuck, c.certain = g, c.stack[:0], c.stuck[:0], len(g.nodeOf)
	c.removed = flow.Filled(c.removed, len(g.nodes), false)
	if c.removeEasy() {
		c.removeRest()
	}
	c.place()
	return len(c.stuck) == 0
}

// places returns the number of registers at which a node could start.
func (c *colourer) places(n int32) int32 { return eu.GRFCount - c.graph.extents[n].size + 1 }

// countBlocked adds up what the remaining neighbours can rule out: a value of
// size a overlaps one of size b at a+b-1 places.
func (c *colourer) countBlocked(n int32) int32 {
	g := c.graph
	size := g.extents[n].size
	blocked := size * g.nodes[n].forbidden.count()
	for _, other := range g.neighbours(n) {
		if !c.removed[other] {
			blocked += size + g.extents[other].size - 1
		}
	}
	return blocked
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
	c.blocked = flow.Filled(c.blocked, len(g.nodes), 0)
	c.waiting.Reset(len(g.nodes))
	var sweep uint64
	cursor := int32(math.MaxInt32)
	enqueue := func(n int32) {
		key := rank.Key{Major: sweep, Minor: uint64(math.MaxInt32 - g.nodes[n].vgrf)}
		if c.blocked[n] >= c.places(n) {
			key.Major = doubtful + uint64(c.blocked[n])
		} else if g.nodes[n].vgrf > cursor {
			key.Major++
		}
		c.waiting.Set(n, key)
	}
	for n := range int32(len(g.nodes)) {
		if !c.removed[n] && g.nodes[n].place == flow.None {
			c.blocked[n] = c.countBlocked(n)
			enqueue(n)
		}
	}
	for c.waiting.Len() > 0 {
		n := c.waiting.Pop()
		if c.blocked[n] >= c.places(n) {
			c.certain = min(c.certain, len(c.stack))
			cursor = math.MaxInt32
		} else {
			if g.nodes[n].vgrf > cursor {
				sweep++
			}
			cursor = g.nodes[n].vgrf
		}
		c.remove(n)
		for _, other := range g.neighbours(n) {
			if c.waiting.Has(other) && c.blocked[other] >= c.places(other) {
				c.blocked[other] -= g.extents[n].size + g.extents[other].size - 1
				enqueue(other)
			}
		}
	}
}

// place packs the doubtful nodes from the bottom of the file. The others go
// round it, so that a register is reused late and the scheduler has room.
func (c *colourer) place() {
	g := c.graph
	c.taken = flow.Filled(c.taken, len(g.nodes), regSet{})
	for n := range int32(len(g.nodes)) {
		if fixed := &g.nodes[n]; fixed.place != flow.None {
			c.taken[n] = run(fixed.place, g.extents[n].size)
			if c.taken[n].meets(fixed.forbidden) {
				c.stuck = append(c.stuck, n)
			}
		}
	}
	var next int32
	for depth := len(c.stack) - 1; depth >= 0; depth-- {
		n := c.stack[depth]
		if n == flow.None {
			// As in Mesa, a virtual register that fell out of use still takes its turn.
			next = next%eu.GRFCount + 1
			continue
		}
		free := c.freePlaces(n)
		place := free.without(below(next)).first()
		if place == eu.GRFCount {
			place = free.first()
		}
		if place == eu.GRFCount {
			c.stuck = append(c.stuck, n)
			continue
		}
		g.nodes[n].place, c.taken[n] = place, run(place, g.extents[n].size)
		if depth <= c.certain+1 {
			next = place + 1
		}
	}
}

func (c *colourer) freePlaces(n int32) regSet {
	g := c.graph
	used := g.nodes[n].forbidden
	for _, other := range g.neighbours(n) {
		used = used.with(c.taken[other])
	}
	free := used.gaps(g.extents[n].size)
	if g.nodes[n].even {
		free = free.without(oddRegs)
	}
	return free
}
