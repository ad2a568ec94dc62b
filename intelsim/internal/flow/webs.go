package flow

import (
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

// Allocation puts many values in one register. A web is one of them: the writes
// that can reach a common read. Two programs that differ only in their
// allocation have the same webs, in the same places.
//
//	mov g2 1      web A
//	add g3 g2 g0  web B, web A, the thread's own g0
//	mov g2 5      web C

// place is a piece of a register, in a block. Pieces are as large as the smallest type that is written.
type place struct{ block, piece int32 }

type webFinder struct {
	program   *eu.Program
	graph     Graph
	pieceSize int

	// parent is a union-find forest. Its first nodes are the registers as the thread
	// starts. Each other is one register of a write, or a piece as it enters a block.
	parent   []int32
	written  map[place]int32 // the block's last write so far
	entering map[place]int32
	unjoined []place // entering pieces that have yet to meet the blocks before
}

// The message registers are numbered after the general ones, and startingNodes counts both.
const (
	firstMRF      = platform.MaxRegisters
	startingNodes = firstMRF + maxMRFs
)

// Webs returns, for each instruction of an allocated program, the webs that its destination and then its sources
// touch. A web is a positive number, or -1-n for what the thread starts with in register n.
func Webs(p *eu.Program) [][]int32 {
	f := webFinder{program: p, pieceSize: 4, written: map[place]int32{}, entering: map[place]int32{}}
	f.graph.Build(p.Insts)
	for range startingNodes {
		f.newNode()
	}
	for i := range p.Insts {
		if dst := &p.Insts[i].Dst; isAllocated(dst) {
			f.pieceSize = min(f.pieceSize, dst.Type.Size())
		}
	}
	operands := make([][][]int32, len(p.Insts))
	for at := range p.Insts {
		operands[at] = f.visit(&p.Insts[at], f.graph.BlockOf[at])
	}
	f.joinBlocks()

	webs := make([][]int32, len(p.Insts))
	for at := range webs {
		for _, nodes := range operands[at] {
			webs[at] = append(webs[at], f.websOf(nodes)...)
		}
	}
	return webs
}

func isAllocated(r *eu.Reg) bool { return (r.File == eu.GRF || r.File == eu.MRF) && !r.IsIndirect() }

// visit returns the nodes of each operand, the destination first.
func (f *webFinder) visit(in *eu.Inst, block int32) [][]int32 {
	operands := [][]int32{nil}
	for i, source := range f.program.Sources(in) {
		var nodes []int32
		for _, piece := range f.pieces(in, &source, f.program.SizeRead(in, i)) {
			nodes = append(nodes, f.reaching(place{block, piece}))
		}
		operands = append(operands, nodes)
	}

	keepsSome := in.SkipsChannels()
	register, node := int32(-1), int32(0)
	for _, piece := range f.pieces(in, &in.Dst, int(in.Written)) {
		if f.registerOf(piece) != register {
			register = f.registerOf(piece)
			node = f.newNode()
			operands[0] = append(operands[0], node)
		}
		if keepsSome {
			f.join(node, f.reaching(place{block, piece}))
		}
		f.written[place{block, piece}] = node
	}
	return operands
}

// pieces lists those that an operand touches: by its region, or else so many bytes from its start.
func (f *webFinder) pieces(in *eu.Inst, r *eu.Reg, bytes int) []int32 {
	if !isAllocated(r) {
		return nil
	}
	start := r.Start()
	if r.File == eu.MRF {
		start += firstMRF * f.program.RegSize()
	}
	var pieces []int32
	add := func(from, size int) {
		for piece := from / f.pieceSize; piece*f.pieceSize < from+size; piece++ {
			pieces = append(pieces, int32(piece))
		}
	}
	if !in.ReadsRegions() {
		add(start, bytes)
		return pieces
	}
	for channel := range int(in.ExecSize) {
		add(start+r.ChannelOffset(channel), r.Type.Size())
	}
	return slices.Compact(pieces)
}

func (f *webFinder) registerOf(piece int32) int32 { return f.program.RegAt(piece * int32(f.pieceSize)) }

// reaching returns the node of what a piece holds, after the block's writes so far.
func (f *webFinder) reaching(at place) int32 {
	if node, found := f.written[at]; found {
		return node
	}
	node, found := f.entering[at]
	if !found {
		node = f.newNode()
		f.entering[at] = node
		f.unjoined = append(f.unjoined, at)
	}
	return node
}

// joinBlocks unites what enters each block with what leaves those before it.
func (f *webFinder) joinBlocks() {
	predecessors := make([][]int32, len(f.graph.Blocks))
	for block, b := range f.graph.Blocks {
		for _, next := range b.Succs {
			if next != None {
				predecessors[next] = append(predecessors[next], int32(block))
			}
		}
	}
	for len(f.unjoined) > 0 {
		at := f.unjoined[len(f.unjoined)-1]
		f.unjoined = f.unjoined[:len(f.unjoined)-1]
		if at.block == 0 {
			f.join(f.entering[at], min(f.registerOf(at.piece), startingNodes-1))
		}
		for _, before := range predecessors[at.block] {
			f.join(f.entering[at], f.reaching(place{before, at.piece}))
		}
	}
}

func (f *webFinder) newNode() int32 {
	f.parent = append(f.parent, int32(len(f.parent)))
	return int32(len(f.parent) - 1)
}

func (f *webFinder) root(node int32) int32 {
	for f.parent[node] != node {
		f.parent[node] = f.parent[f.parent[node]]
		node = f.parent[node]
	}
	return node
}

// join keeps the lower root, so that a web with a starting register goes by that.
func (f *webFinder) join(a, b int32) {
	a, b = f.root(a), f.root(b)
	f.parent[max(a, b)] = min(a, b)
}

func (f *webFinder) websOf(nodes []int32) []int32 {
	for i, node := range nodes {
		nodes[i] = f.root(node)
		if nodes[i] < startingNodes {
			nodes[i] = -1 - nodes[i]
		}
	}
	return slices.Compact(nodes)
}
