package sched

import (
	"iter"
	"math"
	"slices"

	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// One walk finds the dependencies, by keeping the last write of each slot and the reads since then. An
// instruction waits for the result of what it reads or overwrites, and overwrites only after the readers.
//
//	0 mul v1 v0 v0;  1 add v2 v1 1F;  2 mov v0 2F      edges: 0 to 1 (the result), 0 to 2 (reuse of v0)

// node is an instruction in the dependency graph, under its index. Its children are those of its edges, and then
// those that overwrite its reads. That order decides ties.
type node struct {
	lastEdge           int32
	firstRead, endRead int32
	parents            int32
	latency            int32
	issueTime          int32
	chain              int32 // length of the longest path from here to the block's end
	halt               int32 // the first halt that depends on it, or noHalt
	address            addressUse
}

const noHalt = math.MaxInt32

// wait is how long a child waits once its parent is issued.
type wait uint8

const (
	noWait wait = iota
	forResult
	forMessage // until a send has read its message registers
)

// edge says that child comes after a parent. previous is that parent's edge before.
type edge struct {
	child, previous int32
	wait            wait
}

// slotUse is the last write of a slot, and the list of reads since then.
type slotUse struct{ writer, lastRead int32 }

// read is a use of a slot, which holds off its next write. previous is the read of that slot before.
type read struct {
	by, previous int32
	overwriter   int32 // or flow.None
	wait         wait
}

// graph holds the dependencies within each block. It has edges in proportion to
// the program's operands.
type graph struct {
	nodes []node
	edges []edge
	reads []read

	program   *eu.Program
	virtual   flow.VirtualSlots
	slots     []slotUse
	footprint flow.Footprint
	allocated bool
	// pairsAddresses says that the address register is scheduled as address.go has it, and not by edges.
	pairsAddresses bool

	// Of the block that is being walked.
	blockStart int32
	barrier    int32   // the last one
	peerReads  []int32 // the instructions since the last halt that may read other channels
}

// build makes g the graph of a program.
func (g *graph) build(p *eu.Program, blocks []flow.Block, allocated bool) {
	g.program = p
	g.allocated = allocated
	g.pairsAddresses = !allocated && p.Release.Scheduling.TracksArchitecture && addressesArePaired(p)
	g.virtual.Number(p)
	g.slots = buffer.Filled(g.slots, int(g.virtual[len(p.VGRFSize)]), slotUse{flow.None, flow.None})
	const usualEdges = 4
	n := len(p.Insts)
	g.nodes = buffer.Emptied(g.nodes, n)
	g.edges = buffer.Emptied(g.edges, usualEdges*n)
	g.reads = buffer.Emptied(g.reads, usualEdges*n)
	for _, block := range blocks {
		g.blockStart = block.Start
		g.barrier = flow.None
		g.peerReads = g.peerReads[:0]
		for at := block.Start; at < block.End; at++ {
			g.addNode(at, &p.Insts[at])
		}
	}
	g.measure(p.Insts)
}

func (g *graph) addNode(at int32, in *eu.Inst) {
	p := g.program
	g.nodes = append(g.nodes, newNode(p, in, g.allocated))
	g.findFootprint(at, in)
	g.connect(g.barrier, at, noWait)
	if g.footprint.Special || isBarrier(p, in) {
		for before := max(g.barrier+1, g.blockStart); before < at; before++ {
			g.connect(before, at, noWait)
		}
		g.barrier = at
	}
	if p.Release.Scheduling.HaltsAwaitPeers {
		g.keepPeers(at, in)
	}
	g.awaitSources(at)
	g.addWrites(at)
	g.addReads(at)
}

func (g *graph) findFootprint(at int32, in *eu.Inst) {
	p := g.program
	f := &g.footprint
	f.Of(p, g.virtual, in)
	if in.Op == eu.Send && in.Src[eu.SendPayload].File == eu.MRF {
		f.Writes = append(f.Writes, headerSlots(p, in))
	}
	if !p.Release.Scheduling.TracksArchitecture {
		return
	}
	switch use := addressUseOf(p, in); {
	case use == noAddress:
	case g.pairsAddresses:
		g.nodes[at].address = use
		f.Writes = slices.DeleteFunc(f.Writes, func(run flow.Run) bool { return run.First == flow.SlotAddress })
	case use == scratchAddress:
		f.Writes = append(f.Writes, flow.Run{First: flow.SlotAddress, End: flow.SlotAddress + 1})
	}
}

// keepPeers makes a halt wait for what may read the channels that it stops.
// An earlier halt has waited for the rest.
func (g *graph) keepPeers(at int32, in *eu.Inst) {
	if in.Op == eu.Halt || in.Op == eu.HaltTarget {
		for _, reader := range g.peerReads {
			g.connect(reader, at, noWait)
		}
		g.peerReads = append(g.peerReads[:0], at)
	} else if readsPeers(g.program, in) {
		g.peerReads = append(g.peerReads, at)
	}
}

// readsPeers reports whether a channel may read what another has written.
func readsPeers(p *eu.Program, in *eu.Inst) bool {
	if in.Op == eu.Broadcast || in.Op == eu.LoadLiveChannels {
		return true
	}
	return slices.ContainsFunc(p.Sources(in), func(src eu.Reg) bool {
		isComputed := src.File == eu.VGRF || src.File == eu.GRF && len(p.VGRFSize) == 0
		return src.IsArch(eu.ARFFlag) || isComputed && src.IsScalar() && !src.IsConvergent()
	})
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
func isBarrier(p *eu.Program, in *eu.Inst) bool {
	breaksUpQuads := in.Op == eu.Halt && in.Pred < eu.PredAny4 // so a derivative cannot wait until after it
	readsEntry := in.Msg.Kind == eu.URBRead && p.Hardware.HasOnlyLSC()
	return breaksUpQuads || readsEntry || in.Op == eu.HaltTarget || in.Op.Is(eu.ControlFlow) || in.HasSideEffects()
}

// connect makes the newest node depend on an earlier one of its block.
func (g *graph) connect(parent, child int32, w wait) {
	if parent < g.blockStart || parent == child {
		return
	}
	last := g.nodes[parent].lastEdge
	if last != flow.None && g.edges[last].child == child {
		g.edges[last].wait = max(g.edges[last].wait, w)
		return
	}
	g.addEdge(parent, child, w)
	g.holdBackDescriptor(parent, child)
}

// holdBackDescriptor makes the write of a send's descriptor wait for a parent of the send.
func (g *graph) holdBackDescriptor(parent, child int32) {
	if writer := child - 1; g.nodes[child].address == releasesAddress && parent != writer {
		g.addEdge(parent, writer, forResult)
	}
}

func (g *graph) addEdge(parent, child int32, w wait) {
	g.edges = append(g.edges, edge{child: child, previous: g.nodes[parent].lastEdge, wait: w})
	g.nodes[parent].lastEdge = int32(len(g.edges) - 1)
	g.nodes[child].parents++
}

func (g *graph) awaitSources(at int32) {
	if g.nodes[at].address == releasesAddress {
		g.connect(at-1, at, forResult)
	}
	for _, run := range g.footprint.Reads {
		for _, use := range g.slots[run.First:run.End] {
			g.connect(use.writer, at, forResult)
		}
	}
}

func (g *graph) addWrites(at int32) {
	for _, run := range g.footprint.Writes {
		afterWriter := forResult
		if run.Role == flow.Flags {
			afterWriter = noWait
		}
		for slot := run.First; slot < run.End; slot++ {
			use := &g.slots[slot]
			g.connect(use.writer, at, afterWriter)
			for r := use.lastRead; r != flow.None && g.reads[r].by >= g.blockStart; r = g.reads[r].previous {
				g.reads[r].overwriter = at
				g.nodes[at].parents++
				g.holdBackDescriptor(g.reads[r].by, at)
			}
			*use = slotUse{at, flow.None}
		}
	}
}

// addReads comes after addWrites, so that a read holds off the next write and not its own instruction's.
func (g *graph) addReads(at int32) {
	g.nodes[at].firstRead = int32(len(g.reads))
	for _, run := range g.footprint.Reads {
		hold := noWait
		switch {
		case run.Role == flow.Flags || run.Role == flow.Accumulator:
			hold = forResult
		case run.First >= flow.SlotMRF && run.First < flow.SlotGeneral:
			hold = forMessage
		}
		for slot := run.First; slot < run.End; slot++ {
			use := &g.slots[slot]
			g.reads = append(g.reads, read{by: at, previous: use.lastRead, overwriter: flow.None, wait: hold})
			use.lastRead = int32(len(g.reads) - 1)
		}
	}
	g.nodes[at].endRead = int32(len(g.reads))
}

// children yields those of a node, from the last to the first. One may come several times.
func (g *graph) children(at int32) iter.Seq2[int32, wait] {
	return func(yield func(int32, wait) bool) {
		n := &g.nodes[at]
		for r := n.endRead - 1; r >= n.firstRead; r-- {
			if read := &g.reads[r]; read.overwriter != flow.None && !yield(read.overwriter, read.wait) {
				return
			}
		}
		for e := n.lastEdge; e != flow.None; e = g.edges[e].previous {
			if !yield(g.edges[e].child, g.edges[e].wait) {
				return
			}
		}
	}
}

// measure finds what lies downstream of each node.
func (g *graph) measure(insts []eu.Inst) {
	for at := int32(len(g.nodes)) - 1; at >= 0; at-- {
		n := &g.nodes[at]
		n.halt = noHalt
		if insts[at].Op == eu.Halt {
			n.halt = at
		}
		for child := range g.children(at) {
			n.chain = max(n.chain, g.nodes[child].chain+1)
			n.halt = min(n.halt, g.nodes[child].halt)
		}
		if n.chain == 0 {
			n.chain = n.issueTime
		}
	}
}
