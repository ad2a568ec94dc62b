// Package scoreboard does in software what older EUs do in hardware: it makes
// each instruction wait for earlier uses of its registers. An instruction's
// annotation names one in-order instruction by its distance, and one
// out-of-order instruction by its token. What does not fit there costs a sync.
package scoreboard

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// Annotator keeps its buffers from one program to the next.
type Annotator struct {
	program   *eu.Program
	graph     flow.Graph
	footprint flow.Footprint
	tokens    tokens
	starts    []clock // by block, and once more for the end

	// entry holds the hazards at the start of a block, from when a path reaches it
	// until it is visited. A loop's head keeps its own from walk to walk.
	entry []*board
	spare []*board

	needs []need
	waits []tokenWait

	tokenOf   []int8 // by holder, or -1
	nextToken int8
	merged    []tokenWait
}

// need is all that an instruction must wait for.
type need struct {
	distance clock // back to the latest conflicting instruction in each pipe; 0 for none
	noMask   bool
	waitsEnd int32 // its tokens end here in Annotator.waits
}

type tokenWait struct {
	holder int32
	access access
	noMask bool
}

// Annotate fills in the annotations of an allocated program, and adds syncs.
func (a *Annotator) Annotate(p *eu.Program) {
	a.program = p
	a.graph.Build(p.Insts)
	a.tokens = buffer.Zeroed(a.tokens, len(p.Insts))
	for at := range a.tokens {
		a.tokens[at] = int32(at)
	}
	a.timeBlocks()
	a.entry = buffer.Zeroed(a.entry, len(a.graph.Blocks))
	for a.walk() {
	}
	for _, b := range a.entry {
		if b != nil {
			a.spare = append(a.spare, b)
		}
	}
	a.encode()
	p.Annotated = true
}

func (a *Annotator) timeBlocks() {
	var now clock
	a.starts = append(a.starts[:0], now)
	for _, block := range a.graph.Blocks {
		for at := block.Start; at < block.End; at++ {
			if in := &a.program.Insts[at]; ticks(in) {
				now[pipeOf(a.program, in)]++
			}
		}
		a.starts = append(a.starts, now)
	}
}

// walk finds every instruction's needs, and reports whether a loop brought new
// hazards back to its head, so that it must be done again.
func (a *Annotator) walk() (again bool) {
	a.needs, a.waits = buffer.Emptied(a.needs, len(a.program.Insts)), a.waits[:0]
	for b, block := range a.graph.Blocks {
		hazards, now := a.enter(int32(b)), a.starts[b]
		for at := block.Start; at < block.End; at++ {
			a.step(hazards, &now, at)
		}
		again = a.leave(int32(b), hazards) || again
	}
	return again
}

// enter returns the hazards at the start of a block, for the walk to change.
func (a *Annotator) enter(b int32) *board {
	hazards := a.entry[b]
	if hazards == nil {
		hazards = a.copyOf(&calm)
	}
	if a.entry[b] = nil; a.graph.Blocks[b].LoopHead {
		a.entry[b] = a.copyOf(hazards)
	}
	return hazards
}

// leave hands a block's last hazards on, and reports whether a loop's head got new ones.
func (a *Annotator) leave(b int32, hazards *board) (again bool) {
	now, kept := a.starts[b+1], false
	for _, next := range a.graph.Blocks[b].Succs {
		if next == flow.None {
			continue
		}
		lag := clock{a.starts[next][0] - now[0], a.starts[next][1] - now[1]}
		switch entry := a.entry[next]; {
		case entry == hazards:
		case entry != nil:
			again = entry.join(hazards, lag, a.tokens) && next <= b || again
		case next == b+1:
			a.entry[next], kept = hazards, true
		default:
			a.entry[next] = a.copyOf(hazards)
			a.entry[next].delay(lag)
		}
	}
	if !kept {
		a.spare = append(a.spare, hazards)
	}
	return again
}

func (a *Annotator) copyOf(hazards *board) *board {
	last := len(a.spare) - 1
	if last < 0 {
		return new(*hazards)
	}
	b := a.spare[last]
	*b, a.spare = *hazards, a.spare[:last]
	return b
}

func (a *Annotator) step(hazards *board, now *clock, at int32) {
	in := &a.program.Insts[at]
	a.footprint.Of(a.program, nil, in)
	pipe := pipeOf(a.program, in)
	a.findNeed(hazards, *now, at, pipe)
	use := hazard{at: never, holder: at, noMask: in.NoMask}
	if ticks(in) {
		use.at[pipe] = now[pipe]
		now[pipe]++
	}
	a.recordUse(hazards, in, use)
}

// maxDistance is how far back an in-order instruction may be unfinished.
const maxDistance = 10

func (a *Annotator) findNeed(hazards *board, now clock, at int32, pipe int) {
	in := &a.program.Insts[at]
	var n need
	latest := never
	await := func(h *hazard, inOrder bool) {
		if inOrder {
			latest, n.noMask = latest.latest(h.at), n.noMask || h.noMask
		}
		if h.outOfOrder != 0 {
			a.waits = append(a.waits, tokenWait{h.holder, h.outOfOrder, h.noMask})
		}
	}
	for _, run := range a.footprint.Reads {
		for slot := run.First; slot < run.End && run.Role != flow.Flags; slot++ {
			// A pipe forwards its own accumulator.
			if h := &hazards[slot]; run.Role == flow.Accumulator {
				await(h, !h.at.onlyIn(pipe))
			} else {
				await(h, h.inOrder&writing != 0)
			}
		}
	}
	if isOutOfOrder(in) && !in.EOT() {
		a.waits = append(a.waits, tokenWait{at, holding, in.NoMask})
	}
	for _, run := range a.footprint.Writes {
		for slot := run.First; slot < run.End && run.Role != flow.Flags; slot++ {
			// A pipe reads its sources in order, so it cannot overwrite them early.
			h := &hazards[slot]
			await(h, !h.at.onlyIn(pipe) || h.inOrder&writing != 0 && slot < flow.SlotAccumulator)
		}
	}
	for q, issued := range latest {
		if issued >= now[q]-maxDistance {
			n.distance[q] = now[q] - issued
		}
	}
	n.waitsEnd = int32(len(a.waits))
	a.needs = append(a.needs, n)
}

// recordUse replaces the hazards that an instruction has waited for with its own.
func (a *Annotator) recordUse(hazards *board, in *eu.Inst, use hazard) {
	as := func(how access) hazard {
		h := use
		if ticks(in) {
			h.inOrder = how
		} else if isOutOfOrder(in) {
			h.outOfOrder = how
		}
		return h
	}
	read, write := as(reading), as(writing)
	for _, run := range a.footprint.Reads {
		for slot := run.First; slot < run.End && run.Role != flow.Flags; slot++ {
			// One read does not wait for another, so earlier in-order reads stay.
			h, earlier := &hazards[slot], hazards[slot]
			if *h = read; earlier.inOrder == reading {
				h.inOrder, h.at = reading, h.at.latest(earlier.at)
			}
			h.noMask = h.noMask && h.inOrder|h.outOfOrder != 0
		}
	}
	if in.Op == eu.Undef {
		return
	}
	for _, run := range a.footprint.Writes {
		for slot := run.First; slot < run.End && run.Role != flow.Flags; slot++ {
			hazards[slot] = write
		}
	}
}
