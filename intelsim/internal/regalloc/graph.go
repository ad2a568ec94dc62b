package regalloc

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// node is a virtual register that the program uses.
type node struct {
	vgrf      int32
	place     int32 // or flow.None
	lastExtra int32
	staleLoad int32  // of a ghost
	even      bool   // its place must be even
	forbidden regSet // starting and reserved registers in its way
}

// extent is the part of a node that the inner loops read.
type extent struct {
	start int32 // a time
	last  int32 // the last node that starts while this one is live, or itself
	size  int32
}

// extraEdge is an interference that the intervals do not show.
type extraEdge struct{ to, previous int32 }

// checkpointEvery is the number of nodes between lists of the live ones.
const checkpointEvery = 16

// graph is an interference graph that stores almost no edges. Nodes are sorted
// by their start, so a node's later neighbours follow it, and its earlier ones
// are found from the last checkpoint.
type graph struct {
	nodes   []node
	extents []extent
	nodeOf  []int32 // by virtual register, or flow.None
	extras  []extraEdge
	// live[liveStart[c]:liveStart[c+1]] are the earlier nodes that reach checkpoint c.
	live, liveStart []int32

	counts, found []int32
}

func (g *graph) build(p *eu.Program, l *lives) {
	g.sortNodes(p, l)
	g.extras = g.extras[:0]
	g.live = g.live[:0]
	g.liveStart = append(g.liveStart[:0], 0, 0)
	for n := int32(checkpointEvery); int(n) < len(g.nodes); n += checkpointEvery {
		g.live = g.appendReaching(g.live, n/checkpointEvery-1, n)
		g.liveStart = append(g.liveStart, int32(len(g.live)))
	}
}

// sortNodes is a counting sort.
func (g *graph) sortNodes(p *eu.Program, l *lives) {
	spans := l.vgrf
	g.counts = buffer.Zeroed(g.counts, l.end+1)
	for _, span := range spans {
		if span != flow.Never {
			g.counts[span.Start+1]++
		}
	}
	for at := range l.end {
		g.counts[at+1] += g.counts[at]
	}
	used := int(g.counts[l.end])
	g.nodes = buffer.Sized(g.nodes, used)
	g.extents = buffer.Sized(g.extents, used)
	g.nodeOf = buffer.Filled(g.nodeOf, len(spans), flow.None)
	for nr, span := range spans {
		if span == flow.Never {
			continue
		}
		n := g.counts[span.Start]
		g.counts[span.Start]++
		g.nodeOf[nr] = n
		g.nodes[n] = node{vgrf: int32(nr), place: flow.None, lastExtra: flow.None}
	}
	for n := range g.nodes {
		nr := g.nodes[n].vgrf
		span := spans[nr]
		last := int32(n)
		if span.Start < span.End {
			last = g.counts[span.End-1] - 1
		}
		g.extents[n] = extent{span.Start, last, p.VGRFSize[nr]}
	}
}

// appendReaching appends the nodes before n that are live past its start.
func (g *graph) appendReaching(list []int32, checkpoint, n int32) []int32 {
	for _, other := range g.live[g.liveStart[checkpoint]:g.liveStart[checkpoint+1]] {
		if g.extents[other].last >= n {
			list = append(list, other)
		}
	}
	for other := checkpoint * checkpointEvery; other < n; other++ {
		if g.extents[other].last >= n {
			list = append(list, other)
		}
	}
	return list
}

// neighbours returns the nodes that may not share a register with n. The list
// is valid until the next call.
func (g *graph) neighbours(n int32) []int32 {
	list := g.appendReaching(g.found[:0], n/checkpointEvery, n)
	for other := n + 1; other <= g.extents[n].last; other++ {
		list = append(list, other)
	}
	for e := g.nodes[n].lastExtra; e != flow.None; e = g.extras[e].previous {
		list = append(list, g.extras[e].to)
	}
	g.found = list
	return list
}

// separate keeps two operands out of each other's registers.
func (g *graph) separate(x, y eu.Reg) {
	if x.File != eu.VGRF || y.File != eu.VGRF || x.Nr == y.Nr {
		return
	}
	a, b := g.nodeOf[x.Nr], g.nodeOf[y.Nr]
	if max(a, b) <= g.extents[min(a, b)].last {
		return
	}
	if last := g.nodes[b].lastExtra; last != flow.None && g.extras[last].to == a {
		return
	}
	g.join(a, b)
}

// join adds an edge that the graph does not have yet.
func (g *graph) join(a, b int32) {
	g.extras = append(g.extras, extraEdge{b, g.nodes[a].lastExtra}, extraEdge{a, g.nodes[b].lastExtra})
	g.nodes[a].lastExtra = int32(len(g.extras) - 2)
	g.nodes[b].lastExtra = int32(len(g.extras) - 1)
}

// registers returns those of a node that has its place.
func (g *graph) registers(n int32) regSet { return run(g.nodes[n].place, g.extents[n].size) }
