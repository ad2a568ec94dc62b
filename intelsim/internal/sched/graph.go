package sched

import (
	"math"

	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// One walk finds the dependencies, by keeping the last write of each slot and the reads since then. An
// instruction waits for the result of what it reads or overwrites, and overwrites only after the readers.
//
//	0 mul v1 v0 v0;  1 add v2 v1 1F;  2 mov v0 2F      edges: 0 to 1 (the result), 0 to 2 (reuse of v0)

// node is an instruction in the dependency graph, under its index.
type node struct {
	lastEdge  int32 // to its latest child
	parents   int32
	latency   int32
	issueTime int32
	chain     int32 // length of the longest path from here to the block's end
	halt      int32 // the first halt that depends on it, or noHalt
}

const noHalt = math.MaxInt32

// edge says that child may start latency cycles after its parent is issued.
type edge struct {
	child, latency, previous int32
	reuse                    bool // the child only overwrites what the parent reads
}

// slotUse is the last write of a slot, and the list of reads since then.
type slotUse struct{ writer, lastRead int32 }

// read is a use of a slot, which holds off the next write for latency cycles.
type read struct{ by, latency, previous int32 }

// graph holds the dependencies within each block. It has edges in proportion to
// the program's operands.
type graph struct {
	nodes []node
	edges []edge

	slots      []slotUse
	reads      []read
	footprint  flow.Footprint
	blockStart int32
}

// build makes g the graph of a program. Without vars, the program is allocated.
func (g *graph) build(p *eu.Program, blocks []flow.Block, vars *flow.Vars) {
	slots := flow.SlotVirtual
	if vars != nil {
		slots += vars.Count()
	}
	g.slots = buffer.Filled(g.slots, slots, slotUse{flow.None, flow.None})
	const usualEdges = 4
	n := len(p.Insts)
	g.nodes = buffer.Emptied(g.nodes, n)
	g.edges = buffer.Emptied(g.edges, usualEdges*n)
	g.reads = buffer.Emptied(g.reads, usualEdges*n)
	for _, block := range blocks {
		g.blockStart = block.Start
		barrier := flow.None
		for at := block.Start; at < block.End; at++ {
			in := &p.Insts[at]
			g.nodes = append(g.nodes, newNode(p, in, vars == nil))
			g.footprint.Of(p, vars, in)
			if in.Op == eu.Send && in.Src[eu.SendPayload].File == eu.MRF {
				g.footprint.Writes = append(g.footprint.Writes, headerSlots(p, in))
			}
			if barrier != flow.None {
				g.connect(barrier, at, 0)
			}
			if g.footprint.Special || isBarrier(in) {
				for before := max(barrier+1, block.Start); before < at; before++ {
					g.connect(before, at, 0)
				}
				barrier = at
			}
			g.addReads(at)
			g.addWrites(at)
		}
	}
	g.measure(p.Insts)
}

// headerSlots returns the message registers that a send counts as writing. Mesa
// keeps the first for a header that it builds late, and the whole payload of a
// uniform load. The next message there waits out this one's latency.
func headerSlots(p *eu.Program, in *eu.Inst) flow.Run {
	first := flow.SlotMRF + p.RegOf(&in.Src[eu.SendPayload])
	regs := int32(1)
	if in.Msg.Space == eu.SpaceUniform {
		regs = int32(in.Msg.Length)
	}
	return flow.Run{First: first, End: first + regs}
}

// isBarrier reports whether nothing may move past an instruction.
func isBarrier(in *eu.Inst) bool {
	breaksUpQuads := in.Op == eu.Halt && in.Pred < eu.PredAny4 // so a derivative cannot wait until after it
	return breaksUpQuads || in.Op == eu.HaltTarget || in.Op.Is(eu.ControlFlow) || in.HasSideEffects()
}

// connect makes the newest node depend on an earlier one of its block.
func (g *graph) connect(parent, child, latency int32) {
	g.add(parent, edge{child: child, latency: latency})
}

func (g *graph) add(parent int32, e edge) {
	if parent < g.blockStart || parent == e.child {
		return
	}
	e.previous = g.nodes[parent].lastEdge
	if e.previous != flow.None && g.edges[e.previous].child == e.child {
		same := &g.edges[e.previous]
		same.latency = max(same.latency, e.latency)
		same.reuse = same.reuse && e.reuse
		return
	}
	g.nodes[parent].lastEdge = int32(len(g.edges))
	g.nodes[e.child].parents++
	g.edges = append(g.edges, e)
}

func (g *graph) awaitResult(writer, at int32) {
	if writer >= g.blockStart {
		g.connect(writer, at, g.nodes[writer].latency)
	}
}

// mrfReadTime is how long a send holds its message registers. [Mesa]
const mrfReadTime = 2

func (g *graph) addReads(at int32) {
	for _, run := range g.footprint.Reads {
		var hold int32
		switch {
		case run.Role == flow.Flags || run.Role == flow.Accumulator:
			hold = g.nodes[at].latency
		case run.First >= flow.SlotMRF && run.First < flow.SlotAddress:
			hold = mrfReadTime
		}
		for slot := run.First; slot < run.End; slot++ {
			use := &g.slots[slot]
			if slot == run.First || use.writer != g.slots[slot-1].writer {
				g.awaitResult(use.writer, at)
			}
			g.reads = append(g.reads, read{at, hold, use.lastRead})
			use.lastRead = int32(len(g.reads) - 1)
		}
	}
}

func (g *graph) addWrites(at int32) {
	for _, run := range g.footprint.Writes {
		for slot := run.First; slot < run.End; slot++ {
			use := &g.slots[slot]
			if run.Role == flow.Flags {
				g.connect(use.writer, at, 0)
			} else {
				g.awaitResult(use.writer, at)
			}
			for r := use.lastRead; r != flow.None && g.reads[r].by >= g.blockStart; r = g.reads[r].previous {
				g.add(g.reads[r].by, edge{child: at, latency: g.reads[r].latency, reuse: true})
			}
			*use = slotUse{at, flow.None}
		}
	}
}

// measure finds what lies downstream of each node.
func (g *graph) measure(insts []eu.Inst) {
	for at := len(g.nodes) - 1; at >= 0; at-- {
		n := &g.nodes[at]
		n.halt = noHalt
		if insts[at].Op == eu.Halt {
			n.halt = int32(at)
		}
		if n.lastEdge == flow.None {
			n.chain = n.issueTime
		}
		for e := n.lastEdge; e != flow.None; e = g.edges[e].previous {
			child := &g.nodes[g.edges[e].child]
			n.chain = max(n.chain, child.chain+1)
			n.halt = min(n.halt, child.halt)
		}
	}
}
