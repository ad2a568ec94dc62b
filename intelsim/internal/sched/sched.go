// Package sched orders the instructions within each basic block. It is a list
// scheduler: of the instructions whose dependencies are met, a heuristic picks
// the next. Before allocation the heuristics trade parallelism against register
// pressure; afterwards the only aim is to hide latency.
//
//	send v1; add v2 v1 1F; mul v3 v0 v0   =>  send v1; mul v3 v0 v0; add v2 v1 1F
package sched

import (
	"math"
	"slices"

	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
	"nirlab/intelsim/internal/rank"
)

// Mode is a heuristic for a program that is not yet allocated.
type Mode uint8

// The modes, from the fastest code to the fewest registers.
const (
	// LatencySensitive issues whatever can start soonest.
	LatencySensitive Mode = iota
	// TopDown does so as if each result took one cycle, since real latencies spread a program out and use up registers.
	TopDown
	// NonLIFO frees registers when it can, and otherwise follows the longest chain.
	NonLIFO
	// None keeps the order of the source.
	None
	// LIFO frees registers when it can, and otherwise uses the newest result.
	LIFO
)

func (m Mode) String() string {
	return [...]string{"latency-sensitive", "top-down", "non-lifo", "none", "lifo"}[m]
}

func (m Mode) watchesPressure() bool { return m > TopDown }

// Scheduler holds the dependencies of one program, and buffers for the next.
type Scheduler struct {
	program  *eu.Program
	original []eu.Inst
	blocks   []flow.Block
	graph    graph
	pressure pressure

	mode    Mode
	state   []nodeState
	ready   rank.Queue
	arrival uint32 // counts down, so that the latest arrival has the lowest key
	clock   int32
	order   []int32
	// needsAddress has the ready instructions that must wait while the address register is held.
	needsAddress  rank.Queue
	isAddressHeld bool

	allocatedBlocks flow.Graph
}

// nodeState is the progress of one instruction in one run.
type nodeState struct {
	waitingFor int32  // parents not yet issued
	earliest   int32  // when the last of their results is there
	freedAt    int32  // how many instructions had been issued when it became ready
	arrival    uint32 // its place among equals
}

// Prepare finds the dependencies of a program with virtual registers, whose
// ranges are up to date. Arrange must follow, for any number of modes.
func (s *Scheduler) Prepare(p *eu.Program, ranges *flow.Ranges) {
	s.load(p, ranges.Graph().Blocks, false)
	s.pressure.prepare(p, s.original, ranges)
}

// Arrange puts the prepared program's instructions in the order of a mode, and
// reports whether that differs from the order that they came in.
func (s *Scheduler) Arrange(mode Mode) bool {
	if mode == None {
		copy(s.program.Insts, s.original)
		return false
	}
	s.mode = mode
	s.order = buffer.Emptied(s.order, len(s.original))
	s.arrival = math.MaxUint32
	s.state = buffer.Zeroed(s.state, len(s.original))
	s.ready.Reset(len(s.original))
	s.needsAddress.Reset(len(s.original))
	for _, block := range s.blocks {
		s.arrangeBlock(block)
	}
	for at, from := range s.order {
		s.program.Insts[at] = s.original[from]
	}
	return !slices.IsSorted(s.order)
}

// HideLatency reorders an allocated program, and reports whether anything moved.
func (s *Scheduler) HideLatency(p *eu.Program) bool {
	s.allocatedBlocks.Build(p.Insts)
	s.load(p, s.allocatedBlocks.Blocks, true)
	return s.Arrange(LatencySensitive)
}

func (s *Scheduler) load(p *eu.Program, blocks []flow.Block, allocated bool) {
	s.program, s.blocks = p, blocks
	s.graph.build(p, blocks, allocated)
	s.original = p.Restart()
	p.Insts = p.Insts[:len(s.original)]
}

func (s *Scheduler) arrangeBlock(block flow.Block) {
	s.clock = 0
	if s.mode.watchesPressure() {
		s.pressure.enter(block)
	}
	for at := block.End - 1; at >= block.Start; at-- {
		s.state[at].waitingFor = s.graph.nodes[at].parents
		if s.state[at].waitingFor == 0 {
			s.release(at, 0)
		}
	}
	for range block.End - block.Start {
		if !s.isAddressHeld && s.needsAddress.Precedes(&s.ready) {
			s.issue(s.needsAddress.Pop())
		} else {
			s.issue(s.ready.Pop())
		}
	}
}

func (s *Scheduler) issue(at int32) {
	s.order = append(s.order, at)
	node := &s.graph.nodes[at]
	s.clock = max(s.clock, s.state[at].earliest) + node.issueTime
	if node.address != noAddress {
		s.isAddressHeld = node.address == holdsAddress
	}
	if s.mode.watchesPressure() {
		for _, affected := range s.pressure.issue(at) {
			if queue := s.queueOf(affected); queue.Has(affected) {
				queue.Set(affected, s.key(affected))
			}
		}
	}
	cycles := [...]int32{noWait: 0, forResult: 1, forMessage: mrfReadTime}
	if s.mode == LatencySensitive {
		cycles[forResult] = node.latency
	}
	// The latest arrival wins a tie, so the first child does.
	for child, wait := range s.graph.children(at) {
		state := &s.state[child]
		state.earliest = max(state.earliest, s.clock+cycles[wait])
		state.waitingFor--
		if state.waitingFor == 0 {
			s.release(child, int32(len(s.order)))
		}
	}
}

// mrfReadTime is how long a send holds its message registers. [Mesa]
const mrfReadTime = 2

func (s *Scheduler) release(at, freedAt int32) {
	s.arrival--
	s.state[at].freedAt = freedAt
	s.state[at].arrival = s.arrival
	s.queueOf(at).Set(at, s.key(at))
}

func (s *Scheduler) queueOf(at int32) *rank.Queue {
	if use := s.graph.nodes[at].address; use == holdsAddress || use == scratchAddress {
		return &s.needsAddress
	}
	return &s.ready
}

// The fields of a key in the modes that watch pressure. A program has fewer
// than 2^24 instructions, and so has a chain.
const (
	countBits = 24
	countMax  = 1<<countBits - 1
	freedMax  = math.MaxUint16
)

// key ranks a ready instruction. Among equals, what leads to the earliest halt
// goes first, since a thread whose pixels are all discarded can stop there.
func (s *Scheduler) key(at int32) rank.Key {
	node := &s.graph.nodes[at]
	state := &s.state[at]
	if !s.mode.watchesPressure() {
		return rank.Key{Major: uint64(node.halt)<<32 | uint64(state.earliest), Minor: uint64(state.arrival)}
	}
	major := uint64(freedMax-max(s.pressure.freed(at), 0)) << countBits
	if s.mode == LIFO {
		major |= uint64(countMax - state.freedAt)
	}
	return rank.Key{
		Major: major<<countBits | uint64(countMax-node.chain),
		Minor: uint64(node.halt)<<32 | uint64(state.arrival),
	}
}
